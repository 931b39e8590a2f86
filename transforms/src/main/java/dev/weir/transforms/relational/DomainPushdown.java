package dev.weir.transforms.relational;

import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Type;
import dev.weir.expressions.eval.Comparison;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.transforms.group.Measure;
import dev.weir.transforms.group.WindowColumn;
import dev.weir.transforms.join.Join;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a correlated relation so that it gives its rows for every value of the outer columns at once, with that value in more columns.
 * The different values are the domain. This is the method of Neumann and Kemper's "Unnesting Arbitrary Queries".
 */
final class DomainPushdown {

    private final Relation left;
    private final List<Column> outer;
    private final BitSet outerIds;
    private final Location location;
    private final ColumnPool pool;
    private final StageContext context;

    /** Whether the relation may also be computed for values outside the domain. That is harmless if no correlated part of it can fail. */
    private final boolean mayExceedDomain;

    private @Nullable Relation values;

    /** @param domain the columns that stand for the outer ones */
    record Pushed(Relation relation, List<Column> domain) {}

    /**
     * @param left the relation that has the outer columns
     */
    DomainPushdown(
            Relation left,
            List<Column> outer,
            Relation right,
            Location location,
            ColumnPool pool,
            StageContext context) {
        this.left = left;
        this.outer = outer;
        this.outerIds = Column.ids(outer);
        this.location = location;
        this.pool = pool;
        this.context = context;
        this.mayExceedDomain = !mayFail(right);
    }

    private static boolean mayFail(Relation relation) {
        return !relation.free().isEmpty()
                && (relation.canFail() || relation.inputs().stream().anyMatch(DomainPushdown::mayFail));
    }

    /**
     * Whether the domain was computed from the left relation. If not, inner values that a filter equates with the outer columns replaced
     * it, and the result has no rows for a null outer value.
     */
    boolean readsLeft() {
        return values != null;
    }

    private Pushed domain() {
        if (values == null) {
            List<Column> keys = pool.copy(outer);
            values = Relation.Aggregate.distinct(
                    new Relation.Reference(left, outer, keys),
                    keys,
                    Relation.Origin.ofPlanner(pool, "the values that a subquery uses", location));
        }
        List<Column> columns = pool.copy(outer);
        return new Pushed(new Relation.Reference(values, values.columns(), columns), columns);
    }

    private boolean isCorrelated(Relation relation) {
        return relation.free().intersects(outerIds);
    }

    private UnaryOperator<Node> renaming(Pushed pushed) {
        return Column.renaming(outer, pushed.domain());
    }

    Pushed push(Relation relation) {
        if (!isCorrelated(relation)) {
            Pushed all = domain();
            return new Pushed(
                    new Relation.Joined(Join.Kind.INNER, all.relation(), relation, List.of(), false, location),
                    all.domain());
        } else if (relation instanceof Relation.Aggregate aggregate) {
            return aggregate(aggregate);
        } else if (relation instanceof Relation.Joined join) {
            return join(join);
        } else if (relation instanceof Relation.United union) {
            return union(union);
        } else if (relation instanceof Relation.Limited limit) {
            return limit(limit);
        }
        Optional<Pushed> equated =
                relation instanceof Relation.Filter filter && mayExceedDomain && !isCorrelated(filter.input())
                        ? equated(filter)
                        : Optional.empty();
        if (equated.isPresent()) {
            return equated.get();
        }
        Pushed input = push(relation.inputs().get(0));
        Relation own = relation.withInputs(List.of(input.relation())).withNodes(renaming(input));
        return new Pushed(
                own instanceof Relation.Windowed window
                        ? new Relation.Windowed(
                                window.input(),
                                Column.concat(window.keys(), input.domain()),
                                window.order(),
                                window.results(),
                                window.functions())
                        : own,
                input.domain());
    }

    /**
     * Avoids a join with the domain if a filter equates each outer column with a value of the inner row, by using those values instead.
     * Returns empty if some outer column has no such equality.
     */
    private Optional<Pushed> equated(Relation.Filter filter) {
        BitSet inner = Column.ids(filter.input().columns());
        List<Node> conditions = new ArrayList<>(Conditions.split(filter.conditions()));
        List<Node> equals = new ArrayList<>();
        for (Column column : outer) {
            for (int i = 0; i < conditions.size(); i++) {
                Optional<Conditions.Equality> test = Conditions.Equality.between(conditions.get(i), inner, outerIds)
                        .filter(each -> !each.matchesNulls()
                                && each.right().equals(column.node())
                                && areAlike(each.left().type(), column.field().type()));
                if (test.isPresent()) {
                    equals.add(test.get().left());
                    conditions.set(i, Nodes.isNotNull(test.get().left()));
                    break;
                }
            }
        }
        if (equals.size() < outer.size()) {
            return Optional.empty();
        }
        List<Column> domain = pool.copy(outer);
        Relation extended = new Relation.Extend(filter.input(), domain, equals);
        return Optional.of(new Pushed(
                new Relation.Filter(extended, conditions).withNodes(Column.renaming(outer, domain)), domain));
    }

    private static boolean areAlike(Type first, Type second) {
        return first.isExact() ? second.isExact() && first.scale() == second.scale() : first.equals(second);
    }

