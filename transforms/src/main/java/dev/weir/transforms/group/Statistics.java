package dev.weir.transforms.group;

import static java.util.Objects.requireNonNull;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.schema.Type;
import dev.weir.expressions.eval.ArithmeticLoops;
import dev.weir.expressions.eval.Call;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Operation;
import dev.weir.expressions.eval.Vectors;
import dev.weir.transforms.table.Sketches;
import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.codec.KeyCodec;
import dev.weir.values.convert.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.datasketches.hash.MurmurHash3;
import org.jspecify.annotations.Nullable;

/** Builds the expression nodes that compute an aggregate's result from its measures, and the nodes that prepare its argument. */
final class Statistics {
    private Statistics() {}

    /** Checks a final sum against the limits of its type. Partial sums are not checked, so the order of addition does not matter. */
    static Node total(Node sum) {
        return new Call(new Total(sum.type()), List.of(sum));
    }

    /** Returns a node for one number, or the product of two, as an exact decimal, so that rounding cannot hide a small deviation. */
    static Node exactProduct(List<Node> factors) {
        // As a node of its own, each factor is made exact once for all the products that it is in.
        List<Node> exact = factors.stream()
                .<Node>map(factor -> new Call(new Exact(), List.of(factor)))
                .toList();
        return exact.size() == 1 ? exact.get(0) : new Call(new ExactProduct(), exact);
    }

    /**
     * A covariance or a variance, or its square root.
     *
     * @param sums the count, the sums of the two values, and the sum of their products
     */
    static Node spread(boolean ofSample, boolean takesRoot, List<Node> sums) {
        return new Call(new Spread(ofSample, takesRoot), sums);
    }

    /**
     * @param sums the four sums that {@link #spread} takes, followed by the sums of the squares of the two values
     */
    static Node correlation(List<Node> sums) {
        return new Call(new Correlation(), sums);
    }

    /** Returns a node that maps a value to the long that represents it in a sketch. Equal values map to the same long. */
    static Node fingerprint(Node value) {
        return new Call(new Fingerprint(), List.of(value));
    }

    /** How many different values a sketch has seen. */
    static Node estimate(Node sketch) {
        return new Call(new Estimate(), List.of(sketch));
    }

    private record Total(Type type) implements Operation {
        @Override
        public @Nullable Object apply(@Nullable Object[] arguments) {
            return arguments[0] instanceof BigDecimal decimal ? Numbers.bounded(decimal) : arguments[0];
        }

        /** The values of a flat vector are always within the limits, so such a vector is returned unchanged. */
        @Override
        public @Nullable Vector applyToAll(Vector[] arguments, Selection rows, int size) {
            return arguments[0] instanceof FlatVector ? arguments[0] : null;
        }
    }

    /** Converts a number to a decimal. NaN and the infinities become NaN. */
    private record Exact() implements Operation {
        @Override
        public Type type() {
            return Type.ANY;
        }

        @Override
        public @Nullable Object apply(@Nullable Object[] arguments) {
            if (!(arguments[0] instanceof Number number)) {
                return null;
            }
            return Numbers.isFinite(number) ? Numbers.toDecimal(number) : (Object) Double.NaN;
        }

        @Override
        public @Nullable Vector applyToAll(Vector[] arguments, Selection rows, int size) {
            Vector flat = Vectors.flat(arguments[0], rows, size);
            Vector exact = flat instanceof DoubleVector doubles
                    ? Vectors.exactIfFewPlaces(doubles, Vectors.present(doubles.nulls(), rows))
                    : flat;
            return Vectors.isNumbers(exact) ? exact : null;
        }
    }

    /** Multiplies two results of {@link Exact}, with no limit on the digits. The product is NaN if either factor is. */
    private record ExactProduct() implements Operation {
        @Override
        public Type type() {
            return Type.ANY;
        }

        @Override
        public @Nullable Object apply(@Nullable Object[] arguments) {
            if (!(arguments[0] instanceof Number first && arguments[1] instanceof Number second)) {
                return null;
            } else if (Numbers.isFloating(first) || Numbers.isFloating(second)) {
                return Double.NaN;
            }
            return Numbers.toDecimal(first).multiply(Numbers.toDecimal(second));
        }

