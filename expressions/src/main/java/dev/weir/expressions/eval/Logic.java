package dev.weir.expressions.eval;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SQL's three-valued logic, and the expressions that choose among others. An operand is evaluated only for the rows that need it. */
public final class Logic {
    private Logic() {}

    /** The rows whose value is not null. */
    static Selection withValue(Vector values, Selection rows) {
        if (values instanceof FlatVector flat) {
            return Vectors.present(flat.nulls(), rows);
        } else if (values instanceof DictionaryVector dictionary
                && dictionary.entries() instanceof FlatVector entries
                && entries.nulls() == null) {
            return rows;
        }
        return rows.filter(row -> !values.isNull(row));
    }

    /**
     * {@code and} or {@code or}.
     *
     * @param decisive the value of an operand that settles the result: false for {@code and}
     */
    public record Junction(boolean decisive, List<Node> operands) implements Condition {
        @Override
        public List<Node> children() {
            return operands;
        }

        @Override
        public boolean canFailItself() {
            return false;
        }

        @Override
        public byte[] test(Evaluation run, Selection rows) {
            byte[] truths = run.truths(operands.get(0), rows);
            Selection open = rows;
            for (int i = 1; i < operands.size() && !open.isEmpty(); i++) {
                open = Truths.except(truths, open, Truths.of(decisive));
                Truths.combine(truths, run.truths(operands.get(i), open), open, Truths.of(decisive));
            }
            return truths;
        }
    }

    /** {@code not}. */
    public record Not(Node operand) implements Condition {
        @Override
        public List<Node> children() {
            return List.of(operand);
        }

        @Override
        public boolean canFailItself() {
            return false;
        }

        @Override
        public byte[] test(Evaluation run, Selection rows) {
            byte[] truths = run.truths(operand, rows);
            Truths.negate(truths, rows);
            return truths;
        }
    }

    /** {@code is null}. */
    public record IsNull(Node operand) implements Condition {
        @Override
        public List<Node> children() {
            return List.of(operand);
        }

        @Override
        public boolean canFailItself() {
            return false;
        }

        @Override
        public byte[] test(Evaluation run, Selection wanted) {
            Vector values = run.values(operand, wanted);
            Selection rows = run.survivors(wanted);
            Selection present = withValue(values, rows);
            byte[] truths = new byte[run.size()];
            if (present.count() < rows.count()) {
                Truths.fill(truths, rows, TRUE);
                Truths.fill(truths, present, FALSE);
            }
            return truths;
        }
    }

    /**
     * A condition that is true if its operand is true or fails. It lets a filter that can reject records drop them earlier in the plan,
     * where rejecting would be wrong because the record might never have reached the filter itself.
     */
    public record MayHold(Node operand) implements Condition {

        @Override
        public List<Node> children() {
            return List.of(operand);
        }

        @Override
        public boolean canFailItself() {
            return false;
        }

        @Override
        public boolean canFail() {
            return false;
        }

        @Override
        public byte[] test(Evaluation run, Selection rows) {
            RowErrors errors = new RowErrors(run.batch());
            Selection holding = operand.select(run.batch().select(rows), errors);
            byte[] truths = new byte[run.size()];
            Truths.fill(truths, holding, TRUE);
            Truths.fill(truths, rows.without(errors.survivors(rows)), TRUE);
            return truths;
        }
    }

    /** {@code case}, which compares each test with the operand if it has one, and else takes it as a condition. */
    public record Case(@Nullable Node operand, List<Node> tests, List<Node> results, Node otherwise) implements Node {
        @Override
        public Type type() {
            return Comparison.commonType(
                    Stream.concat(results.stream(), Stream.of(otherwise)).toList());
        }

        @Override
        public List<Node> children() {
            List<Node> children = new ArrayList<>(operand == null ? List.of() : List.of(operand));
            for (int i = 0; i < tests.size(); i++) {
                children.add(tests.get(i));
                children.add(results.get(i));
            }
            children.add(otherwise);
            return children;
        }

        @Override
        public boolean canFailItself() {
            return operand != null
                    && Comparison.canFail(
                            Stream.concat(Stream.of(operand), tests.stream()).toList(), Collation.PLAIN);
        }

