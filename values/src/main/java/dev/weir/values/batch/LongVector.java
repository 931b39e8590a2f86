package dev.weir.values.batch;

import dev.weir.values.convert.Numbers;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** A column of exact numbers, booleans, dates or times, each held as one long. Within a vector, the longs compare as the values do. */
public final class LongVector extends FlatVector {
    /** The most digits after the point that a vector can have. */
    public static final int MAX_SCALE = 18;

    /** The number of microseconds, the unit of a timestamp, in a second. */
    public static final long MICROS = 1_000_000;

    private final Kind kind;
    private final long[] values;
    private final int scale;
    private final byte @Nullable [] ownScales;

    /** What the longs stand for. */
    public enum Kind {
        /** A whole number or a decimal, times ten to the power of the vector's scale. */
        NUMBER,
        /** A boolean: 0 for false and 1 for true. */
        BOOLEAN,
        /** Days since 1970. */
        DATE,
        /** Nanoseconds since midnight. */
        TIME,
        /** Microseconds since 1970 on a clock with no zone. A timestamp with finer digits is held in an {@link ObjectVector}. */
        TIMESTAMP,
        /** Microseconds since 1970 in UTC. */
        TIMESTAMPTZ
    }

    /** Creates a vector of any kind with a scale of 0, so that numbers have no digits after the point. */
    public LongVector(Kind kind, long[] values, byte @Nullable [] nulls) {
        super(nulls);
        this.kind = kind;
        this.values = values;
        this.scale = 0;
        this.ownScales = null;
    }

    /**
     * A vector of numbers.
     *
     * @param ownScales see {@link #ownScales}
     */
    public LongVector(long[] values, int scale, byte @Nullable [] ownScales, byte @Nullable [] nulls) {
        super(nulls);
        this.kind = Kind.NUMBER;
        this.values = values;
        this.scale = scale;
        this.ownScales = ownScales;
    }

    public Kind kind() {
        return kind;
    }

    public long[] values() {
        return values;
    }

    /** How many of each long's digits follow the point. */
    public int scale() {
        return scale;
    }

    /**
     * How many digits after the point each number is written with, or null if all have the vector's scale. The numbers 2 and 2.50
     * are held as 200 and 250 at the scale 2, with 0 and 2 here, so that each keeps its own digits.
     */
    public byte @Nullable [] ownScales() {
        return ownScales;
    }

    public int ownScale(int row) {
        return ownScales == null ? scale : ownScales[row];
    }

    /** Returns the unscaled value of a row's number at its {@link #ownScale}, such as 250 for 2.50 and 2 for 2. */
    public long ownDigits(int row) {
        return ownScales == null || ownScales[row] == scale
                ? values[row]
                : values[row] / Numbers.powerOfTen(scale - ownScales[row]);
    }

    @Override
    public @Nullable Object content(int row) {
        if (isNull(row)) {
            return missing(row);
        }
        long value = values[row];
        return switch (kind) {
            case NUMBER ->
                ownScale(row) == 0 ? (Object) ownDigits(row) : BigDecimal.valueOf(ownDigits(row), ownScale(row));
            case BOOLEAN -> value != 0;
            case DATE -> LocalDate.ofEpochDay(value);
            case TIME -> LocalTime.ofNanoOfDay(value);
            case TIMESTAMP ->
                LocalDateTime.ofEpochSecond(
                        Math.floorDiv(value, MICROS), (int) Math.floorMod(value, MICROS) * 1000, ZoneOffset.UTC);
            case TIMESTAMPTZ ->
                Instant.ofEpochSecond(Math.floorDiv(value, MICROS), Math.floorMod(value, MICROS) * 1000);
        };
    }

    @Override
    public LongVector take(int[] rows, int count) {
        long[] taken = new long[count];
        for (int i = 0; i < count; i++) {
            taken[i] = rows[i] < 0 ? 0 : values[rows[i]];
        }
        if (kind != Kind.NUMBER) {
            return new LongVector(kind, taken, takeNulls(rows, count));
        }
        byte[] scales = ownScales == null ? null : new byte[count];
        for (int i = 0; scales != null && i < count; i++) {
            scales[i] = (byte) (rows[i] < 0 ? scale : ownScale(rows[i]));
        }
        return new LongVector(taken, scale, scales, takeNulls(rows, count));
    }
}
