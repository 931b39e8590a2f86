package dev.weir.connectors.jdbc;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.Moments;
import dev.weir.values.convert.Numbers;
import dev.weir.values.convert.TextWriter;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * MariaDB and MySQL, through either one's driver. Both drivers change some dates and times as they convert them, each in its own way, so
 * these values are transferred as text, which the server formats and parses.
 */
record MariaDbDialect() implements Dialect.Upserting {
    private static final int NO_SUCH_TABLE = 1146;
    private static final int A_YEAR_IN_SECONDS = 31_536_000;

    /** InnoDB's limit on the size of a key. A character counts as four bytes. */
    private static final int KEY_BYTES = 3072;

    private static final int PLAIN_DECIMAL_SCALE = 30;

    /** A {@code timestamp} holds only 1970 to 2038, so a new table keeps instants in a {@code datetime} with this comment. */
    private static final String INSTANT_COMMENT = "timestamptz, in UTC";

    private static final String BOOLEAN = "tinyint(1)";
    private static final Pattern DECLARED_TYPE = Pattern.compile("(\\w+)(?:\\((\\d+)\\))?");

    /** The types that, in strict mode, keep a value which has passed {@link #toStored} or else report an error. */
    private static final Pattern PREDICTABLE = Pattern.compile(
            "(\\w*int|bit|decimal|date|datetime|timestamp|time|varchar|varbinary|(medium|long)?text|\\w*blob|json|uuid|inet[46])\\b.*|(float|double)( .*)?");

    @Override
    public Map<String, String> driverProperties(Session.Purpose purpose) {
        // Connector/J would otherwise send each row of a batch alone, and lower the timeout that is set below.
        return Map.of("rewriteBatchedStatements", "true", "netTimeoutForStreamingResults", "0");
    }

    @Override
    public void configure(Session session, Session.Purpose purpose) throws SQLException {
        if (purpose == Session.Purpose.READ) {
            // The server would give up on a result that a slow stage leaves unread for a minute.
            session.execute("set net_write_timeout = " + A_YEAR_IN_SECONDS);
        } else if (purpose != Session.Purpose.STATEMENT) {
            // Without these modes the server cuts a value to fit, takes an id of 0 for the next id, and may use another
            // engine.
            session.execute(
                    "set sql_mode = concat(replace(@@sql_mode, 'EMPTY_STRING_IS_NULL', ''), ',STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION')");
        }
        if (purpose == Session.Purpose.STAGE) {
            // Other sessions keep the server's zone, which now() and the defaults of columns go by.
            session.execute("set time_zone = '+00:00'");
        }
    }

    @Override
    public void beginPublishing(Session session) throws SQLException {
        session.connection().setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        session.connection().setAutoCommit(false);
    }

    /** Returns {@code Integer.MIN_VALUE} for Connector/J, which loads the whole result into memory with any other fetch size. */
    @Override
    public int fetchSize(Session session, int rows) throws SQLException {
        return session.connection().getMetaData().getDriverName().startsWith("MySQL") ? Integer.MIN_VALUE : rows;
    }

    /** Aborts the connection, since on a normal close both drivers would first read the rest of the result. */
    @Override
    public void abandon(Session session) throws SQLException {
        session.connection().abort(Runnable::run);
    }

    @Override
    public String limit(int rows) {
        return " limit " + rows;
    }

    @Override
    public Optional<String> remainder(String column, long divisor) {
        return Optional.of("mod(" + column + ", " + divisor + ")");
    }

    @Override
    public boolean exists(Session session, QualifiedName table) throws SQLException {
        return session.canSelectFrom(table, NO_SUCH_TABLE);
    }

    @Override
    public String tableOptions() {
        return " engine = InnoDB";
    }

    @Override
    public boolean createsTablesInTransactions(Session session) {
        return false;
    }

    @Override
    public String rename(QualifiedName from, QualifiedName to) {
        return "rename table " + from.sql() + " to " + to.sql();
    }

