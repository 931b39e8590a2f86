package dev.weir.expressions.eval;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Type;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.Numbers;
import dev.weir.values.convert.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One of {@code + - * / %} on two numbers. It is exact unless one of them is floating-point.
 *
 * @param roundedTo the number of places to which the caller rounds a quotient, or {@link #UNROUNDED}. If it is set, the result may be any
 * number that rounds to the same value as the true quotient
 */
public record Arithmetic(char operator, Node left, Node right, int roundedTo) implements Node {
    static final int UNROUNDED = Integer.MAX_VALUE;
    private static final MathContext QUOTIENT = new MathContext(Type.MAX_PRECISION);

    public Arithmetic(char operator, Node left, Node right) {
        this(operator, left, right, UNROUNDED);
    }

    /**
     * Tells a division that its result will be rounded to this many places, so that it need not compute all 38 digits. Any other operand is
     * returned unchanged.
     */
    public static Node toBeRounded(Node operand, long places) {
        return operand instanceof Arithmetic own && own.operator == '/' && places >= 0 && places < LongVector.MAX_SCALE
                ? new Arithmetic('/', own.left, own.right, (int) places)
                : operand;
    }

    @Override
    public Type type() {
        return type(operator, left.type(), right.type());
    }

    @Override
    public List<Node> children() {
        return List.of(left, right);
    }

    /** An exact result cannot overflow if its type has digits to spare. */
    @Override
    public boolean canFailItself() {
        Type type = type();
        boolean mayDivideByZero = (operator == '/' || operator == '%')
                && !(right instanceof Constant constant
                        && constant.value() instanceof Number divisor
                        && Numbers.compare(divisor, 0L) != 0);
        return mayDivideByZero || !type.isExact() || type.precision() >= Type.MAX_PRECISION;
    }

    @Override
    public Vector compute(Evaluation run, Selection wanted) {
        Vector a = run.values(left, wanted);
        Vector b = run.values(right, wanted);
        Selection rows = run.survivors(wanted);
        IntFunction<@Nullable Object> resultOf = row -> {
            Object x = a.content(row);
            Object y = b.content(row);
            return x == null || y == null ? null : apply(operator, (Number) x, (Number) y);
        };
        if (a instanceof ConstantVector && b instanceof ConstantVector) {
            return run.once(rows, resultOf);
        }
        Vector unboxed = ArithmeticLoops.apply(operator, a, b, roundedTo, rows, run.size());
        return unboxed != null ? unboxed : run.eachRow(rows, resultOf);
    }

    public static Number apply(char operator, Number left, Number right) {
        if ((operator == '/' || operator == '%') && Numbers.compare(right, 0L) == 0) {
            throw new BadRecordException("division-by-zero", "cannot divide " + Values.describe(left) + " by zero");
        }
        if (left instanceof Long a && right instanceof Long b) {
            return whole(operator, a, b);
        } else if (Numbers.isFloating(left) || Numbers.isFloating(right)) {
            return floating(operator, Numbers.toDouble(left), Numbers.toDouble(right));
        }
        return exact(operator, Numbers.toDecimal(left), Numbers.toDecimal(right));
    }

    /** The type of the result, with room for every digit that it can have. */
    public static Type type(char operator, Type left, Type right) {
        if (left.is(Type.Kind.NULL) || right.is(Type.Kind.NULL)) {
            return Type.NULL;
        } else if (left.is(Type.Kind.ANY) || right.is(Type.Kind.ANY)) {
            return Type.ANY;
        } else if (!left.isExact() || !right.isExact()) {
            return Type.DOUBLE;
        } else if (operator == '/' || left.scale() < 0 || right.scale() < 0) {
            return Type.DECIMAL;
        } else if (operator == '*') {
            return Type.exact(left.wholeDigits() + right.wholeDigits(), left.scale() + right.scale());
        } else if (operator == '%' && !left.is(Type.Kind.DECIMAL) && !right.is(Type.Kind.DECIMAL)) {
            return Type.LONG;
        }
        return Type.exact(Math.max(left.wholeDigits(), right.wholeDigits()) + 1, Math.max(left.scale(), right.scale()));
    }

    private static Number whole(char operator, long a, long b) {
        long result = switch (operator) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            case '/' -> a / b;
            default -> a % b;
        };
        boolean fits = switch (operator) {
            case '+' -> ((a ^ result) & (b ^ result)) >= 0;
            case '-' -> ((a ^ b) & (a ^ result)) >= 0;
            case '*' -> Math.multiplyHigh(a, b) == result >> 63;
            case '/' -> a % b == 0 && a != Long.MIN_VALUE;
            default -> true;
        };
        return fits ? (Number) result : exact(operator, BigDecimal.valueOf(a), BigDecimal.valueOf(b));
    }

    private static Number exact(char operator, BigDecimal a, BigDecimal b) {
        return Numbers.bounded(
                switch (operator) {
                    case '+' -> a.add(b);
                    case '-' -> a.subtract(b);
                    case '*' -> a.multiply(b);
                    case '/' -> a.divide(b, QUOTIENT);
                    default -> a.remainder(b).setScale(Math.max(a.scale(), b.scale()), RoundingMode.UNNECESSARY);
                });
    }

    static double unchecked(char operator, double a, double b) {
        return switch (operator) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            case '/' -> a / b;
            default -> a % b;
        };
    }

    private static Double floating(char operator, double a, double b) {
        double result = unchecked(operator, a, b);
        if (Double.isInfinite(result) && Double.isFinite(a) && Double.isFinite(b)) {
            throw new BadRecordException("overflow", a + " " + operator + " " + b + " is too large for a double");
        }
        return result;
    }
}
