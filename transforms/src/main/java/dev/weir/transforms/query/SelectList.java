package dev.weir.transforms.query;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.event.FieldPath;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.syntax.Query;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.transforms.relational.Column;
import dev.weir.values.Suggestions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A select list with each {@code *} spelled out, and a name for each column. */
final class SelectList {

    private static final int LONGEST_MADE_NAME = 40;

    private final QueryContext context;
    private final List<Entry> entries = new ArrayList<>();
    private final List<Query.Value> aliases = new ArrayList<>();
    private Schema.Extent extent = Schema.Extent.CLOSED;

    /**
     * One column of the result: an expression, or else a column that a {@code *} stands for. Exactly one of {@code syntax} and
     * {@code column} is not null.
     *
     * @param text the entry as the user wrote it, or the column's name
     */
    record Entry(
            int position,
            String name,
            String text,
            @Nullable Syntax syntax,
            @Nullable Column column,
            Syntax.Span span) {

        Typed valueIn(RowScope scope) {
            if (syntax != null) {
                return scope.item(syntax);
            }
            Typed value = requireNonNull(column).typed();
            return scope instanceof ResultScope result ? result.regroup(value, span) : value;
        }
    }

    SelectList(List<Query.Item> items, VisibleColumns visible, QueryContext context) {
        this.context = context;
        for (Query.Item item : items) {
            if (item instanceof Query.Value value) {
                add(value);
            } else {
                add((Query.Star) item, visible);
            }
        }
        if (entries.size() > Limits.FIELDS) {
            throw new UserException("selects more than the limit of " + Limits.FIELDS + " columns.");
        }
    }

    List<Entry> entries() {
        return entries;
    }

    /** The expressions that have been given a name. */
    List<Query.Value> aliases() {
        return aliases;
    }

    Schema.Extent extent() {
        return extent;
    }

    private void add(Query.Value item) {
        Syntax value = item.value();
        String text = context.written(value.span());
        if (item.alias() != null) {
            aliases.add(item);
        }
        entries.add(new Entry(
                entries.size(),
                item.alias() != null ? item.alias().text() : nameOf(value, text),
                text,
                value,
                null,
                value.span()));
    }

    /**
     * Names an entry that has no alias. The name is the column's own, or the words of the expression as in {@code sum_total}, or failing
     * that the entry's position as in {@code column3}.
     */
    private String nameOf(Syntax value, String text) {
        if (value instanceof Syntax.Reference reference) {
            return reference.path().leaf();
        }
        String words = text.toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}]+", "_")
                .replaceAll("^_|_$", "");
        return words.isEmpty() || words.length() > LONGEST_MADE_NAME || !Character.isLetter(words.charAt(0))
                ? "column" + (entries.size() + 1)
                : words;
    }

    private void add(Query.Star star, VisibleColumns visible) {
        String table = star.table() == null ? null : star.table().text();
        Optional<Schema.Extent> own = table == null
                ? Optional.of(visible.extent())
                : visible.table(table).map(found -> found.schema().extent());
        if (own.isEmpty() || visible.tables().isEmpty()) {
            context.problem(
                    star.span(),
                    table == null
                            ? "has * and no from."
                            : "has no table \"" + table + "\"."
                                    + Suggestions.hint(
                                            table,
                                            visible.tables().stream()
                                                    .map(VisibleColumns.Table::name)
                                                    .toList()));
        }
        extent = Collections.max(List.of(extent, own.orElse(Schema.Extent.UNKNOWN)));
        List<Query.Identifier> changed = new ArrayList<>(star.excluded());
        star.replaced()
                .forEach(value -> changed.add(Objects.requireNonNullElse(
                        value.alias(), new Query.Identifier("", value.value().span()))));
        changed.stream()
                .filter(name -> visible.named(table, name.text()).isEmpty())
                .forEach(name -> new VisibleColumns(visible.all(table), visible.tables())
                        .reportMissing(FieldPath.of(name.text()), context.locate(name.span()), context.stage()));
        for (VisibleColumns.Entry column : visible.all(table)) {
            Optional<Query.Value> replacement = star.replaced().stream()
                    .filter(value ->
                            value.alias() != null && value.alias().text().equalsIgnoreCase(column.name()))
                    .findFirst();
            if (replacement.isPresent()) {
                add(replacement.get());
            } else if (star.excluded().stream().noneMatch(name -> name.text().equalsIgnoreCase(column.name()))) {
                entries.add(
                        new Entry(entries.size(), column.name(), column.name(), null, column.column(), star.span()));
            }
        }
    }

    /**
     * Returns the entry at the position, from 1, that a whole-number key gives. It is empty for any other key, and for a position out of
     * range, which is reported.
     */
    Optional<Entry> at(Syntax key) {
        if (!(key instanceof Syntax.Literal literal && literal.value() instanceof Long position)) {
            return Optional.empty();
        }
        if (position < 1 || position > entries.size()) {
            context.problem(
                    key.span(), "has no column " + position + " in its select list, which has " + entries.size() + ".");
            return Optional.empty();
        }
        return Optional.of(entries.get(position.intValue() - 1));
    }

    /** Returns the entry that a bare name refers to, preferring an entry with that alias. It is empty if none, or several, fit. */
    Optional<Entry> named(Syntax key) {
        if (!(key instanceof Syntax.Reference reference && reference.path().isTopLevel())) {
            return Optional.empty();
        }
        List<Entry> found = entries.stream()
                .filter(entry -> entry.name().equalsIgnoreCase(reference.path().root()))
                .toList();
        return found.stream()
                .filter(entry ->
                        aliases.stream().anyMatch(alias -> alias.value().equals(entry.syntax())))
                .findFirst()
                .or(() -> found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty());
    }

    /** Expands {@code order by all} to a sort key for each column in turn. Any other order is returned unchanged. */
    List<Syntax.SortKey> spellOutAll(List<Syntax.SortKey> order) {
        Syntax.SortKey only = order.size() == 1 ? order.get(0) : null;
        if (only == null || !context.written(only.value().span()).equalsIgnoreCase("all")) {
            return order;
        }
        return entries.stream()
                .map(entry -> new Syntax.SortKey(
                        new Syntax.Literal(entry.position() + 1L, only.value().span()),
                        only.descending(),
                        only.nullsFirst()))
                .toList();
    }
}
