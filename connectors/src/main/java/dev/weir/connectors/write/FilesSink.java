package dev.weir.connectors.write;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.Destroyable;
import dev.weir.api.UserException;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.FileSink;
import dev.weir.api.plugin.Guessing;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchWriter;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.codec.RowCodec;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Writes a sink's records as files of one format. */
public final class FilesSink implements FileSink, Guessing {
    private static final long serialVersionUID = 1;

    /** The most records that a task buffers at its start while it chooses the scales. */
    private static final int FIRST_RECORDS = 4096;

    private final Destination destination;
    private final RecordFormat format;
    private final long mostBytes;
    private final Arrangement arrangement;
    private final Digits digits;

    private final transient Basis basis;
    private final @Nullable ReplacedRows replaced;

    /** The state outside the pipeline, such as a folder's existing files, that the sink's columns were planned from. */
    public interface Basis {
        Basis NONE = configuration -> true;

        boolean isCurrent(Configuration configuration) throws IOException;
    }

    /**
     * @param mostBytes the most bytes that one file may take, or {@code Long.MAX_VALUE} for no limit
     * @param replaced the sink's {@code replace-where} over the arrangement's fields, or null if it has none
     * @param learned the scales that an earlier round learned, from the stage's context
     */
    public FilesSink(
            Destination destination,
            RecordFormat format,
            long mostBytes,
            Arrangement arrangement,
            Basis basis,
            @Nullable ReplacedRows replaced,
            Optional<Serializable> learned) {
        this.replaced = replaced;
        this.basis = basis;
        this.destination = destination;
        this.format = format;
        this.mostBytes = mostBytes;
        this.arrangement = arrangement;
        this.digits = new Digits(
                        arrangement.stored(),
                        format.fixesDigitsOf(),
                        destination.mode().addsFiles())
                .with(learned);
    }

    @Override
    public Destination destination() {
        return destination;
    }

    @Override
    public boolean isCurrent(Configuration configuration) throws IOException {
        return basis.isCurrent(configuration);
    }

    @Override
    public Optional<Revision> verify(List<Serializable> findings) {
        return format.fixesDigitsOf().isEmpty() ? Optional.empty() : digits.verify(findings);
    }

    @Override
    public String partitionName(int level, String present) {
        return PartitionNames.respell(
                present, arrangement.schema().field(arrangement.stored().size() + level));
    }

    @Override
    public Optional<Predicate<List<String>>> replacedPartitions() {
        int stored = arrangement.stored().size();
        return Optional.ofNullable(replaced).map(rows -> folders -> {
            @Nullable Object[] values = new Object[arrangement.schema().size()];
            for (int level = 0; level < folders.size(); level++) {
                try {
                    values[stored + level] = PartitionNames.valueOf(
                            folders.get(level), arrangement.schema().field(stored + level));
                } catch (BadRecordException e) {
                    throw new UserException(
                            "Cannot tell whether `replace-where` matches " + String.join("/", folders) + " in "
                                    + destination.path() + ": " + e.reason() + ".",
                            e);
                }
            }
            return rows.matches(values);
        });
    }

    @Override
    public void writeEmpty(Path file, Configuration configuration) throws IOException {
        try (RecordFormat.Writer writer =
                format.open(file, digits.copy().choose(arrangement.stored()), 1 << 20, configuration)) {
            writer.finish();
        }
    }

    @Override
    public void join(List<Path> parts, Path whole, Configuration configuration) throws IOException {
        format.join(parts, whole, configuration);
    }

    @Override
    public EventWriter open(Parts parts, TaskContext task, Configuration configuration) {
        return new Writer(parts, task, configuration);
    }

    private final class Writer implements BatchWriter, Destroyable {
        private final Parts parts;
        private final TaskContext task;
        private final Configuration configuration;
        private final Digits own = format.fixesDigitsOf().isEmpty() ? digits : digits.copy();
        private final Predicate<Batch> observer = own.observer(arrangement.stored());
        private final RowCodec rows;
        private final RowCodec.Decoder held;
        private boolean holdsAny;
        private boolean fits = true;
        private @Nullable Partitioner<List<String>> files;

        Writer(Parts parts, TaskContext task, Configuration configuration) {
            this.parts = parts;
            this.task = task;
            this.configuration = configuration;
            this.rows = RowCodec.ofAll(arrangement.schema(), task.metadata());
            this.held = rows.decoder(arrangement.schema().shape(), FIRST_RECORDS);
        }

        @Override
        public void write(Batch given, Rejects rejects) throws IOException {
            RowErrors errors = new RowErrors(given);
            Batch arranged = arrangement.apply(given, errors);
            if (replaced != null) {
                replaced.requireInside(arranged, errors);
            }
            errors.report(given, rejects, (from, to) -> {
                Batch rest = arranged.select(arranged.selection().between(from, to));
                writeOpen(files == null ? holdFirst(rest, rejects) : rest, rejects);
            });
        }

        /** Buffers records until there are enough to choose the scales from. Returns the records of the batch that were not buffered. */
        private Batch holdFirst(Batch batch, Rejects rejects) throws IOException {
            ByteWriter row = new ByteWriter();
            for (int i = 0; i < batch.count(); i++) {
                int at = batch.selection().rows()[i];
                if (own.isChosen()) {
                    start(rejects);
                    return batch;
                }
                row.clear();
                rows.write(batch, at, row);
                holdsAny = true;
                if (held.add(ByteReader.of(row))) {
                    start(rejects);
                    return batch.select(batch.selection().between(at + 1, batch.size()));
                }
            }
            return batch.select(Selection.NONE);
        }

        private void start(Rejects rejects) throws IOException {
            Batch first = held.take();
            boolean unused = observer.test(first);
            Schema stored = own.choose(arrangement.stored());
            if (!format.fixesDigitsOf().isEmpty()) {
                task.report(own);
            }
            files = new Partitioner<>(
                    arrangement.schema(),
                    stored.size(),
                    format.leastMemory(stored),
                    new Partitioner.Destination<>() {
                        @Override
                        public List<String> partitionOf(Batch batch, int row) {
                            return IntStream.range(
                                            stored.size(), arrangement.schema().size())
                                    .mapToObj(slot -> PartitionNames.folder(
                                            arrangement.schema().field(slot).name(),
                                            batch.column(slot).value(row)))
                                    .toList();
                        }

                        @Override
                        public RecordFormat.Writer open(List<String> partition, long memory) throws IOException {
                            if (mostBytes == Long.MAX_VALUE) {
                                return format.open(parts.next(partition), stored, memory, configuration);
                            }
                            // With little memory a writer flushes often, which keeps the estimate of its size close.
                            long share = Math.min(memory, Math.max(1 << 20, mostBytes / 2));
                            return new RollingWriter(
                                    () -> format.open(parts.next(partition), stored, share, configuration),
                                    stored.size(),
                                    mostBytes);
                        }
                    },
                    task);
            writeOpen(first, rejects);
        }

        /**
         * Writes a batch to the open files. Once a scale has proved wrong the files are useless, so it only records what the remaining
         * values need.
         */
        private void writeOpen(Batch arranged, Rejects rejects) throws IOException {
            if (arranged.count() > 0) {
                fits &= observer.test(arranged);
                if (fits) {
                    requireNonNull(files).write(arranged, rejects);
                }
            }
        }

        @Override
        public void finish() throws IOException {
            if (files == null && holdsAny) {
                start(Rejects.THROWN);
            }
            if (files != null && fits) {
                files.finish();
            }
        }

        @Override
        public void destroy() throws IOException {
            if (files != null) {
                files.close();
            }
        }
    }
}
