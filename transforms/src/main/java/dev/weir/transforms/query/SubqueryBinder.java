package dev.weir.transforms.query;

import dev.weir.api.BadRecordException;
import dev.weir.api.plugin.Location;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Call;
import dev.weir.expressions.eval.Comparison;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.expressions.eval.Operation;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.transforms.group.Measure;
import dev.weir.transforms.join.Join;
import dev.weir.transforms.relational.Column;
import dev.weir.transforms.relational.Relation;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds one subquery in an expression. Its value is made of aggregates over its rows, so it has exactly one row to join to each outer
 * row. Where {@code exists} or {@code in} only filters, it is a semi or an anti join instead.
 */
record SubqueryBinder(RowScope scope, Syntax.Subquery syntax, SubqueryGuard guard) {

    /** If a condition can be applied as a semi or an anti join, returns a function that adds that join to the outer rows. */
    static Optional<UnaryOperator<Relation>> asJoin(Syntax condition, RowScope scope) {
        boolean negated = condition instanceof Syntax.Call call && call.name().equals("not");
        if (!((negated ? condition.parts().get(0) : condition) instanceof Syntax.Subquery subquery)
                || !(subquery.use() == Syntax.Subquery.Use.EXISTS
                        || (!negated && subquery.operator().equals("=")))) {
            return Optional.empty();
        }
        SubqueryBinder binder = new SubqueryBinder(
                scope, subquery, new SubqueryGuard(scope, List::of, scope.context.locate(subquery.span())));
        List<Typed> operands = binder.operands();
        BoundQuery rows = binder.rows();
        List<Node> conditions = subquery.use() == Syntax.Subquery.Use.ANY && binder.fits(rows, operands.size())
                ? binder.comparisons(operands, rows)
                : List.of();
        return Optional.of(left -> new Relation.Joined(
                negated ? Join.Kind.ANTI : Join.Kind.SEMI,
                left,
                rows.relation(),
                conditions,
                false,
                binder.location()));
    }

    private QueryContext context() {
        return scope.context;
    }

    private Location location() {
        return context().locate(syntax.span());
    }

    private BoundQuery rows() {
        return new QueryBinder(context()).bind(syntax.query(), scope.around.within(scope.visible));
    }

    private List<Typed> operands() {
        return syntax.operands().stream()
                .map(operand -> scope.bind(operand, Need.ANY))
                .toList();
    }

    private boolean fits(BoundQuery rows, int columns) {
        if (rows.outputs().size() != columns && rows.extent() != Schema.Extent.UNKNOWN) {
            context()
                    .problem(
                            syntax.span(),
                            "needs " + columns + (columns == 1 ? " column" : " columns")
                                    + " from this subquery, which gives "
                                    + rows.outputs().size() + ".");
        }
        return rows.outputs().size() == columns;
    }

    private List<Node> comparisons(List<Typed> operands, BoundQuery rows) {
        return IntStream.range(0, operands.size())
                .mapToObj(i -> compare(
                        syntax.operator(),
                        operands.get(i),
                        rows.columns().get(i).typed()))
                .toList();
    }

    private Node compare(String operator, Typed left, Typed right) {
        return scope.binder().compare(operator, List.of(left, right), syntax).node();
    }

    Typed value() {
        if (syntax.use() == Syntax.Subquery.Use.EXISTS) {
            return new Typed(hasRows(rows().relation()));
        } else if (syntax.use() == Syntax.Subquery.Use.ANY) {
            return any();
        }
        BoundQuery rows = rows();
        if (!fits(rows, 1)) {
            return Typed.NULL;
        }
        Column column = rows.columns().get(0);
        if (isOneRow(rows.relation())) {
            guard.join(rows.relation());
            return column.typed();
        }
        List<Node> found =
                aggregate(rows.relation(), count(Nodes.TRUE), new Measure(Measure.Kind.MIN, column.node(), null));
        return new Typed(new Call(new OnlyRow(column.field().type()), found), column.field());
    }

    private static boolean isOneRow(Relation relation) {
        return relation instanceof Relation.Extend extend
                ? isOneRow(extend.input())
                : relation instanceof Relation.OneRow
                        || (relation instanceof Relation.Aggregate total
                                && total.keys().isEmpty());
    }

    /** Returns the value of a scalar subquery, given its row count and one of its values. More than one row rejects the record. */
    private record OnlyRow(Type type) implements Operation {

