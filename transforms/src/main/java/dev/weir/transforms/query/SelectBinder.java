package dev.weir.transforms.query;

import dev.weir.api.schema.Type;
import dev.weir.expressions.bind.AggregateNames;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Comparison;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.expressions.syntax.Query;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.transforms.group.WindowColumn;
import dev.weir.transforms.relational.Column;
import dev.weir.transforms.relational.Relation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Binds one {@code select}, with the {@code order by} that belongs to it. */
final class SelectBinder {

    private final QueryContext context;
    private final Query.Select select;
    private final List<Syntax.SortKey> orderBy;
    private final EnclosingScope around;
    private final FromBinder.Tables from;
    private final SelectList list;

    SelectBinder(
            QueryContext context,
            Query.Select select,
            List<Syntax.SortKey> orderBy,
            EnclosingScope around,
            FromBinder.Tables from) {
        this.context = context;
        this.select = select;
        this.around = around;
        this.from = from;
        this.list = new SelectList(select.items(), from.visible(), context);
        this.orderBy = list.spellOutAll(orderBy);
    }

    private RowScope rowScope(String clause) {
        return new RowScope(context, from.visible(), around, clause, list.aliases());
    }

    BoundQuery bind() {
        Relation rows =
                select.where() == null ? from.relation() : rowScope("where").where(from.relation(), select.where());
        RowScope keys = rowScope("group by, or inside another");
        Groups groups = isGrouped() ? groups(rows, keys) : null;
        Windows windows = new Windows(context, select.windows());
        ResultScope scope = new ResultScope(keys, groups, windows, list.aliases());
        List<Node> having = select.having() == null ? List.of() : List.of(scope.having(select.having()));
        List<RowScope.Subquery> ofHaving = scope.takeSubqueries();
        List<Typed> values =
                list.entries().stream().map(entry -> entry.valueIn(scope)).toList();
        List<Node> qualify = select.qualify() == null
                ? List.of()
                : List.of(scope.later(select.qualify(), Need.BOOLEAN).node());
        List<Typed> distinctOn = select.distinctOn().stream()
                .map(key -> resultOf(key, values, scope))
                .toList();
        List<SortTerm> order = orderBy.stream()
                .map(key -> SortTerm.of(resultOf(key.value(), values, scope), key, context))
                .toList();

        rows = RowScope.join(groups == null ? rows : groups.relation(select.span()), ofHaving)
                .where(having);
        rows = withWindows(rows, windows, scope).where(qualify);
        return distinctOn.isEmpty()
                ? finish(rows, values, order)
                : finish(firstOfEach(rows, distinctOn, order), values, order);
    }

    private static boolean isAggregate(Syntax syntax) {
        return syntax instanceof Syntax.Call call
                && call.clauses().over() == null
                && AggregateNames.isAggregate(call.name());
    }

    private boolean isGrouped() {
        Stream<Syntax> inWindows = select.windows().values().stream()
                .flatMap(window -> Stream.concat(
                        window.partitionBy().stream(), window.orderBy().stream().map(Syntax.SortKey::value)));
        return select.groupBy().all()
                || !select.groupBy().sets().isEmpty()
                || select.having() != null
                || Stream.of(
                                list.entries().stream().flatMap(entry -> Stream.ofNullable(entry.syntax())),
                                Stream.ofNullable(select.qualify()),
                                orderBy.stream().map(Syntax.SortKey::value),
                                inWindows)
                        .flatMap(part -> part)
                        .anyMatch(part -> part.anyMatch(SelectBinder::isAggregate));
    }

    private Groups groups(Relation rows, RowScope scope) {
        List<List<Typed>> sets = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        IdentityHashMap<Syntax, Typed> bound = new IdentityHashMap<>();
        for (List<Syntax> set : select.groupBy().sets()) {
            sets.add(set.stream()
                    .map(key -> bound.computeIfAbsent(key, unused -> {
                        Optional<SelectList.Entry> entry = list.at(key);
                        texts.add(entry.map(SelectList.Entry::text).orElseGet(() -> context.written(key.span())));
                        return entry.map(found -> found.valueIn(scope)).orElseGet(() -> scope.bind(key, Need.ANY));
                    }))
                    .toList());
        }
        if (select.groupBy().all()) {
            List<SelectList.Entry> plain = list.entries().stream()
                    .filter(entry -> entry.syntax() == null || !needsGroups(entry.syntax(), scope, 0))
                    .toList();
            plain.forEach(entry -> texts.add(entry.text()));
            sets.add(plain.stream()
                    .map(entry -> entry.valueIn(scope))
                    .filter(key -> !key.node().slots().isEmpty())
                    .toList());
        }
        return new Groups(rows, scope, sets.isEmpty() ? List.of(List.of()) : sets, texts);
    }

