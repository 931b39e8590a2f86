package dev.weir.expressions.eval;

import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.Numbers;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Loops over exact numbers that are held as longs. Each gives null if a result does not fit, and then the general loop runs. */
public final class ScaledLongs {
    private static final long DIGITS_BOUND = Numbers.powerOfTen(LongVector.MAX_SCALE);

    private ScaledLongs() {}

    /** One of {@code + - * %} on two {@link Vectors#flat} vectors of numbers. */
    static @Nullable LongVector apply(char operator, LongVector left, LongVector right, Selection wanted, int size) {
        byte[] nulls = Vectors.nullsOfEither(left, right, wanted, size);
        Selection rows = Vectors.present(nulls, wanted);
        int scale = operator == '*' ? left.scale() + right.scale() : Math.max(left.scale(), right.scale());
        long[] a = operator == '*' ? left.values() : atScale(left, scale, rows);
        long[] b = operator == '*' ? right.values() : atScale(right, scale, rows);
        if (a == null || b == null || scale > LongVector.MAX_SCALE) {
            return null;
        }
        long[] results = new long[size];
        boolean fits = switch (operator) {
            case '+' -> add(a, b, results, rows.rows(), rows.count());
            case '-' -> subtract(a, b, results, rows.rows(), rows.count());
            case '*' -> multiply(a, b, results, rows.rows(), rows.count());
            default -> remainder(a, b, results, rows.rows(), rows.count());
        };
        return fits ? new LongVector(results, scale, ownScales(operator, left, right, rows, size), nulls) : null;
    }

    /** Returns the unscaled values at a scale that is at least the vector's own, or null if one of them overflows. */
    static long @Nullable [] atScale(LongVector numbers, int scale, Selection present) {
        return scale == numbers.scale()
                ? numbers.values()
                : times(numbers.values(), Numbers.powerOfTen(scale - numbers.scale()), present);
    }

    static long @Nullable [] times(long[] values, long factor, Selection present) {
        Selection rows = values.length == 1 && !present.isEmpty() ? Selection.first(1) : present;
        long[] results = new long[values.length];
        return multiply(values, new long[] {factor}, results, rows.rows(), rows.count()) ? results : null;
    }

    private static boolean add(long[] a, long[] b, long[] results, int[] rows, int count) {
        int maskA = Vectors.mask(a.length);
        int maskB = Vectors.mask(b.length);
        long overflow = 0;
        for (int i = 0; i < count; i++) {
            long x = a[rows[i] & maskA];
            long y = b[rows[i] & maskB];
            long sum = x + y;
            results[rows[i]] = sum;
            overflow |= (x ^ sum) & (y ^ sum);
        }
        return overflow >= 0;
    }

    private static boolean subtract(long[] a, long[] b, long[] results, int[] rows, int count) {
        int maskA = Vectors.mask(a.length);
        int maskB = Vectors.mask(b.length);
        long overflow = 0;
        for (int i = 0; i < count; i++) {
            long x = a[rows[i] & maskA];
            long y = b[rows[i] & maskB];
            long difference = x - y;
            results[rows[i]] = difference;
            overflow |= (x ^ y) & (x ^ difference);
        }
        return overflow >= 0;
    }

    private static boolean multiply(long[] a, long[] b, long[] results, int[] rows, int count) {
        int maskA = Vectors.mask(a.length);
        int maskB = Vectors.mask(b.length);
        long overflow = 0;
        for (int i = 0; i < count; i++) {
            long x = a[rows[i] & maskA];
            long y = b[rows[i] & maskB];
            long product = x * y;
            results[rows[i]] = product;
            overflow |= Math.multiplyHigh(x, y) ^ (product >> 63);
        }
        return overflow == 0;
    }

    private static boolean remainder(long[] a, long[] b, long[] results, int[] rows, int count) {
        int maskA = Vectors.mask(a.length);
        int maskB = Vectors.mask(b.length);
        for (int i = 0; i < count; i++) {
            long divisor = b[rows[i] & maskB];
            if (divisor == 0) {
                return false;
            }
            results[rows[i]] = a[rows[i] & maskA] % divisor;
        }
        return true;
    }

