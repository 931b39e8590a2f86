package dev.weir.transforms.query;

import dev.weir.api.event.FieldPath;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.function.ArrayFunction;
import dev.weir.expressions.syntax.Query;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.expressions.syntax.WindowSyntax;
import dev.weir.transforms.relational.Column;
import dev.weir.transforms.relational.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The scope of what comes after grouping: the select list, {@code having}, {@code qualify} and {@code order by}. */
final class ResultScope extends RowScope {

    private final @Nullable Groups groups;
    private final Windows windows;

    /** The scope that bound the keys, in which an entry of the select list may have been bound already. */
    private final RowScope rows;

    /** The position in the query at which each column was last named, by the column's id, for error messages. */
    private final Map<Integer, Location> places = new HashMap<>();

    private @Nullable Subquery unnested;
    private boolean allowsWindows = true;
    private boolean prefersAliases;

    ResultScope(RowScope rows, @Nullable Groups groups, Windows windows, List<Query.Value> aliases) {
        super(rows.context, rows.visible, rows.around, "having, or inside another", aliases);
        this.rows = rows;
        this.groups = groups;
        this.windows = windows;
    }

    /** Binds a {@code having} condition. It may not use window functions, because they are computed after it. */
    Node having(Syntax condition) {
        allowsWindows = false;
        Node test = later(condition, Need.BOOLEAN).node();
        allowsWindows = true;
        return test;
    }

    /** Binds an expression of a clause after the select list. There an alias wins over a column that is in no key. */
    Typed later(Syntax syntax, Need need) {
        prefersAliases = true;
        Typed value = bind(syntax, need);
        prefersAliases = false;
        return value;
    }

    @Override
    Typed item(Syntax value) {
        boolean before = prefersAliases;
        prefersAliases = false;
        Typed typed = rows.known(value).map(key -> regroup(key, value.span())).orElseGet(() -> super.item(value));
        prefersAliases = before;
        return groups == null ? typed : new Typed(groups.asKey(typed.node()), typed.field());
    }

    @Override
    Typed bind(Syntax syntax, Need need) {
        return regroup(super.bind(syntax, need), syntax.span());
    }

    /** Rewrites a value over the rows of the {@code from} as a value over the groups. It is unchanged if the query does not group. */
    Typed regroup(Typed value, Syntax.Span span) {
        return new Typed(regroup(value.node(), () -> context.locate(span)), value.field());
    }

    private Node regroup(Node node, Supplier<Location> otherwise) {
        return groups == null
                ? node
                : groups.regroup(
                        node,
                        column -> context.stage()
                                .error(
                                        Objects.requireNonNullElseGet(places.get(column.id()), otherwise),
                                        "uses \"" + column.field().name()
                                                + "\" outside an aggregate. Add it to group by, or wrap it, as in max("
                                                + column.field().name() + ")."));
    }

    @Override
    public Typed reference(FieldPath path, Location location) {
        Optional<Syntax> alias = prefersAliases && path.isTopLevel() ? aliased(path.root()) : Optional.empty();
        if (alias.isPresent()
                && groups != null
                && visible.named(null, path.root()).stream().noneMatch(entry -> groups.usesInKey(entry.column()))) {
            return item(alias.get());
        }
        Typed value = super.reference(path, location);
        value.node().slots().stream().forEach(id -> places.put(id, location));
        return value;
    }

    @Override
    public Optional<Typed> aggregate(Syntax.Call call, Expression expression) {
        WindowSyntax over = call.clauses().over();
        if (over != null && allowsWindows) {
            allowsWindows = false;
            Typed value = windows.bind(call, over, this, node -> regroup(node, () -> context.locate(call.span())));
            allowsWindows = true;
            return Optional.of(value);
        } else if (allowsWindows
                && call.arguments().size() == 1
                && (call.name().equals("unnest") || call.name().equals("explode"))) {
            return Optional.of(unnest(call));
        }
        return (over == null && groups != null ? groups.bind(call) : Optional.<Typed>empty())
                .or(() -> super.aggregate(call, expression));
    }

    private Typed unnest(Syntax.Call call) {
        Typed array = bind(call.arguments().get(0), Need.ARRAY);
        if (unnested != null) {
            return context.problem(
                    call.span(), "can have one " + call.name() + " in a select list. Put the others in from.");
        }
        Column element = context.pool().add(call.name(), ArrayFunction.elementOf(array.type()));
        unnested = new Subquery(
                new Relation.Unnest(new Relation.OneRow(), array.node(), element, false), context.locate(call.span()));
        return element.typed();
    }

    /**
     * Returns the {@code unnest} or {@code explode} of the select list, or empty if it has none. It is joined after the window functions,
     * because it multiplies the rows.
     */
    Optional<Subquery> unnested() {
        return Optional.ofNullable(unnested);
    }

    @Override
    void add(Subquery subquery) {
        super.add(new Subquery(
                subquery.relation().mapAllNodes(node -> regroup(node, subquery::location)), subquery.location()));
    }
}
