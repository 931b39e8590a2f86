package dev.weir.metadata.lineage;

import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.store.RowKeys;
import dev.weir.store.Table;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * The writes to each dataset, numbered from 1 in the order in which the catalog heard of them. A reader that remembers one
 * number finds every later write, even a write whose entry reached the catalog late.
 */
public final class DatasetWrites {
    /** How many of the newest writes {@link #add} searches to detect a write that is being added a second time. */
    private static final int SEARCHED_FOR_REPEAT = 100;

    private final Table table;

    /**
     * One run's write to one dataset.
     *
     * @param logicalTime the run's logical time, as it was given to the run
     * @param location where the run put the data, or empty if that is not known
     */
    public record Write(EntityId dataset, String app, String run, Instant ended, String logicalTime, String location) {
        public Document toDocument() {
            return new Document()
                    .with("dataset", dataset.key())
                    .with("app", app)
                    .with("run", run)
                    .with("ended", ended.toEpochMilli())
                    .with("logicalTime", logicalTime)
                    .with("location", location);
        }

        public static Write of(String namespace, Document json) {
            return new Write(
                    EntityId.ofKey(namespace, json.text("dataset")),
                    json.text("app"),
                    json.text("run"),
                    Instant.ofEpochMilli(json.number("ended")),
                    json.text("logicalTime"),
                    json.text("location"));
        }

        /** A stream writes many times in one run, so the run's id alone does not identify a write. */
        private boolean isSameAs(Write other) {
            return run.equals(other.run) && ended.toEpochMilli() == other.ended.toEpochMilli();
        }
    }

    /** A write with its number in the log of its dataset. */
    public record Entry(long number, Write write) {}

    DatasetWrites(Table table) {
        this.table = table;
    }

    private static byte[] key(EntityId dataset, long number) {
        return RowKeys.of(dataset.namespace(), "w", dataset.key(), RowKeys.descending(number));
    }

    /** Adds a write, unless the log has it already. Other processes may be adding writes at the same time. */
    public void add(Write write) throws IOException {
        while (true) {
            List<Entry> newest = newest(write.dataset(), Long.MAX_VALUE, 0, SEARCHED_FOR_REPEAT);
            if (newest.stream().anyMatch(entry -> entry.write().isSameAs(write))) {
                return;
            }
            long number = newest.isEmpty() ? 1 : newest.get(0).number() + 1;
            byte[] row = write.toDocument().with("number", number).toBytes();
            if (table.compareAndSet(key(write.dataset(), number), Optional.empty(), Optional.of(row))) {
                return;
            }
        }
    }

    /** The number of a dataset's last write, or 0 if it has had none. */
    public long lastNumber(EntityId dataset) throws IOException {
        List<Entry> last = newest(dataset, Long.MAX_VALUE, 0, 1);
        return last.isEmpty() ? 0 : last.get(0).number();
    }

    /** The first writes after the one with this number, oldest first. */
    public List<Entry> after(EntityId dataset, long number, int limit) throws IOException {
        List<Entry> entries = newest(dataset, number + limit, number, limit);
        Collections.reverse(entries);
        return entries;
    }

    private List<Entry> newest(EntityId dataset, long atMost, long above, int limit) throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (Table.Row row : table.scan(key(dataset, atMost), key(dataset, above), limit)) {
            Document json = Document.parse(row.value());
            entries.add(new Entry(json.number("number"), Write.of(dataset.namespace(), json)));
        }
        return entries;
    }
}