        @Override
        public @Nullable Object apply(@Nullable Object[] arguments) {
            if (arguments[0] instanceof Long count && count > 1) {
                throw new BadRecordException(
                        "subquery", "a subquery that stands for one value gives " + count + " rows");
            }
            return arguments[1];
        }
    }

    private static Measure count(Node value) {
        return new Measure(Measure.Kind.COUNT, value, null);
    }

    /** Aggregates all the rows of a relation, joins the result to the outer rows, and returns an expression for each measure's result. */
    private List<Node> aggregate(Relation rows, Measure... measures) {
        List<Column> results = Stream.of(measures)
                .map(measure -> context()
                        .pool()
                        .add(
                                measure.kind().name().toLowerCase(Locale.ROOT),
                                measure.kind() == Measure.Kind.COUNT
                                        ? Type.LONG
                                        : measure.argument().type()))
                .toList();
        Relation.Origin origin =
                context().origin(syntax.span(), List.of(context().written(syntax.span())));
        guard.join(new Relation.Aggregate(rows, List.of(), results, List.of(measures), List.of(), origin));
        return results.stream().map(Column::node).toList();
    }

    private Node hasRows(Relation rows) {
        return isPositive(aggregate(rows, count(Nodes.TRUE)).get(0));
    }

    private static Node isPositive(Node count) {
        return Comparison.of(">", count, new Node.Constant(0L));
    }

    /**
     * Binds {@code in} or {@code any}. The value is true if the comparison is true for some row, otherwise null if it is null for some row,
     * and otherwise false.
     */
    private Typed any() {
        List<Typed> operands = operands().stream().map(this::asColumn).toList();
        ReusableQuery query = new ReusableQuery(this::rows, context().pool());
        BoundQuery rows = query.use();
        boolean isEquality = syntax.operator().matches("==?");
        if (!fits(rows, operands.size())) {
            return Typed.NULL;
        } else if (operands.size() > 1 && !isEquality) {
            return context()
                    .problem(
                            syntax.span(),
                            "can compare several values with a subquery's rows only by in, not in or = any.");
        } else if (operands.size() > 1) {
            Node matches = hasRows(rows.relation().where(comparisons(operands, rows)));
            BoundQuery again = query.use();
            return outcome(
                    matches,
                    hasRows(again.relation()
                            .where(List.of(new Logic.IsNull(Nodes.and(comparisons(operands, again)))))));
        }
        Typed operand = operands.get(0);
        Typed value = rows.columns().get(0).typed();
        Node matches;
        List<Node> totals;
        if (isEquality || value.mayBeUndeclaredText()) {
            matches = hasRows(rows.relation().where(comparisons(operands, rows)));
            BoundQuery again = query.use();
            totals = aggregate(
                    again.relation(),
                    count(Nodes.TRUE),
                    count(again.columns().get(0).node()));
        } else {
            // An inequality that holds for some value holds for the least or the greatest.
            totals = aggregate(
                    rows.relation(),
                    count(Nodes.TRUE),
                    count(value.node()),
                    new Measure(Measure.Kind.MIN, value.node(), null),
                    new Measure(Measure.Kind.MAX, value.node(), null));
            matches = Nodes.or(totals.stream()
                    .skip(2)
                    .map(end -> compare(syntax.operator(), operand, new Typed(end, value.field())))
                    .toList());
        }
        Node meetsNull =
                Nodes.or(List.of(new Logic.IsNull(operand.node()), Comparison.of("<", totals.get(1), totals.get(0))));
        return outcome(matches, Nodes.and(List.of(isPositive(totals.get(0)), meetsNull)));
    }

    private static Typed outcome(Node isTrue, Node isUnknown) {
        return new Typed(
                new Logic.Case(
                        null, List.of(isTrue, isUnknown), List.of(Nodes.TRUE, Nodes.NULL), new Node.Constant(false)),
                Type.BOOLEAN);
    }

    /** Turns a computed operand into a column of the outer rows, so that it can serve as a join key. */
    private Typed asColumn(Typed operand) {
        if (operand.node() instanceof Node.Slot || operand.node() instanceof Node.Constant) {
            return operand;
        }
        Column column = context().pool().add(operand.field().named("operand"));
        guard.join(new Relation.Extend(new Relation.OneRow(), List.of(column), List.of(operand.node())));
        return new Typed(column.node(), operand.field());
    }
}
