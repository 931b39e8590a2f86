package dev.weir.connectors.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteRange;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LazyVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.Moments;
import dev.weir.values.convert.Values;
import dev.weir.values.spelling.Amount;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column's cells in one task, a batch at a time. {@link PlainCells} reads the usual spellings of numbers and dates straight
 * from the bytes, and every other cell is read here by itself.
 */
final class ColumnReader {
    /** A sentinel for a cell that does not fit the guessed type. */
    private static final Object MISFIT = new Object();

    private static final int MOST_REPEATS = 4096;

    private final String name;
    private final int cell;
    private final Place place;
    private final boolean declared;
    private final Type type;
    private final @Nullable Reading reading;
    private final Readings readings;
    private final ZoneId zone;
    private final Text[] nullValues;
    private final String currency;
    private final PlainCells plain;
    private final CellDictionary repeats;

    /** The builder of the column's text vectors, or null unless its type is string or any. */
    private final @Nullable TextCells texts;

    /** The values that {@link PlainCells} parsed from the last batch. */
    private long[] values = {};

    /** Marks the rows that have no entry in {@link #values}. It may be null if every row has one. */
    private byte @Nullable [] nulls;

    /** The values, by row, that {@link PlainCells} could not parse and the general path did. Null if there are none. */
    private @Nullable Object @Nullable [] others;

    /** What later stages want of a column. */
    enum Demand {
        NOTHING,
        /** The values are needed only to fill in rejected records. */
        REJECTS,
        VALUES
    }

    /** A column's name, its position in a row of the file, its slot in the output schema, and what later stages need of it. */
    record Place(String name, int cell, int slot, Demand demand) {}

    /** @param reading null for text, or for a declared type that has only its standard spelling */
    ColumnReader(
            Place place, Type type, @Nullable Reading reading, boolean declared, CsvSource source, Readings readings) {
        int columns =
                Math.max(source.schema().size(), source.known().layout().names().size());
        this.name = place.name();
        this.cell = place.cell();
        this.place = place;
        this.type = type;
        this.reading = reading;
        this.declared = declared;
        this.readings = readings;
        this.currency = source.known().currencies().getOrDefault(place.name(), "");
        this.zone = source.zone();
        this.nullValues = source.options().nullValues().toArray(Text[]::new);
        this.plain = PlainCells.of(type, reading, readings);
        this.repeats = new CellDictionary(MOST_REPEATS, columns);
        this.texts = type.is(Type.Kind.STRING) || type.is(Type.Kind.ANY) ? new TextCells(cell, columns) : null;
    }

    Place place() {
        return place;
    }

    Type type() {
        return type;
    }

    boolean isDeclared() {
        return declared;
    }

    /** Whether the cell is null whatever the column's type. */
    boolean isNull(CellBatch cells, int row) {
        if (cells.isEmpty(row, cell)) {
            return true;
        }
        for (Text nullValue : nullValues) {
            if (nullValue.equals(cells.text(row, cell))) {
                return true;
            }
        }
        return false;
    }

    /** Returns a new array that marks the null cells, or null if the user has listed no {@code null-values}. */
    byte @Nullable [] listedNulls(CellBatch cells) {
        byte[] marks = nullValues.length == 0 ? null : new byte[cells.count()];
        for (int row = 0; marks != null && row < marks.length; row++) {
            marks[row] = isNull(cells, row) ? FlatVector.NULL : 0;
        }
        return marks;
    }

    /**
     * Reads the cells from a row on, and rejects each row whose cell does not fit a declared type. It passes over the rows that
     * are rejected already.
     *
     * @param keeps whether {@link #vector} will be asked for the values
     * @return the first row that does not fit the guess, or the number of rows
     */
    int read(CellBatch cells, int from, boolean keeps) {
        if (texts != null) {
            return cells.count();
        }
        values = keeps ? new long[cells.count()] : cells.scratch();
        nulls = listedNulls(cells);
        others = null;
        return plain.read(cells, cell, from, values) && nulls == null ? cells.count() : readOthers(cells, from);
    }

    private int readOthers(CellBatch cells, int from) {
        byte[] marks = nulls == null ? new byte[cells.count()] : nulls;
        nulls = marks;
        for (int row = from; row < marks.length; row++) {
            if (values[row] != PlainCells.OTHER && marks[row] == 0) {
                continue;
            }
            Object value = marks[row] != 0 || cells.isEmpty(row, cell) || cells.rejection(row) != null
                    ? null
                    : readOther(cells, row);
            if (value == MISFIT) {
                return row;
            } else if (value != null) {
                others = others == null ? new Object[marks.length] : others;
                others[row] = value;
            }
            values[row] = 0;
            marks[row] = FlatVector.NULL;
        }
        return marks.length;
    }

    private @Nullable Object readOther(CellBatch cells, int row) {
        long bounds = cells.bounds(cell)[row];
        int known = repeats.find(cells.bytes(), bounds);
        if (known != CellDictionary.UNKNOWN) {
            return repeats.value(known);
        }
        Object value = plain instanceof PlainMoments && !type.is(Type.Kind.DATE)
                ? moment(cells.bytes(), ByteRange.start(bounds), ByteRange.end(bounds))
                : MISFIT;
        try {
            value = value == MISFIT ? readAnySpelling(cells.text(row, cell)) : value;
        } catch (BadRecordException e) {
            cells.reject(row, e);
            return null;
        }
        repeats.add(cells.bytes(), bounds, value);
        return value;
    }

