package dev.weir.connectors.jdbc;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.io.Incremental;
import dev.weir.values.batch.Selection;
import dev.weir.values.convert.Values;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows that no earlier run has passed on, up to the greatest value that there is when its job starts.
 *
 * <p>A row may commit after a row with a greater value. So each run reads the newest rows below the mark again, and passes on those that
 * the mark's {@link Overlap} does not have. Older rows are only counted, and the run fails if a new row appears among them.
 */
final class IncrementalSource extends JdbcSource implements Incremental {
    private static final long serialVersionUID = 1;

    private final RowIdentity identity;
    private final @Nullable Overlap earlier;
    private final transient Mark mark;
    private final transient JdbcColumn column;
    private final transient int overlapRows;
    private transient @Nullable Extent extent;
    private transient @Nullable String after;

    /**
     * What the driver found when the job started.
     *
     * @param greatest the next mark's value
     * @param counted the summaries of the rows that the tasks do not read
     * @param nextFloor the value above which the next overlap lies, or null if it starts where the present one does
     */
    private record Extent(
            @Nullable Object greatest,
            List<CountedRange> counted,
            @Nullable Object nextFloor) {}

    IncrementalSource(SourceRows rows, Reading reading, Mark mark, RowIdentity identity, int overlapRows) {
        super(rows, reading);
        this.mark = mark;
        this.identity = identity;
        this.overlapRows = overlapRows;
        // A declared type tells the dialect how to order a column that holds times as text.
        this.column = rows.column(mark.column())
                .withType(reading.schema().field(rows.slotOf(mark.column())).type());
        this.earlier = mark.overlap() == null || mark.value() == null
                ? null
                : mark.overlap().adaptedTo(identity);
        Optional<String> lost =
                earlier == null ? Optional.empty() : earlier.identity().columnLostFrom(rows);
        if (lost.isPresent()) {
            throw new UserException(
                    "cannot tell which rows have come late, because the mark knows rows by the column \"" + lost.get()
                            + "\", which is gone or has another type. " + mark.waysOut());
        }
    }

    private String subject() {
        return "\"" + mark.column() + "\" of " + rows().title();
    }

    @Override
    Selection select(Session session) throws SQLException {
        IncrementalColumn values = new IncrementalColumn(rows(), column, session);
        if (values.hasNulls()) {
            throw new UserException(
                    subject()
                            + " has nulls, so `incremental` cannot tell whether those rows are new. Leave them out in a `query`, or fill them.");
        }
        Object last = mark.value();
        Object floor = earlier == null ? null : earlier.floor();
        Object nextFloor;
        Object greatest;
        try {
            // The floor is asked for first, so that rows which come in between cannot put it above the greatest value.
            nextFloor = values.nextFloor(overlapRows, floor);
            greatest = values.greatest(1, last).stream().findFirst().orElse(last);
        } catch (BadRecordException e) {
            throw new UserException(
                    "One of the greatest values in " + subject() + " cannot be a mark: " + e.reason() + ".", e);
        }
        Sql unsummarised;
        if (earlier != null) {
            extent = new Extent(greatest, recount(earlier, values), nextFloor);
            unsummarised = values.above(floor);
        } else {
            requireNoUnknownTies(values);
            // The rows up to the mark count as read. Those that will be in the next overlap are read only for their
            // fingerprints.
            List<Object> ends = nextFloor == null || last == null ? List.of() : List.of(nextFloor);
            extent = new Extent(greatest, values.count(ends, values.upTo(last), identity), nextFloor);
            unsummarised = Sql.of("(", values.above(nextFloor), " or ", values.above(last), ")");
        }
        return new Selection(
                Sql.of(
                        rows().everyColumn() + ", ",
                        flag(values.upTo(last), OverlapFilter.UP_TO_MARK),
                        " + ",
                        flag(values.above(nextFloor), OverlapFilter.IN_NEXT_OVERLAP),
                        " as weir_flags"),
                Sql.of(unsummarised, " and ", values.upTo(greatest)));
    }

    private static Sql flag(Sql condition, int flag) {
        return Sql.of("case when ", condition, " then " + flag + " else 0 end");
    }