    /** The aggregate with the domain among its keys. It has no row for a value that has no input. */
    Pushed grouped(Relation.Aggregate aggregate) {
        Pushed input = push(aggregate.input());
        Relation grouped = new Relation.Aggregate(
                input.relation(),
                Column.concat(aggregate.keys(), input.domain()),
                aggregate.results(),
                aggregate.measures(),
                List.of(),
                aggregate.origin());
        return new Pushed(grouped.withNodes(renaming(input)), input.domain());
    }

    private Pushed aggregate(Relation.Aggregate aggregate) {
        if (!aggregate.alwaysPresent().isEmpty()) {
            context.error(
                    aggregate.origin().location(),
                    "has a rollup, a cube or an empty grouping set in a correlated subquery, which Weir lacks. Write the grand total as a query of its own.");
        }
        if (!aggregate.keys().isEmpty()) {
            return grouped(aggregate);
        }
        Pushed all = domain();
        return new Pushed(
                withResultsOfNothing(aggregate, pool, renamed -> {
                    Pushed groups = grouped(renamed);
                    return new Relation.Joined(
                            Join.Kind.LEFT,
                            all.relation(),
                            groups.relation(),
                            sameValues(all, groups),
                            false,
                            location);
                }),
                all.domain());
    }

    /**
     * Replaces the nulls that an outer join leaves for missing groups with the aggregate's results for no rows, such as a count of 0.
     *
     * @param outerJoin builds the outer join from a copy of the aggregate that has new result columns
     */
    static Relation withResultsOfNothing(
            Relation.Aggregate aggregate, ColumnPool pool, Function<Relation.Aggregate, Relation> outerJoin) {
        List<Column> found = pool.copy(aggregate.results());
        List<Node> filled = new ArrayList<>();
        for (Measure measure : aggregate.measures()) {
            Node result = found.get(filled.size()).node();
            filled.add(
                    measure.ofNothing() == null
                            ? result
                            : new Logic.Coalesce(List.of(result, new Node.Constant(measure.ofNothing())), false));
        }
        Relation joined = outerJoin.apply(new Relation.Aggregate(
                aggregate.input(), List.of(), found, aggregate.measures(), List.of(), aggregate.origin()));
        return new Relation.Extend(joined, aggregate.results(), filled);
    }

    private List<Node> sameValues(Pushed first, Pushed second) {
        return IntStream.range(0, outer.size())
                .mapToObj(i ->
                        Conditions.equal(first.domain().get(i), second.domain().get(i), true))
                .toList();
    }

    private Pushed join(Relation.Joined join) {
        boolean isLateral =
                join.right().free().intersects(Column.ids(join.left().columns()));
        if (join.isInner() && !isLateral && !isCorrelated(join.left()) && isCorrelated(join.right())) {
            Pushed right = push(join.right());
            return new Pushed(
                    join.withInputs(List.of(join.left(), right.relation())).withNodes(renaming(right)), right.domain());
        }
        Pushed first = push(join.left());
        if (join.kind() != Join.Kind.FULL && !(join.asOf() && isCorrelated(join.right()))) {
            // If the right side used the outer columns, it now uses the left side's domain columns, and is decorrelated
            // later.
            return new Pushed(
                    join.withInputs(List.of(first.relation(), join.right().mapAllNodes(renaming(first))))
                            .withNodes(renaming(first)),
                    first.domain());
        }
        Pushed second = push(join.right());
        List<Node> conditions = new ArrayList<>(sameValues(first, second));
        join.conditions().stream().map(renaming(first)).forEach(conditions::add);
        List<Column> domain = pool.copy(outer);
        List<Node> either = IntStream.range(0, outer.size())
                .<Node>mapToObj(i -> new Logic.Coalesce(
                        List.of(
                                first.domain().get(i).node(),
                                second.domain().get(i).node()),
                        false))
                .toList();
        return new Pushed(
                new Relation.Extend(
                        join.with(join.kind(), first.relation(), second.relation(), conditions), domain, either),
                domain);
    }

    private Pushed union(Relation.United union) {
        List<Relation> inputs = new ArrayList<>();
        List<List<Column>> sources = new ArrayList<>();
        for (Relation input : union.inputs()) {
            Pushed pushed = push(input);
            sources.add(Column.concat(union.sources().get(inputs.size()), pushed.domain()));
            inputs.add(pushed.relation());
        }
        List<Column> domain = pool.copy(outer);
        return new Pushed(new Relation.United(inputs, sources, Column.concat(union.columns(), domain)), domain);
    }

    /** Applies a limit separately to each value of the domain, by numbering that value's rows and filtering on the number. */
    private Pushed limit(Relation.Limited limit) {
        Pushed input = push(limit.input());
        Column number = pool.add("row_number", Type.LONG);
        Relation numbered = new Relation.Windowed(
                input.relation(),
                input.domain(),
                orderOf(limit.input()),
                List.of(number),
                List.of(WindowColumn.Place.ROW_NUMBER));
        return new Pushed(
                numbered.where(List.of(
                        Comparison.of("<=", number.node(), new Node.Constant(limit.to())),
                        Comparison.of(">", number.node(), new Node.Constant(limit.from())))),
                input.domain());
    }

    private static List<Relation.Order> orderOf(Relation relation) {
        if (relation instanceof Relation.Sorted sorted) {
            return sorted.order();
        }
        boolean keepsOrder = relation instanceof Relation.Extend
                || relation instanceof Relation.Filter
                || relation instanceof Relation.Limited;
        return keepsOrder ? orderOf(relation.inputs().get(0)) : List.of();
    }
}
