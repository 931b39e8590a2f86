package dev.weir.connectors.jdbc;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** SQL Server. It is written from Microsoft's documentation and has not been run, so every staged value is read back. */
record SqlServerDialect() implements Dialect {
    /** The limit on the size of a clustered key. A character counts as two bytes. */
    private static final int KEY_BYTES = 900;

    private static final int SECOND_DIGITS = 7;

    /** Stops the JDBC driver from sending a time as a {@code datetime}, which is rounded to 1/300 of a second. */
    @Override
    public Map<String, String> driverProperties(Session.Purpose purpose) {
        return Map.of("sendTimeAsDatetime", "false");
    }

    @Override
    public String limit(int rows) {
        return " offset 0 rows fetch next " + rows + " rows only";
    }

    @Override
    public boolean exists(Session session, QualifiedName table) throws SQLException {
        return session.hasRows(Sql.withTexts("select 1 where object_id(?) is not null", table.sql()));
    }

    @Override
    public boolean createsTablesInTransactions(Session session) {
        return true;
    }

    /**
     * Uses {@code select into}, as SQL Server has no {@code create table as}. The union stops the new table inheriting an identity column.
     */
    @Override
    public List<String> createStaging(QualifiedName staging, TargetTable target, String extraColumn) {
        String select = "select " + target.columnList() + ", cast(null as " + StagingTables.ATTEMPT_TYPE + ") as "
                + extraColumn;
        String from = " from " + target.name().sql() + " where 1 = 0";
        return List.of(select + " into " + staging.sql() + from + " union all " + select + from);
    }

    @Override
    public void lockTable(Session session, QualifiedName table) throws SQLException {
        session.hasRows(new Sql("select top 1 1 from " + table.sql() + " with (tablockx, holdlock)"));
    }

    @Override
    public JdbcColumn column(JdbcColumn.Metadata column) {
        return column.as(
                switch (column.typeName()) {
                    // These are two names of a counter of eight bytes, which is not a time.
                    case "timestamp", "rowversion" -> Type.BYTES;
                    case "datetimeoffset" -> Type.TIMESTAMPTZ;
                    default -> column.standardType();
                });
    }

    @Override
    public JdbcColumn newColumn(Session session, Field field, int keyColumns) {
        Type type = field.type();
        return switch (type.kind()) {
            case BOOLEAN -> JdbcColumn.planned(field, type, "bit");
            case BYTES ->
                JdbcColumn.planned(field, type, "varbinary(" + (keyColumns > 0 ? KEY_BYTES / keyColumns : "max") + ")");
            case TIME -> JdbcColumn.planned(field, type, "time").withFractionDigits(SECOND_DIGITS);
            case TIMESTAMP -> JdbcColumn.planned(field, type, "datetime2").withFractionDigits(SECOND_DIGITS);
            case TIMESTAMPTZ ->
                JdbcColumn.planned(field, type, "datetimeoffset").withFractionDigits(SECOND_DIGITS);
            case ANY, ARRAY, MAP, RECORD, STRING, NULL ->
                JdbcColumn.planned(
                        field,
                        Type.STRING,
                        keyColumns > 0
                                ? "nvarchar(" + KEY_BYTES / 2 / keyColumns + ") collate Latin1_General_100_BIN2"
                                : "nvarchar(max)");
            default -> new GenericDialect().newColumn(session, field, keyColumns);
        };
    }

    /**
     * Binds a null for a binary column with an explicit type. An untyped null is sent as text, which the server will not convert to bytes.
     */
    @Override
    public void bindStored(PreparedStatement statement, int position, @Nullable Object value, JdbcColumn column)
            throws SQLException {
        if (value == null && column.type().is(Type.Kind.BYTES)) {
            statement.setNull(position, Types.VARBINARY);
        } else {
            Dialect.super.bindStored(statement, position, value, column);
        }
    }
}
