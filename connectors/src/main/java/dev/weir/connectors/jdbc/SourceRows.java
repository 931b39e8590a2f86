package dev.weir.connectors.jdbc;

import java.io.Serializable;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The table or the query that a source reads.
 *
 * @param title what a message calls it
 * @param from the table's name or the query in brackets, followed by {@link #ALIAS}
 */
record SourceRows(Database database, String title, Identifiers names, Sql from, List<JdbcColumn> columns)
        implements Serializable {
    static final Sql ALL = new Sql("1 = 1");

    private static final String ALIAS = "weir_query";

    static SourceRows ofTable(String written, Session session) throws SQLException {
        QualifiedName table = QualifiedName.of(written, session);
        return new SourceRows(
                session.database(),
                written,
                table.names(),
                new Sql(table.sql() + " " + ALIAS),
                session.declaredColumnsOf(table));
    }

    static SourceRows ofQuery(Sql query, Session session) throws SQLException {
        // The line break is needed because the query may end in a comment.
        Sql from = Sql.of("(", query, "\n) " + ALIAS);
        return new SourceRows(
                session.database(), "the query", Identifiers.of(session.connection()), from, session.columnsOf(from));
    }

    /** The position of a column of exactly this name, or -1. */
    int slotOf(String name) {
        return columns.stream().map(JdbcColumn::name).toList().indexOf(name);
    }

    JdbcColumn column(String name) {
        return columns.get(slotOf(name));
    }

    String quoted(JdbcColumn column) {
        return names.exact(column.name());
    }

    /** The select list of all the columns. */
    String everyColumn() {
        List<String> selected = columns.stream()
                .map(column -> database.dialect().selected(quoted(column), column))
                .toList();
        if (selected.equals(columns.stream().map(this::quoted).toList())) {
            return ALIAS + ".*";
        }
        return IntStream.range(0, columns.size())
                .mapToObj(slot -> selected.get(slot) + " as " + quoted(columns.get(slot)))
                .collect(Collectors.joining(", "));
    }

    /** @param list the select list, as a string or an {@link Sql} */
    Sql select(Object list, Sql condition) {
        return Sql.of("select ", list, " from ", from, " where ", condition);
    }

    String sortKey(JdbcColumn column) {
        return database.dialect().sortKey(quoted(column), column);
    }

    /** The condition that compares a column with a value, as in {@code id <= 7}. */
    Sql compare(JdbcColumn column, String operator, Object value) {
        return Sql.of(sortKey(column) + " " + operator + " ", database.dialect().sortKeyOf(value, column));
    }
}
