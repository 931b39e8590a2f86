package dev.weir.metadata.rows;

import static java.util.Objects.requireNonNull;

import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.store.RowKeys;
import dev.weir.store.Table;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Compares one scope's index with its entities, and repairs it if asked. Checking and repairing are both safe while others write. */
public final class IndexCheck {
    private static final int ENTITIES_AT_ONCE = 100;
    private static final int CACHED_ROWS = 500_000;

    private final MetadataDataset dataset;
    private final boolean repair;
    private long entities;
    private long missing;
    private long surplus;

    /**
     * What was found.
     *
     * @param missing rows that an entity needs and the index lacks, so that searches miss it. No crash causes these
     * @param surplus rows that no entity needs, which a crash left or a write under way has added. They only cost time
     */
    public record Result(MetadataScope scope, long entities, long missing, long surplus) {}

    private IndexCheck(MetadataDataset dataset, boolean repair) {
        this.dataset = dataset;
        this.repair = repair;
    }

    public static Result run(MetadataDataset dataset, boolean repair) throws IOException {
        IndexCheck check = new IndexCheck(dataset, repair);
        RowKeys.scan(dataset.entities(), new byte[0], check::findMissing);
        Map<EntityId, Set<String>> needed = new HashMap<>();
        RowKeys.scan(dataset.index(), new byte[0], rows -> check.findSurplus(rows, needed));
        return new Result(dataset.scope(), check.entities, check.missing, check.surplus);
    }

    private void findMissing(List<Table.Row> rows) throws IOException {
        for (int start = 0; start < rows.size(); start += ENTITIES_AT_ONCE) {
            List<String> needed = new ArrayList<>();
            for (Table.Row row : rows.subList(start, Math.min(rows.size(), start + ENTITIES_AT_ONCE))) {
                Version version = Version.parse(Optional.of(row.value()));
                entities += version.content().exists() ? 1 : 0;
                needed.addAll(Terms.rows(dataset.scope(), MetadataDataset.entityOf(row), version));
            }
            List<Optional<byte[]>> found =
                    dataset.index().get(needed.stream().map(RowKeys::of).toList());
            List<String> absent = IntStream.range(0, needed.size())
                    .filter(i -> found.get(i).isEmpty())
                    .mapToObj(needed::get)
                    .toList();
            // A writer may have replaced a value since its row was read.
            Map<EntityId, Version> now = read(absent);
            Set<String> stillNeeded = rowsOf(now);
            List<String> lacking = absent.stream().filter(stillNeeded::contains).toList();
            missing += lacking.size();
            if (repair) {
                dataset.index().put(MetadataDataset.indexRows(lacking.stream()));
            }
        }
    }

    /** @param needed a cache of the index rows that each entity needs, which saves reading an entity once for every term */
    private void findSurplus(List<Table.Row> rows, Map<EntityId, Set<String>> needed) throws IOException {
        if (needed.size() * 100 > CACHED_ROWS) {
            needed.clear();
        }
        List<String> doubtful = rows.stream()
                .map(row -> String.join("\0", RowKeys.parts(row.key())))
                .filter(row -> !needed.getOrDefault(entityOf(row), Set.of()).contains(row))
                .toList();
        Map<EntityId, Version> versions = read(doubtful);
        versions.forEach((entity, version) -> needed.put(entity, Terms.rows(dataset.scope(), entity, version)));
        List<String> unneeded = doubtful.stream()
                .filter(row -> !requireNonNull(needed.get(entityOf(row))).contains(row))
                .toList();
        surplus += unneeded.size();
        if (repair && !unneeded.isEmpty()) {
            remove(unneeded, versions);
        }
    }

    /**
     * Deletes surplus index rows. A row for a version that does not exist yet may belong to a writer that is still running, so the entity
     * first gets a new version, which makes that writer start over.
     */
    private void remove(List<String> rows, Map<EntityId, Version> versions) throws IOException {
        dataset.update(rows.stream()
                .filter(row -> Version.sequenceOf(row.substring(row.lastIndexOf('\0') + 1))
                        > requireNonNull(versions.get(entityOf(row))).sequence())
                .map(IndexCheck::entityOf)
                .distinct()
                .map(entity -> new MetadataDataset.Change(entity, Instant.now(), Version::content, true))
                .toList());
        Set<String> needed = rowsOf(read(rows));
        dataset.index()
                .delete(rows.stream()
                        .filter(row -> !needed.contains(row))
                        .map(RowKeys::of)
                        .toList());
    }

    private static EntityId entityOf(String row) {
        String[] parts = row.split("\0");
        return EntityId.ofKey(parts[0], parts[2]);
    }

    private Map<EntityId, Version> read(List<String> rows) throws IOException {
        List<EntityId> wanted =
                rows.stream().map(IndexCheck::entityOf).distinct().toList();
        Iterator<Version> versions = dataset.read(wanted).iterator();
        Map<EntityId, Version> read = new HashMap<>();
        wanted.forEach(entity -> read.put(entity, versions.next()));
        return read;
    }

    private Set<String> rowsOf(Map<EntityId, Version> versions) {
        Set<String> rows = new HashSet<>();
        versions.forEach((entity, version) -> rows.addAll(Terms.rows(dataset.scope(), entity, version)));
        return rows;
    }
}