        @Override
        public Vector compute(Evaluation run, Selection rows) {
            Vector wanted = operand == null ? null : run.values(operand, rows);
            Selection open = wanted == null ? rows : withValue(wanted, run.survivors(rows));
            Selection neverTested = rows.without(open);
            Parts parts = new Parts(run);
            for (int i = 0; i < tests.size() && !open.isEmpty(); i++) {
                byte[] truths = wanted == null
                        ? run.truths(tests.get(i), open)
                        : Outcomes.equal(Collation.PLAIN).compare(wanted, run.values(tests.get(i), open), run, open);
                Selection chosen = Truths.where(truths, open, Condition.TRUE);
                parts.add(run.values(results.get(i), chosen), chosen);
                open = Truths.except(truths, open, Condition.TRUE);
            }
            // Evaluate the else branch once for the untested and the unmatched rows, so that nested cases do not double
            // the work at each
            // level.
            Selection rest = neverTested.isEmpty()
                    ? open
                    : rows.without(rows.without(neverTested).without(open));
            return parts.add(run.values(otherwise, rest), rest).build();
        }
    }

    /** {@code coalesce}, or with {@code skipsEmpty} the first value that is not empty text either. */
    public record Coalesce(List<Node> operands, boolean skipsEmpty) implements Node {
        @Override
        public Type type() {
            return Comparison.commonType(operands);
        }

        @Override
        public List<Node> children() {
            return operands;
        }

        @Override
        public boolean canFailItself() {
            return false;
        }

        @Override
        public Vector compute(Evaluation run, Selection rows) {
            Parts parts = new Parts(run);
            Selection open = rows;
            for (int i = 0; i < operands.size() && !open.isEmpty(); i++) {
                Vector values = run.values(operands.get(i), open);
                Selection settled = i == operands.size() - 1 ? open : filled(values, run.survivors(open));
                parts.add(values, settled);
                open = settled.count() == open.count() ? Selection.NONE : open.without(settled);
            }
            return parts.build();
        }

        private Selection filled(Vector values, Selection rows) {
            Selection present = withValue(values, rows);
            return !skipsEmpty || values instanceof LongVector || values instanceof DoubleVector
                    ? present
                    : present.filter(row -> !Text.EMPTY.equals(values.content(row)));
        }
    }

    /** {@code nullif}. */
    public record NullIf(Node operand, Node unwanted) implements Node {
        @Override
        public Type type() {
            return operand.type();
        }

        @Override
        public List<Node> children() {
            return List.of(operand, unwanted);
        }

        @Override
        public boolean canFailItself() {
            return Comparison.canFail(children(), Collation.PLAIN);
        }

        @Override
        public Vector compute(Evaluation run, Selection rows) {
            Vector values = run.values(operand, rows);
            byte[] equal = Outcomes.equal(Collation.PLAIN).compare(values, run.values(unwanted, rows), run, rows);
            return new Parts(run)
                    .add(values, Truths.except(equal, rows, Condition.TRUE))
                    .add(ConstantVector.NULL, Truths.where(equal, rows, Condition.TRUE))
                    .build();
        }
    }

    /** {@code greatest} (sign 1) or {@code least} (sign -1), which pass over nulls. */
    public record Extremum(int sign, List<Node> operands, Collation collation) implements Node {
        @Override
        public Type type() {
            return Comparison.commonType(operands);
        }

        @Override
        public List<Node> children() {
            return operands;
        }

        @Override
        public boolean canFailItself() {
            return Comparison.canFail(operands, collation);
        }

        @Override
        public Vector compute(Evaluation run, Selection wanted) {
            Vector best = run.values(operands.get(0), wanted);
            for (int i = 1; i < operands.size(); i++) {
                Vector values = run.values(operands.get(i), wanted);
                byte[] better = new Outcomes(sign < 0, false, sign > 0, collation).compare(values, best, run, wanted);
                Selection rows = run.survivors(wanted);
                Truths.fill(better, withValue(values, Truths.where(better, rows, Condition.UNKNOWN)), Condition.TRUE);
                best = new Parts(run)
                        .add(values, Truths.where(better, rows, Condition.TRUE))
                        .add(best, Truths.except(better, rows, Condition.TRUE))
                        .build();
            }
            return best;
        }
    }
}
