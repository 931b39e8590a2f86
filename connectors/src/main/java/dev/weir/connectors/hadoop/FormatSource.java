package dev.weir.connectors.hadoop;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Source;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import dev.weir.connectors.input.InputFile;
import dev.weir.values.convert.Casts;
import dev.weir.values.io.TableFormats;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.jspecify.annotations.Nullable;

/** Reads the splits that an input format gives. They are listed once, when the stage is planned. */
final class FormatSource implements Source {
    private static final long serialVersionUID = 1;
    private static final int BATCH_RECORDS = 4096;

    private final FormatSetup setup;
    private final Schema schema;
    private final ZoneId zone;
    private final transient List<Split> splits = new ArrayList<>();
    private final transient List<Path> files = new ArrayList<>();
    private final transient Map<Path, InputFile> listed = new HashMap<>();

    /** One of the format's input splits, serialised as Hadoop would send it to a task. */
    private record Stored(
            String className, byte[] written, String title, long bytes, List<String> hosts, List<InputFile> files)
            implements Split {
        @Override
        public void requireUnchanged(Configuration configuration) throws IOException {
            for (InputFile file : files) {
                file.requireUnchanged(configuration);
            }
        }
    }

    /**
     * Wraps a record reader of either Hadoop API, {@code mapred} or {@code mapreduce}.
     *
     * @param next returns the next key and value, or empty at the end
     */
    private record Pairs(FormatSetup.Call<Optional<Object[]>> next, Closeable reader) {}

    FormatSource(FormatSetup setup, Schema schema, ZoneId zone, Configuration configuration) throws IOException {
        this.setup = setup;
        this.schema = schema;
        this.zone = zone;
        JobConf job = setup.job(configuration);
        // Record the input paths too, since some formats' splits do not say which files they read.
        files.addAll(List.of(org.apache.hadoop.mapred.FileInputFormat.getInputPaths(job)));
        Object format = format(job);
        if (format instanceof org.apache.hadoop.mapred.InputFormat<?, ?> older) {
            for (org.apache.hadoop.mapred.InputSplit split : older.getSplits(job, 1)) {
                add(split, split.getLength(), split.getLocations(), job);
            }
        } else {
            for (InputSplit split : FormatSetup.call(
                    () -> ((InputFormat<?, ?>) format).getSplits(org.apache.hadoop.mapreduce.Job.getInstance(job)))) {
                add(split, FormatSetup.call(split::getLength), FormatSetup.call(split::getLocations), job);
            }
        }
        // Hadoop's own formats ignore table metadata, so they must not read inside a table. Another format may be the
        // table's reader.
        if (format.getClass().getName().startsWith("org.apache.hadoop.mapred")) {
            for (Path folder :
                    listed.keySet().stream().map(Path::getParent).distinct().toList()) {
                new TableFormats(FileSystems.of(folder, job), "read").requireOutside(folder);
            }
        }
    }

    private Object format(JobConf job) {
        return setup.instantiate(job, InputFormat.class, org.apache.hadoop.mapred.InputFormat.class);
    }