    /** A query of the information schema, whose two question marks stand for a table's database and its name. */
    private static Sql about(Session session, QualifiedName table, String query) throws SQLException {
        return Sql.withTexts(query, String.valueOf(session.locate(table).catalog()), table.simpleName());
    }

    @Override
    public Optional<String> whyNoRollback(Session session, QualifiedName table) throws SQLException {
        return session.firstText(about(session, table, """
                select engine from information_schema.tables join information_schema.engines using (engine)
                  where table_schema = ? and table_name = ? and transactions <> 'YES'"""))
                .map(engine -> "its engine, " + engine + ", has no transactions. Change the engine to InnoDB");
    }

    private static boolean isView(Session session, QualifiedName table) throws SQLException {
        return session.hasRows(
                about(
                        session,
                        table,
                        "select 1 from information_schema.tables where table_schema = ? and table_name = ? and table_type = 'VIEW'"));
    }

    @Override
    public Optional<String> whyNotEmptied(Session session, QualifiedName table) throws SQLException {
        if (isView(session, table)) {
            return Optional.of("it is a view");
        }
        return session.firstText(about(session, table, """
                select table_name from information_schema.referential_constraints
                  where unique_constraint_schema = ? and referenced_table_name = ? and delete_rule not in ('NO ACTION', 'RESTRICT')
                  and not (constraint_schema = unique_constraint_schema and table_name = cast(referenced_table_name as binary))""")).map(Dialect::cascadesTo);
    }

    /** Takes a named lock, which is held until the connection closes and not only until the transaction ends. */
    @Override
    public void lock(Session session, long number) throws SQLException {
        if (session.count(Sql.withTexts("select coalesce(get_lock(?, " + A_YEAR_IN_SECONDS + "), 0)", "weir " + number))
                != 1) {
            throw new SQLException("the wait for another run's lock was interrupted");
        }
    }

    @Override
    public String update(QualifiedName table, String staged, List<String> columns, String condition) {
        return "update " + table.sql() + " as present join " + staged + " on " + condition + " set "
                + columns.stream()
                        .map(name -> "present." + name + " = staged." + name)
                        .collect(Collectors.joining(", "));
    }

    @Override
    public JdbcColumn column(JdbcColumn.Metadata column) {
        String name = column.typeName();
        // For tinyint(1) one driver says BOOLEAN and the other BIT, although it holds -128 to 127.
        if (name.equals("boolean") || (name.equals("bit") && column.precision() == 1)) {
            return column.as(Type.INT).withTypeName(BOOLEAN);
        }
        return column.as(
                switch (name) {
                    case "year" -> Type.INT;
                    case "int unsigned", "integer unsigned" -> Type.LONG;
                    case "bigint unsigned" -> Type.decimal(20, 0);
                    case "bit" -> column.precision() < Long.SIZE ? Type.LONG : Type.decimal(20, 0);
                    case "float", "float unsigned" -> Type.FLOAT;
                    case "timestamp" -> Type.TIMESTAMPTZ;
                    case "json" -> Type.ANY;
                    default -> column.standardType();
                });
    }

    @Override
    public List<JdbcColumn> asDeclared(Session session, QualifiedName table, List<JdbcColumn> columns)
            throws SQLException {
        // In MariaDB, json is longtext with a constraint, which only MariaDB's driver reports. A view has no
        // constraints, and
        // a user who may select from it may not have the right to see its definition.
        String definition = isView(session, table)
                ? ""
                : String.valueOf(session.firstRow(new Sql("show create table " + table.sql()))
                        .get(1));
        Map<String, JdbcColumn> declared = new LinkedHashMap<>();
        columns.forEach(column -> declared.put(column.name(), column));
        try (PreparedStatement statement = session.prepare(new Sql("show full columns from " + table.sql()));
                ResultSet row = statement.executeQuery()) {
            while (row.next()) {
                String name = row.getString("Field");
                String type = row.getString("Type").toLowerCase(Locale.ROOT)
                        + (row.getString("Null").equals("NO") ? " not null" : "");
                boolean instants = type.startsWith("datetime") && INSTANT_COMMENT.equals(row.getString("Comment"));
                boolean json =
                        definition.contains("CHECK (json_valid(" + table.names().exact(name) + "))");
                declared.computeIfPresent(
                        name,
                        (unused, column) -> json || column.isJson()
                                ? column.withType(Type.ANY).withTypeName("json")
                                : withDeclaredType(instants ? column.withType(Type.TIMESTAMPTZ) : column, type));
            }
        }
        return List.copyOf(declared.values());
    }

