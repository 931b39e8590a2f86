package dev.weir.etl.job;

import dev.weir.etl.task.Piece;
import dev.weir.etl.task.Serial;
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

/** Hands each mapper the pieces that the driver chose for it. */
public final class PieceInputFormat extends InputFormat<NullWritable, Piece> {
    /** A file, since a list of splits would swell the configuration that every task loads. */
    private static final String FILE = "weir.splits";

    /** Packs pieces, in order, into tasks of about a split's size. Small files share one. */
    static List<Piece[]> pack(List<Piece> pieces, long splitBytes) {
        List<List<Piece>> tasks = new ArrayList<>();
        long bytes = 0;
        for (Piece piece : pieces) {
            if (tasks.isEmpty() || bytes + piece.split().bytes() / 2 > splitBytes) {
                tasks.add(new ArrayList<>());
                bytes = 0;
            }
            tasks.get(tasks.size() - 1).add(piece);
            bytes += piece.split().bytes();
        }
        return tasks.stream().map(task -> task.toArray(Piece[]::new)).toList();
    }

    /** A job with no input still gets one mapper. */
    static void setMappers(List<Piece[]> mappers, Path file, Configuration configuration) throws IOException {
        Serial.write(file, mappers.isEmpty() ? new Piece[1][0] : mappers.toArray(Piece[][]::new), configuration);
        Serial.set(configuration, FILE, file.toUri());
    }

    @Override
    public List<InputSplit> getSplits(JobContext context) throws IOException {
        Configuration configuration = context.getConfiguration();
        Piece[][] tasks =
                Serial.read(new Path(Serial.get(configuration, FILE, URI.class)), Piece[][].class, configuration);
        List<InputSplit> splits = new ArrayList<>();
        for (Piece[] pieces : tasks) {
            splits.add(new Pieces(pieces, tasks.length - splits.size()));
        }
        return splits;
    }

    @Override
    public Reader createRecordReader(InputSplit split, TaskAttemptContext context) throws IOException {
        return new Reader(
                Serial.fromBytes(((Pieces) split).serialised.copyBytes(), Piece[].class, context.getConfiguration()));
    }

    /** One mapper's pieces. */
    public static final class Pieces extends InputSplit implements Writable {
        private final BytesWritable serialised;
        private final String[] hosts;
        private final long rank;

        /** For Hadoop, which then calls {@link #readFields}. */
        public Pieces() {
            serialised = new BytesWritable();
            hosts = new String[0];
            rank = 0;
        }

        Pieces(Piece[] pieces, long rank) throws IOException {
            this.serialised = new BytesWritable(Serial.toBytes(pieces));
            this.hosts = pieces.length == 0
                    ? new String[0]
                    : pieces[0].split().hosts().toArray(String[]::new);
            this.rank = rank;
        }

        /** Hadoop numbers its mappers by falling length. This keeps them in the input's order, and so the output too. */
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

    /** Gives each piece again until it has been read. */
    public static final class Reader extends RecordReader<NullWritable, Piece> {
        private final Piece[] pieces;
        private final long total;
        private int current = -1;
        private long done;

        Reader(Piece[] pieces) {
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
        public Piece getCurrentValue() {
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
