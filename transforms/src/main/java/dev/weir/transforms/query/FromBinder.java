package dev.weir.transforms.query;

import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.bind.TypeRules;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.function.ArrayFunction;
import dev.weir.expressions.syntax.Query;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.transforms.record.Entries;
import dev.weir.transforms.relational.Column;
import dev.weir.transforms.relational.Relation;
import dev.weir.values.Suggestions;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the tables of a {@code from}, and their joins. */
record FromBinder(QueryContext context) {

    /** The result of binding part of a {@code from}: its relation, and the names under which its columns are visible. */
    record Tables(Relation relation, VisibleColumns visible) {

        static Tables of(String name, BoundQuery bound) {
            return new Tables(bound.relation(), VisibleColumns.of(name, bound));
        }
    }

    Tables bind(Query.@Nullable Table table, EnclosingScope around) {
        return table == null ? new Tables(new Relation.OneRow(), VisibleColumns.NONE) : bind(table, around, false);
    }

    /** @param keepsEmpty whether {@code unnest} gives a null for an empty array */
    private Tables bind(Query.Table table, EnclosingScope around, boolean keepsEmpty) {
        if (table instanceof Query.Aliased aliased) {
            Tables inner = bind(aliased.table(), around, keepsEmpty);
            // An array's one column takes the table's name, as in unnest(tags) as tag.
            boolean namesColumn = aliased.table() instanceof Query.Unnest
                    && inner.visible().entries().size() == 1
                    && aliased.columns().isEmpty();
            return renamed(inner, aliased.alias().text(), namesColumn ? List.of(aliased.alias()) : aliased.columns());
        } else if (table instanceof Query.Named named) {
            return named(named, around);
        } else if (table instanceof Query.Derived derived) {
            return Tables.of("", new QueryBinder(context).bind(derived.query(), around));
        } else if (table instanceof Query.Unnest unnest) {
            return Tables.of("unnest", unnest(unnest, around, keepsEmpty));
        }
        Query.Joined join = (Query.Joined) table;
        Tables left = bind(join.left(), around, false);
        boolean isLateral = !join.asOf() && join.type() != Query.JoinType.RIGHT && join.type() != Query.JoinType.FULL;
        boolean isAlwaysTrue = !join.natural()
                && join.using().isEmpty()
                && (join.on() == null
                        || (join.on() instanceof Syntax.Literal test && Objects.equals(test.value(), true)));
        boolean isOuterUnnest = join.type() == Query.JoinType.LEFT
                && isAlwaysTrue
                && (join.right() instanceof Query.Aliased aliased ? aliased.table() : join.right())
                        instanceof Query.Unnest;
        Tables right = bind(join.right(), isLateral ? around.within(left.visible()) : around, isOuterUnnest);
        return new JoinBinder(context, join, around)
                .bind(left, right, isOuterUnnest ? Query.JoinType.INNER : join.type());
    }

    private Tables renamed(Tables inner, String name, List<Query.Identifier> columns) {
        List<VisibleColumns.Entry> entries = inner.visible().all(null);
        if (columns.isEmpty() && inner.visible().tables().size() == 1) {
            return new Tables(
                    inner.relation(),
                    VisibleColumns.of(
                            new VisibleColumns.Table(
                                    name, inner.visible().tables().get(0).schema()),
                            entries.stream().map(VisibleColumns.Entry::column).toList()));
        }
        BoundQuery bound = new BoundQuery(
                inner.relation(),
                entries.stream()
                        .map(entry -> new BoundQuery.Output(entry.name(), entry.column()))
                        .toList(),
                inner.visible().extent());
        return Tables.of(name, new QueryBinder(context).renamed(bound, columns));
    }

    private Tables named(Query.Named table, EnclosingScope around) {
        String name = table.name().text();
        ReusableQuery defined = table.isPath() ? null : around.defined().get(name.toLowerCase(Locale.ROOT));
        if (defined != null) {
            return Tables.of(name, defined.use());
        }
        OptionalInt input = InputTables.find(name, context.tables());
        if (input.isEmpty()) {
            List<String> known = Stream.concat(context.tables().keySet().stream(), around.defined().keySet().stream())
                    .toList();
            context.problem(
                    table.name().span(),
                    table.isPath()
                            ? "reads the path '" + name + "'. Give the file a read-file stage, and name that in `from`."
                            : "has no table \"" + name + "\"." + Suggestions.hint(name, known)
                                    + " The tables are the stages that `from` lists.");
            return Tables.of(table.shortName(), BoundQuery.unknown());
        }
        Schema schema = context.stage().inputs().get(input.getAsInt());
        // If the input stores its types, a text column is ordered as text, as in SQL, even if its values look like
        // numbers or dates.
        boolean isTable = context.stage().inputHasStoredTypes(input.getAsInt());
        List<Column> columns = schema.fields().stream()
                .map(field -> context.pool().add(isTable ? field.withDeclared(true) : field))
                .toList();
        return new Tables(
                new Relation.Scan(input.getAsInt(), columns),
                VisibleColumns.of(new VisibleColumns.Table(table.shortName(), schema), columns));
    }

    private BoundQuery unnest(Query.Unnest syntax, EnclosingScope around, boolean keepsEmpty) {
        RowScope scope = new RowScope(context, VisibleColumns.NONE, around, "from", List.of());
        Typed collection = scope.bind(syntax.collection(), Need.ANY);
        boolean hasKeys = Entries.hasKeys(collection.type());
        if (hasKeys && syntax.withOrdinality()) {
            context.problem(
                    syntax.collection().span(), "can number the elements of an array, and not the entries of a map.");
        }
        Typed array = hasKeys
                ? collection
                : new TypeRules(context.stage())
                        .require(
                                collection,
                                Need.ARRAY,
                                context.locate(syntax.collection().span()));
        boolean hasEntries = hasKeys || syntax.withOrdinality();
        Typed spread = hasEntries ? Entries.of(array) : array;
        Column element = context.pool()
                .add(new Field("unnest", ArrayFunction.elementOf(spread.type()))
                        .withDeclared(collection.field().declared()));
        AddedColumns columns = new AddedColumns(
                new Relation.Unnest(scope.withSubqueries(new Relation.OneRow()), spread.node(), element, keepsEmpty),
                context.pool());
        BiFunction<String, String, BoundQuery.Output> member = (name, part) -> {
            Schema members = element.field().type().members();
            Typed value = Typed.of(new FieldRef(
                    element.id(), new FieldPath(name, List.of(part)), members.field(members.indexOf(part))));
            return new BoundQuery.Output(name, columns.columnOf(value, name));
        };
        List<BoundQuery.Output> outputs = hasKeys
                ? List.of(member.apply(Entries.KEY, Entries.KEY), member.apply(Entries.VALUE, Entries.VALUE))
                : hasEntries
                        ? List.of(member.apply("unnest", Entries.VALUE), member.apply("ordinality", Entries.KEY))
                        : List.of(new BoundQuery.Output("unnest", element));
        return new BoundQuery(columns.relation(), outputs, Schema.Extent.CLOSED);
    }
}
