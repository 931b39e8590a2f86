package dev.weir.connectors.jdbc;

import java.io.Serializable;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Everything that differs between databases. The defaults are standard SQL and JDBC. To add a database, implement this and
 * name it in {@link #of}.
 */
interface Dialect extends TypeMapping, Serializable {
    static Dialect of(String url) {
        return switch (url.replaceFirst("(?s)^jdbc:([^:]*):.*", "$1")) {
            case "postgresql" -> new PostgresDialect();
            case "sqlite" -> new SqliteDialect();
            case "mariadb", "mysql" -> new MariaDbDialect();
            case "oracle" -> new OracleDialect();
            case "sqlserver" -> new SqlServerDialect();
            default -> new GenericDialect();
        };
    }

    // Connections

    /** The URL in a form that means the same database to every task. */
    default String absoluteUrl(String url) {
        return url;
    }

    /** The local file of a database that connecting would create. */
    default Optional<Path> file(Database database) {
        return Optional.empty();
    }

    default Map<String, String> driverProperties(Session.Purpose purpose) {
        return Map.of();
    }

    /** Sets up a new connection. */
    default void configure(Session session, Session.Purpose purpose) throws SQLException {}

    /** Starts a transaction to read in. Most drivers stream a result only inside one. */
    default void beginReading(Session session) throws SQLException {
        session.connection().setAutoCommit(false);
    }

    /** Starts the transaction that publishes. Each of its statements must see what other runs have committed by then. */
    default void beginPublishing(Session session) throws SQLException {
        session.connection().setAutoCommit(false);
    }

    // Reading

    /**
     * Starts a transaction whose snapshot other sessions can share, and returns the statement with which they join it. Returns empty if the
     * database cannot share snapshots.
     */
    default Optional<Sql> shareSnapshot(Session session) throws SQLException {
        return Optional.empty();
    }

    /** The fetch size that makes the driver stream a result, about so many rows at a time. */
    default int fetchSize(Session session, int rows) throws SQLException {
        return rows;
    }

    /** Closes a connection whose result has not been read to its end. */
    default void abandon(Session session) throws SQLException {
        session.close();
    }

    /** Returns the clause after {@code order by} that limits a result to its first rows, or an empty string if the dialect has none. */
    default String limit(int rows) {
        return "";
    }

    /** The expression for the remainder of a whole number, with that number's sign, or nothing if this dialect has none. */
    default Optional<String> remainder(String column, long divisor) {
        return Optional.empty();
    }

    // Users' statements and names

    /** How to write a question mark that is not a parameter, where the database has such an operator. */
    default Optional<String> escapedQuestionMark() {
        return Optional.empty();
    }

    /** Whether the driver runs only the first of several statements, and reports nothing. */
    default boolean ignoresLaterStatements() {
        return false;
    }

    /** Returns the length in bytes beyond which the database silently truncates a name. */
    default int longestName() {
        return Integer.MAX_VALUE;
    }

    /** A form of a table's name that is equal for all the spellings which mean that table. */
    default String canonicalName(String name) {
        return name;
    }

    // Tables

    /**
     * Whether the table exists. An implementation must not abort the open transaction, or mistake a lost connection for a missing table.
     */
    default boolean exists(Session session, QualifiedName table) throws SQLException {
        return session.tablesStartingWith(table).contains(table.simpleName());
    }

    default Session.Location locate(Session session, QualifiedName table) throws SQLException {
        List<String> parts = table.parts();
        String qualifier = parts.size() > 1 ? parts.get(parts.size() - 2) : null;
        if (!session.connection().getMetaData().supportsSchemasInTableDefinitions()) {
            return new Session.Location(qualifier == null ? session.connection().getCatalog() : qualifier, null);
        }
        return new Session.Location(
                parts.size() > 2
                        ? parts.get(parts.size() - 3)
                        : session.connection().getCatalog(),
                qualifier == null ? session.connection().getSchema() : qualifier);
    }

    /** The names of the primary key's columns, in order, or none. */
    default List<String> primaryKey(Session session, QualifiedName table) throws SQLException {
        Session.Location place = session.locate(table);
        Map<Integer, String> columns = new TreeMap<>();
        try (ResultSet part = session.connection()
                .getMetaData()
                .getPrimaryKeys(place.catalog(), place.schema(), table.simpleName())) {
            while (part.next()) {
                columns.put(part.getInt("KEY_SEQ"), part.getString("COLUMN_NAME"));
            }
        }
        return List.copyOf(columns.values());
    }

    /** What follows the columns in {@code create table}. */
    default String tableOptions() {
        return "";
    }

    /** Whether {@code create table} is a part of the open transaction. If it is not, it usually commits that transaction. */
    default boolean createsTablesInTransactions(Session session) throws SQLException {
        DatabaseMetaData about = session.connection().getMetaData();
        return about.supportsDataDefinitionAndDataManipulationTransactions()
                && !about.dataDefinitionCausesTransactionCommit();
    }

    default String rename(QualifiedName from, QualifiedName to) {
        return "alter table " + from.sql() + " rename to " + to.names().exact(to.simpleName());
    }

    // Writing

    /** Returns the database that holds the staging table of the sink with this staging folder. By default it is the target database. */
    default Database stagingDatabase(Database database, org.apache.hadoop.fs.Path folder) {
        return database;
    }

    /** Makes the tables of a separate {@link #stagingDatabase} visible to a session. */
    default void attachStaging(Session session, org.apache.hadoop.fs.Path folder, String alias) throws SQLException {}

    /** The statements that make an empty table with the target's columns and one more column of text, but no constraints. */
    default List<String> createStaging(QualifiedName staging, TargetTable target, String extraColumn) {
        return List.of(
                "create table " + staging.sql() + tableOptions() + " as select " + target.columnList() + " from "
                        + target.name().sql() + " where 1 = 0",
                "alter table " + staging.sql() + " add " + extraColumn + " " + StagingTables.ATTEMPT_TYPE);
    }

    /** The name of the table in which this session's user keeps receipts. */
    default String receiptTable(Session session) throws SQLException {
        return "weir_receipts";
    }

    /** Says why a write to an existing table could not be rolled back, if it could not. */
    default Optional<String> whyNoRollback(Session session, QualifiedName table) throws SQLException {
        return session.connection().getMetaData().supportsTransactions()
                ? Optional.empty()
                : Optional.of("the database has no transactions");
    }

    /** Says how deleting the rows of a table would change another, if it would. */
    default Optional<String> whyNotEmptied(Session session, QualifiedName table) throws SQLException {
        Session.Location place = session.locate(table);
        try (ResultSet key = session.connection()
                .getMetaData()
                .getExportedKeys(place.catalog(), place.schema(), table.simpleName())) {
            while (key.next()) {
                String child = key.getString("FKTABLE_NAME");
                boolean itself = child.equals(table.simpleName())
                        && Objects.equals(key.getString("FKTABLE_SCHEM"), key.getString("PKTABLE_SCHEM"));
                int rule = key.getInt("DELETE_RULE");
                if (!itself
                        && rule != DatabaseMetaData.importedKeyNoAction
                        && rule != DatabaseMetaData.importedKeyRestrict) {
                    return Optional.of(cascadesTo(child));
                }
            }
        }
        return Optional.empty();
    }

    static String cascadesTo(@Nullable Object child) {
        return "a foreign key would carry the deletion on to " + child;
    }

    /**
     * Takes the advisory lock with this number until the transaction ends, waiting for any other run that holds it. The default does
     * nothing.
     */
    default void lock(Session session, long number) throws SQLException {}

    /** Keeps other writers out of a table to the end of the transaction. */
    default void lockTable(Session session, QualifiedName table) throws SQLException {}

    /**
     * Whether an update count lower than the number of rows given means that rows were lost. It does not if a trigger may store them
     * elsewhere.
     */
    default boolean countsStoredRows(Session session, QualifiedName table) throws SQLException {
        return false;
    }

    /** Checks the constraints that would otherwise be checked by the commit. */
    default void checkDeferredConstraints(Session session) throws SQLException {}

    /** A dialect that supports upserts. In its SQL the target's rows have the alias {@code present}, and the new rows {@code staged}. */
    interface Upserting extends Dialect {
        /** The statement that copies these columns from each staged row to the present rows that meet the condition. */
        default String update(QualifiedName table, String staged, List<String> columns, String condition) {
            return "update " + table.sql() + " as present set "
                    + columns.stream().map(name -> name + " = staged." + name).collect(Collectors.joining(", "))
                    + " from " + staged + " where " + condition;
        }

        /** The condition that a present and a staged row have the same value in a column of the key. */
        default String sameKey(Session session, QualifiedName table, JdbcColumn column, String staged)
                throws SQLException {
            String key = table.names().exact(column.name());
            return "present." + key + " = staged." + key;
        }
    }
}
