package dev.weir.connectors.csv;

import dev.weir.api.schema.Type;
import dev.weir.connectors.bytes.ByteRange;
import dev.weir.connectors.bytes.LongWords;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.Numbers;
import org.jspecify.annotations.Nullable;

/** Reads numbers of up to 18 digits with an optional minus sign and decimal point, and no leading zeros. */
final class PlainNumbers implements PlainCells {
    private static final long POINTS = LongWords.repeat('.');
    private static final int LONG_DIGITS = 18;

    /** The number of decimal digits that a double always holds exactly. */
    private static final int DOUBLE_DIGITS = 15;

    private final boolean isExact;
    private final int scale;
    private final int mostDigits;
    private final int mostWholeDigits;
    private final int mostPlaces;

    /** The number of decimal places that makes a cell ambiguous: 3 if the point in 1.200 may be a thousands separator, and otherwise -1. */
    private final int doubtedPlaces;

    /** For the rows that were read last, how many digits each has after the point. */
    private byte[] places = {};

    /** A bit set of the numbers of decimal places that occur in {@link #places}. */
    private int seenPlaces;

    PlainNumbers(Type type, boolean pointsInDoubt) {
        isExact = type.isExact();
        scale = isExact ? type.scale() : Type.FREE_SCALE;
        mostDigits = isExact ? LONG_DIGITS : DOUBLE_DIGITS;
        mostWholeDigits = type.is(Type.Kind.INT)
                ? 9
                : isExact ? Math.min(type.wholeDigits(), LONG_DIGITS - Math.max(scale, 0)) : DOUBLE_DIGITS;
        mostPlaces = scale == Type.FREE_SCALE ? mostDigits : scale;
        doubtedPlaces = pointsInDoubt ? 3 : -1;
    }

    @Override
    public boolean read(CellBatch cells, int cell, int from, long[] values) {
        return scale == 0 ? readWholes(cells, cell, from, values) : readDecimals(cells, cell, from, values);
    }

    private boolean readWholes(CellBatch cells, int cell, int from, long[] values) {
        byte[] bytes = cells.bytes();
        long[] bounds = cells.bounds(cell);
        boolean allPlain = true;
        for (int row = from, count = cells.count(); row < count; row++) {
            long content = cells.unquoted(bounds[row]);
            int start = ByteRange.start(content);
            int end = ByteRange.end(content);
            int first = bytes[start] == '-' ? start + 1 : start;
            long digits = isWholePart(bytes, first, end) ? LongWords.digits(bytes, first, end) : -1;
            if (digits < 0) {
                values[row] = OTHER;
                allPlain = false;
            } else {
                values[row] = first == start ? digits : -digits;
            }
        }
        return allPlain;
    }

    private boolean isWholePart(byte[] bytes, int first, int end) {
        int length = end - first;
        return length > 0 && length <= mostWholeDigits && (bytes[first] != '0' || length == 1);
    }

    private boolean readDecimals(CellBatch cells, int cell, int from, long[] values) {
        byte[] bytes = cells.bytes();
        long[] bounds = cells.bounds(cell);
        byte[] own = new byte[cells.count()];
        int seen = 0;
        boolean allPlain = true;
        for (int row = from; row < own.length; row++) {
            // A double in quotes is left to the general path, which drops the sign of a zero.
            long content = isExact ? cells.unquoted(bounds[row]) : bounds[row];
            int start = ByteRange.start(content);
            int end = ByteRange.end(content);
            int first = bytes[start] == '-' ? start + 1 : start;
            int point = point(bytes, first, end);
            int after = Math.max(0, end - point - 1);
            long digits = digits(bytes, first, point, end);
            if (digits < 0) {
                values[row] = OTHER;
                allPlain = false;
            } else {
                values[row] = first == start ? digits : -digits;
                own[row] = (byte) after;
                seen |= 1 << after;
            }
        }
        places = own;
        seenPlaces = seen;
        return allPlain;
    }

