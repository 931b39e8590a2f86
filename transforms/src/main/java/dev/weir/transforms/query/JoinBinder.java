package dev.weir.transforms.query;

import dev.weir.api.event.FieldPath;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.bind.TypeRules;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.expressions.syntax.Query;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.transforms.join.Join;
import dev.weir.transforms.relational.Column;
import dev.weir.transforms.relational.Relation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Binds the condition of one join, and says which columns are visible after it. */
record JoinBinder(QueryContext context, Query.Joined syntax, EnclosingScope around) {

    FromBinder.Tables bind(FromBinder.Tables left, FromBinder.Tables right, Query.JoinType type) {
        for (VisibleColumns.Table table : right.visible().tables()) {
            if (!table.name().isEmpty()
                    && !table.name().equals("unnest")
                    && left.visible().table(table.name()).isPresent()) {
                context.problem(
                        syntax.span(),
                        "has two tables called \"" + table.name() + "\". Give one another name, as in " + table.name()
                                + " as other.");
            }
        }
        if (syntax.asOf() && type != Query.JoinType.INNER && type != Query.JoinType.LEFT) {
            context.problem(syntax.span(), "has an asof join that is neither inner nor left, which Weir lacks.");
        }
        VisibleColumns both = left.visible().and(right.visible());
        VisibleColumns after = type == Query.JoinType.SEMI || type == Query.JoinType.ANTI ? left.visible() : both;
        RowScope scope = new RowScope(context, both, around, "on", List.of());
        Syntax on = syntax.on();
        if (on == null) {
            return using(left, right, type, scope);
        } else if (type == Query.JoinType.INNER && !syntax.asOf() && on.anyMatch(Syntax.Subquery.class::isInstance)) {
            return new FromBinder.Tables(
                    scope.where(join(type, left.relation(), right.relation(), List.of()), on), after);
        }
        // A subquery here is joined to one side before any pairs are formed, so it cannot be guarded by a condition on
        // the pair.
        scope.ignoreGuards();
        List<Node> conditions = Nodes.conjuncts(scope.bind(on, Need.BOOLEAN).node());
        Relation first = left.relation();
        Relation second = right.relation();
        for (RowScope.Subquery subquery : scope.takeSubqueries()) {
            BitSet used = subquery.relation().free();
            if (!used.intersects(Column.ids(second.columns()))) {
                first = subquery.joinedTo(first);
            } else if (!used.intersects(Column.ids(first.columns()))) {
                second = subquery.joinedTo(second);
            } else {
                context.stage()
                        .error(
                                subquery.location(),
                                "has a subquery that uses both sides of an outer join, which Weir lacks.");
                conditions = List.of();
            }
        }
        return new FromBinder.Tables(join(type, first, second, conditions), after);
    }

    private Relation join(Query.JoinType type, Relation left, Relation right, List<Node> conditions) {
        boolean swaps = type == Query.JoinType.RIGHT;
        return new Relation.Joined(
                swaps ? Join.Kind.LEFT : Join.Kind.valueOf(type.name()),
                swaps ? right : left,
                swaps ? left : right,
                conditions,
                syntax.asOf(),
                context.locate(syntax.span()));
    }

    private List<Query.Identifier> shared(VisibleColumns left, VisibleColumns right) {
        if (!syntax.natural()) {
            return syntax.using();
        }
        List<Query.Identifier> names = left.all(null).stream()
                .filter(entry -> !right.named(null, entry.name()).isEmpty())
                .map(entry -> new Query.Identifier(entry.name(), syntax.span()))
                .toList();
        if (names.isEmpty() && left.and(right).extent() != Schema.Extent.UNKNOWN) {
            context.problem(syntax.span(), "has a natural join of tables that share no column.");
        }
        return names;
    }

    /** Binds a join with no {@code on}. Each column that a {@code using} or natural join shares appears once, in its left position. */
    private FromBinder.Tables using(
            FromBinder.Tables left, FromBinder.Tables right, Query.JoinType type, RowScope scope) {
        List<Query.Identifier> names = shared(left.visible(), right.visible());
        List<List<Typed>> pairs = names.stream()
                .map(name -> List.of(read(name, left.visible()), read(name, right.visible())))
                .toList();
        List<Node> conditions = new ArrayList<>();
        for (Query.Identifier name : names) {
            String operator = syntax.asOf() && conditions.size() == names.size() - 1 ? ">=" : "=";
            conditions.add(scope.binder()
                    .compare(operator, pairs.get(conditions.size()), new Syntax.Literal(null, name.span()))
                    .node());
        }
        Relation joined = join(type, left.relation(), right.relation(), conditions);
        if (type == Query.JoinType.SEMI || type == Query.JoinType.ANTI) {
            return new FromBinder.Tables(joined, left.visible());
        }
        AddedColumns columns = new AddedColumns(joined, context.pool());
        List<VisibleColumns.Entry> entries = new ArrayList<>(scope.visible.entries());
        for (int i = 0; i < names.size(); i++) {
            List<VisibleColumns.Entry> copies = new VisibleColumns(entries, List.of())
                    .named(null, names.get(i).text());
            if (!copies.isEmpty()) {
                Column merged = columns.columnOf(
                        merged(pairs.get(i), type, names.get(i)), copies.get(0).name());
                int place = entries.indexOf(copies.get(0));
                entries.replaceAll(entry -> copies.contains(entry)
                        ? new VisibleColumns.Entry(entry.table(), entry.name(), entry.column(), true)
                        : entry);
                entries.add(
                        place,
                        new VisibleColumns.Entry(
                                new VisibleColumns.Table(
                                        "",
                                        Schema.of(merged.field()
                                                .named(copies.get(0).name()))),
                                copies.get(0).name(),
                                merged,
                                false));
            }
        }
        return new FromBinder.Tables(columns.relation(), new VisibleColumns(entries, scope.visible.tables()));
    }

    private Typed read(Query.Identifier name, VisibleColumns side) {
        return new RowScope(context, side, EnclosingScope.NONE, "using", List.of())
                .reference(FieldPath.of(name.text()), context.locate(name.span()));
    }

    private Typed merged(List<Typed> pair, Query.JoinType type, Query.Identifier name) {
        if (type != Query.JoinType.FULL) {
            return pair.get(type == Query.JoinType.RIGHT ? 1 : 0);
        }
        List<Typed> alike = new TypeRules(context.stage()).unify(pair, "compare", context.locate(name.span()));
        return new Typed(
                new Logic.Coalesce(alike.stream().map(Typed::node).toList(), false),
                pair.get(0).field().unitedWith(pair.get(1).field(), alike.get(0).type()));
    }
}
