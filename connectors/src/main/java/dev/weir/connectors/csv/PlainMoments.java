package dev.weir.connectors.csv;

import dev.weir.api.schema.Type;
import dev.weir.connectors.bytes.ByteRange;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.Moments;
import org.jspecify.annotations.Nullable;

/** Reads dates and timestamps in ISO 8601, down to microseconds. */
final class PlainMoments implements PlainCells {
    private static final int DATE_LENGTH = "2024-01-31".length();
    private static final int OFFSET_LENGTH = "+01:00".length();
    private static final long NANOS_PER_MICRO = 1000;
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final long MOST_OFFSET_NANOS = 18 * 3_600_000_000_000L;

    private final LongVector.Kind kind;

    PlainMoments(Type type) {
        kind = type.is(Type.Kind.DATE)
                ? LongVector.Kind.DATE
                : type.is(Type.Kind.TIMESTAMP) ? LongVector.Kind.TIMESTAMP : LongVector.Kind.TIMESTAMPTZ;
    }

    @Override
    public boolean read(CellBatch cells, int cell, int from, long[] values) {
        return kind == LongVector.Kind.DATE
                ? readDates(cells, cell, from, values)
                : readTimestamps(cells, cell, from, values);
    }

    private static boolean readDates(CellBatch cells, int cell, int from, long[] values) {
        byte[] bytes = cells.bytes();
        long[] bounds = cells.bounds(cell);
        boolean allPlain = true;
        for (int row = from, count = cells.count(); row < count; row++) {
            long content = cells.unquoted(bounds[row]);
            values[row] = Moments.epochDay(bytes, ByteRange.start(content), ByteRange.end(content));
            allPlain &= values[row] != OTHER;
        }
        return allPlain;
    }

    private boolean readTimestamps(CellBatch cells, int cell, int from, long[] values) {
        byte[] bytes = cells.bytes();
        long[] bounds = cells.bounds(cell);
        boolean allPlain = true;
        for (int row = from, count = cells.count(); row < count; row++) {
            long content = cells.unquoted(bounds[row]);
            int start = ByteRange.start(content);
            int end = ByteRange.end(content);
            values[row] = kind == LongVector.Kind.TIMESTAMP ? local(bytes, start, end) : instant(bytes, start, end);
            allPlain &= values[row] != OTHER;
        }
        return allPlain;
    }

    private static long local(byte[] bytes, int start, int end) {
        int between = start + DATE_LENGTH;
        if (between >= end || (bytes[between] != 'T' && bytes[between] != ' ')) {
            return OTHER;
        }
        long day = Moments.epochDay(bytes, start, between);
        long nanos = Moments.nanoOfDay(bytes, between + 1, end);
        return day == Moments.NONE || nanos == Moments.NONE || nanos % NANOS_PER_MICRO != 0
                ? OTHER
                : day * MICROS_PER_DAY + nanos / NANOS_PER_MICRO;
    }

    /**
     * Parses a timestamp that ends in {@code Z} or in an offset such as {@code +01:00} to epoch microseconds, or returns {@link #OTHER}.
     */
    private static long instant(byte[] bytes, int start, int end) {
        if (end - start <= DATE_LENGTH) {
            return OTHER;
        } else if (bytes[end - 1] == 'Z') {
            return local(bytes, start, end - 1);
        }
        int sign = end - OFFSET_LENGTH;
        long offset = bytes[sign] == '+' || bytes[sign] == '-' ? Moments.nanoOfDay(bytes, sign + 1, end) : Moments.NONE;
        long local = offset == Moments.NONE || offset > MOST_OFFSET_NANOS ? OTHER : local(bytes, start, sign);
        return local == OTHER ? OTHER : local + (bytes[sign] == '+' ? -offset : offset) / NANOS_PER_MICRO;
    }

    @Override
    public Vector vector(CellBatch cells, int cell, long[] values, byte @Nullable [] nulls) {
        return new LongVector(kind, values, nulls);
    }
}
