package dev.weir.lake.table;

import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.io.SourceContext;
import dev.weir.api.schema.Schema;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a stage wants of a table.
 *
 * @param since the {@link TableScan#version} that an earlier run read up to, if only the rows that were appended after it are wanted
 */
public record ReadRequest(
        Optional<Long> snapshot, Optional<Instant> asOf, Optional<String> since, SourceContext context) {
    public boolean readsThePast() {
        return snapshot.isPresent() || asOf.isPresent();
    }

    /**
     * Returns the id of the snapshot in {@link #since}, or empty if no earlier run has left a mark.
     *
     * @param identity the table's identity, which differs from that of any other table at the same place
     */
    public Optional<Long> snapshotReadBefore(String identity) {
        return since.map(mark -> {
            if (!mark.matches(Pattern.quote(identity) + " -?[0-9]{1,19}")) {
                throw cannotGoOn("its mark belongs to another table, or the table has been made anew");
            }
            return Long.valueOf(mark.substring(identity.length() + 1));
        });
    }

    /** The failure of an incremental read. */
    public static UserException cannotGoOn(String reason) {
        return new UserException(
                "cannot tell which rows are new: " + reason
                        + ". To read the whole table again, remove the mark, and have the sinks replace what they hold for that run.");
    }

    /** A test of a partition's values, which is false only if the stages after the source would drop all its rows. */
    public Predicate<Map<String, @Nullable Object>> partitionFilter(Schema partitions) {
        Predicate<Event> test = partitions.size() == 0 ? event -> true : context.mayBeKept(partitions);
        Map<Map<String, @Nullable Object>, Boolean> known = new HashMap<>();
        return values -> !values.keySet().containsAll(partitions.names())
                || known.computeIfAbsent(
                        values,
                        unused -> test.test(new Event(
                                partitions.shape(),
                                partitions.names().stream().map(values::get).toArray(),
                                EventMetadata.at(Instant.EPOCH))));
    }
}
