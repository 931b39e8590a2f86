package dev.weir.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.Numbers;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.convert.Values;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * SQLite. A column holds whatever it is given, so values are read as they are stored. A time is text in any of several
 * spellings. One writer locks the whole file, so rows are staged in another file, and tasks never lock one that they may be reading.
 */
record SqliteDialect() implements Dialect.Upserting {
    private static final String SCHEME = "jdbc:sqlite:";
    private static final int BUSY_MILLIS = 120_000;
    private static final Pattern NUMBER =
            Pattern.compile("\\s*[+-]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][+-]?[0-9]+)?\\s*");

    @Override
    public String absoluteUrl(String url) {
        String path = url.substring(SCHEME.length());
        if (path.matches("(?is)|.*:memory:.*")) {
            throw new UserException("needs an SQLite database in a file, since each task opens it anew.");
        }
        return path.startsWith("file:") || path.startsWith("/")
                ? url
                : SCHEME + System.getProperty("user.dir") + "/" + path;
    }

    @Override
    public Optional<Path> file(Database database) {
        String path = database.url().substring(SCHEME.length()).replaceFirst("(?s)\\?.*", "");
        return Optional.of(Path.of(
                        path.startsWith("file:")
                                ? URLDecoder.decode(
                                        path.replaceFirst("file:(//localhost)?", "")
                                                .replace("+", "%2B"),
                                        UTF_8)
                                : path)
                .toAbsolutePath());
    }

    @Override
    public Map<String, String> driverProperties(Session.Purpose purpose) {
        // Each sink attaches its own staging database, and by default SQLite allows only ten attached databases.
        Map<String, String> properties =
                new HashMap<>(Map.of("limit_attached", "125", "busy_timeout", Integer.toString(BUSY_MILLIS)));
        // Unless it is opened for reading only, a misspelt path is created as an empty database.
        properties.putAll(
                purpose == Session.Purpose.READ ? Map.of("open_mode", "1") : Map.of("transaction_mode", "IMMEDIATE"));
        return properties;
    }

    @Override
    public void beginReading(Session session) {
        // SQLite's driver streams results without a transaction.
    }

    @Override
    public String limit(int rows) {
        return " limit " + rows;
    }

    @Override
    public Optional<String> remainder(String column, long divisor) {
        return Optional.of("case when typeof(" + column + ") in ('integer', 'null') then " + column + " % " + divisor
                + " else 0 end");
    }

    @Override
    public boolean ignoresLaterStatements() {
        return true;
    }