    private static JdbcColumn withDeclaredType(JdbcColumn column, String type) {
        Matcher parts = DECLARED_TYPE.matcher(type);
        if (!parts.lookingAt() || column.typeName().equals(BOOLEAN)) {
            return column;
        }
        int size = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
        return switch (parts.group(1)) {
            case "time", "datetime", "timestamp" -> column.withTypeName(type).withFractionDigits(size);
            case "varchar" -> column.withTypeName(type).withLength(size);
            default -> column.withTypeName(type);
        };
    }

    @Override
    public JdbcColumn newColumn(Session session, Field field, int keyColumns) throws SQLException {
        Type type = field.type();
        int keyBytes = KEY_BYTES / Math.max(1, keyColumns);
        return switch (type.kind()) {
            case BOOLEAN -> JdbcColumn.planned(field, Type.INT, BOOLEAN);
            case INT -> JdbcColumn.planned(field, type, "int");
            case LONG -> JdbcColumn.planned(field, type, "bigint");
            case FLOAT, DOUBLE, DATE -> JdbcColumn.planned(field, type, type.toString());
            case DECIMAL ->
                type.equals(Type.DECIMAL) || type.scale() > PLAIN_DECIMAL_SCALE
                        ? JdbcColumn.planned(field, Type.DECIMAL, "decimal(65," + PLAIN_DECIMAL_SCALE + ")")
                                .withFractionDigits(PLAIN_DECIMAL_SCALE)
                        : JdbcColumn.planned(field, type, type.toString());
            case BYTES -> JdbcColumn.planned(field, type, keyColumns > 0 ? "varbinary(" + keyBytes + ")" : "longblob");
            case TIME -> JdbcColumn.planned(field, type, "time(6)");
            case TIMESTAMP -> JdbcColumn.planned(field, type, "datetime(6)");
            case TIMESTAMPTZ -> JdbcColumn.planned(field, type, "datetime(6) comment '" + INSTANT_COMMENT + "'");
            case ANY, ARRAY, MAP, RECORD -> JdbcColumn.planned(field, Type.ANY, "json");
            case STRING, NULL ->
                keyColumns > 0
                        ? JdbcColumn.planned(field, Type.STRING, "varchar(" + keyBytes / 4 + ")" + exactText(session))
                                .withLength(keyBytes / 4)
                        : JdbcColumn.planned(field, Type.STRING, "longtext" + exactText(session));
        };
    }

