package dev.weir.connectors.jdbc;

import dev.weir.api.BadRecordException;
import dev.weir.api.Destroyable;
import dev.weir.api.UserException;
import dev.weir.api.io.Source;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table or a query. The first split has no lower bound and takes the nulls, and the last has no upper bound, so together they cover
 * every row. Where the database can share a snapshot, all splits read one that the driver holds open.
 */
class JdbcSource implements Source, Destroyable {
    private static final long serialVersionUID = 1;

    /** The size assumed for each split, large so that the source is never treated as small. No database reports a result's size cheaply. */
    private static final long BYTES_OF_A_SPLIT = 256 << 20;

    private final SourceRows rows;
    private final Reading reading;
    private transient @Nullable Session snapshotHolder;

    /**
     * How the rows are read.
     *
     * @param schema the types that the records get
     * @param splitBy a column's name, or empty
     */
    record Reading(Schema schema, BooleanGuesses booleans, String splitBy, int splits) implements Serializable {}

    /**
     * The rows that a run reads.
     *
     * @param list the select list
     */
    record Selection(Sql list, Sql condition) {}

    /** @param useSnapshot the statement that joins the driver's snapshot, if it holds one */
    record Range(Sql query, @Nullable Sql useSnapshot, int number, long bytes) implements Split {}

    JdbcSource(SourceRows rows, Reading reading) {
        this.rows = rows;
        this.reading = reading;
    }

    final SourceRows rows() {
        return rows;
    }

    /** Returns the columns and rows to read. It is called in the driver when the job starts. */
    Selection select(Session session) throws SQLException {
        return new Selection(new Sql(rows.everyColumn()), SourceRows.ALL);
    }

    /** Returns a task's filter for rows that were already read, or null if every selected row is passed on. */
    @Nullable
    OverlapFilter newFilter() {
        return null;
    }

    /** Called in the driver once every split has been read to its end. */
    void finished(List<JdbcReader.Finding> findings) {}

    @Override
    public final boolean hasStoredTypes() {
        return true;
    }

    @Override
    public final long bytes() {
        return reading.splits() * BYTES_OF_A_SPLIT;
    }

    @Override
    public final List<Split> splits(long splitBytes, Configuration configuration) throws IOException {
        Database database = rows.database();
        // A sample asks for the input in one piece.
        int count = splitBytes == Long.MAX_VALUE ? 1 : reading.splits();
        destroy();
        boolean sharing = false;
        try {
            Session session = database.open(Session.Purpose.READ, configuration);
            snapshotHolder = session;
            Sql useSnapshot =
                    count > 1 ? database.dialect().shareSnapshot(session).orElse(null) : null;
            Selection selection = select(session);
            List<Split> ranges = new ArrayList<>();
            for (Sql part : count > 1 ? cut(selection.condition(), session) : List.of(selection.condition())) {
                ranges.add(new Range(
                        rows.select(selection.list(), part),
                        useSnapshot,
                        ranges.size(),
                        Math.min(splitBytes, 1L << 50)));
            }
            sharing = useSnapshot != null;
            return ranges;
        } catch (SQLException e) {
            throw new UserException(
                    "The source of " + rows.title() + " " + database.failure(e).reason(), e);
        } finally {
            if (!sharing) {
                destroy();
            }
        }
    }

    /** Divides the condition {@code wanted} into one condition for each split, by ranges of the {@code split-by} column. */
    private List<Sql> cut(Sql wanted, Session session) throws SQLException {
        JdbcColumn stored = rows.column(reading.splitBy());
        List<Object> bounds = bounds(stored, wanted, session);
        if (bounds.isEmpty()) {
            return List.of(wanted);
        }
        // A column's declared type need not be that of its values.
        JdbcColumn column = stored.withType(Values.typeOf(bounds.get(0)));
        List<Sql> parts = new ArrayList<>();
        parts.add(Sql.of(
                wanted,
                " and (",
                rows.compare(column, "<", bounds.get(0)),
                " or " + rows.sortKey(column) + " is null)"));
        for (int i = 0; i < bounds.size(); i++) {
            Sql from = Sql.of(wanted, " and ", rows.compare(column, ">=", bounds.get(i)));
            parts.add(
                    i + 1 < bounds.size() ? Sql.of(from, " and ", rows.compare(column, "<", bounds.get(i + 1))) : from);
        }
        return parts;
    }

    private List<Object> bounds(JdbcColumn column, Sql wanted, Session session) throws SQLException {
        String ends = Stream.of("min", "max")
                .map(end -> session.dialect().selected(end + "(" + rows.quoted(column) + ")", column))
                .collect(Collectors.joining(", "));
        try {
            List<@Nullable Object> found = session.rows(rows.select(ends, wanted), 1, List.of(column, column))
                    .get(0);
            return SplitBoundaries.between(found.get(0), found.get(1), reading.splits());
        } catch (BadRecordException infinite) {
            return List.of();
        }
    }

    @Override
    public final SplitReader open(Split split, TaskContext task, Configuration configuration) throws IOException {
        return new JdbcReader(rows, reading, (Range) split, newFilter(), task, configuration);
    }

    @Override
    public final Optional<Revision> verify(List<Serializable> findings) {
        List<JdbcReader.Finding> found =
                findings.stream().map(JdbcReader.Finding.class::cast).toList();
        if (!found.isEmpty() && found.stream().allMatch(JdbcReader.Finding::complete)) {
            finished(found);
        }
        return reading.booleans()
                .revise(found.stream()
                        .flatMap(finding -> finding.notBooleans().stream())
                        .collect(Collectors.toSet()));
    }

    @Override
    public final String describe(String file, long offset, Configuration configuration) {
        return "a row of " + rows.title();
    }

    @Override
    public final void destroy() throws IOException {
        try (Session unused = snapshotHolder) {
            snapshotHolder = null;
        } catch (SQLException e) {
            throw new IOException(rows.database().failure(e).reason(), e);
        }
    }
}