    @SuppressWarnings("unchecked")
    private void add(Object split, long length, String @Nullable [] hosts, JobConf job) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Serializer<Object> serializer = new SerializationFactory(job).getSerializer((Class<Object>) split.getClass());
        serializer.open(bytes);
        serializer.serialize(split);
        serializer.close();
        List<InputFile> read = new ArrayList<>();
        for (Path file : filesOf(split)) {
            if (!listed.containsKey(file)) {
                listed.put(file, InputFile.of(FileSystems.of(file, job).getFileStatus(file)));
            }
            read.add(listed.get(file));
            files.add(file);
        }
        // A format that does not know its sizes reports 0. Assume a large size, so that each split still gets its own
        // task.
        splits.add(new Stored(
                split.getClass().getName(),
                bytes.toByteArray(),
                split.toString(),
                length > 0 ? length : 256 << 20,
                hosts == null ? List.of() : List.of(hosts),
                read));
    }

    private static List<Path> filesOf(Object split) {
        if (split instanceof org.apache.hadoop.mapred.FileSplit older) {
            return List.of(older.getPath());
        } else if (split instanceof org.apache.hadoop.mapreduce.lib.input.FileSplit current) {
            return List.of(current.getPath());
        }
        return split instanceof org.apache.hadoop.mapreduce.lib.input.CombineFileSplit combined
                ? List.of(combined.getPaths())
                : List.of();
    }

    @Override
    public long bytes() {
        return splits.stream().mapToLong(Split::bytes).sum();
    }

    @Override
    public List<Path> files() {
        return files;
    }

    @Override
    public List<Split> splits(long splitBytes, Configuration configuration) {
        return splits;
    }

    @Override
    public String describe(String file, long offset, Configuration configuration) {
        return "record " + (offset + 1) + " of " + file;
    }

    @SuppressWarnings("unchecked")
    private Pairs pairs(Stored stored, JobConf job) throws IOException, InterruptedException {
        Deserializer<Object> deserializer = new SerializationFactory(job)
                .getDeserializer((Class<Object>) job.getClassByNameOrNull(stored.className()));
        deserializer.open(new ByteArrayInputStream(stored.written()));
        Object split = deserializer.deserialize(null);
        Object format = format(job);
        if (format instanceof org.apache.hadoop.mapred.SequenceFileInputFormat
                && split instanceof org.apache.hadoop.mapred.FileSplit part) {
            SequenceFiles.requireWhole(part.getPath(), part.getStart(), part.getLength(), job);
        } else if (format instanceof org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat
                && split instanceof org.apache.hadoop.mapreduce.lib.input.FileSplit part) {
            SequenceFiles.requireWhole(part.getPath(), part.getStart(), part.getLength(), job);
        }
        if (format instanceof org.apache.hadoop.mapred.InputFormat<?, ?> older) {
            org.apache.hadoop.mapred.RecordReader<Object, Object> reader =
                    (org.apache.hadoop.mapred.RecordReader<Object, Object>)
                            older.getRecordReader((org.apache.hadoop.mapred.InputSplit) split, job, Reporter.NULL);
            Object[] pair = {reader.createKey(), reader.createValue()};
            return new Pairs(() -> reader.next(pair[0], pair[1]) ? Optional.of(pair) : Optional.empty(), reader);
        }
        TaskAttemptContextImpl context = new TaskAttemptContextImpl(job, new TaskAttemptID());
        RecordReader<?, ?> reader = ((InputFormat<?, ?>) format).createRecordReader((InputSplit) split, context);
        reader.initialize((InputSplit) split, context);
        return new Pairs(
                () -> reader.nextKeyValue()
                        ? Optional.of(new Object[] {reader.getCurrentKey(), reader.getCurrentValue()})
                        : Optional.empty(),
                reader);
    }

    @Override
    public SplitReader open(Split split, TaskContext task, Configuration configuration) throws IOException {
        Stored stored = (Stored) split;
        Pairs pairs = FormatSetup.call(() -> pairs(stored, setup.job(configuration)));
        return new SplitReader() {
            private long count;

            @Override
            public boolean read(Output output) throws IOException {
                for (int i = 0; i < BATCH_RECORDS; i++, count++) {
                    Object[] pair = output.wantsRecords() ? next() : null;
                    if (pair == null) {
                        return false;
                    }
                    @Nullable Object[] values = new Object[2];
                    try {
                        Arrays.setAll(
                                values,
                                slot -> Casts.EXACT.cast(
                                        Writables.toValue(pair[slot]),
                                        schema.field(slot).type(),
                                        zone));
                    } catch (BadRecordException e) {
                        output.reject(e, Text.lenient(pair[0] + "\t" + pair[1]));
                        continue;
                    }
                    output.emit(new Event(schema.shape(), values, task.metadata()));
                }
                return true;
            }

            private Object @Nullable [] next() throws IOException {
                try {
                    return FormatSetup.call(pairs.next()).orElse(null);
                } catch (IOException e) {
                    if (e instanceof EOFException) {
                        throw new UserException("cannot read " + stored.title() + ", which is cut short.", e);
                    }
                    throw new IOException("Cannot read " + stored.title() + ": " + e, e);
                }
            }

            @Override
            public long bytesRead() {
                return Math.min(stored.bytes(), count * 100);
            }

            @Override
            public String file() {
                return stored.title();
            }

            @Override
            public long offset() {
                return count;
            }

            @Override
            public Serializable finding() {
                return true;
            }

            @Override
            public void close() throws IOException {
                pairs.reader().close();
            }
        };
    }
}