        @Override
        public @Nullable Vector applyToAll(Vector[] arguments, Selection rows, int size) {
            Vector first = Vectors.flat(arguments[0], rows, size);
            Vector second = Vectors.flat(arguments[1], rows, size);
            return Vectors.isNumbers(first) && Vectors.isNumbers(second)
                    ? ArithmeticLoops.apply('*', first, second, rows, size)
                    : null;
        }
    }

    /** Whether a sum is not exact, which means that a value was NaN or infinite. */
    private static boolean hasNoExactSum(@Nullable Object[] sums) {
        return Stream.of(sums).anyMatch(sum -> sum != null && Numbers.isFloating(sum));
    }

    /** The count times the sum of products, less the product of the two sums. The last three arguments are positions among the sums. */
    private static BigDecimal moment(@Nullable Object[] sums, int first, int second, int products) {
        IntFunction<BigDecimal> sum = position -> Numbers.toDecimal((Number) requireNonNull(sums[position]));
        return sum.apply(0)
                .multiply(sum.apply(products))
                .subtract(sum.apply(first).multiply(sum.apply(second)));
    }

    private record Spread(boolean ofSample, boolean takesRoot) implements Operation {

        @Override
        public Type type() {
            return Type.DOUBLE;
        }

        @Override
        public @Nullable Object apply(@Nullable Object[] sums) {
            if (!(sums[0] instanceof Long count && count > (ofSample ? 1 : 0))) {
                return null;
            } else if (hasNoExactSum(sums)) {
                return Double.NaN;
            }
            BigDecimal divisor = BigDecimal.valueOf(count).multiply(BigDecimal.valueOf(ofSample ? count - 1 : count));
            BigDecimal spread = moment(sums, 1, 2, 3).divide(divisor, MathContext.DECIMAL128);
            return (takesRoot ? spread.sqrt(MathContext.DECIMAL128) : spread).doubleValue();
        }
    }

    /** Computes the correlation coefficient from the sums. It is null for fewer than two pairs, or if either value is constant. */
    private record Correlation() implements Operation {

        @Override
        public Type type() {
            return Type.DOUBLE;
        }

        @Override
        public @Nullable Object apply(@Nullable Object[] sums) {
            if (!(sums[0] instanceof Long count && count > 1)) {
                return null;
            } else if (hasNoExactSum(sums)) {
                return Double.NaN;
            }
            BigDecimal spreads = moment(sums, 1, 1, 4).multiply(moment(sums, 2, 2, 5));
            return spreads.signum() == 0
                    ? null
                    : moment(sums, 1, 2, 3)
                            .divide(spreads.sqrt(MathContext.DECIMAL128), MathContext.DECIMAL128)
                            .doubleValue();
        }
    }

    /** Maps a whole number that fits a long to itself, and any other value to the hash of its key encoding. */
    private record Fingerprint() implements Operation {

        @Override
        public Type type() {
            return Type.LONG;
        }

        @Override
        public boolean canFail(List<Node> operands) {
            return false;
        }

        @Override
        public @Nullable Object apply(@Nullable Object[] arguments) {
            Object value = arguments[0];
            if (value == null || (value instanceof Number number && Numbers.compare(number, number.longValue()) == 0)) {
                return value == null ? null : ((Number) value).longValue();
            }
            ByteWriter key = new ByteWriter();
            KeyCodec.write(value, false, key);
            return MurmurHash3.hash(key.array(), 0, key.size(), 0)[0];
        }

        @Override
        public @Nullable Vector applyToAll(Vector[] arguments, Selection rows, int size) {
            return Vectors.isNumbers(arguments[0]) && ((LongVector) arguments[0]).scale() == 0 ? arguments[0] : null;
        }
    }

    private record Estimate() implements Operation {

        @Override
        public Type type() {
            return Type.LONG;
        }

        @Override
        public Object apply(@Nullable Object[] arguments) {
            Object sketch = arguments[0];
            return sketch == null ? 0L : Sketches.estimate(sketch);
        }
    }
}
