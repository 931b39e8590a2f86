package dev.weir.connectors.jdbc;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The half of a {@link Dialect} that deals with types and values. The defaults follow the JDBC specification. A value that cannot pass
 * without a change is a {@link dev.weir.api.BadRecordException}.
 */
interface TypeMapping {
    /** Interprets what the driver says about a column of a result. */
    default JdbcColumn column(JdbcColumn.Metadata column) {
        return column.as(column.standardType());
    }

    /** Refines the columns that a query of the whole table reports with details that only the table's definition has. */
    default List<JdbcColumn> asDeclared(Session session, QualifiedName table, List<JdbcColumn> columns)
            throws SQLException {
        return columns;
    }

    /**
     * The column that a new table gets for a field.
     *
     * @param keyColumns how many columns the primary key has if this is one of them, and otherwise 0
     */
    JdbcColumn newColumn(Session session, Field field, int keyColumns) throws SQLException;

    /** Whether a column of whole numbers is this database's usual way to store booleans. */
    default boolean usuallyHoldsBooleans(JdbcColumn column) {
        return false;
    }

    /** What to select so that {@link #get} receives the exact value of an expression that has the column's type. */
    default String selected(String expression, JdbcColumn column) {
        return expression;
    }

    default @Nullable Object get(ResultSet row, int position, JdbcColumn column) throws SQLException {
        Object value = switch (column.type().kind()) {
            case BOOLEAN, INT, LONG, FLOAT, DOUBLE, DECIMAL -> row.getObject(position);
            case BYTES -> row.getBytes(position);
            case DATE -> row.getObject(position, LocalDate.class);
            case TIME -> row.getObject(position, LocalTime.class);
            case TIMESTAMP -> row.getObject(position, LocalDateTime.class);
            case TIMESTAMPTZ -> row.getObject(position, OffsetDateTime.class);
            default -> row.getString(position);
        };
        if (value instanceof BigDecimal decimal && decimal.precision() > Type.MAX_PRECISION) {
            // A column that is wider than Weir's decimals pads even a short number with zeros.
            value = decimal.stripTrailingZeros();
        }
        return value instanceof String json && column.isJson()
                ? JsonValues.parse(Text.of(json))
                : JavaValues.fromJava(value);
    }

    /** Converts a value to what the column will hold. */
    default @Nullable Object toStored(@Nullable Object value, JdbcColumn column, ZoneId zone) {
        return column.fit(value, zone);
    }

    /** Binds a result of {@link #toStored}. */
    default void bindStored(PreparedStatement statement, int position, @Nullable Object value, JdbcColumn column)
            throws SQLException {
        bind(statement, position, value != null && column.isJson() ? JsonWriter.toText(value) : value);
    }

    default void bind(PreparedStatement statement, int position, @Nullable Object value) throws SQLException {
        statement.setObject(
                position,
                value instanceof Text
                        ? value.toString()
                        : value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value);
    }

    /**
     * Whether {@link #toStored} knows every change that the column could make to a value. What is staged in any other column is
     * read back and compared with what was written.
     */
    default boolean isPredictable(JdbcColumn column) {
        return false;
    }

    /** The SQL that stands for a value in a user's statement. */
    default Sql parameter(Object value) {
        return Sql.value(value);
    }

    /** An expression by which the values of a column sort in their true order. */
    default String sortKey(String expression, JdbcColumn column) {
        return expression;
    }

    /** The {@link #sortKey} of one value of that column. */
    default Sql sortKeyOf(Object value, JdbcColumn column) {
        return Sql.value(value);
    }
}
