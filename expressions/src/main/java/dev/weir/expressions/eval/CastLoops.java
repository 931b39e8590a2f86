package dev.weir.expressions.eval;

import dev.weir.api.schema.Type;
import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.Numbers;
import java.math.RoundingMode;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The usual casts of whole vectors, with no boxing. */
final class CastLoops {

    private CastLoops() {}

    /**
     * Casts the selected rows as {@link dev.weir.values.convert.Casts#ROUNDING} would. Returns null if there is no specialised loop for the
     * cast, or if a row might fail.
     */
    static @Nullable Vector cast(FlatVector vector, Type type, ZoneId zone, Selection rows, int size) {
        Type from = Vectors.typeOf(vector);
        if (from.equals(type) && !type.is(Type.Kind.DECIMAL)) {
            return vector;
        }
        Selection present = Vectors.present(vector.nulls(), rows);
        if (type.isNumber() && !type.is(Type.Kind.FLOAT)) {
            Vector numbers = vector instanceof TextVector texts ? plainNumbers(texts, rows, size) : vector;
            if (vector instanceof DoubleVector doubles && type.scale() != Type.FREE_SCALE) {
                numbers = Vectors.exactIfFewPlaces(doubles, present);
            }
            return Vectors.isNumbers(numbers) ? toNumbers((LongVector) numbers, type, present, size) : null;
        } else if (from.is(Type.Kind.DATE) && type.is(Type.Kind.TIMESTAMP)) {
            long[] micros = ScaledLongs.times(((LongVector) vector).values(), LocalMicros.PER_DAY, present);
            return micros == null ? null : new LongVector(LongVector.Kind.TIMESTAMP, micros, vector.nulls());
        }
        LocalMicros moments = type.is(Type.Kind.DATE) ? LocalMicros.of(vector, zone, rows, size) : null;
        return moments == null ? null : moments.count(LocalMicros.PER_DAY, LongVector.Kind.DATE);
    }

    private static @Nullable Vector toNumbers(LongVector numbers, Type type, Selection present, int size) {
        if (type.is(Type.Kind.DOUBLE)) {
            double[] doubles = Vectors.doubles(numbers, present);
            return doubles == null ? null : new DoubleVector(doubles, numbers.nulls());
        } else if (type.scale() > LongVector.MAX_SCALE) {
            return null;
        }
        long greatest = type.is(Type.Kind.INT)
                ? Integer.MAX_VALUE
                : type.is(Type.Kind.LONG)
                        ? Long.MAX_VALUE
                        : Numbers.powerOfTen(Math.min(type.precision(), LongVector.MAX_SCALE)) - 1;
        if (type.scale() == Type.FREE_SCALE) {
            return Vectors.isWithin(numbers.values(), present, -greatest, greatest) ? numbers : null;
        }
        long[] values = ScaledLongs.atScale(
                ScaledLongs.round(numbers, type.scale(), RoundingMode.HALF_UP, present, size), type.scale(), present);
        return values != null && Vectors.isWithin(values, present, -greatest, greatest)
                ? new LongVector(values, type.scale(), null, numbers.nulls())
                : null;
    }

    /**
     * Parses texts that consist of up to 18 digits, with an optional minus sign and point. If any text has another form, returns the text
     * vector unchanged.
     */
    private static Vector plainNumbers(TextVector texts, Selection rows, int size) {
        VectorBuilder numbers = new VectorBuilder(size);
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.rows()[i];
            if (texts.isNull(row)) {
                numbers.setNull(row);
            } else if (!readNumber(texts.arrays()[row], texts.starts()[row], texts.lengths()[row], row, numbers)) {
                return texts;
            }
        }
        return numbers.build();
    }

    private static boolean readNumber(byte[] bytes, int start, int length, int row, VectorBuilder numbers) {
        int end = start + length;
        int first = length > 0 && bytes[start] == '-' ? start + 1 : start;
        long digits = 0;
        int scale = 0;
        for (int at = first; at < end; at++) {
            if (IsoText.isDigit(bytes[at])) {
                digits = digits * 10 + bytes[at] - '0';
            } else if (bytes[at] == '.' && scale == 0 && at < end - 1) {
                scale = end - at - 1;
            } else {
                return false;
            }
        }
        if (first == end || end - first > LongVector.MAX_SCALE) {
            return false;
        }
        numbers.setNumber(row, first > start ? -digits : digits, scale);
        return true;
    }
}