    private static byte @Nullable [] ownScales(
            char operator, LongVector left, LongVector right, Selection rows, int size) {
        if (left.ownScales() == null && right.ownScales() == null) {
            return null;
        }
        byte[] scales = new byte[size];
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            int a = left.ownScale(all[i]);
            int b = right.ownScale(all[i]);
            scales[all[i]] = (byte) (operator == '*' ? a + b : Math.max(a, b));
        }
        return scales;
    }

    /**
     * Sets a row to a quotient and returns true, if the quotient terminates within 18 digits. As in {@link java.math.BigDecimal#divide},
     * its scale is the difference of the operands' scales, or more if it needs more digits.
     *
     * @param roundedTo see {@link Arithmetic#roundedTo}. A quotient with more places than that is cut one place later, and a digit 1 is
     * appended to show that it was cut. It then rounds in every mode as the whole quotient does
     */
    static boolean divide(LongVector left, LongVector right, int row, int roundedTo, VectorBuilder results) {
        long dividend = left.ownDigits(row & Vectors.mask(left.values().length));
        long divisor = right.ownDigits(row & Vectors.mask(right.values().length));
        int scale = left.ownScale(row) - right.ownScale(row);
        if (roundedTo == Arithmetic.UNROUNDED && divisor != 0 && dividend % withoutTwosAndFives(divisor) != 0) {
            // The quotient never ends.
            return false;
        }
        while (divisor != 0 && scale <= LongVector.MAX_SCALE && -DIGITS_BOUND < dividend && dividend < DIGITS_BOUND) {
            if (scale >= 0 && dividend % divisor == 0) {
                results.setNumber(row, dividend / divisor, scale);
                return true;
            } else if (Math.abs(dividend) >= DIGITS_BOUND / 10) {
                return false;
            } else if (scale > roundedTo && scale < LongVector.MAX_SCALE) {
                results.setNumber(
                        row, dividend / divisor * 10 + (long) Long.signum(dividend) * Long.signum(divisor), scale + 1);
                return true;
            }
            dividend *= 10;
            scale++;
        }
        return false;
    }

    private static long withoutTwosAndFives(long number) {
        long rest = number >> Long.numberOfTrailingZeros(number);
        while (rest % 5 == 0) {
            rest /= 5;
        }
        return rest;
    }

    /**
     * The numbers with at most so many digits after the point.
     *
     * @param mode half up, down, floor or ceiling
     */
    public static LongVector round(LongVector numbers, int places, RoundingMode mode, Selection rows, int size) {
        if (numbers.scale() <= places) {
            return numbers;
        }
        long unit = Numbers.powerOfTen(numbers.scale() - places);
        // A quotient moves away from zero if the remainder's size passes the threshold for its sign.
        long above = mode == RoundingMode.HALF_UP ? unit / 2 - 1 : mode == RoundingMode.CEILING ? 0 : unit;
        long below = mode == RoundingMode.HALF_UP ? unit / 2 - 1 : mode == RoundingMode.FLOOR ? 0 : unit;
        long[] values = numbers.values();
        long[] results = new long[size];
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            long quotient = values[all[i]] / unit;
            long remainder = values[all[i]] - quotient * unit;
            results[all[i]] = quotient + ((above - remainder) >>> 63) - ((below + remainder) >>> 63);
        }
        byte[] scales = numbers.ownScales() == null || places == 0 ? null : new byte[size];
        for (int i = 0; scales != null && i < rows.count(); i++) {
            scales[all[i]] = (byte) Math.min(places, numbers.ownScale(all[i]));
        }
        return new LongVector(results, places, scales, numbers.nulls());
    }

    public static @Nullable LongVector abs(LongVector numbers, Selection wanted, int size) {
        Selection rows = Vectors.present(numbers.nulls(), wanted);
        long[] values = numbers.values();
        long[] results = new long[size];
        long signs = 0;
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            results[all[i]] = Math.abs(values[all[i]]);
            signs |= results[all[i]];
        }
        return signs < 0 ? null : new LongVector(results, numbers.scale(), numbers.ownScales(), numbers.nulls());
    }
}
