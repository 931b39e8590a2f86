package dev.weir.metadata.lineage;

import dev.weir.metadata.description.Access;
import dev.weir.metadata.entity.EntityId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Walks the lineage upstream and downstream from a dataset or a stream. Within an app it follows only the runs that touched the data from
 * which it arrived. It visits each dataset and each run once in each direction.
 */
public final class DatasetLineage {
    private final LineageStore store;
    private final LineageWindow window;
    private final Aliases aliases;
    private final Map<Edge, List<String>> runs = new HashMap<>();
    private final Map<EntityId, Map<String, List<Edge>>> apps = new HashMap<>();
    private final Set<Edge> related = new HashSet<>();
    private final Map<List<EntityId>, LineageRelation> relations = new LinkedHashMap<>();

    private final Set<List<EntityId>> current = new HashSet<>();
    private boolean truncated;

    private record Edge(EntityId data, Access access, EntityId app) {}

    public DatasetLineage(LineageStore store, LineageWindow window, Aliases aliases) {
        this.aliases = aliases;
        this.store = store;
        this.window = window;
    }

    /** Returns everything that the runs upstream and downstream of the data have read and written. */
    public DatasetGraph around(EntityId data) throws IOException {
        walk(data, Access.WRITE);
        walk(data, Access.READ);
        Set<LineageRelation> stale = new HashSet<>();
        Map<EntityId, List<EntityId>> others = new LinkedHashMap<>();
        for (LineageRelation relation : relations.values()) {
            if (!current.contains(List.of(relation.data(), relation.app()))) {
                stale.add(relation);
            }
            others.put(
                    relation.data(),
                    aliases.of(relation.data()).stream()
                            .filter(alias -> !alias.equals(relation.data()))
                            .toList());
        }
        others.values().removeIf(List::isEmpty);
        return new DatasetGraph(List.copyOf(relations.values()), stale, others, truncated);
    }

    /** @param towards {@code WRITE} to walk upstream through the apps that wrote the data, or {@code READ} to walk downstream */
    private void walk(EntityId start, Access towards) throws IOException {
        Set<EntityId> met = new HashSet<>(aliases.of(start));
        Set<List<Object>> followed = new HashSet<>();
        List<EntityId> frontier = List.copyOf(aliases.of(start));
        for (int level = 0; level < window.levels() && !frontier.isEmpty(); level++) {
            List<EntityId> next = new ArrayList<>();
            for (EntityId data : frontier) {
                for (EntityId app : store.apps(data, towards)) {
                    for (String run : runs(new Edge(data, towards, app))) {
                        for (Edge edge : followed.add(List.of(app, run))
                                ? edgesByRun(app).getOrDefault(run, List.of())
                                : List.<Edge>of()) {
                            relate(edge);
                            if (edge.access() != towards) {
                                aliases.of(edge.data()).stream()
                                        .filter(met::add)
                                        .forEach(next::add);
                            }
                        }
                    }
                }
            }
            frontier = next;
        }
        for (EntityId data : frontier) {
            for (EntityId app : store.apps(data, towards)) {
                truncated |= runs(new Edge(data, towards, app)).stream()
                        .anyMatch(run -> !followed.contains(List.of(app, run)));
            }
        }
    }

    private Map<String, List<Edge>> edgesByRun(EntityId app) throws IOException {
        Map<String, List<Edge>> byRun = apps.get(app);
        if (byRun == null) {
            byRun = new HashMap<>();
            apps.put(app, byRun);
            for (Access access : Access.values()) {
                for (EntityId data : store.data(app, access)) {
                    Edge edge = new Edge(data, access, app);
                    for (String run : runs(edge)) {
                        byRun.computeIfAbsent(run, unused -> new ArrayList<>()).add(edge);
                    }
                }
            }
        }
        return byRun;
    }

    private void relate(Edge edge) throws IOException {
        if (related.add(edge)) {
            EntityId data = aliases.shown(edge.data());
            relations.merge(
                    List.of(data, edge.app()),
                    new LineageRelation(data, edge.app(), EnumSet.of(edge.access()), runs(edge)),
                    DatasetLineage::merge);
            if (store.isCurrent(edge.data(), edge.access(), edge.app())) {
                current.add(List.of(data, edge.app()));
            }
        }
    }

    /** Merges two relations between the same data and app. A run's id starts with its time, so reverse order puts the newest run first. */
    private static LineageRelation merge(LineageRelation first, LineageRelation second) {
        Set<Access> accesses = EnumSet.copyOf(first.accesses());
        accesses.addAll(second.accesses());
        return new LineageRelation(
                first.data(),
                first.app(),
                accesses,
                first.runs().equals(second.runs())
                        ? first.runs()
                        : Stream.concat(first.runs().stream(), second.runs().stream())
                                .distinct()
                                .sorted(Comparator.reverseOrder())
                                .limit(LineageStore.MAX_RUNS)
                                .toList());
    }

    private List<String> runs(Edge edge) throws IOException {
        List<String> found = runs.get(edge);
        if (found == null) {
            found = store.runs(edge.data(), edge.access(), edge.app(), window);
            runs.put(edge, found);
        }
        return found;
    }
}
