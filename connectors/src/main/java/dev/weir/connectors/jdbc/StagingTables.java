package dev.weir.connectors.jdbc;

import dev.weir.api.UserException;
import dev.weir.api.io.Sink;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The temporary tables of one sink in one run. Their names start with the run's id, and so with its time.
 *
 * @param target the sink's table, beside which they lie
 */
record StagingTables(Database database, QualifiedName target, Sink.Staging staging) {
    /** The column that says which task attempt staged a row. */
    static final String ATTEMPT = "weir_attempt";

    static final String ATTEMPT_TYPE = "varchar(100)";

    private static final String PREFIX = "weir_staging_";
    private static final Pattern NAME =
            Pattern.compile(PREFIX + "[0-9]{8}_[0-9]{6}_[0-9a-f]{8}(_[0-9]+)?_sink_[0-9]+(_[rn])?");

    /** A staging table of this age belongs to a run that has died. */
    private static final Duration ABANDONED = Duration.ofDays(7);

    private String stem() {
        return PREFIX
                + (staging.runId() + "_" + staging.folder().getName())
                        .replaceAll("\\W", "_")
                        .toLowerCase(Locale.ROOT);
    }

    /** Whether rows are staged in another database, so that nothing touches the target's before the run publishes. */
    boolean areSeparate() {
        return !database.dialect().stagingDatabase(database, staging.folder()).equals(database);
    }

    /** The table that the tasks fill. */
    QualifiedName rows() {
        return areSeparate() ? target.sibling(stem()).unqualified() : target.sibling(stem());
    }

    /** The table that gets a row in the transaction that moves the staged ones, so that they are never moved twice. */
    private QualifiedName applied() {
        return target.sibling(stem() + "_r");
    }

    /** The name under which a new target is filled, where a transaction cannot create a table. */
    QualifiedName newTarget() {
        return target.sibling(stem() + "_n");
    }

    void create(TargetTable table, Session session) throws SQLException {
        dropAbandoned(session);
        Dialect dialect = session.dialect();
        for (String statement : table.exists()
                ? dialect.createStaging(rows(), table, ATTEMPT)
                : List.of(table.named(rows()).create(dialect, ", " + ATTEMPT + " " + ATTEMPT_TYPE))) {
            session.execute(statement);
        }
        if (!areSeparate()) {
            createApplied(session);
        }
    }

    private void createApplied(Session session) throws SQLException {
        session.execute("create table " + applied().sql() + " (applied integer not null primary key)"
                + session.dialect().tableOptions());
    }

    private void dropAbandoned(Session session) throws SQLException {
        String limit = PREFIX
                + LocalDate.ofInstant(Instant.now().minus(ABANDONED), ZoneOffset.UTC)
                        .format(DateTimeFormatter.BASIC_ISO_DATE);
        for (String name : session.tablesStartingWith(target.sibling(PREFIX))) {
            if (NAME.matcher(name).matches() && name.compareTo(limit) < 0) {
                try {
                    session.execute("drop table " + target.sibling(name).sql());
                } catch (SQLException anotherUsers) {
                    // The table probably belongs to another user, whose next run will drop it.
                }
            }
        }
    }

    /** Records in the open transaction that the rows are being moved. It returns false if an earlier transaction has moved them. */
    boolean markApplied(Session session) throws SQLException {
        // Take the lock first, since the commit of a run that has just died may still be in progress.
        session.dialect().lock(session, Hashes.of(Text.of(stem())));
        if (areSeparate() && !session.exists(applied())) {
            createApplied(session);
        }
        if (session.hasRows(new Sql("select applied from " + applied().sql()))) {
            return false;
        }
        session.execute("insert into " + applied().sql() + " values (1)");
        return true;
    }

    /** Returns a subquery, called {@code staged}, of the rows that these task attempts staged. */
    String rowsOf(List<String> attempts, TargetTable table, Session session) throws SQLException {
        session.dialect().attachStaging(session, staging.folder(), stem());
        requireSameTypes(table, session);
        return "(select " + table.columnList() + " from " + rows().sql() + " where " + ATTEMPT + " in ("
                + Stream.concat(Stream.of(""), attempts.stream())
                        .map(attempt -> "'" + attempt.replaceAll("\\W", "") + "'")
                        .collect(Collectors.joining(", "))
                + ")) staged";
    }

    /** Fails if the target's column types differ from the staging table's. The tasks checked the values only against the staging types. */
    private void requireSameTypes(TargetTable table, Session session) throws SQLException {
        List<JdbcColumn> staged =
                session.columnsOf(new Sql("(select " + table.columnList() + " from " + rows().sql() + ") staged"));
        List<JdbcColumn> present = session.columnsOf(new Sql(
                "(select " + table.columnList() + " from " + table.name().sql() + ") present"));
        for (int slot = 0; slot < staged.size(); slot++) {
            JdbcColumn from = staged.get(slot);
            JdbcColumn to = present.get(slot);
            boolean untyped = from.type().is(Type.Kind.ANY) || to.type().is(Type.Kind.ANY);
            if (!untyped
                    && !(from.type().equals(to.type())
                            && from.fractionDigits() <= to.fractionDigits()
                            && from.length() == to.length())) {
                throw new UserException("staged the column \"" + to.name() + "\" as " + from.typeName()
                        + ", and it is now another type in "
                        + target.simpleName() + ": " + to.typeName()
                        + ". The table was created or altered after the run began. Run again or, if"
                        + " two stages create it, give their fields the same types.");
            }
        }
    }

    void drop(Session session) throws SQLException {
        session.dropIfExists(target.sibling(stem()));
        session.dropIfExists(newTarget());
        // Drop this marker table last. Without it, rows that are still staged would seem not to have been moved.
        session.dropIfExists(applied());
    }
}
