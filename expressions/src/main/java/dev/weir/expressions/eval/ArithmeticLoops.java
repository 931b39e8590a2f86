package dev.weir.expressions.eval;

import static java.util.Objects.requireNonNull;

import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** Computes what {@link Arithmetic#apply} would for whole vectors, with no boxing. */
public final class ArithmeticLoops {
    private ArithmeticLoops() {}

    /**
     * Applies the operator to the selected rows. Returns null if there is no specialised loop for these vectors, or if a row might fail.
     */
    public static @Nullable Vector apply(char operator, Vector left, Vector right, Selection rows, int size) {
        return apply(operator, left, right, Arithmetic.UNROUNDED, rows, size);
    }

    static @Nullable Vector apply(char operator, Vector left, Vector right, int roundedTo, Selection rows, int size) {
        if (!(Vectors.flat(left, rows, size) instanceof FlatVector a
                && Vectors.flat(right, rows, size) instanceof FlatVector b)) {
            return null;
        } else if (Vectors.isNumbers(a) && Vectors.isNumbers(b)) {
            return operator == '/'
                    ? quotients((LongVector) a, (LongVector) b, roundedTo, rows, size)
                    : ScaledLongs.apply(operator, (LongVector) a, (LongVector) b, rows, size);
        }
        byte[] nulls = Vectors.nullsOfEither(a, b, rows, size);
        Selection present = Vectors.present(nulls, rows);
        double[] x = Vectors.doubles(a, present);
        double[] y = Vectors.doubles(b, present);
        double[] results = x == null || y == null ? null : floating(operator, x, y, present, size);
        return results == null ? null : new DoubleVector(results, nulls);
    }

    private static double @Nullable [] floating(char operator, double[] a, double[] b, Selection rows, int size) {
        int maskA = Vectors.mask(a.length);
        int maskB = Vectors.mask(b.length);
        double[] results = new double[size];
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            double result = Arithmetic.unchecked(operator, a[all[i] & maskA], b[all[i] & maskB]);
            if (!Double.isFinite(result)) {
                return null;
            }
            results[all[i]] = result;
        }
        return results;
    }

    private static @Nullable Vector quotients(
            LongVector left, LongVector right, int roundedTo, Selection rows, int size) {
        VectorBuilder results = new VectorBuilder(size);
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.rows()[i];
            if (left.isNull(row) || right.isNull(row)) {
                results.setNull(row);
            } else if (right.values()[row & Vectors.mask(right.values().length)] == 0) {
                return null;
            } else if (!ScaledLongs.divide(left, right, row, roundedTo, results)) {
                results.set(row, Arithmetic.apply('/', number(left, row), number(right, row)));
            }
        }
        return results.build();
    }

    private static Number number(LongVector flat, int row) {
        return (Number) requireNonNull(flat.content(row & Vectors.mask(flat.values().length)));
    }
}
