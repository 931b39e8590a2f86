package dev.weir.transforms.query;

import dev.weir.api.schema.Schema;
import dev.weir.expressions.bind.TypeRules;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.syntax.Query;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.transforms.relational.Relation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds a query: its {@code with}, its body, its order and its limit. */
record QueryBinder(QueryContext context) {

    BoundQuery bind(Query query, EnclosingScope outside) {
        EnclosingScope around = outside;
        Set<String> names = new HashSet<>();
        for (Query.With with : query.with()) {
            if (!names.add(with.name().text().toLowerCase(Locale.ROOT))) {
                context.problem(with.name().span(), "defines \"" + with.name().text() + "\" twice.");
            }
            EnclosingScope before = around;
            around = around.with(
                    with.name().text(),
                    new ReusableQuery(() -> renamed(bind(with.query(), before), with.columns()), context.pool()));
        }
        BoundQuery rows = query.body() instanceof Query.Select select
                ? select(select, query.orderBy(), around)
                : sorted(bind(query.body(), around), query, around);
        long from = count(query.offset(), 0);
        long count = count(query.limit(), Long.MAX_VALUE);
        return from == 0 && count == Long.MAX_VALUE
                ? rows
                : rows.with(new Relation.Limited(rows.relation(), from, from + Math.min(count, Long.MAX_VALUE - from)));
    }

    BoundQuery bind(Query.Body body, EnclosingScope around) {
        if (body instanceof Query.Select select) {
            return select(select, List.of(), around);
        } else if (body instanceof Query.Nested nested) {
            return bind(nested.query(), around);
        } else if (body instanceof Query.Values values) {
            return values(values, around);
        }
        return new SetOperations(context, (Query.SetOperation) body, around).bind();
    }

    private BoundQuery select(Query.Select select, List<Syntax.SortKey> order, EnclosingScope around) {
        context.countSelect();
        return new SelectBinder(context, select, order, around, new FromBinder(context).bind(select.from(), around))
                .bind();
    }

    /**
     * Applies the {@code order by} of a query whose body is not a plain {@code select}, by binding it as a {@code select *} from the body.
     */
    private BoundQuery sorted(BoundQuery rows, Query query, EnclosingScope around) {
        if (query.orderBy().isEmpty()) {
            return rows;
        }
        Query.Select all = new Query.Select(
                false,
                List.of(),
                List.of(new Query.Star(null, List.of(), List.of(), query.span())),
                null,
                null,
                new Query.GroupBy(false, List.of()),
                null,
                Map.of(),
                null,
                query.span());
        return new SelectBinder(context, all, query.orderBy(), around, FromBinder.Tables.of("", rows)).bind();
    }

    private long count(@Nullable Syntax syntax, long otherwise) {
        if (syntax == null || (syntax instanceof Syntax.Literal literal && literal.value() == null)) {
            return otherwise;
        }
        if (new RowScope(context, VisibleColumns.NONE, EnclosingScope.NONE, "limit", List.of())
                                .binder()
                                .constant(syntax)
                                .orElse("")
                        instanceof Long count
                && count >= 0) {
            return count;
        }
        context.problem(syntax.span(), "needs a fixed whole number, 0 or more, in limit and offset.");
        return otherwise;
    }

    /** Returns the query with its first columns renamed. More names than columns are reported as an error. */
    BoundQuery renamed(BoundQuery rows, List<Query.Identifier> names) {
        List<BoundQuery.Output> outputs = new ArrayList<>(rows.outputs());
        for (int i = 0; i < names.size(); i++) {
            if (i < outputs.size()) {
                outputs.set(
                        i,
                        new BoundQuery.Output(
                                names.get(i).text(), outputs.get(i).column()));
            } else if (rows.extent() != Schema.Extent.UNKNOWN) {
                context.problem(
                        names.get(i).span(),
                        "names " + names.size() + " columns of a table that has " + outputs.size() + ".");
            }
        }
        return new BoundQuery(rows.relation(), outputs, rows.extent());
    }

    private BoundQuery values(Query.Values values, EnclosingScope around) {
        int width = values.rows().get(0).size();
        for (List<Syntax> row : values.rows()) {
            if (row.size() != width) {
                context.problem(
                        row.get(0).span(),
                        "has " + row.size() + " values in this row, and " + width + " in the first.");
                return BoundQuery.unknown();
            }
        }
        RowScope scope = new RowScope(context, VisibleColumns.NONE, around, "values", List.of());
        List<List<Node>> rows =
                values.rows().stream().<List<Node>>map(row -> new ArrayList<>()).toList();
        List<BoundQuery.Output> outputs = new ArrayList<>();
        for (Syntax first : values.rows().get(0)) {
            List<Typed> given = values.rows().stream()
                    .map(row -> scope.bind(row.get(outputs.size()), Need.ANY))
                    .toList();
            List<Typed> alike = new TypeRules(context.stage()).unify(given, "mix", context.locate(first.span()));
            IntStream.range(0, rows.size())
                    .forEach(row -> rows.get(row).add(alike.get(row).node()));
            String name = "col" + outputs.size();
            outputs.add(new BoundQuery.Output(
                    name, context.pool().add(name, alike.get(0).type())));
        }
        Relation table = new Relation.Repeat(
                scope.withSubqueries(new Relation.OneRow()),
                outputs.stream().map(BoundQuery.Output::column).toList(),
                rows);
        return new BoundQuery(table, outputs, Schema.Extent.CLOSED);
    }
}
