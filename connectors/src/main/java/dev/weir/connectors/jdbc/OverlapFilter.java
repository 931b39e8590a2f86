package dev.weir.connectors.jdbc;

import dev.weir.values.convert.Values;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Drops the rows of one split that an earlier run has passed on, and collects what the next mark must remember. The mark is built from what
 * the tasks saw, so it agrees with their output even where they share no snapshot with the driver.
 *
 * <p>Only the database knows how its values compare, so the query computes the two flags below for each row.
 */
final class OverlapFilter {
    /** The row's value is not above the mark. */
    static final int UP_TO_MARK = 1;

    /** The row is in the next mark's overlap. */
    static final int IN_NEXT_OVERLAP = 2;

    private final Function<@Nullable Object[], RowIdentity.Fingerprint> fingerprint;
    private final @Nullable Function<@Nullable Object[], RowIdentity.Fingerprint> earlierFingerprint;
    private final int valueSlot;
    private final int keySlot;
    private final int summedSlot;

    /** For each fingerprint in the mark, how many of its rows this split has not read yet. */
    private final Map<RowIdentity.Fingerprint, Integer> expected = new HashMap<>();

    private final Set<Long> earlierValues = new HashSet<>();
    private final List<RowIdentity.Fingerprint> recognised = new ArrayList<>();
    private final Map<Long, String> ties = new HashMap<>();
    private final List<RowIdentity.Fingerprint> newest = new ArrayList<>();
    private long newestRows;
    private long olderRows;
    private @Nullable Number greatestOlderKey;
    private long olderChecksum;

    /**
     * What the filter saw in one split.
     *
     * @param recognised the rows of the mark's overlap that were read again
     * @param ties the incremental values, by hash, that occur both in the mark's overlap and in a row that it does not know
     * @param newest the rows of the next overlap, up to its capacity
     * @param newestRows how many rows the next overlap has, including any beyond its capacity
     * @param olderRows how many rows were below the next overlap
     */
    record Seen(
            List<RowIdentity.Fingerprint> recognised,
            Map<Long, String> ties,
            List<RowIdentity.Fingerprint> newest,
            long newestRows,
            long olderRows,
            @Nullable Number greatestOlderKey,
            @Nullable Long olderChecksum)
            implements Serializable {
        CountedRange older(Object upTo) {
            return new CountedRange(upTo, olderRows, greatestOlderKey, olderChecksum);
        }
    }

    /** @param earlier the mark's overlap, or null if it has none, in which case every row up to the mark counts as passed on */
    OverlapFilter(SourceRows rows, RowIdentity identity, @Nullable Overlap earlier) {
        this.fingerprint = identity.bind(rows);
        this.earlierFingerprint = earlier == null ? null : earlier.identity().bind(rows);
        this.valueSlot = rows.slotOf(identity.columns().get(0));
        this.keySlot = identity.numberedBy().map(rows::slotOf).orElse(-1);
        this.summedSlot = identity.summedBy(rows).map(rows::slotOf).orElse(-1);
        for (RowIdentity.Fingerprint row : earlier == null ? List.<RowIdentity.Fingerprint>of() : earlier.newest()) {
            expected.merge(row, 1, Integer::sum);
            earlierValues.add(row.value());
        }
    }

    boolean isNew(@Nullable Object[] row, int flags) {
        if ((flags & IN_NEXT_OVERLAP) == 0) {
            olderRows++;
            greatestOlderKey = keySlot < 0 ? null : CountedRange.greater(greatestOlderKey, row[keySlot]);
            if (summedSlot >= 0 && row[summedSlot] != null) {
                // SQLite lets an integer column hold other values too, and its dialect's checksum counts those as zero.
                olderChecksum += CountedRange.hash(row[summedSlot] instanceof Long whole ? whole : 0);
            }
        } else if (++newestRows <= Overlap.CAPACITY) {
            newest.add(fingerprint.apply(row));
        }
        if ((flags & UP_TO_MARK) == 0) {
            return true;
        } else if (earlierFingerprint == null) {
            return false;
        }
        RowIdentity.Fingerprint known = earlierFingerprint.apply(row);
        if (expected.getOrDefault(known, 0) > 0) {
            expected.merge(known, -1, Integer::sum);
            recognised.add(known);
            return false;
        } else if (earlierValues.contains(known.value())) {
            ties.putIfAbsent(known.value(), Values.describe(row[valueSlot]));
        }
        return true;
    }

    Seen seen() {
        return new Seen(
                recognised,
                ties,
                newest,
                newestRows,
                olderRows,
                greatestOlderKey,
                summedSlot < 0 ? null : olderChecksum);
    }
}
