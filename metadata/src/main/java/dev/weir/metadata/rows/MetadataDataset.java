package dev.weir.metadata.rows;

import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.store.RowKeys;
import dev.weir.store.Table;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One scope's three tables: entities, index and history.
 *
 * <p>An entity's row is authoritative. A writer adds its index rows before it changes that row, and afterwards deletes the index rows of
 * the values that it replaced. So at any moment, and after a crash at any moment, the index has at least the rows that the entities need. A
 * version is copied to the history just before it is replaced, when it is known to have been committed.
 */
public record MetadataDataset(MetadataScope scope, Table entities, Table index, Table history) {
    private static final byte[] NOTHING = {};

    /** Decides an entity's content from its row. It is called again if another writer comes first. */
    public interface Edit {
        Content apply(Version current) throws IOException;
    }

    /** @param always whether there is a new version even if nothing changes, which makes every writer under way start over */
    public record Change(EntityId entity, Instant time, Edit edit, boolean always) {
        public Change(EntityId entity, Instant time, Edit edit) {
            this(entity, time, edit, false);
        }
    }

    private record Write(
            Change change,
            Optional<byte[]> row,
            Version before,
            Version after,
            Set<String> added,
            Set<String> replaced) {}

    private static byte[] key(EntityId entity) {
        return RowKeys.of(entity.namespace(), entity.key());
    }

    static EntityId entityOf(Table.Row row) {
        List<String> parts = RowKeys.parts(row.key());
        return EntityId.ofKey(parts.get(0), parts.get(1));
    }

    public Version read(EntityId entity) throws IOException {
        return Version.parse(entities.get(key(entity)));
    }

    public List<Version> read(List<EntityId> wanted) throws IOException {
        List<Version> versions = new ArrayList<>();
        for (Optional<byte[]> row :
                entities.get(wanted.stream().map(MetadataDataset::key).toList())) {
            versions.add(Version.parse(row));
        }
        return versions;
    }

    /** Returns an app's programs or a stream's views, leaving out deleted ones. */
    public List<EntityId> children(EntityId parent) throws IOException {
        List<EntityId> children = new ArrayList<>();
        for (String prefix : parent.childrenPrefix().stream().toList()) {
            for (Table.Row row : RowKeys.scan(entities, RowKeys.starting(parent.namespace(), prefix))) {
                if (Version.parse(Optional.of(row.value())).content().exists()) {
                    children.add(entityOf(row));
                }
            }
        }
        return children;
    }

    /** Makes each change in one step. Several together cost fewer writes than one after another. */
    public void update(List<Change> changes) throws IOException {
        List<Change> pending = attempt(changes);
        for (int lost = 1; !pending.isEmpty(); lost++) {
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(Math.min(lost, 20) * 2_000_000L));
            pending = attempt(pending);
        }
    }

    /** Tries each change once, and returns the changes that lost a race with another writer. */
    private List<Change> attempt(List<Change> changes) throws IOException {
        List<Write> writes = prepare(changes);
        index.put(indexRows(writes.stream().flatMap(write -> write.added().stream())));
        history.put(writes.stream()
                .filter(write -> write.before().sequence() > 0)
                .map(write -> new Table.Row(
                        historyKey(write.change().entity(), write.before()),
                        write.before().stripped().toBytes()))
                .toList());
        List<Change> lost = new ArrayList<>();
        List<String> dead = new ArrayList<>();
        for (Write write : writes) {
            EntityId entity = write.change().entity();
            if (entities.compareAndSet(
                    key(entity), write.row(), Optional.of(write.after().toBytes()))) {
                dead.addAll(write.replaced());
            } else {
                // A resent request is reported as failed even if the first one succeeded, so the stored row decides
                // which index rows to
                // delete.
                dead.addAll(without(write.added(), Terms.rows(scope, entity, read(entity))));
                lost.add(write.change());
            }
        }
        index.delete(dead.stream().map(RowKeys::of).toList());
        return lost;
    }

    private List<Write> prepare(List<Change> changes) throws IOException {
        List<Optional<byte[]>> rows = entities.get(
                changes.stream().map(change -> key(change.entity())).toList());
        List<Write> writes = new ArrayList<>();
        for (int i = 0; i < changes.size(); i++) {
            Change change = changes.get(i);
            Version before = Version.parse(rows.get(i));
            Content content = change.edit().apply(before);
            if (change.always() || !content.equals(before.content())) {
                Version after = before.next(content, change.time().toEpochMilli());
                Set<String> had = Terms.rows(scope, change.entity(), before);
                Set<String> needed = Terms.rows(scope, change.entity(), after);
                writes.add(new Write(change, rows.get(i), before, after, without(needed, had), without(had, needed)));
            }
        }
        return writes;
    }

    /** Returns index rows for the keys in sorted order, in which a B-tree inserts them faster. */
    static List<Table.Row> indexRows(Stream<String> keys) {
        return keys.sorted().map(key -> new Table.Row(RowKeys.of(key), NOTHING)).toList();
    }

    private static Set<String> without(Set<String> rows, Set<String> others) {
        return rows.stream().filter(row -> !others.contains(row)).collect(Collectors.toSet());
    }

    private static byte[] historyKey(EntityId entity, Version version) {
        return RowKeys.of(
                entity.namespace(),
                entity.key(),
                RowKeys.descending(version.time()),
                RowKeys.descending(version.sequence()));
    }

    /** The entity's newest versions that are no later than a time, newest first. */
    public List<Version> versions(EntityId entity, long notAfter, int limit) throws IOException {
        Version current = read(entity);
        List<Version> versions = new ArrayList<>(current.time() <= notAfter ? List.of(current) : List.of());
        byte[] from =
                RowKeys.of(entity.namespace(), entity.key(), RowKeys.descending(Math.min(notAfter, current.time())));
        // Read one extra row, since a writer in progress may have copied the current version to the history too.
        for (Table.Row row : versions.size() == limit
                ? List.<Table.Row>of()
                : history.scan(from, Table.after(key(entity)), limit + 1)) {
            Version version = Version.parse(Optional.of(row.value()));
            if (version.sequence() < current.sequence() && versions.size() < limit) {
                versions.add(version);
            }
        }
        return versions;
    }
}
