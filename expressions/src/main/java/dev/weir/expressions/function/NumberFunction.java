package dev.weir.expressions.function;

import dev.weir.api.schema.Type;
import dev.weir.expressions.eval.Arithmetic;
import dev.weir.expressions.eval.ArithmeticLoops;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.ScaledLongs;
import dev.weir.expressions.eval.Vectors;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.Numbers;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions of numbers. Those that can be exact are, and the others give the same double on every machine. */
public enum NumberFunction implements ScalarFunction {
    ABS("number", Type.ANY, "Without its sign."),
    SIGN("number", Type.INT, "-1, 0 or 1."),
    ROUND("number, integer?", Type.ANY, "To so many places, or none; a half goes away from zero."),
    TRUNC("number, integer?", Type.ANY, "To so many places, or none, towards zero."),
    FLOOR("number", Type.ANY, "The whole number at or below."),
    CEIL("number", Type.ANY, "The whole number at or above. Also `ceiling`."),
    MOD("number, number", Type.ANY, "The remainder, with the sign of the first. Also `%`."),
    DIV("number, number", Type.decimal(Type.MAX_PRECISION, 0), "The quotient without its fraction."),
    POWER("number, number", Type.DOUBLE, "The first to the power of the second. Also `pow` and `^`."),
    SQRT("number", Type.DOUBLE, "The square root."),
    CBRT("number", Type.DOUBLE, "The cube root."),
    EXP("number", Type.DOUBLE, "e to that power."),
    LN("number", Type.DOUBLE, "The natural logarithm."),
    LOG(
            "number, number?",
            Type.DOUBLE,
            "The logarithm to base 10, or of the second to the base of the first. Also `log10`."),
    PI("", Type.DOUBLE, "3.14159..."),
    SIN("number", Type.DOUBLE, "The sine, of radians."),
    COS("number", Type.DOUBLE, "The cosine."),
    TAN("number", Type.DOUBLE, "The tangent."),
    ASIN("number", Type.DOUBLE, "The inverse sine."),
    ACOS("number", Type.DOUBLE, "The inverse cosine."),
    ATAN("number", Type.DOUBLE, "The inverse tangent."),
    ATAN2("number, number", Type.DOUBLE, "The angle of the point (y, x)."),
    RADIANS("number", Type.DOUBLE, "Degrees as radians."),
    DEGREES("number", Type.DOUBLE, "Radians as degrees.");

    private final Signature signature;

    NumberFunction(String parameters, Type result, String doc) {
        signature = new Signature(parameters, result, doc);
    }

    @Override
    public Signature signature() {
        return signature;
    }

    @Override
    public Type type(List<Type> arguments) {
        if (!signature.result().is(Type.Kind.ANY)) {
            return signature.result();
        }
        Type first = arguments.get(0);
        if (this == MOD) {
            return Arithmetic.type('%', first, arguments.get(1));
        } else if (!first.isExact()) {
            return first.isNumber() ? Type.DOUBLE : first;
        } else if (this == ABS) {
            return first.is(Type.Kind.DECIMAL) ? first : Type.exact(first.wholeDigits(), 0);
        }
        return arguments.size() > 1 ? Type.DECIMAL : Type.exact(first.wholeDigits() + 1, 0);
    }

    @Override
    public Object apply(Arguments given) {
        return switch (this) {
            case ABS -> Arithmetic.apply('*', given.number(0), Numbers.compare(given.number(0), 0L) < 0 ? -1L : 1L);
            case SIGN -> (long) Integer.signum(Numbers.compare(given.number(0), 0L));
            case ROUND, TRUNC, FLOOR, CEIL -> Rounding.round(given.number(0), given.small(1, 0), rounding());
            case MOD -> Arithmetic.apply('%', given.number(0), given.number(1));
            case DIV ->
                Numbers.bounded(Numbers.toDecimal(given.number(0))
                        .divide(Numbers.toDecimal(given.number(1)), 0, RoundingMode.DOWN));
            case PI -> Math.PI;
            default ->
                floating(
                        Numbers.toDouble(given.number(0)),
                        Numbers.toDouble(given.number(given.count() - 1)),
                        given.count());
        };
    }