    /**
     * Whether an entry of the select list holds an aggregate or a window function, either directly or through the alias of another entry.
     */
    private boolean needsGroups(Syntax entry, RowScope scope, int depth) {
        return entry.anyMatch(part -> isAggregate(part)
                || (part instanceof Syntax.Call call && call.clauses().over() != null)
                || (depth < 2
                        && part instanceof Syntax.Reference name
                        && !scope.has(name.path().root())
                        && scope.aliased(name.path().root())
                                .filter(earlier -> needsGroups(earlier, scope, depth + 1))
                                .isPresent()));
    }

    /** The value of an entry of {@code order by}, in which a position or a bare name means a column of the result. */
    private Typed resultOf(Syntax key, List<Typed> values, ResultScope scope) {
        return list.at(key)
                .or(() -> list.named(key))
                .map(entry -> values.get(entry.position()))
                .orElseGet(() -> scope.later(key, Need.ANY));
    }

    /**
     * Adds the window functions and the pending subqueries to the rows. A subquery is joined before the windows, which may use it, unless
     * it uses a window's result or an element from {@code unnest}.
     */
    private static Relation withWindows(Relation input, Windows windows, ResultScope scope) {
        BitSet late = windows.results();
        scope.unnested()
                .ifPresent(elements -> late.or(Column.ids(elements.relation().columns())));
        List<RowScope.Subquery> after = new ArrayList<>();
        Relation rows = input;
        for (RowScope.Subquery subquery : scope.takeSubqueries()) {
            if (subquery.relation().free().intersects(late)) {
                late.or(Column.ids(subquery.relation().columns()));
                after.add(subquery);
            } else {
                rows = subquery.joinedTo(rows);
            }
        }
        scope.unnested().ifPresent(elements -> after.add(0, elements));
        return RowScope.join(windows.addTo(rows), after);
    }

    private Relation firstOfEach(Relation rows, List<Typed> keys, List<SortTerm> order) {
        AddedColumns columns = new AddedColumns(rows, context.pool());
        List<Column> partition = keys.stream()
                .map(key -> columns.columnOf(key, "key"))
                .distinct()
                .toList();
        List<Relation.Order> terms = columns.order(order);
        Column number = context.pool().add("row_number", Type.LONG);
        return new Relation.Windowed(
                        columns.relation(), partition, terms, List.of(number), List.of(WindowColumn.Place.ROW_NUMBER))
                .where(List.of(Comparison.of("=", number.node(), new Node.Constant(1L))));
    }

    private BoundQuery finish(Relation input, List<Typed> values, List<SortTerm> order) {
        AddedColumns columns = new AddedColumns(input, context.pool());
        List<BoundQuery.Output> outputs = list.entries().stream()
                .map(entry -> new BoundQuery.Output(
                        entry.name(), columns.columnOf(values.get(entry.position()), entry.name())))
                .toList();
        BoundQuery result = new BoundQuery(columns.relation(), outputs, list.extent());
        if (select.distinct()) {
            Relation.Origin origin = context.origin(
                    select.span(),
                    list.entries().stream().map(SelectList.Entry::text).toList());
            result = result.with(Relation.Aggregate.distinct(result.relation(), result.columns(), origin));
        }
        if (order.isEmpty()) {
            return result;
        }
        List<SortTerm> terms = new ArrayList<>();
        BitSet present = Column.ids(result.relation().columns());
        for (SortTerm term : order) {
            Node value = overOutputs(term.value().node(), values, outputs);
            if (select.distinct() && value.slots().stream().anyMatch(id -> !present.get(id))) {
                value = context.problem(
                                orderBy.get(terms.size()).value().span(),
                                "can order a select distinct only by what it selects.")
                        .node();
            }
            terms.add(new SortTerm(
                    new Typed(value, term.value().field()), term.descending(), term.nullsFirst(), term.checkedAs()));
        }
        AddedColumns keys = new AddedColumns(result.relation(), context.pool());
        List<Relation.Order> sorted = keys.order(terms);
        return result.with(new Relation.Sorted(keys.relation(), sorted));
    }

    /** Rewrites an expression to read the result's columns instead of computing their values again. */
    private static Node overOutputs(Node node, List<Typed> values, List<BoundQuery.Output> outputs) {
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i).node().equals(node)) {
                return outputs.get(i).column().node();
            }
        }
        return Nodes.withChildren(node, child -> overOutputs(child, values, outputs));
    }
}
