package dev.weir.service.dashboards;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Caches chart results by their {@link DataVersion}. When the cache is full, the least recently used results are evicted. */
final class ResultCache {
    private final long capacity;
    private final Map<String, ChartResult> results = new LinkedHashMap<>(16, 0.75f, true);
    private long weight;

    /** @param capacity in bytes */
    ResultCache(long capacity) {
        this.capacity = capacity;
    }

    synchronized Optional<ChartResult> get(String version) {
        return Optional.ofNullable(results.get(version));
    }

    synchronized void put(String version, ChartResult result) {
        if (result.weight() > capacity || results.putIfAbsent(version, result) != null) {
            return;
        }
        weight += result.weight();
        for (Iterator<ChartResult> oldest = results.values().iterator(); weight > capacity; oldest.remove()) {
            weight -= oldest.next().weight();
        }
    }
}