    private RoundingMode rounding() {
        return switch (this) {
            case ROUND -> RoundingMode.HALF_UP;
            case TRUNC -> RoundingMode.DOWN;
            case FLOOR -> RoundingMode.FLOOR;
            default -> RoundingMode.CEILING;
        };
    }

    /** Returns whether the function rounds its first argument, to the number of places in its second argument or else to a whole number. */
    public boolean rounds() {
        return this == ROUND || this == TRUNC || this == FLOOR || this == CEIL;
    }

    @Override
    public boolean canFail(List<Node> operands) {
        Type first = operands.isEmpty() ? Type.ANY : operands.get(0).type();
        boolean hasDigitsToSpare = first.isExact() && first.precision() < Type.MAX_PRECISION - 1;
        return switch (this) {
            case SIGN, PI -> false;
            case ABS, FLOOR, CEIL, TRUNC -> !hasDigitsToSpare;
            case ROUND -> !hasDigitsToSpare || !ScalarFunction.isNotNegative(operands, 1);
            default -> true;
        };
    }

    @Override
    public @Nullable Vector applyToAll(Vector[] arguments, ZoneId zone, Selection rows, int size) {
        if (this == MOD) {
            return ArithmeticLoops.apply('%', arguments[0], arguments[1], rows, size);
        }
        if (!(Vectors.flat(arguments[0], rows, size) instanceof FlatVector first)) {
            return null;
        }
        Vector last = arguments[arguments.length - 1];
        return switch (this) {
            case ABS -> Vectors.isNumbers(first) ? ScaledLongs.abs((LongVector) first, rows, size) : null;
            case ROUND, TRUNC, FLOOR, CEIL -> {
                Object places =
                        arguments.length == 1 ? (Object) 0L : last instanceof ConstantVector ? last.content(0) : null;
                yield places instanceof Long known ? Rounding.roundAll(first, known, rounding(), rows, size) : null;
            }
            case SIGN, DIV, PI -> null;
            default ->
                (arguments.length == 1 ? first : Vectors.flat(last, rows, size)) instanceof FlatVector second
                        ? floatingAll(first, second, arguments.length, rows, size)
                        : null;
        };
    }

    private @Nullable Vector floatingAll(FlatVector first, FlatVector second, int count, Selection wanted, int size) {
        byte[] nulls = Vectors.nullsOfEither(first, second, wanted, size);
        Selection rows = Vectors.present(nulls, wanted);
        double[] x = Vectors.doubles(first, rows);
        double[] y = count == 1 ? x : Vectors.doubles(second, rows);
        if (x == null || y == null) {
            return null;
        }
        double[] results = new double[size];
        try {
            for (int i = 0; i < rows.count(); i++) {
                int row = rows.rows()[i];
                results[row] = floating(x[row & Vectors.mask(x.length)], y[row & Vectors.mask(y.length)], count);
            }
        } catch (IllegalArgumentException e) {
            return null;
        }
        return new DoubleVector(results, nulls);
    }

    private double floating(double x, double y, int count) {
        double result = switch (this) {
            case POWER -> StrictMath.pow(x, y);
            case SQRT -> StrictMath.sqrt(x);
            case CBRT -> StrictMath.cbrt(x);
            case EXP -> StrictMath.exp(x);
            case LN -> StrictMath.log(x);
            case LOG -> count == 1 ? StrictMath.log10(x) : StrictMath.log10(y) / StrictMath.log10(x);
            case SIN -> StrictMath.sin(x);
            case COS -> StrictMath.cos(x);
            case TAN -> StrictMath.tan(x);
            case ASIN -> StrictMath.asin(x);
            case ACOS -> StrictMath.acos(x);
            case ATAN -> StrictMath.atan(x);
            case ATAN2 -> StrictMath.atan2(x, y);
            case RADIANS -> StrictMath.toRadians(x);
            case DEGREES -> StrictMath.toDegrees(x);
            default -> throw new AssertionError(this);
        };
        if (!Double.isFinite(result) && Double.isFinite(x) && Double.isFinite(y)) {
            throw new IllegalArgumentException("the result would be " + result);
        }
        return result;
    }
}
