package dev.weir.transforms.query;

import static java.util.Objects.requireNonNull;

import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.expressions.bind.TypeRules;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Arithmetic;
import dev.weir.expressions.eval.Call;
import dev.weir.expressions.eval.Collation;
import dev.weir.expressions.eval.Comparison;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.expressions.eval.Operation;
import dev.weir.expressions.syntax.Query;
import dev.weir.transforms.group.Measure;
import dev.weir.transforms.relational.Column;
import dev.weir.transforms.relational.Relation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds {@code union}, {@code intersect} and {@code except}. The last two count how often each row occurs on each side. */
record SetOperations(QueryContext context, Query.SetOperation syntax, EnclosingScope around) {

    BoundQuery bind() {
        boolean isUnion = syntax.operator().text().equals("union");
        List<BoundQuery> operands = new ArrayList<>();
        for (Query.Body body : isUnion ? unitedBodies() : List.of(syntax.left(), syntax.right())) {
            operands.add(new QueryBinder(context).bind(body, around));
        }
        BoundQuery first = operands.get(0);
        for (BoundQuery other : operands) {
            if (other.outputs().size() != first.outputs().size()) {
                if (operands.stream().noneMatch(each -> each.extent() == Schema.Extent.UNKNOWN)) {
                    context.problem(
                            syntax.operator().span(),
                            "has " + first.outputs().size() + " columns on one side of "
                                    + syntax.operator().text() + ", and "
                                    + other.outputs().size() + " on the other.");
                    return BoundQuery.unknown();
                }
                // An empty input has no columns, and no rows either.
                return operands.stream().anyMatch(each -> each.outputs().isEmpty()) && isUnion
                        ? unite(operands.stream()
                                .filter(each -> !each.outputs().isEmpty())
                                .toList())
                        : unknownWidths();
            }
        }
        return isUnion ? unite(operands) : counted(first, operands.get(1));
    }

    private BoundQuery unknownWidths() {
        context.problem(
                syntax.operator().span(),
                "cannot match the columns on the two sides of "
                        + syntax.operator().text()
                        + ", since an input is empty or has a problem. List them in the place of *.");
        return BoundQuery.unknown();
    }

    /**
     * Flattens a chain of unions into its operands. A {@code union all} does not absorb a nested {@code union}, which removes duplicates.
     */
    private List<Query.Body> unitedBodies() {
        Deque<Query.Body> bodies = new ArrayDeque<>();
        Query.Body rest = syntax;
        while (rest instanceof Query.SetOperation link
                && link.operator().text().equals("union")
                && (link.all() || !syntax.all())) {
            bodies.addFirst(link.right());
            rest = link.left();
        }
        bodies.addFirst(rest);
        return List.copyOf(bodies);
    }

    private Relation.Origin origin() {
        return context.origin(
                syntax.operator().span(), List.of(syntax.operator().text()));
    }

    private BoundQuery unite(List<BoundQuery> operands) {
        if (operands.stream().map(each -> each.outputs().size()).distinct().count() > 1) {
            return unknownWidths();
        }
        BoundQuery all = unionAll(operands);
        return syntax.all() ? all : all.with(Relation.Aggregate.distinct(all.relation(), all.columns(), origin()));
    }

    private BoundQuery unionAll(List<BoundQuery> operands) {
        List<AddedColumns> sides = operands.stream()
                .map(operand -> new AddedColumns(operand.relation(), context.pool()))
                .toList();
        List<List<Column>> sources = operands.stream()
                .<List<Column>>map(operand -> new ArrayList<>())
                .toList();
        List<Column> columns = new ArrayList<>();
        for (BoundQuery.Output output : operands.get(0).outputs()) {
            List<Typed> given = operands.stream()
                    .map(operand ->
                            operand.outputs().get(columns.size()).column().typed())
                    .toList();
            List<Typed> alike = new TypeRules(context.stage())
                    .unify(given, "unite", context.locate(syntax.operator().span()));
            for (int i = 0; i < alike.size(); i++) {
                sources.get(i)
                        .add(sides.get(i)
                                .columnOf(
                                        alike.get(i).node().equals(given.get(i).node()) ? given.get(i) : alike.get(i),
                                        output.name()));
            }
            Type type = alike.get(0).type();
            columns.add(context.pool()
                    .add(given.stream()
                            .map(Typed::field)
                            .reduce(
                                    given.get(0).field().named(output.name()),
                                    (all, next) -> all.unitedWith(next, type))));
        }
        return operands.get(0)
                .with(
                        new Relation.United(
                                sides.stream().map(AddedColumns::relation).toList(), sources, columns),
                        columns);
    }

    private BoundQuery counted(BoundQuery left, BoundQuery right) {
        BoundQuery both = unionAll(List.of(marked(left, true), marked(right, false)));
        List<Column> keys = both.columns().subList(0, left.outputs().size());
        Node isLeft = both.columns().get(keys.size()).node();
        List<Column> counts =
                List.of(context.pool().add("left", Type.LONG), context.pool().add("right", Type.LONG));
        List<Measure> measures = List.of(
                new Measure(Measure.Kind.COUNT, Nodes.TRUE, isLeft),
                new Measure(Measure.Kind.COUNT, Nodes.TRUE, new Logic.Not(isLeft)));
        Relation groups = new Relation.Aggregate(both.relation(), keys, counts, measures, List.of(), origin());
        Node first = counts.get(0).node();
        Node second = counts.get(1).node();
        Node zero = new Node.Constant(0L);
        Node copies = syntax.operator().text().equals("intersect")
                ? new Logic.Extremum(-1, List.of(first, second), Collation.PLAIN)
                : syntax.all()
                        ? new Arithmetic('-', first, second)
                        : Nodes.choose(Comparison.of("=", second, zero), first, zero);
        Relation kept = groups.where(List.of(Comparison.of(">", copies, zero)));
        return left.with(
                syntax.all()
                        ? new Relation.Unnest(
                                kept,
                                new Call(new Copies(), List.of(copies)),
                                context.pool().add("copy", Type.BOOLEAN),
                                false)
                        : kept,
                keys);
    }

    /** Adds a constant column that says whether the rows come from the left operand. */
    private BoundQuery marked(BoundQuery side, boolean isLeft) {
        Column mark = context.pool().add("is_left", Type.BOOLEAN);
        return new BoundQuery(
                new Relation.Extend(side.relation(), List.of(mark), List.of(new Node.Constant(isLeft))),
                Stream.concat(side.outputs().stream(), Stream.of(new BoundQuery.Output("is_left", mark)))
                        .toList(),
                side.extent());
    }

    /** Makes an array with a given number of elements, without allocating them. Unnesting it repeats a row that many times. */
    private record Copies() implements Operation {

        @Override
        public Type type() {
            return Type.array(Type.BOOLEAN);
        }

        @Override
        public boolean canFail(List<Node> operands) {
            return false;
        }

        @Override
        public Object apply(@Nullable Object[] arguments) {
            return Collections.nCopies(Math.toIntExact(((Number) requireNonNull(arguments[0])).longValue()), true);
        }
    }
}
