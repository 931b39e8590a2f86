package dev.weir.connectors.typed;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.input.FileSplit;
import dev.weir.connectors.input.InputFile;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchOutput;
import dev.weir.values.batch.FieldRange;
import dev.weir.values.batch.LazyVector;
import dev.weir.values.batch.Origins;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads one split of a typed file into the source's schema. */
public final class TypedReader implements SplitReader {
    private static final int ROWS_IN_A_CALL = 4096;

    private final TypedFormat format;
    private final FileSplit split;
    private final String file;
    private final Wanted wanted;
    private final TaskContext task;
    private final TypedFormat.Reader reader;
    private final Schema own;
    private final boolean stale;

    /** The source's slot of each of the file's columns. */
    private final int[] slots;

    /** The columns that are read. */
    private final BitSet needed = new BitSet();

    /** The needed columns whose values must be cast to the source's type. */
    private final int[] converted;

    /** How many of the split's rows come before the current batch. */
    private long count;

    private int batchSize;

    /** The row of the current batch that is being rejected. */
    private int rejectedRow;

    /** The output of the current call to {@link #read}, or null before the first call. */
    private @Nullable Output current;

    /**
     * The schemas that a source reads its files with.
     *
     * @param stored the merged schema of the files seen so far
     * @param declared the fields whose types the user has declared
     * @param schema the source's output schema, which is {@code stored} with the declared types applied
     */
    public record Wanted(Schema stored, Schema declared, Schema schema, ZoneId zone) {}

    /** A call to a format's library. */
    public interface Call<T> {
        T call() throws IOException;
    }

    public TypedReader(
            TypedFormat format, FileSplit split, Wanted wanted, TaskContext task, Configuration configuration)
            throws IOException {
        this.format = format;
        this.split = split;
        this.file = split.file().path().toString();
        this.wanted = wanted;
        this.task = task;
        this.reader = attempt(
                format,
                split.file(),
                () -> format.read(
                        split.file(),
                        split.start(),
                        Math.min(split.end(), split.file().length()),
                        configuration));
        this.own = schema(format, split.file(), reader);
        this.stale = !own.equals(wanted.stored())
                && !TypedSource.merge(wanted.stored(), own).equals(wanted.stored());
        this.slots = stale ? new int[0] : wanted.stored().match(own.names());
        // If a declared type can reject a row, read every column, since a reject shows the whole record.
        boolean rejects = IntStream.range(0, slots.length)
                .anyMatch(column -> !own.field(column).type().equals(typeOf(column))
                        && wanted.declared()
                                        .indexOf(wanted.schema()
                                                .field(slots[column])
                                                .name())
                                >= 0);
        BitSet neededSlots = task.neededSlots();
        IntStream.range(0, slots.length)
                .filter(column -> rejects || neededSlots.get(slots[column]))
                .forEach(needed::set);
        this.converted = needed.stream().filter(this::needsCast).toArray();
        BitSet usedSlots = task.usedSlots();
        BitSet used = new BitSet();
        needed.stream()
                .filter(column -> usedSlots.get(slots[column]) || needsCast(column))
                .forEach(used::set);
        attempt(format, split.file(), () -> {
            reader.select(new TypedFormat.Scan(needed, used, task.batchRows(), this::skips));
            return true;
        });
    }

    private boolean needsCast(int column) {
        Type stored = own.field(column).type();
        return !stored.equals(typeOf(column))
                && !(stored.is(Type.Kind.INT) && typeOf(column).is(Type.Kind.LONG));
    }

    static Schema schema(TypedFormat format, InputFile file, TypedFormat.Reader reader) throws IOException {
        return attempt(format, file, () -> {
            Schema schema = reader.schema();
            requireReadable(schema, 0);
            return schema;
        });
    }

    private static void requireReadable(Schema schema, int depth) {
        Set<String> names = new HashSet<>();
        for (Field field : schema.fields()) {
            if (depth > Limits.NESTING) {
                throw new Unsupported("it is nested past the limit of " + Limits.NESTING + " levels");
            } else if (!names.add(field.name())) {
                throw new Unsupported("it has two fields called \"" + field.name() + "\"");
            }
            requireReadable(field.type().members(), depth + 1);
        }
    }

    /**
     * Runs a call to a format's library, and reports a failure as a {@link UserException} about the file. A damaged file can make a library
     * throw anything, even {@link OutOfMemoryError} for a length that no heap could hold.
     */
    public static <T> T attempt(TypedFormat format, InputFile file, Call<T> call) throws IOException {
        try {
            return call.call();
        } catch (UserException | InterruptedIOException e) {
            throw e;
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            throw unreadable(format, file, e);
        }
    }

    private static UserException unreadable(TypedFormat format, InputFile file, Throwable fault) {
        Throwable cause = org.apache.commons.lang3.exception.ExceptionUtils.getRootCause(fault);
        String failure = "cannot read " + file.shown() + " as " + format.title();
        if (cause instanceof Unsupported || cause instanceof BadRecordException) {
            return new UserException(failure + ": " + cause.getMessage() + ".", fault);
        } else if (cause instanceof OutOfMemoryError) {
            return new UserException(
                    failure
                            + " with this much heap: it has very many rows in one group, or it is damaged. Give Weir more with WEIR_OPTS=-Xmx, or on YARN raise mapreduce.map.memory.mb.",
                    fault);
        }
        return new UserException(
                failure + ". It may be damaged or cut short: "
                        + Objects.toString(cause.getMessage(), cause.getClass().getSimpleName())
                                .lines()
                                .findFirst()
                                .orElse(""),
                fault);
    }

