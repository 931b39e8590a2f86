package dev.weir.service.schedule;

import static java.util.Objects.requireNonNull;

import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.lineage.DatasetWrites;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gathers writes by their logical time, for a schedule that waits until each of its datasets has been written for the same one. */
final class WriteSets {
    private static final Logger LOG = LoggerFactory.getLogger(WriteSets.class);

    /** The most logical times that can wait for writes at once. Beyond that, the earliest is dropped. */
    private static final int MOST_TIMES = 4000;

    private final EntityId app;

    /** By time and then by dataset, the latest write. */
    private final TreeMap<String, Map<String, Map<String, Object>>> gathered = new TreeMap<>();

    WriteSets(EntityId app, Map<String, Map<String, Map<String, Object>>> stored) {
        this.app = app;
        stored.forEach((time, writes) -> gathered.put(time, new TreeMap<>(writes)));
    }

    Map<String, Map<String, Map<String, Object>>> gathered() {
        return gathered;
    }

    /** By time, the datasets that have not been written for it yet. */
    static Map<String, List<String>> missing(
            List<String> datasets, Map<String, Map<String, Map<String, Object>>> gathered) {
        Map<String, List<String>> missing = new TreeMap<>();
        gathered.forEach((time, writes) -> missing.put(
                time,
                datasets.stream()
                        .filter(dataset -> !writes.containsKey(dataset))
                        .toList()));
        return missing;
    }

    /**
     * Takes in the new writes, and gives those of the earliest time that is complete, oldest first. There are none if no time is.
     *
     * @param handled by dataset, the number of the last write that has been taken in
     */
    List<DatasetWrites.Write> take(
            PendingWrites pending, List<String> datasets, Map<String, Long> handled, PendingWrites.TimeView view)
            throws IOException {
        Function<String, Object> seen = null;
        for (String dataset : datasets) {
            for (DatasetWrites.Entry entry : pending.backlog(dataset, handled)) {
                seen = seen == null ? view.load() : seen;
                gathered.computeIfAbsent(seen.apply(entry.write().logicalTime()).toString(), first -> new TreeMap<>())
                        .put(dataset, entry.write().toDocument().members());
                handled.put(dataset, entry.number());
            }
        }
        for (Map.Entry<String, Map<String, Map<String, Object>>> time : gathered.entrySet()) {
            Map<String, Map<String, Object>> writes = time.getValue();
            if (writes.keySet().containsAll(datasets)) {
                gathered.remove(time.getKey());
                return datasets.stream()
                        .distinct()
                        .map(dataset -> DatasetWrites.Write.of(
                                app.namespace(), new Document(requireNonNull(writes.get(dataset)))))
                        .sorted(Comparator.comparing(DatasetWrites.Write::ended))
                        .toList();
            }
        }
        while (gathered.size() > MOST_TIMES) {
            LOG.warn(
                    "The schedule of {} no longer waits for {}",
                    app,
                    gathered.pollFirstEntry().getKey());
        }
        return List.of();
    }
}
