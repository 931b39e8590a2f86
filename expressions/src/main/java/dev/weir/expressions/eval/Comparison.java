package dev.weir.expressions.eval;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Type;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.codec.ValueOrder;
import dev.weir.values.convert.Values;
import java.util.List;
import java.util.stream.Stream;

/** One of {@code = <> < <= > >=}, represented by its result when the left operand is less than, equal to and greater than the right. */
public record Comparison(Node left, Node right, boolean ifLess, boolean ifEqual, boolean ifGreater, Collation collation)
        implements Condition {
    public static Comparison of(String operator, Node left, Node right) {
        return of(operator, left, right, Collation.PLAIN);
    }

    public static Comparison of(String operator, Node left, Node right, Collation collation) {
        if (operator.equals("!=")) {
            return of("<>", left, right, collation);
        }
        return new Comparison(
                left, right, operator.contains("<"), operator.contains("="), operator.contains(">"), collation);
    }

    @Override
    public List<Node> children() {
        return List.of(left, right);
    }

    @Override
    public boolean canFailItself() {
        return canFail(children(), collation);
    }

    @Override
    public byte[] test(Evaluation run, Selection rows) {
        return new Outcomes(ifLess, ifEqual, ifGreater, collation)
                .compare(run.values(left, rows), run.values(right, rows), run, rows);
    }

    /** Whether comparing values of these operands could fail. */
    static boolean canFail(List<Node> operands, Collation collation) {
        return !collation.equals(Collation.PLAIN) || commonType(operands).is(Type.Kind.ANY);
    }

    static Type commonType(List<Node> operands) {
        Type type = Type.NULL;
        for (Node operand : operands) {
            type = type.common(operand.type()).orElse(Type.ANY);
        }
        return type;
    }

    /** Orders two values, and rejects the record if their types cannot be compared. */
    static int order(Object left, Object right) {
        if (left.getClass() != right.getClass()
                && !(left instanceof Number && right instanceof Number)
                && Values.typeOf(left).common(Values.typeOf(right)).isEmpty()) {
            throw new BadRecordException(
                    "type",
                    "cannot compare " + Values.describe(left) + " with " + Values.describe(right) + "; use cast");
        }
        return ValueOrder.compare(left, right);
    }

    /** {@code is distinct from}. */
    public record Distinct(Node left, Node right, Collation collation) implements Condition {
        @Override
        public List<Node> children() {
            return List.of(left, right);
        }

        @Override
        public boolean canFailItself() {
            return Comparison.canFail(children(), collation);
        }

        @Override
        public byte[] test(Evaluation run, Selection rows) {
            Vector a = run.values(left, rows);
            Vector b = run.values(right, rows);
            byte[] truths = new Outcomes(true, false, true, collation).compare(a, b, run, rows);
            Selection withNull = Truths.where(truths, run.survivors(rows), UNKNOWN);
            for (int i = 0; i < withNull.count(); i++) {
                int row = withNull.rows()[i];
                truths[row] = Truths.of(a.isNull(row) != b.isNull(row));
            }
            return truths;
        }
    }

    /** {@code between}. */
    public record Between(Node operand, Node low, Node high, Collation collation) implements Condition {
        @Override
        public List<Node> children() {
            return List.of(operand, low, high);
        }

        @Override
        public boolean canFailItself() {
            return Comparison.canFail(children(), collation);
        }

        @Override
        public byte[] test(Evaluation run, Selection rows) {
            Vector values = run.values(operand, rows);
            Vector from = run.values(low, rows);
            Vector to = run.values(high, rows);
            byte[] truths = new Outcomes(false, true, true, collation).compare(values, from, run, rows);
            Selection open = Truths.except(truths, rows, FALSE);
            Truths.combine(
                    truths, new Outcomes(true, true, false, collation).compare(values, to, run, open), open, FALSE);
            return truths;
        }
    }

    /** {@code in}. */
    public record In(Node operand, List<Node> choices, Collation collation) implements Condition {
        @Override
        public List<Node> children() {
            return Stream.concat(Stream.of(operand), choices.stream()).toList();
        }

        @Override
        public boolean canFailItself() {
            return Comparison.canFail(children(), collation);
        }

        @Override
        public byte[] test(Evaluation run, Selection rows) {
            Vector values = run.values(operand, rows);
            Selection open = Logic.withValue(values, run.survivors(rows));
            byte[] truths = new byte[run.size()];
            Truths.fill(truths, rows.without(open), UNKNOWN);
            if (collation.equals(Collation.PLAIN) && ListSearch.search(values, choices, open, truths)) {
                return truths;
            }
            for (int i = 0; i < choices.size() && !open.isEmpty(); i++) {
                Vector choice = run.values(choices.get(i), open);
                Truths.combine(truths, Outcomes.equal(collation).compare(values, choice, run, open), open, TRUE);
                open = Truths.except(truths, open, TRUE);
            }
            return truths;
        }
    }
}
