package dev.weir.service.deploy;

import static java.util.Objects.requireNonNull;

import dev.weir.api.io.Connector;
import dev.weir.api.plugin.Stage;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.Templates;
import dev.weir.service.apps.WorkingCopy;
import dev.weir.service.environment.PipelineEnvironment;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;

/** Finds the deployed pipelines and instances that write to the same place. It reads their texts, and none of their data. */
public record SharedOutputs(Apps apps, Templates templates, PipelineEnvironment environment) {
    /** The properties of a sink that say where it writes. */
    private static final List<String> ADDRESS =
            List.of("path", "table", "topic", "queue", "exchange", "catalog", "connection", "url", "servers");

    private static final int PAGE = 100;
    private static final int MOST_NAMED = 3;

    /** @param instance empty for an app that has none */
    private record Writer(String app, String instance) {
        @Override
        public String toString() {
            return instance.isEmpty()
                    ? "the pipeline \"" + app + "\""
                    : "the instance \"" + instance + "\" of \"" + app + "\"";
        }
    }

    /** A warning for each place that the app, or a chosen instance of it, shares with another writer. */
    public List<String> warnings(EntityId app, Predicate<String> instances) throws IOException {
        Map<Map<String, Object>, Set<Writer>> writers = new LinkedHashMap<>();
        Map<String, String> time = Parameters.withTime(Map.of(), Instant.now());
        Plugins plugins = environment.plugins(app.namespace());
        String after = "";
        for (Map<String, WorkingCopy> page = apps.list(app.namespace(), after, PAGE);
                !page.isEmpty();
                page = apps.list(app.namespace(), after, PAGE)) {
            for (Map.Entry<String, WorkingCopy> each : page.entrySet()) {
                after = each.getKey();
                WorkingCopy copy = each.getValue();
                for (String instance : copy.instances().isEmpty()
                        ? Set.of("")
                        : copy.instances().keySet()) {
                    Map<String, String> params = new HashMap<>(time);
                    params.putAll(
                            instance.isEmpty()
                                    ? Map.of()
                                    : copy.instance(instance).params());
                    for (Map<String, Object> place : places(plugins, copy.text(), params)) {
                        writers.computeIfAbsent(place, unused -> new LinkedHashSet<>())
                                .add(new Writer(each.getKey(), instance));
                    }
                }
            }
        }
        List<String> warnings = new ArrayList<>();
        writers.forEach((place, all) -> all.stream()
                .filter(writer ->
                        all.size() > 1 && writer.app().equals(app.name()) && instances.test(writer.instance()))
                .findFirst()
                .ifPresent(own -> warnings.add(describe(own, all, place))));
        return warnings;
    }

    private List<Map<String, Object>> places(Plugins plugins, PipelineText text, Map<String, String> params)
            throws IOException {
        List<Map<String, Object>> places = new ArrayList<>();
        Optional<PipelineFile> file = templates.outline(text, params);
        for (PipelineFile.StageEntry entry : file.map(PipelineFile::entries).orElse(List.of())) {
            if (plugins.find(entry.type().text()) instanceof Connector<?> connector
                    && !Set.of(Stage.Inputs.NONE, Stage.Inputs.ACTION)
                            .contains(Plugins.describe(connector).inputs())) {
                Map<String, Object> given =
                        file.orElseThrow().propertiesOf(entry.name().text());
                Map<String, Object> place = new LinkedHashMap<>();
                ADDRESS.stream()
                        .filter(given::containsKey)
                        .forEach(key -> place.put(key, requireNonNull(given.get(key))));
                place.computeIfPresent("path", (key, path) -> normal(path.toString()));
                places.add(place);
            }
        }
        places.removeIf(Map::isEmpty);
        return places;
    }

    /** Normalizes a path by removing {@code file:}, {@code .}, {@code ..} and any slash at its end. */
    private static String normal(String path) {
        return path.isEmpty() ? path : new org.apache.hadoop.fs.Path(path.replaceFirst("^file:/+", "/")).toString();
    }

    private static String describe(Writer own, Set<Writer> all, Map<String, Object> place) {
        List<String> others = all.stream()
                .filter(writer -> !writer.equals(own))
                .map(Writer::toString)
                .toList();
        return StringUtils.capitalize(own.toString()) + " writes to "
                + place.values().iterator().next()
                + (others.size() == 1 ? ", and so does " : ", and so do ")
                + String.join(", ", others.subList(0, Math.min(MOST_NAMED, others.size())))
                + (others.size() > MOST_NAMED ? " and " + (others.size() - MOST_NAMED) + " more" : "")
                + ". They will replace or mix with each other's data unless each has a place of its own.";
    }
}
