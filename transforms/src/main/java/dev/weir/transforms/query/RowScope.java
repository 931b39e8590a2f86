package dev.weir.transforms.query;

import static java.util.Objects.requireNonNull;

import dev.weir.api.event.FieldPath;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.expressions.bind.AggregateNames;
import dev.weir.expressions.bind.Binder;
import dev.weir.expressions.bind.Scope;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.expressions.syntax.Query;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.transforms.join.Join;
import dev.weir.transforms.relational.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The scope of an expression over the rows of a {@code from}. It collects the expression's subqueries until they are joined to those rows.
 */
class RowScope implements Scope {

    /** The size limit of a select-list entry. Aliases are expanded where they are used, so a chain of them can grow exponentially. */
    private static final int MOST_NODES = 100_000;

    final QueryContext context;
    final VisibleColumns visible;
    final EnclosingScope around;

    private final String clause;
    private final List<Query.Value> aliases;
    private final IdentityHashMap<Syntax, Typed> bound = new IdentityHashMap<>();
    private final Set<Syntax> inProgress = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Subquery> subqueries = new ArrayList<>();
    private boolean ignoresGuards;

    /** A relation that has exactly one row for each row of the scope, and that may use the columns of that row. */
    record Subquery(Relation relation, Location location) {

        Relation joinedTo(Relation rows) {
            return new Relation.Joined(Join.Kind.INNER, rows, relation, List.of(), false, location);
        }
    }

    /**
     * @param clause where the expressions stand, for messages
     * @param aliases the select list, whose names may be used where no column has them
     */
    RowScope(
            QueryContext context,
            VisibleColumns visible,
            EnclosingScope around,
            String clause,
            List<Query.Value> aliases) {
        this.context = context;
        this.visible = visible;
        this.around = around;
        this.clause = clause;
        this.aliases = aliases;
    }

    Binder binder() {
        return new Binder(context.text(), this, context.stage());
    }

    Typed bind(Syntax syntax, Need need) {
        return binder().bind(syntax, need);
    }

    /** Binds an entry of the select list once, however often its name or its position is used. */
    Typed item(Syntax value) {
        if (!bound.containsKey(value)) {
            inProgress.add(value);
            Typed typed = bind(value, Need.ANY);
            inProgress.remove(value);
            bound.put(
                    value,
                    Nodes.isLargerThan(typed.node(), MOST_NODES)
                            ? context.problem(
                                    value.span(),
                                    "has an expression past the limit of " + MOST_NODES
                                            + " parts, once the names in it are spelled out.")
                            : typed);
        }
        return requireNonNull(bound.get(value));
    }

    /** The value of an entry of the select list, if it has been bound here. */
    Optional<Typed> known(Syntax value) {
        return Optional.ofNullable(bound.get(value));
    }

    /** The entry of the select list that has this name, other than those that are being bound. */
    Optional<Syntax> aliased(String name) {
        return aliases.stream()
                .filter(item -> item.alias() != null
                        && item.alias().text().equalsIgnoreCase(name)
                        && !inProgress.contains(item.value()))
                .map(Query.Value::value)
                .findFirst();
    }

    @Override
    public Typed reference(FieldPath path, Location location) {
        Optional<Typed> found = visible.find(path, location, context.stage())
                .or(() -> path.isTopLevel() ? aliased(path.root()).map(this::item) : Optional.empty());
        VisibleColumns meant = visible;
        for (VisibleColumns outer : around.outer()) {
            // A table's name hides the same name in an enclosing query, even if it lacks the column.
            if (found.isEmpty()
                    && (path.isTopLevel() || meant.table(path.root()).isEmpty())) {
                found = outer.find(path, location, context.stage());
                meant = outer.table(path.root()).isPresent() ? outer : meant;
            }
        }
        if (found.isEmpty()) {
            meant.reportMissing(path, location, context.stage());
        }
        return found.orElse(Typed.NULL);
    }

    @Override
    public boolean has(String name) {
        return Stream.concat(Stream.of(visible), around.outer().stream())
                .anyMatch(names -> !names.named(null, name).isEmpty());
    }

    @Override
    public Optional<Typed> aggregate(Syntax.Call call, Expression expression) {
        if (call.clauses().over() != null) {
            return Optional.of(context.problem(
                    call.span(),
                    "cannot use a window function in " + clause
                            + ". Filter on one with qualify, or put it in a subquery."));
        } else if (AggregateNames.isWindowFunction(call.name())) {
            return Optional.of(context.problem(call.span(), "needs over (...) after " + call.name() + "."));
        }
        return AggregateNames.isAggregate(call.name())
                ? Optional.of(context.problem(
                        call.span(),
                        "cannot use the aggregate " + call.name() + " in " + clause
                                + ". Filter on one with having, or put it in a subquery."))
                : Optional.empty();
    }

    @Override
    public Typed subquery(Syntax.Subquery subquery, Supplier<List<Node>> needed) {
        return new SubqueryBinder(
                        this,
                        subquery,
                        new SubqueryGuard(this, ignoresGuards ? List::of : needed, context.locate(subquery.span())))
                .value();
    }

    /** Makes each subquery that is bound from now on be computed for every row, without a {@link SubqueryGuard} condition. */
    void ignoreGuards() {
        ignoresGuards = true;
    }

    void add(Subquery subquery) {
        subqueries.add(subquery);
    }

    /** The subqueries that have been bound since the last call. */
    List<Subquery> takeSubqueries() {
        List<Subquery> taken = List.copyOf(subqueries);
        subqueries.clear();
        return taken;
    }

    /** Joins the given rows to the subqueries that {@link #takeSubqueries} returns. */
    Relation withSubqueries(Relation rows) {
        return join(rows, takeSubqueries());
    }

    static Relation join(Relation rows, List<Subquery> subqueries) {
        Relation joined = rows;
        for (Subquery subquery : subqueries) {
            joined = subquery.joinedTo(joined);
        }
        return joined;
    }

    /**
     * Filters the rows by a condition. Parts without a subquery are applied first where that is safe, so that each subquery is joined to as
     * few rows as possible.
     */
    Relation where(Relation rows, Syntax condition) {
        List<Node> first = new ArrayList<>();
        List<UnaryOperator<Relation>> later = new ArrayList<>();
        for (Syntax part : condition.conjuncts()) {
            Optional<UnaryOperator<Relation>> join = SubqueryBinder.asJoin(part, this);
            Node test = join.isPresent() ? Nodes.TRUE : bind(part, Need.BOOLEAN).node();
            List<Subquery> used = takeSubqueries();
            boolean mayGoFirst = later.isEmpty()
                    || !test.canFail()
                    || (part instanceof Syntax.Call call && call.name().equals("="));
            if (join.isEmpty() && used.isEmpty() && mayGoFirst && (later.isEmpty() || bound.isEmpty())) {
                first.add(test);
            } else {
                later.add(
                        input -> join.orElse(each -> each.where(List.of(test))).apply(join(input, used)));
            }
        }
        Relation filtered = rows.where(first);
        for (UnaryOperator<Relation> step : later) {
            filtered = step.apply(filtered);
        }
        return filtered;
    }
}