    /** Returns the unsigned digits of a plain number as a long, or -1 if the cell is not a plain number. */
    private long digits(byte[] bytes, int first, int point, int end) {
        int after = Math.max(0, end - point - 1);
        return isWholePart(bytes, first, point)
                        && point != end - 1
                        && after != doubtedPlaces
                        && after <= mostPlaces
                        && point - first + after <= mostDigits
                ? LongWords.digits(bytes, first, point, end)
                : -1;
    }

    /** Reads one cell of an exact type into a row, and says whether it was plain. */
    boolean set(VectorBuilder values, int row, byte[] bytes, int start, int end) {
        int first = bytes[start] == '-' ? start + 1 : start;
        int point = point(bytes, first, end);
        long digits = digits(bytes, first, point, end);
        if (digits >= 0) {
            int after = Math.max(0, end - point - 1);
            int own = scale == Type.FREE_SCALE ? after : scale;
            values.setNumber(row, (first == start ? digits : -digits) * Numbers.powerOfTen(own - after), own);
        }
        return digits >= 0;
    }

    /**
     * Returns a code for the number's shape: its length, whether it has a sign or starts with 0, and where its point is. Cells with the
     * same code fit the same {@link Reading}s. Returns -1 for a cell that is not plain, or that a double may not hold.
     */
    int form(byte[] bytes, int start, int end) {
        int first = bytes[start] == '-' ? start + 1 : start;
        int point = point(bytes, first, end);
        return end - start > DOUBLE_DIGITS || digits(bytes, first, point, end) < 0
                ? -1
                : (end - start) << 6 | (point - start) << 2 | (first - start) << 1 | (bytes[first] == '0' ? 1 : 0);
    }

    /** The position of the decimal point, or the end. */
    private static int point(byte[] bytes, int first, int end) {
        return Math.min(end, LongWords.find(bytes, first, end, POINTS));
    }

    @Override
    public Vector vector(CellBatch cells, int cell, long[] values, byte @Nullable [] nulls) {
        if (scale == 0) {
            return new LongVector(LongVector.Kind.NUMBER, values, nulls);
        } else if (seenPlaces == 0) {
            return ConstantVector.NULL;
        } else if (!isExact) {
            return doubles(cells, cell, values, nulls);
        }
        int common = scale == Type.FREE_SCALE ? Integer.SIZE - 1 - Integer.numberOfLeadingZeros(seenPlaces) : scale;
        if (seenPlaces == 1 << common) {
            return new LongVector(values, common, null, nulls);
        }
        long[] raised = raised(values, common);
        return raised == null
                ? oneByOne(values, nulls)
                : new LongVector(raised, common, scale == Type.FREE_SCALE ? places : null, nulls);
    }

    /** Returns the values rescaled to a common scale, or null if some would overflow a long. That cannot happen at a declared scale. */
    private long @Nullable [] raised(long[] values, int common) {
        long[] raised = new long[values.length];
        long overflow = 0;
        for (int row = 0; row < values.length; row++) {
            long factor = Numbers.powerOfTen(common - places[row]);
            raised[row] = values[row] * factor;
            overflow |= Math.multiplyHigh(values[row], factor) ^ (raised[row] >> 63);
        }
        return overflow == 0 ? raised : null;
    }

    private Vector oneByOne(long[] values, byte @Nullable [] nulls) {
        VectorBuilder numbers = new VectorBuilder(values.length);
        for (int row = 0; row < values.length; row++) {
            if (nulls != null && nulls[row] != 0) {
                numbers.setNull(row);
            } else {
                numbers.setNumber(row, values[row], places[row]);
            }
        }
        return numbers.build();
    }

    private Vector doubles(CellBatch cells, int cell, long[] values, byte @Nullable [] nulls) {
        double[] doubles = new double[values.length];
        for (int row = 0; row < values.length; row++) {
            // Both operands are exact in a double, so the quotient is the nearest double to the text.
            doubles[row] = values[row] == 0 && cells.bytes()[ByteRange.start(cells.bounds(cell)[row])] == '-'
                    ? -0.0
                    : values[row] / (double) Numbers.powerOfTen(places[row]);
        }
        return new DoubleVector(doubles, nulls);
    }
}
