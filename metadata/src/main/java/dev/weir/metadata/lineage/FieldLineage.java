package dev.weir.metadata.lineage;

import static java.util.Objects.requireNonNull;

import dev.weir.metadata.description.Access;
import dev.weir.metadata.description.FieldId;
import dev.weir.metadata.entity.EntityId;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * The lineage of one field: the steps that produce its value, and the steps that compute other fields from it. Each list has the nearest
 * steps first.
 */
public record FieldLineage(FieldId field, List<Step> incoming, List<Step> outgoing) {
    /** An app computes one field from another. */
    public record Step(FieldId from, EntityId app, FieldId to) {}

    private interface Steps {
        List<Step> of(EntityId data) throws IOException;
    }

    public static FieldLineage of(LineageStore store, Aliases aliases, FieldId field) throws IOException {
        Map<EntityId, List<Step>> known = new HashMap<>();
        Steps into = data -> {
            if (!known.containsKey(data)) {
                known.put(data, stepsInto(data, store, aliases));
            }
            return requireNonNull(known.get(data));
        };
        Set<EntityId> met = new HashSet<>();
        Steps nearby = data -> {
            List<Step> steps = new ArrayList<>();
            for (EntityId alias : aliases.of(data)) {
                for (EntityId app : store.apps(alias, Access.READ)) {
                    for (EntityId written : met.add(app) ? store.data(app, Access.WRITE) : List.<EntityId>of()) {
                        steps.addAll(met.add(aliases.shown(written)) ? into.of(aliases.shown(written)) : List.of());
                    }
                }
            }
            return steps;
        };
        return new FieldLineage(
                field, walk(field, into, Step::to, Step::from), walk(field, nearby, Step::from, Step::to));
    }

    private static List<Step> stepsInto(EntityId data, LineageStore store, Aliases aliases) throws IOException {
        Set<Step> steps = new LinkedHashSet<>();
        for (EntityId alias : aliases.of(data)) {
            for (LineageStore.Mapping mapping : store.mappings(alias)) {
                for (Map.Entry<String, Set<FieldId>> field : mapping.origins().entrySet()) {
                    for (FieldId origin : field.getValue()) {
                        steps.add(new Step(aliases.shown(origin), mapping.app(), new FieldId(data, field.getKey())));
                    }
                }
            }
        }
        return List.copyOf(steps);
    }

    /**
     * Walks breadth first from a field, following each step from its {@code near} end to its {@code far} end.
     *
     * @param steps returns every step whose near end is in the given data, except those that an earlier call returned
     */
    private static List<Step> walk(
            FieldId start, Steps steps, Function<Step, FieldId> near, Function<Step, FieldId> far) throws IOException {
        Map<FieldId, List<Step>> byField = new HashMap<>();
        Set<EntityId> loaded = new HashSet<>();
        Set<FieldId> met = new HashSet<>(Set.of(start));
        List<Step> walked = new ArrayList<>();
        for (Deque<FieldId> pending = new ArrayDeque<>(met); !pending.isEmpty(); ) {
            FieldId field = pending.remove();
            if (loaded.add(field.data())) {
                steps.of(field.data())
                        .forEach(step -> byField.computeIfAbsent(near.apply(step), key -> new ArrayList<>())
                                .add(step));
            }
            for (Step step : byField.getOrDefault(field, List.of())) {
                walked.add(step);
                if (met.add(far.apply(step))) {
                    pending.add(far.apply(step));
                }
            }
        }
        return walked;
    }

    /** Returns the other fields that this field is computed from, directly or indirectly. */
    public List<FieldId> origins() {
        return others(incoming, Step::from);
    }

    /** Returns the other fields that are computed from this field, directly or indirectly. */
    public List<FieldId> dependents() {
        return others(outgoing, Step::to);
    }

    private List<FieldId> others(List<Step> steps, Function<Step, FieldId> end) {
        return steps.stream()
                .map(end)
                .distinct()
                .filter(other -> !other.equals(field))
                .toList();
    }
}
