package dev.weir.connectors.jdbc;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.TextWriter;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL. It also works behind a pooler such as PgBouncer, which may give each transaction to another server connection. So
 * no statement is prepared under a name, and settings and locks last for one transaction. The time zone is the exception,
 * because a pooler tracks it for each client.
 */
record PostgresDialect() implements Dialect.Upserting {
    private static final int LONGEST_NAME = 63;

    /** The driver gives a negative scale as an unsigned number of 11 bits. */
    private static final int SCALE_RANGE = 2048;

    @Override
    public Map<String, String> driverProperties(Session.Purpose purpose) {
        return Map.of(
                "stringtype",
                "unspecified",
                "reWriteBatchedInserts",
                "true",
                "ApplicationName",
                "weir",
                "prepareThreshold",
                "0");
    }

    @Override
    public void configure(Session session, Session.Purpose purpose) throws SQLException {
        // The driver would send the machine's zone. PostgreSQL reads an offset's sign the other way round.
        ZoneId zone = session.database().zone();
        String name = zone instanceof ZoneOffset offset
                ? "UTC"
                        + ZoneOffset.ofTotalSeconds(-offset.getTotalSeconds())
                                .getId()
                                .replace("Z", "")
                : zone.getId();
        session.execute(Sql.withTexts("select set_config('TimeZone', ?, false)", name));
        session.connection().setReadOnly(purpose == Session.Purpose.READ);
    }

    @Override
    public void beginReading(Session session) throws SQLException {
        begin(session, "repeatable read");
    }

    @Override
    public void beginPublishing(Session session) throws SQLException {
        begin(session, "read committed");
    }

    /** Starts a transaction with no idle timeout, since it may be idle for as long as the tasks or the other sinks take. */
    private static void begin(Session session, String isolation) throws SQLException {
        session.connection().setAutoCommit(false);
        session.execute(
                "set transaction isolation level " + isolation + "; set local idle_in_transaction_session_timeout = 0");
    }

    @Override
    public Optional<Sql> shareSnapshot(Session session) throws SQLException {
        beginReading(session);
        return session.firstText(new Sql("select pg_export_snapshot()"))
                .map(name -> new Sql("set transaction snapshot '" + name + "'"));
    }

    @Override
    public String limit(int rows) {
        return " limit " + rows;
    }

    @Override
    public Optional<String> remainder(String column, long divisor) {
        return Optional.of("mod(cast(" + column + " as bigint), " + divisor + ")");
    }

    @Override
    public Optional<String> escapedQuestionMark() {
        return Optional.of("??");
    }

    @Override
    public int longestName() {
        return LONGEST_NAME;
    }

    @Override
    public boolean exists(Session session, QualifiedName table) throws SQLException {
        return session.hasRows(Sql.withTexts("select 1 where to_regclass(?) is not null", table.sql()));
    }

    /** Looks up the table's schema, since a table that is named without one may be in any schema of the search path. */
    @Override
    public Session.Location locate(Session session, QualifiedName table) throws SQLException {
        Optional<String> schema = session.firstText(Sql.withTexts(
                "select nspname from pg_class join pg_namespace n on n.oid = relnamespace where pg_class.oid = to_regclass(?)",
                table.sql()));
        Session.Location written = Dialect.Upserting.super.locate(session, table);
        return new Session.Location(written.catalog(), schema.orElse(written.schema()));
    }

    /**
     * Returns a separate name for each user. By default only a table's owner has rights to it, so users cannot share a table of receipts.
     */
    @Override
    public String receiptTable(Session session) throws SQLException {
        return session.firstText(new Sql("select ('weir_receipts_' || current_user)::name"))
                .orElseThrow();
    }

    @Override
    public Optional<String> whyNotEmptied(Session session, QualifiedName table) throws SQLException {
        return session.firstText(Sql.withTexts("""
                with recursive family(id) as (
                  select ?::regclass::oid union select inhrelid from pg_inherits join family on inhparent = id)
                select ?::text || conrelid::regclass from pg_constraint
                  where confrelid in (table family) and conrelid not in (table family) and confdeltype in ('c', 'n', 'd')
                union all select 'it is a view' from pg_class where oid in (table family) and relkind = 'v'
                union all select 'that would empty ' || oid::regclass || ', which inherits from it' from pg_class
                  where oid in (table family) and oid <> ?::regclass and not relispartition""", table.sql(), Dialect.cascadesTo(""), table.sql()));
    }

    @Override
    public void lock(Session session, long number) throws SQLException {
        session.execute(Sql.of("select pg_advisory_xact_lock(", Sql.value(number), ")"));
    }

    @Override
    public void lockTable(Session session, QualifiedName table) throws SQLException {
        session.execute("lock table " + table.sql() + " in share row exclusive mode");
    }

    @Override
    public boolean countsStoredRows(Session session, QualifiedName table) throws SQLException {
        return !session.hasRows(Sql.withTexts("""
                select 1 from pg_class where oid = ?::regclass
                  and (relhasrules or relkind = 'p' or oid in (select tgrelid from pg_trigger where not tgisinternal))""", table.sql()));
    }

    @Override
    public void checkDeferredConstraints(Session session) throws SQLException {
        session.execute("set constraints all immediate");
    }

