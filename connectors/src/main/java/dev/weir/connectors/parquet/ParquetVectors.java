package dev.weir.connectors.parquet;

import dev.weir.connectors.typed.Stored;
import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.util.Arrays;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Makes vectors of a column's stored values. */
final class ParquetVectors {
    /**
     * A sentinel for a stored value that no long can hold. It lies outside the range of every {@link Unboxed} that is used for byte slices.
     */
    private static final long TOO_WIDE = Long.MIN_VALUE;

    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final long MOST_DAYS = 100_000_000;

    private ParquetVectors() {}

    /** Converts stored values to a vector, which takes ownership of their arrays. */
    static Vector of(Primitive primitive, PrimitiveTypeName type, RawValues values, byte @Nullable [] nulls) {
        Unboxed unboxed = primitive.unboxed();
        Vector quick = null;
        if (type == PrimitiveTypeName.DOUBLE) {
            quick = doubles(values.longs, nulls);
        } else if (primitive.isText()) {
            quick = texts(values, nulls);
        } else if (unboxed != null) {
            quick = unboxed.vector(RawValues.isSlice(type) ? narrowed(type, values, nulls) : values.longs, nulls);
        }
        return quick == null ? boxed(primitive, type, values, nulls) : quick;
    }

    private static Vector doubles(long[] bits, byte @Nullable [] nulls) {
        double[] doubles = new double[bits.length];
        for (int row = 0; row < bits.length; row++) {
            doubles[row] = Double.longBitsToDouble(bits[row]);
        }
        return new DoubleVector(doubles, nulls);
    }

    private static Vector texts(RawValues values, byte @Nullable [] nulls) {
        for (int row = 0; !values.isAscii && row < values.count; row++) {
            if (nulls == null || nulls[row] == 0) {
                Stored.requireUtf8(values.arrays[row], values.starts[row], values.lengths[row]);
            }
        }
        return new TextVector(values.arrays, values.starts, values.lengths, nulls);
    }

    /** Converts byte slices to longs: the unscaled values of decimals, or the epoch microseconds of INT96 timestamps. */
    private static long[] narrowed(PrimitiveTypeName type, RawValues values, byte @Nullable [] nulls) {
        long[] longs = new long[values.count];
        for (int row = 0; row < longs.length; row++) {
            if (nulls == null || nulls[row] == 0) {
                longs[row] = type == PrimitiveTypeName.INT96
                        ? micros(values.arrays[row], values.starts[row])
                        : digits(values.arrays[row], values.starts[row], values.lengths[row]);
            }
        }
        return longs;
    }

    private static long micros(byte[] bytes, int start) {
        long nanos = LittleEndian.getLong(bytes, start);
        long days = LittleEndian.getInt(bytes, start + Long.BYTES) - Primitive.JULIAN_DAY_OF_1970;
        return nanos % 1000 == 0 && Math.abs(days) < MOST_DAYS ? days * MICROS_PER_DAY + nanos / 1000 : TOO_WIDE;
    }

    /** Decodes a big-endian integer in two's complement, or returns {@link #TOO_WIDE} if it does not fit a long. */
    private static long digits(byte[] bytes, int start, int length) {
        long digits = length == 0 ? TOO_WIDE : bytes[start];
        for (int at = start + 1; at < start + length; at++) {
            if (digits << 8 >> 8 != digits) {
                return TOO_WIDE;
            }
            digits = digits << 8 | (bytes[at] & 0xFF);
        }
        return digits;
    }

    private static Vector boxed(
            Primitive primitive, PrimitiveTypeName type, RawValues values, byte @Nullable [] nulls) {
        VectorBuilder boxed = new VectorBuilder(values.count);
        for (int row = 0; row < values.count; row++) {
            if (nulls != null && nulls[row] != 0) {
                boxed.setNull(row);
            } else if (RawValues.isSlice(type)) {
                int start = values.starts[row];
                boxed.set(
                        row,
                        primitive
                                .fromBytes()
                                .apply(Arrays.copyOfRange(values.arrays[row], start, start + values.lengths[row])));
            } else if (type == PrimitiveTypeName.FLOAT) {
                boxed.set(row, Float.intBitsToFloat((int) values.longs[row]));
            } else {
                boxed.set(row, primitive.fromLong().apply(values.longs[row]));
            }
        }
        return boxed.build();
    }
}
