package dev.weir.etl.job;

import dev.weir.etl.task.MapInput;
import dev.weir.etl.task.ObjectSerializer;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Hands each mapper the {@link MapInput}s that the driver chose for it. These are called the mapper's pieces. */
public final class MapInputFormat extends InputFormat<NullWritable, MapInput> {
    /**
     * The property that names the file of splits. The list is kept in a file, since it would swell the configuration that every task loads.
     */
    private static final String FILE = "weir.splits";

    /** Packs pieces, in order, into tasks of about a split's size. Small files share one. */
    static List<MapInput[]> pack(List<MapInput> pieces, long splitBytes) {
        List<List<MapInput>> tasks = new ArrayList<>();
        long bytes = 0;
        for (MapInput piece : pieces) {
            if (tasks.isEmpty() || bytes + piece.split().bytes() / 2 > splitBytes) {
                tasks.add(new ArrayList<>());
                bytes = 0;
            }
            tasks.get(tasks.size() - 1).add(piece);
            bytes += piece.split().bytes();
        }
        return tasks.stream().map(task -> task.toArray(MapInput[]::new)).toList();
    }

    /** Writes each mapper's pieces to a file, and names that file in the configuration. A job with no input still gets one mapper. */
    static void setMappers(List<MapInput[]> mappers, Path file, Configuration configuration) throws IOException {
        ObjectSerializer.write(
                file, mappers.isEmpty() ? new MapInput[1][0] : mappers.toArray(MapInput[][]::new), configuration);
        ObjectSerializer.set(configuration, FILE, file.toUri());
    }

    @Override
    public List<InputSplit> getSplits(JobContext context) throws IOException {
        Configuration configuration = context.getConfiguration();
        MapInput[][] tasks = ObjectSerializer.read(
                new Path(ObjectSerializer.get(configuration, FILE, URI.class)), MapInput[][].class, configuration);
        List<InputSplit> splits = new ArrayList<>();
        for (MapInput[] pieces : tasks) {
            splits.add(new Pieces(pieces, tasks.length - splits.size()));
        }
        return splits;
    }

    @Override
    public Reader createRecordReader(InputSplit split, TaskAttemptContext context) throws IOException {
        return new Reader(ObjectSerializer.fromBytes(
                ((Pieces) split).serialised.copyBytes(), MapInput[].class, context.getConfiguration()));
    }

    /** One mapper's pieces. */
    public static final class Pieces extends InputSplit implements Writable {
        private final BytesWritable serialised;
        private final String[] hosts;
        private final long rank;

        /** Hadoop calls this constructor, and then {@link #readFields}. */
        public Pieces() {
            serialised = new BytesWritable();
            hosts = new String[0];
            rank = 0;
        }

        Pieces(MapInput[] pieces, long rank) throws IOException {
            this.serialised = new BytesWritable(ObjectSerializer.toBytes(pieces));
            this.hosts = pieces.length == 0
                    ? new String[0]
                    : pieces[0].split().hosts().toArray(String[]::new);
            this.rank = rank;
        }

        /**
         * Returns a rank in place of the real length. Hadoop numbers its mappers by descending split length, so the rank keeps the mappers,
         * and therefore the output, in the order of the input.
         */
        @Override
        public long getLength() {
            return rank;
        }

        @Override
        public String[] getLocations() {
            return hosts;
        }

        @Override
        public void write(DataOutput out) throws IOException {
            serialised.write(out);
        }

        @Override
        public void readFields(DataInput in) throws IOException {
            serialised.readFields(in);
        }
    }

    /** Returns the pieces in order, and repeats each piece until the mapper has read all of it. */
    public static final class Reader extends RecordReader<NullWritable, MapInput> {
        private final MapInput[] pieces;
        private final long total;
        private int current = -1;
        private long done;

        Reader(MapInput[] pieces) {
            this.pieces = pieces;
            this.total =
                    Stream.of(pieces).mapToLong(piece -> piece.split().bytes()).sum();
        }

        @Override
        public void initialize(InputSplit split, TaskAttemptContext context) {}

        @Override
        public boolean nextKeyValue() {
            if (current < 0 || (current < pieces.length && !pieces[current].isUnfinished())) {
                done += current < 0 ? 0 : pieces[current].split().bytes();
                current++;
            }
            return current < pieces.length;
        }

        @Override
        public NullWritable getCurrentKey() {
            return NullWritable.get();
        }

        @Override
        public MapInput getCurrentValue() {
            return pieces[current];
        }

        @Override
        public float getProgress() {
            return current >= pieces.length
                    ? 1
                    : (done + (current < 0 ? 0 : pieces[current].bytesRead())) / (float) Math.max(1, total);
        }

        @Override
        public void close() {}
    }
}
