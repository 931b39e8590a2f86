package dev.weir.lake.iceberg;

import dev.weir.api.UserException;
import dev.weir.api.io.Sink;
import dev.weir.lake.table.LakeTable;
import dev.weir.lake.table.ReadRequest;
import dev.weir.lake.table.TableScan;
import dev.weir.lake.table.WriteRequest;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.util.SnapshotUtil;

/** An Iceberg table, and what {@code weir table} does to one. */
public record IcebergTable(TableHome home) implements LakeTable {
    @Override
    public TableScan scan(ReadRequest request) throws IOException {
        return home.use("read", session -> new IcebergScan(home.require(session), home, request).plan());
    }

    @Override
    public Sink write(WriteRequest request) throws IOException {
        return home.use("write", session -> new IcebergWrite(home, session, request).plan());
    }

    @Override
    public Sink recovering() {
        return new IcebergSink(home, null);
    }

    @Override
    public Description describe() throws IOException {
        return home.use("read", session -> {
            Table table = home.require(session);
            Map<String, Object> facts = new LinkedHashMap<>();
            facts.put("kind", "Iceberg, version " + TableUtil.formatVersion(table));
            facts.put("location", table.location());
            facts.put("partitionBy", PartitionSpecs.show(table.spec()));
            Snapshot current = table.currentSnapshot();
            if (current != null) {
                facts.put("snapshot", Long.toString(current.snapshotId()));
                facts.put("dataFiles", count(current, SnapshotSummary.TOTAL_DATA_FILES_PROP));
                facts.put("deleteFiles", count(current, SnapshotSummary.TOTAL_DELETE_FILES_PROP));
                facts.put("bytes", count(current, SnapshotSummary.TOTAL_FILE_SIZE_PROP));
            }
            return new Description(facts, IcebergTypes.columnsOf(table.schema(), table));
        });
    }

    private static String summary(Snapshot snapshot, String key, String fallback) {
        return snapshot.summary() == null ? fallback : snapshot.summary().getOrDefault(key, fallback);
    }

    private static long count(Snapshot snapshot, String key) {
        return Long.parseLong(summary(snapshot, key, "0"));
    }

    /** The snapshots, the oldest first. Their ids are text, since a double cannot hold one. */
    public List<Map<String, Object>> history() throws IOException {
        return home.use("read", session -> {
            Table table = home.require(session);
            Set<Long> ancestors = Set.copyOf(SnapshotUtil.currentAncestorIds(table));
            List<Map<String, Object>> history = new ArrayList<>();
            for (Snapshot snapshot : table.snapshots()) {
                Map<String, Object> entry = new LinkedHashMap<>();
                entry.put("snapshot", Long.toString(snapshot.snapshotId()));
                entry.put(
                        "time", Instant.ofEpochMilli(snapshot.timestampMillis()).toString());
                entry.put("operation", Objects.toString(snapshot.operation(), ""));
                entry.put("added", count(snapshot, SnapshotSummary.ADDED_RECORDS_PROP));
                entry.put(
                        "removed",
                        count(snapshot, SnapshotSummary.DELETED_RECORDS_PROP)
                                + count(snapshot, SnapshotSummary.ADDED_POS_DELETES_PROP));
                entry.put("run", summary(snapshot, IcebergCommitter.RUN, ""));
                entry.put(
                        "state",
                        snapshot.snapshotId() == IcebergScan.currentOf(table)
                                ? "current"
                                : ancestors.contains(snapshot.snapshotId()) ? "" : "not in use");
                history.add(entry);
            }
            return history;
        });
    }

    /** Compacts the table's files, and returns a message that says what was done. */
    public String compact() throws IOException {
        return home.use("compact", session -> {
            session.requireWritable();
            return new Compaction(home.require(session), home).run();
        });
    }

    /** Removes old snapshots, and the files that no other snapshot uses. */
    public String expire(Duration olderThan, int kept) throws IOException {
        return home.use("expire the snapshots of", session -> {
            session.requireWritable();
            Table table = home.require(session);
            ExpireSnapshots expiry = table.expireSnapshots()
                    .expireOlderThan(Instant.now().minus(olderThan).toEpochMilli())
                    .retainLast(kept);
            int expired = expiry.apply().size();
            expiry.commit();
            return "Expired " + expired + (expired == 1 ? " snapshot." : " snapshots.");
        });
    }

    /** Makes another snapshot the current one. The others stay until they expire, so this can be undone. */
    public String rollBack(long snapshot) throws IOException {
        return home.use("roll back", session -> {
            session.requireWritable();
            Table table = home.require(session);
            if (table.snapshot(snapshot) == null) {
                throw new UserException("finds no snapshot " + snapshot + " of the table " + home.name()
                        + ". `weir table history` lists those that it has.");
            }
            long before = IcebergScan.currentOf(table);
            table.manageSnapshots().setCurrentSnapshot(snapshot).commit();
            return "The table is at the snapshot " + snapshot + ". It was at " + before + ".";
        });
    }
}
