package dev.weir.connectors.file;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.event.Event;
import dev.weir.api.io.Source;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import dev.weir.connectors.input.FileSplit;
import dev.weir.connectors.input.InputFile;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchOutput;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.FieldRange;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Adds the values from a file's path, such as those of partition folders, to each of its records. A non-null value in the record wins. */
final class PartitionedSource extends ForwardingSource {
    private static final long serialVersionUID = 1;

    private final Schema schema;
    private final int[] slots;
    private final transient Map<InputFile, @Nullable Object[]> kept;
    private final transient List<InputFile> listed;

    private record Part(FileSplit split, @Nullable Object[] values) implements Split {
        @Override
        public long bytes() {
            return split.bytes();
        }

        @Override
        public List<String> hosts() {
            return split.hosts();
        }

        @Override
        public void requireUnchanged(Configuration configuration) throws IOException {
            split.requireUnchanged(configuration);
        }
    }

    /**
     * @param schema the inner source's fields, followed by those that come from paths
     * @param slots the slots of the fields that come from paths
     * @param kept the files to read, each with its values for those fields
     * @param listed all the files, including those that partition pruning skips
     */
    PartitionedSource(
            Source inner, Schema schema, int[] slots, Map<InputFile, @Nullable Object[]> kept, List<InputFile> listed) {
        super(inner);
        this.schema = schema;
        this.slots = slots;
        this.kept = kept;
        this.listed = listed;
    }

    @Override
    public List<Path> files() {
        return listed.stream().map(InputFile::path).distinct().toList();
    }

    @Override
    public List<Split> splits(long splitBytes, Configuration configuration) throws IOException {
        return inner.splits(splitBytes, configuration).stream()
                .map(FileSplit.class::cast)
                .filter(split -> kept.containsKey(split.file()))
                .<Split>map(split -> new Part(split, requireNonNull(kept.get(split.file()))))
                .toList();
    }

    @Override
    public SplitReader open(Split split, TaskContext task, Configuration configuration) throws IOException {
        return new Reader(
                inner.open(((Part) split).split(), task, configuration), ((Part) split).values(), slots, schema);
    }

    /** The locations of the files that are read, and not skipped for their partitions. */
    Set<String> locationsRead() {
        return kept.keySet().stream().map(InputFile::location).collect(Collectors.toSet());
    }

    /** Returns the file of a split, which may be a {@link Part} of this source or a plain {@link FileSplit}. */
    static InputFile fileOf(Split split) {
        return (split instanceof Part part ? part.split() : (FileSplit) split).file();
    }

    private record Reader(SplitReader inner, @Nullable Object[] values, int[] slots, Schema schema)
            implements SplitReader {
        @Override
        public boolean read(Output output) throws IOException {
            return inner.read(new BatchOutput() {
                @Override
                public void emit(Event event) throws IOException {
                    Event whole = event.copyAs(schema.shape());
                    for (int i = 0; i < values.length; i++) {
                        if (whole.value(slots[i]) == null) {
                            whole.setSlot(slots[i], values[i]);
                        }
                    }
                    output.emit(whole);
                }

                @Override
                public void emit(Batch batch) throws IOException {
                    @Nullable Vector[] columns = batch.columns(schema.size());
                    for (int i = 0; i < values.length; i++) {
                        columns[slots[i]] = slots[i] >= batch.shape().size()
                                ? new ConstantVector(values[i])
                                : filled(batch, slots[i], values[i]);
                    }
                    BatchOutput.emit(output, batch.with(schema.shape(), columns));
                }

                @Override
                public void reject(BadRecordException reason, Text raw) throws IOException {
                    output.reject(reason, raw);
                }

                @Override
                public void guessFailed() throws IOException {
                    output.guessFailed();
                }

                @Override
                public boolean wantsRecords() {
                    return output.wantsRecords();
                }

                /**
                 * Ignores the file's statistics for fields that come from the path, since they do not cover the values that replace nulls.
                 */
                @Override
                public boolean wouldDrop(IntFunction<FieldRange> ranges) {
                    return BatchOutput.wouldDrop(
                            output,
                            slot -> Arrays.stream(slots).anyMatch(filled -> filled == slot)
                                    ? FieldRange.UNKNOWN
                                    : ranges.apply(slot));
                }
            });
        }

        /** Returns a column that the file also has, with its nulls replaced by the partition folder's value. */
        private static Vector filled(Batch batch, int slot, @Nullable Object value) {
            Vector own = batch.column(slot);
            VectorBuilder filled = new VectorBuilder(batch.size());
            for (int i = 0; i < batch.count(); i++) {
                int row = batch.selection().rows()[i];
                filled.set(row, own.isNull(row) ? value : own.content(row));
            }
            return filled.build();
        }

        @Override
        public long bytesRead() {
            return inner.bytesRead();
        }

        @Override
        public String file() {
            return inner.file();
        }

        @Override
        public long offset() {
            return inner.offset();
        }

        @Override
        public Serializable finding() {
            return inner.finding();
        }

        @Override
        public void close() throws IOException {
            inner.close();
        }
    }
}
