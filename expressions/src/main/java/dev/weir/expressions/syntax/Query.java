package dev.weir.expressions.syntax;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query as it was written. */
public record Query(
        List<With> with,
        Body body,
        List<Syntax.SortKey> orderBy,
        @Nullable Syntax limit,
        @Nullable Syntax offset,
        Syntax.Span span) {

    /** A name, without its quotes. */
    public record Identifier(String text, Syntax.Span span) {}

    /** One entry of {@code with}. Its columns are listed only if it renames them. */
    public record With(Identifier name, List<Identifier> columns, Query query) {}

    /** What gives a query its rows. */
    public sealed interface Body {}

    /** A query in brackets. */
    public record Nested(Query query) implements Body {}

    /** {@code values}. */
    public record Values(List<List<Syntax>> rows) implements Body {}

    /** {@code union}, {@code intersect} or {@code except}, whose word is the operator. */
    public record SetOperation(Identifier operator, boolean all, Body left, Body right) implements Body {}

    /**
     * {@code select}.
     *
     * @param distinctOn the expressions of {@code distinct on}
     * @param windows by their names in lower case
     */
    public record Select(
            boolean distinct,
            List<Syntax> distinctOn,
            List<Item> items,
            @Nullable Table from,
            @Nullable Syntax where,
            GroupBy groupBy,
            @Nullable Syntax having,
            Map<String, WindowSyntax> windows,
            @Nullable Syntax qualify,
            Syntax.Span span)
            implements Body {}

    /**
     * {@code group by}, with {@code rollup} and {@code cube} spelled out.
     *
     * @param sets none if there is no such clause, and one if it only lists expressions
     */
    public record GroupBy(boolean all, List<List<Syntax>> sets) {}

    /** One entry of a select list. */
    public sealed interface Item {}

    /** An expression, and the name that it is given. */
    public record Value(Syntax value, @Nullable Identifier alias) implements Item {}

    /** {@code *}, for all tables or one. */
    public record Star(@Nullable Identifier table, List<Identifier> excluded, List<Value> replaced, Syntax.Span span)
            implements Item {}

    /** A part of {@code from}. */
    public sealed interface Table {}

    /** A table by its name or, in single quotes, by its path. */
    public record Named(Identifier name, boolean isPath) implements Table {

        /** The name that its columns can be qualified with: the last part of a name, or a file's name without its extensions. */
        public String shortName() {
            return isPath
                    ? name.text().replaceAll("/+$", "").replaceAll("(?s).*/|\\..*", "")
                    : name.text().substring(name.text().lastIndexOf('.') + 1);
        }
    }

    /** A query in the place of a table. It may use the columns of the tables before it. */
    public record Derived(Query query) implements Table {}

    /** The elements of an array, or the entries of a map. */
    public record Unnest(Syntax collection, boolean withOrdinality) implements Table {}

    /** A table under another name. Its columns are listed only if they are renamed. */
    public record Aliased(Table table, Identifier alias, List<Identifier> columns) implements Table {}

    /** Two tables. With no condition, no {@code using} and not {@code natural}, every pair matches. */
    public record Joined(
            JoinType type,
            boolean asOf,
            Table left,
            Table right,
            @Nullable Syntax on,
            List<Identifier> using,
            boolean natural,
            Syntax.Span span)
            implements Table {}

    /** Which rows a join gives. */
    public enum JoinType {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        SEMI,
        ANTI
    }
}
