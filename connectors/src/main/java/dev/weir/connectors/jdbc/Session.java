package dev.weir.connectors.jdbc;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open connection to a database, and the statements that Weir runs on it. */
record Session(Database database, Connection connection) implements AutoCloseable {
    /** What a connection is opened for. */
    enum Purpose {
        READ,
        /** To create, fill and drop staging tables. */
        STAGE,
        /** To move staged rows into their tables. */
        PUBLISH,
        /** To run a user's own statement. */
        STATEMENT
    }

    /** Where a table is, in the terms of {@link java.sql.DatabaseMetaData}. */
    record Location(@Nullable String catalog, @Nullable String schema) {}

    Dialect dialect() {
        return database.dialect();
    }

    PreparedStatement prepare(Sql sql) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql.text());
        for (int i = 0; i < sql.values().size(); i++) {
            dialect().bind(statement, i + 1, sql.values().get(i));
        }
        return statement;
    }

    /** Starts a query whose result may be larger than the heap. The result is closed with the session. */
    ResultSet stream(Sql query, int rowsAtATime) throws SQLException {
        PreparedStatement statement = prepare(query);
        statement.setFetchSize(dialect().fetchSize(this, rowsAtATime));
        return statement.executeQuery();
    }

    void execute(String statement) throws SQLException {
        execute(new Sql(statement));
    }

    void execute(Sql sql) throws SQLException {
        try (PreparedStatement statement = prepare(sql)) {
            statement.execute();
        }
    }

    /** Runs an insert or an update, and returns the number of rows that it stored. */
    long update(String sql) throws SQLException {
        try (PreparedStatement statement = prepare(new Sql(sql))) {
            return statement.executeLargeUpdate();
        }
    }

    /**
     * Returns the first rows of a query.
     *
     * @param most the most rows to return, or 0 for all
     * @param types the columns that the query selects, or an empty list to use the types that the JDBC driver reports
     */
    List<List<@Nullable Object>> rows(Sql query, int most, List<JdbcColumn> types) throws SQLException {
        try (PreparedStatement statement = prepare(query)) {
            statement.setMaxRows(most);
            try (ResultSet result = statement.executeQuery()) {
                List<JdbcColumn> columns = types.isEmpty() ? columnsOf(result) : types;
                List<List<@Nullable Object>> rows = new ArrayList<>();
                while ((most == 0 || rows.size() < most) && result.next()) {
                    List<@Nullable Object> row = new ArrayList<>();
                    for (JdbcColumn column : columns) {
                        row.add(dialect().get(result, row.size() + 1, column));
                    }
                    rows.add(row);
                }
                return rows;
            }
        }
    }

    /** The values of the first row, or none if there is no row. */
    List<@Nullable Object> firstRow(Sql query) throws SQLException {
        return rows(query, 1, List.of()).stream().findFirst().orElse(List.of());
    }

    boolean hasRows(Sql query) throws SQLException {
        return !firstRow(query).isEmpty();
    }

    /** The result of a query that gives one number. */
    long count(Sql query) throws SQLException {
        return ((Number) requireNonNull(firstRow(query).get(0))).longValue();
    }

    /** The first column of every row. */
    List<String> texts(Sql query) throws SQLException {
        return rows(query, 0, List.of()).stream()
                .map(row -> String.valueOf(row.get(0)))
                .toList();
    }

    Optional<String> firstText(Sql query) throws SQLException {
        return firstRow(query).stream().limit(1).map(String::valueOf).findFirst();
    }

    List<JdbcColumn> columnsOf(ResultSet result) throws SQLException {
        ResultSetMetaData about = result.getMetaData();
        List<JdbcColumn> columns = new ArrayList<>();
        for (int position = 1; position <= about.getColumnCount(); position++) {
            columns.add(dialect().column(JdbcColumn.Metadata.of(about, position)));
        }
        return columns;
    }

    /** The columns of a table or of a query in brackets, without reading its rows. */
    List<JdbcColumn> columnsOf(Sql from) throws SQLException {
        try (PreparedStatement statement = prepare(Sql.of("select * from ", from, " where 1 = 0"));
                ResultSet result = statement.executeQuery()) {
            return columnsOf(result);
        }
    }

    List<JdbcColumn> declaredColumnsOf(QualifiedName table) throws SQLException {
        return dialect().asDeclared(this, table, columnsOf(new Sql(table.sql())));
    }

    boolean exists(QualifiedName table) throws SQLException {
        return dialect().exists(this, table);
    }

    /** Tests whether a table exists by selecting from it. Use it only where a failed statement does not abort the transaction. */
    boolean canSelectFrom(QualifiedName table, int codeIfMissing) throws SQLException {
        try {
            columnsOf(new Sql(table.sql()));
            return true;
        } catch (SQLException e) {
            if (e.getErrorCode() != codeIfMissing) {
                throw e;
            }
            return false;
        }
    }

    void dropIfExists(QualifiedName table) throws SQLException {
        if (exists(table)) {
            execute("drop table " + table.sql());
        }
    }

    Location locate(QualifiedName table) throws SQLException {
        return dialect().locate(this, table);
    }

    /** Returns the simple names of the tables in the prefix's schema whose names start with the prefix's simple name. */
    List<String> tablesStartingWith(QualifiedName prefix) throws SQLException {
        Location place = locate(prefix);
        List<String> names = new ArrayList<>();
        try (ResultSet table =
                connection.getMetaData().getTables(place.catalog(), place.schema(), prefix.simpleName() + "%", null)) {
            while (table.next()) {
                names.add(table.getString("TABLE_NAME"));
            }
        }
        return names;
    }

    /** Rolls back and closes the connection. Some drivers would otherwise commit an open transaction on close. */
    @Override
    public void close() throws SQLException {
        try (connection) {
            if (!connection.isClosed() && !connection.getAutoCommit()) {
                connection.rollback();
            }
        }
    }
}
