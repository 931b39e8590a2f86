package dev.weir.values.convert;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/**
 * Operations on the four classes of number: {@link Long}, {@link BigDecimal}, {@link Float} and {@link Double}. A floating-point number is
 * treated as the shortest decimal that identifies it.
 */
public final class Numbers {
    /** Exponents are limited because a short text such as 1e999999999 would expand to a huge number of digits. */
    private static final int MAX_EXPONENT = 1000;

    private static final long[] POWERS_OF_TEN = new long[19];

    static {
        POWERS_OF_TEN[0] = 1;
        for (int i = 1; i < POWERS_OF_TEN.length; i++) {
            POWERS_OF_TEN[i] = POWERS_OF_TEN[i - 1] * 10;
        }
    }

    private Numbers() {}

    /** Returns ten to the power of an exponent from 0 to 18. */
    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /**
     * Returns whether a decimal has at most 18 digits and a scale from 0 to 18, so that {@link #unscaled} and {@link #powerOfTen} apply.
     */
    public static boolean isCompact(BigDecimal decimal) {
        return decimal.scale() >= 0 && decimal.scale() <= 18 && decimal.precision() <= 18;
    }

    /** A compact decimal's digits, without the {@code BigInteger} that {@code unscaledValue} builds. */
    public static long unscaled(BigDecimal decimal) {
        return decimal.scaleByPowerOfTen(decimal.scale()).longValue();
    }

    public static boolean isFloating(Object value) {
        return value instanceof Double || value instanceof Float;
    }

    public static boolean isFinite(Number number) {
        return !isFloating(number) || Double.isFinite(number.doubleValue());
    }

    /** The digits that a {@link Double} or a {@link Float} prints as, the same on every version of Java. */
    static String shortest(Number floating) {
        return floating instanceof Float single
                ? NumberOutput.toString(single.floatValue(), true)
                : NumberOutput.toString(floating.doubleValue(), true);
    }

    /** @throws BadRecordException for NaN or an infinity */
    public static BigDecimal toDecimal(Number number) {
        if (number instanceof BigDecimal decimal) {
            return decimal;
        } else if (number instanceof Long whole) {
            return BigDecimal.valueOf(whole);
        } else if (!isFinite(number)) {
            throw new BadRecordException("cast", number + " is not an exact number");
        }
        BigDecimal few = withFewPlaces(number instanceof Float single ? widened(single) : number.doubleValue());
        return few != null ? few : withoutExponent(new BigDecimal(shortest(number)));
    }

    /** Returns a double as a decimal if it prints with no exponent and at most six places, as a price does. Otherwise returns null. */
    private static @Nullable BigDecimal withFewPlaces(double value) {
        long digits = (long) Math.rint(value * 1e6);
        if (Math.abs(value) < 1e-3 || Math.abs(value) >= 1e7 || (double) digits / 1e6 != value) {
            return null;
        }
        int scale = 6;
        for (; scale > 1 && digits % 10 == 0; scale--) {
            digits /= 10;
        }
        return BigDecimal.valueOf(digits, scale);
    }

    /** Returns the double nearest to a number. A float is taken as its shortest decimal, so the float 0.1 gives the double 0.1. */
    public static double toDouble(Number number) {
        return number instanceof Float single ? widened(single) : number.doubleValue();
    }

    /**
     * Converts a float to the double nearest to its shortest decimal. To avoid printing the float, one that needs no exponent is rounded to
     * more and more places, until the result converts back to the same float.
     */
    private static double widened(float single) {
        if (Math.abs(single) >= 1e-3f && Math.abs(single) < 1e7f) {
            // Nine digits tell any two floats apart, and 0.001 has its ninth at the 11th place. Up to there, the
            // product is exact.
            for (int places = 0; places <= 11; places++) {
                double factor = (double) POWERS_OF_TEN[places];
                double rounded = Math.rint(single * factor) / factor;
                if ((float) rounded == single) {
                    return rounded;
                }
            }
        }
        return Double.parseDouble(shortest(single));
    }

