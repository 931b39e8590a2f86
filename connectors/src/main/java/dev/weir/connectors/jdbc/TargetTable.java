package dev.weir.connectors.jdbc;

import dev.weir.api.UserException;
import dev.weir.api.schema.Schema;
import dev.weir.values.Suggestions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A sink's table as a session finds it.
 *
 * @param columns the column that each field goes to. If the table does not exist, these are the columns that it will be created with
 * @param keys the slots of the columns that identify a row
 */
record TargetTable(QualifiedName name, boolean exists, List<JdbcColumn> columns, List<Integer> keys) {
    static TargetTable find(QualifiedName name, Schema fields, List<Integer> keys, Session session)
            throws SQLException {
        if (!session.exists(name)) {
            return planned(name, fields, keys, session);
        }
        List<JdbcColumn> present = session.declaredColumnsOf(name);
        Schema own = JdbcColumn.schema(present);
        int[] positions = own.match(fields.names());
        for (int slot = 0; slot < positions.length; slot++) {
            if (positions[slot] < 0) {
                String field = fields.field(slot).name();
                throw new UserException("gets the field \"" + field + "\", and " + name.simpleName()
                        + " has no such column." + Suggestions.hint(field, own.names()));
            }
        }
        return new TargetTable(
                name, true, IntStream.of(positions).mapToObj(present::get).toList(), keys);
    }

    /** The table that would be created for these fields. */
    static TargetTable planned(QualifiedName name, Schema fields, List<Integer> keys, Session session)
            throws SQLException {
        List<JdbcColumn> columns = new ArrayList<>();
        for (int slot = 0; slot < fields.size(); slot++) {
            columns.add(
                    session.dialect().newColumn(session, fields.field(slot), keys.contains(slot) ? keys.size() : 0));
        }
        return new TargetTable(name, false, columns, keys);
    }

    TargetTable named(QualifiedName other) {
        return new TargetTable(other, exists, columns, keys);
    }

    String quoted(JdbcColumn column) {
        return name.names().exact(column.name());
    }

    List<JdbcColumn> keyColumns() {
        return keys.stream().map(columns::get).toList();
    }

    String columnList() {
        return name.names().list(columns.stream().map(JdbcColumn::name));
    }

    String keyList() {
        return name.names().list(keyColumns().stream().map(JdbcColumn::name));
    }

    /** Returns the statement that creates the table, with a primary key if there are keys. */
    String create(Dialect dialect) {
        return create(dialect, keys.isEmpty() ? "" : ", primary key (" + keyList() + ")");
    }

    /** @param more what follows the last column's definition */
    String create(Dialect dialect, String more) {
        return "create table " + name.sql() + " ("
                + columns.stream()
                        .map(column -> quoted(column) + " " + column.typeName())
                        .collect(Collectors.joining(", "))
                + more + ")" + dialect.tableOptions();
    }

    boolean hasRows(Session session) throws SQLException {
        return exists && session.hasRows(new Sql("select 1 from " + name.sql()));
    }
}