    /** Fails if rows have arrived at the value of a version 1 mark. Such a mark records how many rows had its value, but not which. */
    private void requireNoUnknownTies(IncrementalColumn values) throws SQLException {
        Object last = mark.value();
        if (last != null
                && mark.rowsAtValue().isPresent()
                && values.countAt(last) > mark.rowsAtValue().getAsLong()) {
            throw new UserException("More rows have come with " + subject() + " at the mark, " + Values.describe(last)
                    + ", and this mark is from a version of Weir that did not record"
                    + " which it had read. To go on without them, remove `rows` from " + mark.path()
                    + ". To read that value again, remove `rows` and lower `value`.");
        }
    }

    /** Counts the rows below the overlap again, and fails if late rows have arrived among them. */
    private List<CountedRange> recount(Overlap overlap, IncrementalColumn values) throws SQLException {
        List<CountedRange> before = overlap.below();
        List<CountedRange> now =
                values.count(before.stream().map(CountedRange::upTo).toList(), SourceRows.ALL, identity);
        for (int i = 0; i < now.size(); i++) {
            if (now.get(i)
                    .hasGrownSince(
                            before.get(i),
                            identity.numberedBy().equals(overlap.identity().numberedBy()))) {
                throw new UserException("Rows have come late with " + subject()
                        + (i == 0
                                ? ""
                                : " above " + Values.describe(before.get(i - 1).upTo()) + " and")
                        + " at or below " + Values.describe(before.get(i).upTo())
                        + ". The mark remembers only the newest "
                        + overlap.newest().size()
                        + " rows, so Weir cannot tell which they are. " + mark.waysOut()
                        + " For the future, raise `overlap` or use a finer column.");
            }
        }
        return now;
    }

    @Override
    OverlapFilter newFilter() {
        return new OverlapFilter(rows(), identity, earlier);
    }

    @Override
    void finished(List<JdbcReader.Finding> findings) {
        List<OverlapFilter.Seen> seen =
                findings.stream().map(finding -> requireNonNull(finding.seen())).toList();
        if (earlier != null && !earlier.identity().isKey()) {
            requireNoEdits(earlier, seen);
        }
        Extent found = requireNonNull(extent);
        List<CountedRange> below = new ArrayList<>(found.counted());
        if (found.nextFloor() != null) {
            // Without an earlier overlap, the driver has counted the first part of this same range.
            CountedRange range =
                    earlier == null && !below.isEmpty() ? below.remove(0) : CountedRange.empty(found.nextFloor());
            for (OverlapFilter.Seen split : seen) {
                range = range.and(split.older(found.nextFloor()));
            }
            below.add(range);
        }
        List<RowIdentity.Fingerprint> newest =
                seen.stream().flatMap(split -> split.newest().stream()).toList();
        if (identity.isKey() && Set.copyOf(newest).size() < newest.size()) {
            throw new UserException("several rows of " + rows().title() + " have the same values in "
                    + String.join(", ", identity.columns())
                    + ", so `incremental` cannot tell them apart. Name the columns that identify a row in `keys`.");
        }
        long newestRows =
                seen.stream().mapToLong(OverlapFilter.Seen::newestRows).sum();
        if (newestRows > Overlap.CAPACITY) {
            below.add(new CountedRange(requireNonNull(found.greatest()), newestRows, null, null));
            newest = List.of();
        }
        after = mark.at(found.greatest(), new Overlap(identity, CountedRange.bounded(below), newest));
    }

    /** Fails if a remembered row is gone and an unknown row has its incremental value. Without a key, that may be an edit or a new row. */
    private void requireNoEdits(Overlap overlap, List<OverlapFilter.Seen> seen) {
        Map<RowIdentity.Fingerprint, Integer> missing = new HashMap<>();
        overlap.newest().forEach(row -> missing.merge(row, 1, Integer::sum));
        Map<Long, String> ties = new HashMap<>();
        for (OverlapFilter.Seen split : seen) {
            split.recognised().forEach(row -> missing.merge(row, -1, Integer::sum));
            ties.putAll(split.ties());
        }
        missing.forEach((row, count) -> {
            if (count > 0 && ties.containsKey(row.value())) {
                throw new UserException("the row with " + ties.get(row.value()) + " in " + subject()
                        + " is not the one that was read before, and with no key Weir cannot tell"
                        + " whether it is new or was edited. Name the columns that identify a row in `keys`. If that is \""
                        + mark.column()
                        + "\" alone, nothing more is needed. Otherwise the keys apply only to later runs. "
                        + mark.waysOut());
            }
        });
    }

    @Override
    public String markPath() {
        return mark.path();
    }

    @Override
    public String markBefore() {
        return mark.text();
    }

    @Override
    public String markAfter() {
        return requireNonNull(after, "The source has not been read to its end");
    }
}