    /** Returns a binary collation clause. The default collations treat "a", "A", "á" and "a " as equal. */
    private static String exactText(Session session) throws SQLException {
        boolean mariaDb =
                session.connection().getMetaData().getDatabaseProductVersion().contains("MariaDB");
        return " character set utf8mb4 collate " + (mariaDb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin");
    }

    @Override
    public boolean usuallyHoldsBooleans(JdbcColumn column) {
        return column.typeName().equals(BOOLEAN);
    }

    /** Whether the column has the type {@code timestamp}, which stores an instant and shows it in the session's time zone. */
    private static boolean isTimestamp(JdbcColumn column) {
        return column.typeName().startsWith("timestamp");
    }

    @Override
    public String selected(String expression, JdbcColumn column) {
        String form = switch (column.type().kind()) {
            // The server would send only six digits of a float.
            case FLOAT -> "%s + 0e0";
            case INT, LONG, DECIMAL -> column.typeName().matches("(bit|year|tinyint).*") ? "%s + 0" : "%s";
            case DATE, TIME, TIMESTAMP -> "cast(%s as char)";
            case TIMESTAMPTZ ->
                isTimestamp(column)
                        ? "if(unix_timestamp(%1$s) > 0, concat(timestamp '1970-01-01 00:00:00' + interval unix_timestamp(%1$s) second, 'Z'), cast(%1$s as char))"
                        : "concat(%s, 'Z')";
            default -> "%s";
        };
        return form.formatted(expression);
    }

    /**
     * Reads a value. An invalid date or time, such as 0000-00-00 or 30:15:00, stays text, so its row is rejected unless the field is text.
     */
    @Override
    public @Nullable Object get(ResultSet row, int position, JdbcColumn column) throws SQLException {
        Type type = column.type();
        if (type.isMoment() || type.is(Type.Kind.TIME)) {
            String spelled = row.getString(position);
            if (spelled == null) {
                return null;
            }
            Text text = Text.of(spelled);
            Object value = type.isMoment()
                    ? Moments.moment(text.bytes(), 0, text.length())
                    : Moments.time(text.bytes(), 0, text.length());
            return value == null ? text : value;
        }
        Object value = Dialect.Upserting.super.get(row, position, column);
        if (value instanceof BigDecimal padded && type.equals(Type.DECIMAL)) {
            // The column is wider than Weir's decimals, like the one that a new table has for a plain decimal.
            return Stored.decimal(padded.stripTrailingZeros());
        }
        return type.is(Type.Kind.FLOAT) && value instanceof Double wide ? (Object) wide.floatValue() : value;
    }

    @Override
    public @Nullable Object toStored(@Nullable Object given, JdbcColumn column, ZoneId zone) {
        if (given != null && !(given instanceof Number) && usuallyHoldsBooleans(column)) {
            return Boolean.TRUE.equals(Casts.EXACT.cast(given, Type.BOOLEAN, zone)) ? 1L : 0L;
        }
        Object value = column.fit(given, zone);
        // A timestamp column that is not nullable would store the current time in place of a null.
        if (value == null
                ? isTimestamp(column) && column.typeName().endsWith(" not null")
                : value instanceof Number number && !Numbers.isFinite(number)) {
            throw column.wouldChange(value);
        }
        return value;
    }

    /** An instant is bound in UTC, which is the zone of a session that stages rows. */
    @Override
    public void bind(PreparedStatement statement, int position, @Nullable Object value) throws SQLException {
        Object plain = value;
        if (value instanceof TemporalAccessor) {
            plain = TextWriter.toText(value).toString().replace('T', ' ').replace("Z", "");
        } else if (value instanceof Float narrow) {
            plain = narrow.doubleValue();
        }
        Dialect.Upserting.super.bind(statement, position, plain);
    }

    @Override
    public boolean isPredictable(JdbcColumn column) {
        return PREDICTABLE.matcher(column.typeName()).matches();
    }

    /** Passes an instant as a time in the session's zone, which is how {@code now()} gives it. */
    @Override
    public Sql parameter(Object value) {
        return value instanceof Instant instant
                ? Sql.of("from_unixtime(", epochSeconds(instant), ")")
                : Sql.value(value);
    }

    /**
     * Sorts a {@code timestamp} by epoch seconds. It would otherwise be compared in the session's zone, which may repeat an hour in autumn.
     */
    @Override
    public String sortKey(String expression, JdbcColumn column) {
        return isTimestamp(column) ? "unix_timestamp(" + expression + ")" : expression;
    }

    @Override
    public Sql sortKeyOf(Object value, JdbcColumn column) {
        if (!isTimestamp(column)) {
            return Sql.value(value);
        }
        // The value is not an instant if it is the zero timestamp, read as text, or a local time from a mark of Weir
        // 0.1.
        return value instanceof Instant instant
                ? epochSeconds(instant)
                : Sql.of("coalesce(unix_timestamp(", Sql.value(value), "), 0)");
    }

    private static Sql epochSeconds(Instant instant) {
        return Sql.value(BigDecimal.valueOf(
                Stored.count(instant.truncatedTo(java.time.temporal.ChronoUnit.MICROS), JdbcColumn.MICROS),
                JdbcColumn.MICROS));
    }
}