    @Override
    public String canonicalName(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean exists(Session session, QualifiedName table) throws SQLException {
        return session.hasRows(Sql.withTexts("select 1 from pragma_table_info(?, 'main')", table.simpleName()));
    }

    /** Asks SQLite itself for the key, since the JDBC driver would guess it from the text of the table's definition. */
    @Override
    public List<String> primaryKey(Session session, QualifiedName table) throws SQLException {
        return session.texts(
                Sql.withTexts("select name from pragma_table_info(?) where pk > 0 order by pk", table.simpleName()));
    }

    @Override
    public Database stagingDatabase(Database database, org.apache.hadoop.fs.Path folder) {
        if (!FileSystems.isLocal(folder)) {
            throw new UserException("cannot write to SQLite from a cluster, whose tasks do not share a disk.");
        }
        return new Database(SCHEME + stagingFile(folder).toUri() + "?synchronous=off", "", "", database.zone(), this);
    }

    private static Path stagingFile(org.apache.hadoop.fs.Path folder) {
        return FileSystems.toLocal(folder).resolve("staging.db");
    }

    @Override
    public void attachStaging(Session session, org.apache.hadoop.fs.Path folder, String alias) throws SQLException {
        session.execute(Sql.withTexts(
                "attach database ? as " + alias, stagingFile(folder).toString()));
    }

    /** Creates the staging columns with no type, so that SQLite stores each value unchanged. */
    @Override
    public List<String> createStaging(QualifiedName staging, TargetTable target, String extraColumn) {
        return List.of("create table " + staging.sql() + " (" + target.columnList() + ", " + extraColumn + ")");
    }

    /** Looks for a cascading foreign key only if foreign keys are on, which they are only when the URL enables them. */
    @Override
    public Optional<String> whyNotEmptied(Session session, QualifiedName table) throws SQLException {
        return session.firstText(Sql.withTexts("""
                select child.name from main.sqlite_schema child, pragma_foreign_key_list(child.name) link
                  where child.type = 'table' and link."table" = ? collate nocase and child.name <> link."table" collate nocase
                  and link.on_delete not in ('NO ACTION', 'RESTRICT') and (select * from pragma_foreign_keys)""", table.simpleName())).map(Dialect::cascadesTo);
    }

    @Override
    public boolean countsStoredRows(Session session, QualifiedName table) throws SQLException {
        return !session.hasRows(Sql.withTexts(
                "select 1 from sqlite_schema where type = 'trigger' and tbl_name = ? collate nocase",
                table.simpleName()));
    }

    /**
     * Matches a date or timestamp key with either a space or a T before the time, which lets the index be used. The run fails if the table
     * has the same time in any other spelling.
     */
    @Override
    public String sameKey(Session session, QualifiedName table, JdbcColumn column, String staged) throws SQLException {
        if (!column.type().isMoment()) {
            return Dialect.Upserting.super.sameKey(session, table, column, staged);
        }
        String key = table.names().exact(column.name());
        List<@Nullable Object> odd = session.firstRow(new Sql(
                "select %1$s from %2$s where %3$s in (select %3$s from %4$s) and %5$s not in (select %5$s from %4$s)"
                        .formatted(key, table.sql(), meaning(key), staged, withT(key))));
        if (!odd.isEmpty()) {
            throw new UserException(
                    "finds the key " + Values.describe(odd.get(0)) + " in " + table.simpleName()
                            + ", and spells that time otherwise, so SQLite would keep both. Rewrite the column with datetime().");
        }
        return "present." + key + " in (staged." + key + ", " + withT("staged." + key) + ")";
    }

    /** An expression that is equal for two spellings of one time, and only for those. */
    private static String meaning(String time) {
        return "unixepoch(%1$s) || iif(substr(%1$s, 20, 1) = '.', cast(substr(%1$s, 20) as real), 0.0)".formatted(time);
    }

    /** Returns an expression for the time with a T in place of the space that Weir writes. */
    private static String withT(String time) {
        return "replace(" + time + ", ' ', 'T')";
    }

    /**
     * Sorts dates and timestamps by their instant, to the millisecond, and not by their text. The key is null for text that is not a time.
     */
    @Override
    public String sortKey(String expression, JdbcColumn column) {
        return column.type().isMoment() ? "unixepoch(" + expression + ", 'subsec')" : expression;
    }

    @Override
    public Sql sortKeyOf(Object value, JdbcColumn column) {
        return new Sql(sortKey("?", column), List.of(value));
    }

    /**
     * Derives the type from the words in the declared type, as SQLite does. For an expression, which has none, the driver reports NUMERIC.
     */
    @Override
    public JdbcColumn column(JdbcColumn.Metadata column) {
        String name = column.typeName();
        Type type = switch (name) {
            case "blob" -> Type.BYTES;
            case "bool", "boolean" -> Type.BOOLEAN;
            case "decimal" -> column.decimalType();
            case "datetime" -> Type.TIMESTAMP;
            case "date", "time", "timestamp", "timestamptz" -> Type.parse(name);
            default ->
                name.contains("int")
                        ? Type.LONG
                        : name.matches(".*(char|clob|text).*")
                                ? Type.STRING
                                : name.matches(".*(real|floa|doub).*") ? Type.DOUBLE : Type.ANY;
        };
        return column.as(type).withFractionDigits(JdbcColumn.ALL_DIGITS);
    }

    /** Gives the type {@code any} to columns that are declared with no type, for which the JDBC driver would invent one. */
    @Override
    public List<JdbcColumn> asDeclared(Session session, QualifiedName table, List<JdbcColumn> columns)
            throws SQLException {
        List<String> untyped = session.texts(
                Sql.withTexts("select name from pragma_table_info(?) where type = ''", table.simpleName()));
        return columns.stream()
                .map(column -> untyped.contains(column.name())
                        ? column.withType(Type.ANY).withTypeName("")
                        : column)
                .toList();
    }

    @Override
    public JdbcColumn newColumn(Session session, Field field, int keyColumns) {
        Type type = field.type();
        JdbcColumn column = switch (type.kind()) {
            case ANY, ARRAY, MAP, RECORD, STRING, NULL -> JdbcColumn.planned(field, Type.STRING, "text");
            case DECIMAL, TIMESTAMPTZ -> JdbcColumn.planned(field, type, type.toString());
            case FLOAT -> JdbcColumn.planned(field, Type.DOUBLE, "real");
            default -> new GenericDialect().newColumn(session, field, keyColumns);
        };
        return column.withFractionDigits(JdbcColumn.ALL_DIGITS);
    }

    @Override
    public @Nullable Object get(ResultSet row, int position, JdbcColumn column) throws SQLException {
        Object stored = row.getObject(position);
        // The driver's own decoding would replace bytes that are not text.
        byte[] text = stored instanceof String string && string.indexOf('\uFFFD') >= 0 ? row.getBytes(position) : null;
        return text == null ? JavaValues.fromJava(stored) : Stored.text(text, 0, text.length);
    }

    @Override
    public @Nullable Object toStored(@Nullable Object given, JdbcColumn column, ZoneId zone) {
        Object value = column.fit(given, zone);
        // A column of a type that SQLite does not know, such as uuid, turns text that looks like a number into one.
        if (value instanceof Text text
                && column.type().is(Type.Kind.ANY)
                && !column.typeName().isEmpty()
                && NUMBER.matcher(text.toString()).matches()) {
            throw column.wouldChange(text);
        }
        return value;
    }

    /** Binds maps, lists and the values of a JSON column as JSON text, except numbers, whose text SQLite would convert back and round. */
    @Override
    public void bindStored(PreparedStatement statement, int position, @Nullable Object value, JdbcColumn column)
            throws SQLException {
        boolean json = value instanceof Map
                || value instanceof List
                || (value != null && column.isJson() && !(value instanceof Number));
        bind(statement, position, json ? JsonWriter.toText(value) : value);
    }

    /**
     * Binds a value as one of SQLite's types: integer, double, text or bytes. Times are formatted as SQLite's own functions format them.
     */
    @Override
    public void bind(PreparedStatement statement, int position, @Nullable Object value) throws SQLException {
        Object plain = value;
        if (value instanceof Number number && !(value instanceof Long)) {
            Double floating = Numbers.toDouble(number);
            plain = floating.isNaN() || Numbers.compare(floating, number) != 0 ? exactLong(number) : floating;
        } else if (value instanceof TemporalAccessor) {
            plain = TextWriter.toText(value).toString().replace('T', ' ');
        }
        Dialect.Upserting.super.bind(statement, position, plain);
    }

    private static @Nullable Object exactLong(Number number) {
        try {
            return Casts.EXACT.cast(number, Type.LONG, ZoneOffset.UTC);
        } catch (BadRecordException e) {
            throw new BadRecordException(
                    "cast",
                    "SQLite would change " + Values.describe(number)
                            + ". Round it, or cast it to a double or a string");
        }
    }

    @Override
    public boolean isPredictable(JdbcColumn column) {
        return true;
    }
}
