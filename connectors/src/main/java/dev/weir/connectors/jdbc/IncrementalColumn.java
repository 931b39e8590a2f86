package dev.weir.connectors.jdbc;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The queries that Weir's driver runs on the column of an incremental source before the job starts. */
record IncrementalColumn(SourceRows rows, JdbcColumn column, Session session) {
    /** Returns the condition that the column is greater than the value. It is always true if the value is null. */
    Sql above(@Nullable Object value) {
        return value == null ? SourceRows.ALL : rows.compare(column, ">", value);
    }

    /** Returns the condition that the column is at most the value. It is always false if the value is null. */
    Sql upTo(@Nullable Object value) {
        return value == null ? new Sql("1 = 0") : rows.compare(column, "<=", value);
    }

    boolean hasNulls() throws SQLException {
        return session.hasRows(rows.select("1", new Sql(rows.sortKey(column) + " is null")));
    }

    long countAt(Object value) throws SQLException {
        return session.count(rows.select("count(*)", rows.compare(column, "=", value)));
    }

    /** Returns the column's {@code count} greatest values above {@code value}, in descending order. */
    List<Object> greatest(int count, @Nullable Object value) throws SQLException {
        Dialect dialect = session.dialect();
        Sql query = Sql.of(
                rows.select(dialect.selected(rows.quoted(column), column), above(value)),
                " order by " + rows.sortKey(column) + " desc" + dialect.limit(count));
        return session.rows(query, count, List.of(rows.column(column.name()))).stream()
                .map(row -> requireNonNull(row.get(0)))
                .toList();
    }

    /**
     * Returns the lower bound of the next overlap: the value above which about {@code count} of the newest rows lie. If those rows all have
     * the greatest value, the overlap grows to hold every row with it, since more are likely to arrive. If even those are too many, the
     * overlap is empty.
     *
     * @return null if the overlap keeps its present floor, because all the rows above that belong in it
     */
    @Nullable
    Object nextFloor(int count, @Nullable Object floor) throws SQLException {
        List<Object> values = greatest(count + 1, floor);
        if (values.size() <= count) {
            return null;
        }
        Object top = values.get(0);
        if (!Objects.deepEquals(top, values.get(count))) {
            return values.get(count);
        }
        values = greatest(Overlap.MOST_ROWS + 1, floor);
        return values.stream()
                .skip(count)
                .filter(value -> !Objects.deepEquals(top, value))
                .findFirst()
                .orElse(values.size() > Overlap.MOST_ROWS ? top : null);
    }

    /** Summarises, in one pass, the rows that meet a condition in each of the ranges which end at these values. */
    List<CountedRange> count(List<Object> ends, Sql condition, RowIdentity identity) throws SQLException {
        if (ends.isEmpty()) {
            return List.of();
        }
        Sql number = new Sql("case");
        List<CountedRange> ranges = new ArrayList<>();
        for (Object end : ends) {
            number = Sql.of(number, " when ", upTo(end), " then " + ranges.size());
            ranges.add(CountedRange.empty(end));
        }
        Optional<String> key = identity.numberedBy();
        Optional<String> hash = identity.summedBy(rows)
                .flatMap(name -> CountedRange.hash(rows.quoted(rows.column(name)), session.dialect()));
        String keyValue = key.map(rows::column)
                .map(each -> session.dialect().selected(rows.quoted(each), each))
                .orElse("0");
        Sql numbered = rows.select(
                Sql.of(
                        number,
                        " end as weir_range, " + keyValue + " as weir_key, " + hash.orElse("0") + " as weir_part"),
                Sql.of(upTo(ends.get(ends.size() - 1)), " and ", condition));
        for (List<@Nullable Object> row : session.rows(
                Sql.of(
                        "select weir_range, count(*), max(weir_key), sum(weir_part) from (",
                        numbered,
                        ") weir_ranges group by weir_range"),
                0,
                List.of())) {
            int index = ((Number) requireNonNull(row.get(0))).intValue();
            ranges.set(
                    index,
                    new CountedRange(
                            ends.get(index),
                            ((Number) requireNonNull(row.get(1))).longValue(),
                            key.isPresent() ? CountedRange.greater(null, row.get(2)) : null,
                            hash.isPresent() && row.get(3) instanceof Number sum ? sum.longValue() : null));
        }
        return ranges;
    }
}
