package dev.weir.transforms.query;

import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.expressions.bind.Typed;
import dev.weir.transforms.relational.Column;
import dev.weir.transforms.relational.UniqueNames;
import dev.weir.values.Suggestions;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that a {@code from} makes visible, and the tables that they belong to. Names match in any letter case, and an exact match wins. */
record VisibleColumns(List<Entry> entries, List<Table> tables) {

    static final VisibleColumns NONE = new VisibleColumns(List.of(), List.of());

    /**
     * A table.
     *
     * @param name empty if it has none
     * @param schema its columns. For an input of the stage, it is that input's own schema
     */
    record Table(String name, Schema schema) {}

    /**
     * A visible column.
     *
     * @param needsTable whether only a qualified name can refer to it, as for either side's own copy of a column in {@code using}
     */
    record Entry(Table table, String name, Column column, boolean needsTable) {}

    static VisibleColumns of(String name, BoundQuery bound) {
        UniqueNames names = new UniqueNames(List.of());
        return of(
                new Table(
                        name,
                        new Schema(
                                bound.outputs().stream()
                                        .map(output -> output.column().field().named(names.add(output.name())))
                                        .toList(),
                                bound.extent())),
                bound.columns());
    }

    static VisibleColumns of(Table table, List<Column> columns) {
        return new VisibleColumns(
                IntStream.range(0, columns.size())
                        .mapToObj(i -> new Entry(table, table.schema().field(i).name(), columns.get(i), false))
                        .toList(),
                List.of(table));
    }

    VisibleColumns and(VisibleColumns other) {
        return new VisibleColumns(
                Stream.concat(entries.stream(), other.entries.stream()).toList(),
                Stream.concat(tables.stream(), other.tables.stream()).toList());
    }

    Schema.Extent extent() {
        return tables.stream()
                .map(table -> table.schema().extent())
                .max(Comparator.naturalOrder())
                .orElse(Schema.Extent.CLOSED);
    }

    Optional<Table> table(String name) {
        return tables.stream()
                .filter(table -> table.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** The columns that {@code *} stands for, in one table or, if the name is null, in all. */
    List<Entry> all(@Nullable String table) {
        return entries.stream()
                .filter(entry -> table == null
                        ? !entry.needsTable()
                        : entry.table().name().equalsIgnoreCase(table))
                .toList();
    }

    /** The columns that a name may mean. More than one make it ambiguous. */
    List<Entry> named(@Nullable String table, String name) {
        List<Entry> found = all(table).stream()
                .filter(entry -> entry.name().equalsIgnoreCase(name))
                .toList();
        boolean inOneTable =
                found.stream().map(entry -> entry.table().name()).distinct().count() == 1;
        List<Entry> exact =
                found.stream().filter(entry -> entry.name().equals(name)).toList();
        return inOneTable && !exact.isEmpty() ? exact : found;
    }

    /** The value at a path that starts with a column, or with a table and its column. It is empty if there is no such column here. */
    Optional<Typed> find(FieldPath path, Location location, StageContext context) {
        List<Object> steps = path.steps();
        List<Entry> found =
                !steps.isEmpty() && steps.get(0) instanceof String column ? named(path.root(), column) : List.of();
        if (!found.isEmpty()) {
            return Optional.of(read(found, steps.subList(1, steps.size()), location, context));
        }
        found = named(null, path.root());
        if (found.isEmpty() && !steps.isEmpty()) {
            // A name may have dots in it, as one from a CSV header may.
            found = named(null, path.toString());
            steps = List.of();
        }
        return found.isEmpty() ? Optional.empty() : Optional.of(read(found, steps, location, context));
    }

    private static Typed read(List<Entry> found, List<Object> steps, Location location, StageContext context) {
        Entry entry = found.get(0);
        if (found.size() > 1) {
            context.error(
                    location,
                    "has \"" + entry.name() + "\" in more than one table. Say which, as in "
                            + found.stream()
                                    .map(each -> each.table().name() + "." + each.name())
                                    .limit(2)
                                    .collect(Collectors.joining(" or "))
                            + ".");
            return Typed.NULL;
        }
        FieldRef field = context.field(entry.table().schema(), new FieldPath(entry.name(), steps), location);
        return field.slot() < 0
                ? Typed.NULL
                : Typed.of(new FieldRef(
                        entry.column().id(),
                        field.path(),
                        field.field()
                                .withDeclared(field.field().declared()
                                        || entry.column().field().declared())));
    }

    /** Reports a name that was not found, and suggests visible names that may have been meant. */
    void reportMissing(FieldPath path, Location location, StageContext context) {
        Optional<Table> table = table(path.root());
        if (table.isPresent() && !path.isTopLevel() && path.steps().get(0) instanceof String column) {
            FieldRef unused = context.field(table.get().schema(), FieldPath.of(column), location);
        } else if (!path.isTopLevel() && extent() == Schema.Extent.CLOSED) {
            context.error(
                    location,
                    "has no table or field \"" + path.root() + "\"."
                            + Suggestions.hint(
                                    path.root(),
                                    tables.stream()
                                            .map(Table::name)
                                            .filter(name -> !name.isEmpty())
                                            .toList()));
        } else {
            List<Field> fields = entries.stream()
                    .map(Entry::name)
                    .distinct()
                    .map(name -> new Field(name, Type.ANY))
                    .toList();
            FieldRef unused = context.field(new Schema(fields, extent()), FieldPath.of(path.root()), location);
        }
    }
}