    /**
     * Returns the value to hold for a number parsed from text. It stays a decimal, unless it takes more than 38 digits to write out and a
     * double stands for exactly the same number.
     *
     * @throws BadRecordException if the exponent is too large
     */
    public static Number faithful(BigDecimal spelled) {
        if (Math.abs((long) spelled.scale()) > MAX_EXPONENT) {
            throw new BadRecordException("overflow", spelled + " has too large an exponent");
        }
        if (digits(spelled) > Type.MAX_PRECISION) {
            Double floating = spelled.doubleValue();
            if (isFinite(floating) && toDecimal(floating).compareTo(spelled) == 0) {
                return floating;
            }
        }
        return withoutExponent(spelled);
    }

    private static BigDecimal withoutExponent(BigDecimal decimal) {
        return decimal.scale() < 0 ? decimal.setScale(0) : decimal;
    }

    /** How many digits the decimal has when written out, without a zero before the point. */
    public static int digits(BigDecimal decimal) {
        return Math.max(decimal.precision() - Math.min(decimal.scale(), 0), decimal.scale());
    }

    /**
     * Rounds a result to at most 38 significant digits.
     *
     * @throws BadRecordException if it has more than 38 digits before the point, or is too small for a decimal
     */
    public static Number bounded(BigDecimal result) {
        if (result.precision() <= Type.MAX_PRECISION && result.scale() >= 0 && result.scale() <= MAX_EXPONENT) {
            return simplest(result);
        }
        BigDecimal rounded = result.round(new MathContext(Type.MAX_PRECISION));
        if (rounded.signum() != 0 && rounded.precision() - rounded.scale() > Type.MAX_PRECISION) {
            throw new BadRecordException("overflow", "the result " + rounded + " has more than 38 digits");
        } else if (rounded.scale() > MAX_EXPONENT) {
            throw new BadRecordException("overflow", "the result " + rounded + " is too small for a decimal");
        }
        return simplest(withoutExponent(rounded));
    }

    /**
     * Returns a whole number of up to 18 digits as a {@link Long}, and any other decimal unchanged. An expression such as
     * {@code floor(price)} may have the type long, so its values must be of that class.
     */
    static Number simplest(BigDecimal decimal) {
        return decimal.scale() == 0 && decimal.precision() <= 18 ? (Number) decimal.longValue() : decimal;
    }

    /**
     * Returns the standard deviation of a sample of at least two values. It uses exact sums, so that rounding does not lose a small spread.
     */
    public static double deviation(long count, BigDecimal sum, BigDecimal sumOfSquares) {
        BigDecimal n = BigDecimal.valueOf(count);
        BigDecimal spread = n.multiply(sumOfSquares).subtract(sum.pow(2));
        return spread.divide(n.multiply(n.subtract(BigDecimal.ONE)), MathContext.DECIMAL128)
                .sqrt(MathContext.DECIMAL128)
                .doubleValue();
    }

    /** Orders by value. The two zeros are equal, and NaN equals itself and is the greatest. */
    public static int compare(Number left, Number right) {
        if (left instanceof Long a && right instanceof Long b) {
            return Long.compare(a, b);
        } else if (left instanceof Double a && right instanceof Double b) {
            return Double.compare(a + 0.0, b + 0.0);
        } else if (left instanceof Float && (isFloating(right) || (right instanceof Long b && b == b.intValue()))) {
            return compare(toDouble(left), toDouble(right));
        } else if (left instanceof BigDecimal a
                && right instanceof Long b
                && isCompact(a)
                && b == b.intValue()
                && a.scale() <= 9) {
            // This is a fast path for comparing a decimal with a small whole number, as most filters do.
            return Long.compare(unscaled(a), b * powerOfTen(a.scale()));
        } else if (isFinite(left) && isFinite(right)) {
            return toDecimal(left).compareTo(toDecimal(right));
        }
        return Double.compare(isFinite(left) ? 0 : left.doubleValue(), isFinite(right) ? 0 : right.doubleValue());
    }
}
