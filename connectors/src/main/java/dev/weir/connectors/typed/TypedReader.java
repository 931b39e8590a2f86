package dev.weir.connectors.typed;

import dev.weir.api.BadRecordException;
import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Casts;
import dev.weir.api.value.JsonWriter;
import dev.weir.connectors.text.FileSplit;
import dev.weir.connectors.text.InputFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads one split of a typed file into the source's schema. */
final class TypedReader implements SplitReader {
    private static final int BATCH_RECORDS = 4096;

    private final TypedFormat format;
    private final FileSplit split;
    private final Wanted wanted;
    private final TaskContext task;
    private final TypedFormat.Reader reader;
    private final Schema own;
    private final boolean stale;

    /** The source's slot of each of the file's columns. */
    private final int[] slots;

    private final boolean sameSlots;

    /** The columns whose type is not the source's. */
    private final int[] converted;

    private long count;

    /**
     * What the source makes of its files.
     *
     * @param stored what the files are known to hold between them
     */
    record Wanted(Schema stored, Schema declared, Schema schema, ZoneId zone) {}

    /** A call to a format's library. */
    interface Call<T> {
        T call() throws IOException;
    }

    TypedReader(TypedFormat format, FileSplit split, Wanted wanted, TaskContext task, Configuration configuration)
            throws IOException {
        this.format = format;
        this.split = split;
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
        this.stale = !TypedSource.merge(wanted.stored(), own).equals(wanted.stored());
        this.slots = stale ? new int[0] : wanted.stored().match(own.names());
        this.sameSlots = own.names().equals(wanted.schema().names());
        this.converted = IntStream.range(0, slots.length)
                .filter(column -> !own.field(column).type().equals(typeOf(column)))
                .toArray();
        // Whatever can reject is read, and a reject shows the whole record.
        boolean rejects = IntStream.of(converted)
                .anyMatch(column -> wanted.declared()
                                .indexOf(wanted.schema().field(slots[column]).name())
                        >= 0);
        BitSet columns = new BitSet();
        IntStream.range(0, slots.length)
                .filter(column -> rejects || task.neededSlots().get(slots[column]))
                .forEach(columns::set);
        attempt(format, split.file(), () -> {
            reader.select(columns);
            return true;
        });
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

    /** Libraries throw whatever they happen to meet in a damaged file, even a length that no heap could hold. */
    static <T> T attempt(TypedFormat format, InputFile file, Call<T> call) throws IOException {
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
        if (stale) {
            output.guessFailed();
        }
        Call<Optional<@Nullable Object[]>> next = () -> Optional.ofNullable(reader.next());
        for (int i = 0; i < BATCH_RECORDS; i++, count++) {
            @Nullable
            Object[] values = stale || !output.wantsRecords()
                    ? null
                    : attempt(format, split.file(), next).orElse(null);
            if (values == null) {
                return false;
            }
            emit(values, output);
        }
        return true;
    }

    private void emit(@Nullable Object[] values, Output output) throws IOException {
        @Nullable
        Object[] placed = sameSlots && converted.length == 0
                ? values
                : new Object[wanted.schema().size()];
        for (int column = 0; placed != values && column < values.length; column++) {
            placed[slots[column]] = values[column];
        }
        for (int column : converted) {
            try {
                // Old writers do not mark their text as such.
                Object value =
                        values[column] instanceof byte[] bytes && typeOf(column).is(Type.Kind.STRING)
                                ? Stored.text(bytes, 0, bytes.length)
                                : values[column];
                placed[slots[column]] = Casts.EXACT.cast(value, typeOf(column), wanted.zone());
            } catch (BadRecordException e) {
                output.reject(
                        e.inField(own.field(column).name()),
                        JsonWriter.toText(new Event(own.shape(), values, task.metadata()).toMap()));
                return;
            }
        }
        output.emit(new Event(wanted.schema().shape(), placed, task.metadata()));
    }

    /** The libraries do not say, so a record counts as a few bytes for each column. */
    @Override
    public long bytesRead() {
        return Math.min(split.bytes(), count * 8 * own.size());
    }

    @Override
    public String file() {
        return split.file().path().toString();
    }

    @Override
    public long offset() {
        return split.start() + count;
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