    private Type typeOf(int column) {
        return wanted.schema().field(slots[column]).type();
    }

    @Override
    public boolean read(Output output) throws IOException {
        current = output;
        if (stale) {
            output.guessFailed();
        }
        for (long first = count; count - first < ROWS_IN_A_CALL; ) {
            int rows = stale || !output.wantsRecords() ? 0 : attempt(format, split.file(), reader::next);
            if (rows == 0) {
                return false;
            }
            emit(rows, output);
            count += rows;
        }
        return true;
    }

    /**
     * Whether a block's statistics let it be skipped. Nothing is skipped if a column is cast, since a cast could reject a row or change the
     * order of the values.
     */
    private boolean skips(long rows, IntFunction<FieldRange> ranges) {
        boolean skips = converted.length == 0
                && BatchOutput.wouldDrop(requireNonNull(current), slot -> {
                    int column = ArrayUtils.indexOf(slots, slot);
                    return column < 0 || needsCast(column) ? FieldRange.UNKNOWN : ranges.apply(column);
                });
        if (skips) {
            count += rows;
            task.metrics().count("skipped", rows);
        }
        return skips;
    }

    private void emit(int rows, Output output) throws IOException {
        batchSize = rows;
        @Nullable Vector[] columns = new Vector[own.size()];
        @Nullable Vector[] placed = new Vector[wanted.schema().size()];
        for (int column = needed.nextSetBit(0); column >= 0; column = needed.nextSetBit(column + 1)) {
            columns[column] = new Undecoded(column, List.of(), null);
            placed[slots[column]] = columns[column];
        }
        Origins origins = new Origins(file, split.start() + count, null, task.metadata(), null);
        Batch stored = new Batch(own.shape(), rows, columns, origins)
                .select(attempt(format, split.file(), () -> reader.live(rows)));
        RowErrors errors = new RowErrors(stored);
        for (int column : converted) {
            placed[slots[column]] = cast(stored, column, errors);
        }
        Batch batch = stored.with(wanted.schema().shape(), placed);
        errors.report(
                stored,
                new Unread(output),
                (from, to) ->
                        BatchOutput.emit(output, batch.select(batch.selection().between(from, to))));
    }

    private Vector cast(Batch stored, int column, RowErrors errors) {
        Vector values = stored.column(column);
        Type type = typeOf(column);
        VectorBuilder cast = new VectorBuilder(stored.size());
        for (int i = 0; i < stored.count(); i++) {
            int row = stored.selection().rows()[i];
            try {
                Object value = values.value(row);
                // Old writers store text as plain bytes, with no string annotation.
                if (value instanceof byte[] bytes && type.is(Type.Kind.STRING)) {
                    value = Stored.text(bytes, 0, bytes.length);
                }
                cast.set(row, Casts.EXACT.cast(value, type, wanted.zone()));
            } catch (BadRecordException e) {
                cast.setNull(row);
                errors.add(row, e.inField(own.field(column).name()));
            }
        }
        return cast.build();
    }

    /** A column of the current batch, or a member of the records in one. */
    private final class Undecoded extends LazyVector {
        private final int column;
        private final List<String> path;
        private final @Nullable Undecoded parent;
        private final long firstRow = count;
        private @Nullable Map<String, Undecoded> members;

        Undecoded(int column, List<String> path, @Nullable Undecoded parent) {
            this.column = column;
            this.path = path;
            this.parent = parent;
        }

        @Override
        protected Vector decode() throws IOException {
            if (firstRow != count) {
                throw new IllegalStateException("A stage kept a column that had not been decoded");
            }
            Optional<Vector> read = attempt(format, split.file(), () -> {
                try {
                    return Optional.ofNullable(parent == null ? reader.column(column) : reader.member(column, path));
                } catch (BadRecordException e) {
                    throw e.inField(own.field(column).name());
                }
            });
            return read.orElseGet(() -> within(requireNonNull(parent).decoded(), path.get(path.size() - 1)));
        }

        private Vector within(Vector records, String name) {
            VectorBuilder found = new VectorBuilder(batchSize);
            for (int row = 0; row < batchSize; row++) {
                found.set(row, records.value(row) instanceof Map<?, ?> record ? record.get(name) : null);
            }
            return found.build();
        }

        @Override
        public LazyVector member(String name, Text spelled, Selection rows) {
            members = members == null ? new HashMap<>() : members;
            return members.computeIfAbsent(
                    name,
                    unused -> new Undecoded(
                            column,
                            Stream.concat(path.stream(), Stream.of(name)).toList(),
                            this));
        }

        @Override
        public FieldRange range() {
            return parent == null && firstRow == count ? reader.range(column) : FieldRange.UNKNOWN;
        }
    }

    /** Reports a rejected row with the values that the file holds, before any cast. */
    private final class Unread implements Rejects {
        private final Output output;

        Unread(Output output) {
            this.output = output;
        }

        @Override
        public void reject(Batch stored, int row, BadRecordException reason) throws IOException {
            rejectedRow = row;
            output.reject(reason, JsonWriter.toText(stored.event(row).toMap()));
            rejectedRow = 0;
        }

        @Override
        public void fail(Batch stored, int row, UserException fault) {
            throw fault;
        }
    }

    /** Estimates the bytes read as eight for each column of each row, since the libraries do not report them. */
    @Override
    public long bytesRead() {
        return Math.min(split.bytes(), count * 8 * own.size());
    }

    @Override
    public String file() {
        return file;
    }

    @Override
    public long offset() {
        return split.start() + count + rejectedRow;
    }

    @Override
    public Serializable finding() {
        return stale ? own : Schema.EMPTY;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