    @Override
    public JdbcColumn column(JdbcColumn.Metadata given) {
        boolean array = given.typeName().startsWith("_");
        String name = given.typeName().substring(array ? 1 : 0);
        int scale = given.scale() > SCALE_RANGE / 2 ? given.scale() - SCALE_RANGE : given.scale();
        JdbcColumn.Metadata column =
                new JdbcColumn.Metadata(given.name(), given.typeName(), given.code(), given.precision(), scale);
        Type type = switch (name) {
            case "bool" -> Type.BOOLEAN;
            case "int2", "int4" -> Type.INT;
            case "int8" -> Type.LONG;
            case "numeric" -> column.decimalType();
            case "float4" -> Type.FLOAT;
            case "float8" -> Type.DOUBLE;
            case "bytea" -> Type.BYTES;
            case "date", "time", "timestamp", "timestamptz" -> Type.parse(name);
            case "json", "jsonb" -> Type.ANY;
            case "money", "timetz" -> Type.STRING;
            default -> column.standardType();
        };
        return column.as(type)
                .withType(array ? Type.array(type) : type)
                .withLength(name.equals("varchar") || name.equals("bpchar") ? column.precision() : 0);
    }

    @Override
    public JdbcColumn newColumn(Session session, Field field, int keyColumns) {
        Type type = field.type();
        return switch (type.kind()) {
            case ANY, ARRAY, MAP, RECORD -> JdbcColumn.planned(field, Type.ANY, "jsonb");
            case STRING, NULL -> JdbcColumn.planned(field, Type.STRING, "text");
            case BYTES -> JdbcColumn.planned(field, type, "bytea");
            case DECIMAL -> JdbcColumn.planned(field, type, type.toString());
            default -> new GenericDialect().newColumn(session, field, keyColumns);
        };
    }

    @Override
    public @Nullable Object get(ResultSet row, int position, JdbcColumn column) throws SQLException {
        if (column.type().is(Type.Kind.ARRAY)) {
            java.sql.Array array = row.getArray(position);
            return array == null
                    ? null
                    : elements(array, column.withType(column.type().element()));
        }
        Object value = Dialect.Upserting.super.get(row, position, column);
        if (value instanceof TemporalAccessor moment && isOutOfRange(moment)) {
            throw Casts.misfit(Text.of(row.getString(position)), column.type());
        }
        return value;
    }

    /** Whether the value is the greatest or the least Java value, which the JDBC driver returns for infinity and for 24:00. */
    private static boolean isOutOfRange(TemporalAccessor moment) {
        return moment instanceof Instant instant
                ? instant.equals(OffsetDateTime.MAX.toInstant()) || instant.equals(OffsetDateTime.MIN.toInstant())
                : moment instanceof LocalTime
                        ? moment.equals(LocalTime.MAX)
                        : Math.abs(moment.get(ChronoField.YEAR)) == Year.MAX_VALUE;
    }

    private List<@Nullable Object> elements(java.sql.Array array, JdbcColumn element) throws SQLException {
        if (array.toString().matches("(?s)\\{\\{.*|\\[.*")) {
            throw new BadRecordException(
                    "type", "the array has several dimensions, or does not start at 1. Select it with to_jsonb");
        }
        List<@Nullable Object> elements = new ArrayList<>();
        try (ResultSet each = array.getResultSet()) {
            while (each.next()) {
                elements.add(get(each, 2, element));
            }
        }
        return elements;
    }

    @Override
    public @Nullable Object toStored(@Nullable Object given, JdbcColumn column, ZoneId zone) {
        Object value = column.fit(given, zone);
        requireUnchanged(value, column);
        return value;
    }

    /** Rejects text that a money, interval, timetz or name column would silently round or truncate. */
    private static void requireUnchanged(@Nullable Object value, JdbcColumn column) {
        if (value instanceof List<?> elements) {
            elements.forEach(element -> requireUnchanged(element, column));
        } else if (value instanceof Text text) {
            boolean changes = switch (column.typeName()) {
                case "money", "_money" -> text.toString().matches(".*\\.[0-9]{2}0*[1-9].*");
                case "interval", "_interval", "timetz", "_timetz" ->
                    text.toString()
                            .matches(".*([0-9]:[0-9]+\\.[0-9]{%1$d}0*[1-9].*|\\.[0-9]{%1$d}0*[1-9][0-9]* *[sS].*)"
                                    .formatted(column.fractionDigits()));
                case "name", "_name" -> text.length() > LONGEST_NAME;
                default -> false;
            };
            if (changes) {
                throw column.wouldChange(text);
            }
        }
    }

    @Override
    public void bindStored(PreparedStatement statement, int position, @Nullable Object value, JdbcColumn column)
            throws SQLException {
        if (value instanceof List<?> elements && column.type().is(Type.Kind.ARRAY)) {
            String[] texts = elements.stream()
                    .map(element -> element == null ? null : elementText(element, column))
                    .toArray(String[]::new);
            statement.setArray(
                    position,
                    statement.getConnection().createArrayOf(column.typeName().substring(1), texts));
        } else {
            Dialect.Upserting.super.bindStored(statement, position, value, column);
        }
    }

    private static String elementText(Object element, JdbcColumn column) {
        return element instanceof byte[] bytes
                ? "\\x" + HexFormat.of().formatHex(bytes)
                : (column.isJson() ? JsonWriter.toText(element) : TextWriter.toText(element)).toString();
    }

    @Override
    public boolean isPredictable(JdbcColumn column) {
        return true;
    }
}
