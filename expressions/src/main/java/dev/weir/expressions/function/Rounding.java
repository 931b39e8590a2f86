package dev.weir.expressions.function;

import dev.weir.expressions.eval.ScaledLongs;
import dev.weir.expressions.eval.Vectors;
import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.Numbers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Rounds numbers to so many places, for {@code round}, {@code trunc}, {@code floor} and {@code ceil}. */
final class Rounding {
    private static final int MAX_PLACES = 400;
    private static final int MOST_QUICK_PLACES = 15;

    /** Below this size, a double times a power of ten is within {@link #MARGIN} of its shortest decimal times the same. */
    private static final double QUICK_BOUND = 1e12;

    private static final double MARGIN = 1e-3;

    private Rounding() {}

    static Number round(Number number, int wantedPlaces, RoundingMode mode) {
        int places = Math.max(-MAX_PLACES, Math.min(MAX_PLACES, wantedPlaces));
        if (!Numbers.isFinite(number)) {
            return number.doubleValue();
        } else if (number instanceof Long && places >= 0) {
            return number;
        }
        BigDecimal decimal = Numbers.toDecimal(number);
        BigDecimal rounded = decimal.setScale(Math.min(places, decimal.scale()), mode);
        return Numbers.isFloating(number) ? (Number) rounded.doubleValue() : Numbers.bounded(rounded);
    }

    /** Rounds the selected rows of a flat vector as {@link #round} does. Returns null if there is no specialised loop for this case. */
    static @Nullable Vector roundAll(FlatVector numbers, long places, RoundingMode mode, Selection rows, int size) {
        if (places < 0 || places > MOST_QUICK_PLACES) {
            return null;
        } else if (Vectors.isNumbers(numbers)) {
            return ScaledLongs.round((LongVector) numbers, (int) places, mode, rows, size);
        } else if (numbers instanceof DoubleVector doubles) {
            Selection present = Vectors.present(doubles.nulls(), rows);
            double[] values = doubles.values();
            double[] results = new double[size];
            for (int i = 0; i < present.count(); i++) {
                results[present.rows()[i]] = roundDouble(values[present.rows()[i]], (int) places, mode);
            }
            return new DoubleVector(results, doubles.nulls());
        }
        return null;
    }

    /**
     * Rounds a double as its shortest decimal would round. The decimal is computed only if the value is large or close to a rounding
     * boundary.
     */
    private static double roundDouble(double value, int places, RoundingMode mode) {
        double unit = (double) Numbers.powerOfTen(places);
        double scaled = value * unit;
        double shifted = mode == RoundingMode.HALF_UP ? scaled + 0.5 : scaled;
        double floor = Math.floor(shifted);
        boolean isExact = places == 0 && mode != RoundingMode.HALF_UP;
        if (Math.abs(scaled) < QUICK_BOUND && (isExact || (shifted - floor > MARGIN && shifted - floor < 1 - MARGIN))) {
            boolean isUp = mode == RoundingMode.CEILING || (mode == RoundingMode.DOWN && value < 0);
            // Adding zero turns a negative zero into the plain one that a decimal gives.
            return (isUp ? Math.ceil(shifted) : floor) / unit + 0.0;
        }
        return round(value, places, mode).doubleValue();
    }
}
