package dev.weir.transforms.query;

import dev.weir.api.event.Event;
import dev.weir.api.event.FieldPath;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.bind.RecordScope;
import dev.weir.expressions.bind.Scope;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.syntax.Query;
import dev.weir.expressions.syntax.QueryParser;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.transforms.record.Filter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Derives, from a query's {@code where} clauses, a filter on a few known columns of one input, such as its partition columns. */
record PartitionFilter(QueryParser.Parsed query, Expression text, Schema known, StageContext context) {

    /** A test that is false only for records that no use of the input keeps. */
    Predicate<Event> mayKeep(Predicate<Query.Named> isInput) {
        List<Predicate<Event>> uses = new ArrayList<>();
        Set<Query.Named> inputs = query.tables().stream().filter(isInput).collect(Collectors.toSet());
        for (Query.Select select : query.selects()) {
            if (select.from() != null && select.where() != null) {
                collect(select.from(), select.where(), inputs, uses);
            }
        }
        return uses.size() < inputs.size() || inputs.isEmpty()
                ? event -> true
                : event -> uses.stream().anyMatch(use -> use.test(event));
    }

    /** Adds a test for each use of the input whose rows can safely be filtered by the {@code where} condition before they are joined. */
    private void collect(Query.Table table, Syntax where, Set<Query.Named> inputs, List<Predicate<Event>> uses) {
        if (table instanceof Query.Joined join) {
            if (join.type() != Query.JoinType.RIGHT && join.type() != Query.JoinType.FULL) {
                collect(join.left(), where, inputs, uses);
            }
            if (!join.asOf() && (join.type() == Query.JoinType.INNER || join.type() == Query.JoinType.RIGHT)) {
                collect(join.right(), where, inputs, uses);
            }
        } else if (table instanceof Query.Named named && inputs.contains(named)) {
            uses.add(test(where, named.shortName()));
        } else if (table instanceof Query.Aliased aliased
                && aliased.columns().isEmpty()
                && aliased.table() instanceof Query.Named named
                && inputs.contains(named)) {
            uses.add(test(where, aliased.alias().text()));
        }
    }

    private Predicate<Event> test(Syntax where, String table) {
        UnaryOperator<FieldPath> unqualified =
                path -> path.root().equalsIgnoreCase(table) && path.steps().size() == 1
                        ? FieldPath.of(path.steps().get(0).toString())
                        : path;
        RecordScope fields = new RecordScope(context, known);
        Scope scope = new Scope() {
            @Override
            public Typed reference(FieldPath path, Location location) {
                return fields.reference(unqualified.apply(path), location);
            }

            @Override
            public boolean has(String name) {
                return fields.has(name);
            }

            @Override
            public Optional<Typed> aggregate(Syntax.Call call, Expression expression) {
                return fields.aggregate(call, expression);
            }
        };
        return Filter.mayHold(
                where,
                text,
                path -> unqualified.apply(path).isTopLevel()
                        && fields.has(unqualified.apply(path).root()),
                scope,
                context);
    }
}
