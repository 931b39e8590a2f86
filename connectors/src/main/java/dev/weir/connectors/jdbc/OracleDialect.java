package dev.weir.connectors.jdbc;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import java.sql.SQLException;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Oracle 12.2 and later. It is written from Oracle's documentation and has not been run, so every staged value is read back. */
record OracleDialect() implements Dialect {
    private static final int NO_SUCH_TABLE = 942;

    /** The scale that the JDBC driver reports for a number column with no fixed scale. */
    private static final int NO_SCALE = -127;

    private static final int LONGEST_TEXT = 4000;

    /**
     * The characters shared among a key's columns. A key must be somewhat smaller than an 8 KB block, and a character takes up to 4 bytes.
     */
    private static final int KEY_CHARACTERS = 1000;

    @Override
    public String limit(int rows) {
        return " fetch first " + rows + " rows only";
    }

    /** Tests for the table by selecting from it, since the JDBC driver's list of tables would miss a public synonym. */
    @Override
    public boolean exists(Session session, QualifiedName table) throws SQLException {
        return session.canSelectFrom(table, NO_SUCH_TABLE);
    }

    @Override
    public boolean createsTablesInTransactions(Session session) {
        return false;
    }

    @Override
    public void lockTable(Session session, QualifiedName table) throws SQLException {
        session.execute("lock table " + table.sql() + " in exclusive mode");
    }

    @Override
    public void checkDeferredConstraints(Session session) throws SQLException {
        session.execute("set constraints all immediate");
    }

    @Override
    public JdbcColumn column(JdbcColumn.Metadata column) {
        return switch (column.typeName()) {
            // Oracle's date type includes a time of day, to the second.
            case "date" -> column.as(Type.TIMESTAMP).withFractionDigits(0);
            case "timestamp with time zone", "timestamp with local time zone" -> column.as(Type.TIMESTAMPTZ);
            case "binary_float" -> column.as(Type.FLOAT);
            case "binary_double" -> column.as(Type.DOUBLE);
            case "number", "float" ->
                column.scale() == NO_SCALE || column.precision() == 0
                        ? column.as(Type.DECIMAL).withFractionDigits(JdbcColumn.ALL_DIGITS)
                        : column.as(column.decimalType());
            default -> column.as(column.standardType());
        };
    }

    @Override
    public JdbcColumn newColumn(Session session, Field field, int keyColumns) {
        Type type = field.type();
        int length = keyColumns > 0 ? KEY_CHARACTERS / keyColumns : LONGEST_TEXT;
        return switch (type.kind()) {
            case BOOLEAN -> JdbcColumn.planned(field, Type.INT, "number(1)");
            case INT -> JdbcColumn.planned(field, type, "number(10)");
            case LONG -> JdbcColumn.planned(field, type, "number(19)");
            case DECIMAL -> JdbcColumn.planned(field, type, type.toString().replace("decimal", "number"));
            case FLOAT -> JdbcColumn.planned(field, type, "binary_float");
            case DOUBLE -> JdbcColumn.planned(field, type, "binary_double");
            case BYTES -> JdbcColumn.planned(field, type, keyColumns > 0 ? "raw(" + length + ")" : "blob");
            case DATE -> JdbcColumn.planned(field, Type.TIMESTAMP, "date").withFractionDigits(0);
            case TIMESTAMP -> JdbcColumn.planned(field, type, "timestamp(9)").withFractionDigits(JdbcColumn.NANOS);
            case TIMESTAMPTZ ->
                JdbcColumn.planned(field, type, "timestamp(9) with time zone").withFractionDigits(JdbcColumn.NANOS);
            default ->
                JdbcColumn.planned(field, Type.STRING, "varchar2(" + length + " char)")
                        .withLength(length);
        };
    }

    @Override
    public @Nullable Object toStored(@Nullable Object given, JdbcColumn column, ZoneId zone) {
        Object value = column.fit(
                given instanceof Boolean truth && column.type().isNumber() ? (Object) (truth ? 1L : 0L) : given, zone);
        if (value instanceof Text text && text.length() == 0) {
            throw new BadRecordException(
                    "cast", "Oracle would store empty text as null. Make it null first, with nullif");
        }
        return value;
    }
}