    /**
     * Returns the column's values, or null if no stage needs them. Every row of the batch must have been {@link #read}, with {@code keeps}
     * set if the demand is {@link Demand#VALUES}.
     */
    @Nullable
    Vector vector(CellBatch cells) {
        if (type.is(Type.Kind.NULL) && !declared) {
            return ConstantVector.NULL;
        }
        return switch (place.demand()) {
            case NOTHING -> null;
            case REJECTS -> new Deferred(cells);
            case VALUES -> build(cells);
        };
    }

    private Vector build(CellBatch cells) {
        if (texts != null) {
            return texts.vector(cells, this);
        }
        Vector usual = plain.vector(cells, cell, values, nulls);
        if (others == null) {
            return usual;
        }
        VectorBuilder all = new VectorBuilder(others.length);
        for (int row = 0; row < others.length; row++) {
            if (others[row] == null) {
                all.copy(row, usual, row);
            } else {
                all.set(row, others[row]);
            }
        }
        return all.build();
    }

    /** A column whose cells were validated but not kept. They are parsed again if a rejected record needs their values. */
    private final class Deferred extends LazyVector {
        private final CellBatch cells;
        private final long generation;

        Deferred(CellBatch cells) {
            this.cells = cells;
            this.generation = cells.generation();
        }

        @Override
        protected Vector decode() {
            if (generation != cells.generation()) {
                throw new IllegalStateException("The column \"" + name + "\" was read after its batch had passed");
            }
            read(cells, 0, true);
            return build(cells);
        }
    }

    /** Parses a timestamp that the fast path leaves, such as one with nanoseconds or a rare offset, or returns {@link #MISFIT}. */
    private Object moment(byte[] bytes, int start, int end) {
        Object moment = Moments.moment(bytes, start, end);
        return (type.is(Type.Kind.TIMESTAMP) ? moment instanceof LocalDateTime : moment instanceof Instant)
                ? requireNonNull(moment)
                : MISFIT;
    }

    private @Nullable Object withEitherSeparator(Text text) {
        Object point = readings.readDeclared(Reading.GROUPED, text);
        Object comma = readings.readDeclared(Reading.COMMA, text);
        if (point != null && comma != null && !point.equals(comma)) {
            throw new BadRecordException(
                            "cast",
                            ColumnGuess.numberDoubt(Values.describe(text)).replaceFirst("\\.$", ""))
                    .inField(name);
        }
        return point != null ? point : comma;
    }

    private @Nullable Object readAnySpelling(Text text) {
        if (Readings.isNull(text) && !type.is(Type.Kind.NULL)) {

            return null;
        }
        return declared ? readDeclared(text) : readGuessed(text);
    }

    private Object readGuessed(Text text) {
        Object value = reading == null ? null : readings.read(reading, text);
        if (value == null || !type.isMoment()) {
            return value == null ? MISFIT : value;
        }
        // A time of day in a column of dates, or an offset in one of timestamps, widens the guess.
        boolean fits = Values.typeOf(value).kind().compareTo(type.kind()) <= 0;
        return fits ? requireNonNull(Casts.EXACT.cast(value, type, zone)) : MISFIT;
    }

    /** Rejects an amount whose currency differs from that of the column's first rows, since parsing drops the currency. */
    private void requireOwnCurrency(Text text) {
        Amount amount = Amount.parse(text.toString());
        if (amount != null && !amount.currency().isEmpty() && !amount.currency().equals(currency)) {
            throw new BadRecordException(
                            "cast",
                            Values.describe(text) + " is not in the currency of the column's first rows, which have "
                                    + (currency.isEmpty() ? "none" : currency))
                    .inField(name);
        }
    }

    private static boolean mayHaveCurrency(Text text) {
        for (int i = text.offset(); i < text.offset() + text.length(); i++) {
            if (text.bytes()[i] < 0 || text.bytes()[i] > '9' || text.bytes()[i] == '$') {
                return true;
            }
        }
        return false;
    }

    private @Nullable Object readDeclared(Text text) {
        if (type.isNumber() && mayHaveCurrency(text)) {
            requireOwnCurrency(text);
        }
        Object value = reading == null ? null : readings.readDeclared(reading, text);
        if (value == null && reading == Reading.WHOLE) {
            value = withEitherSeparator(text);
        } else if (value == null && reading == Reading.POINT && readings.readDeclared(Reading.COMMA, text) == null) {
            // The sample had no number that was large enough for a thousands separator.
            value = readings.readDeclared(Reading.GROUPED, text);
        }
        try {
            // In a column with decimal commas, the standard cast would mistake a thousands separator for a decimal
            // point.
            if (value == null
                    && (readings.isInDoubt(text)
                            || (reading == Reading.COMMA && text.toString().contains(".")))) {
                throw Casts.misfit(text, type);
            }
            return Casts.EXACT.cast(value == null ? text : value, type, zone);
        } catch (BadRecordException e) {
            throw Casts.misfit(text, type).inField(name);
        }
    }
}
