package dev.weir.preview.run;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Stage;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.text.Tree;
import dev.weir.values.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts a pipeline file down to what a request runs, and puts supplied records and earlier samples in place. */
final class PipelineTrimmer {

    private static final String READ_FILE = "read-file";

    private final PreviewRequest request;
    private final Plugins plugins;
    private final Map<String, PipelineFile.StageEntry> entries = new LinkedHashMap<>();
    private final Map<String, List<String>> feeders = new HashMap<>();
    private final Set<String> kept = new HashSet<>();

    /** @throws UserException if the request names a stage that the file lacks */
    PipelineTrimmer(PipelineFile file, PreviewRequest request, Plugins plugins) {
        this.request = request;
        this.plugins = plugins;
        List<String> above = List.of();
        for (PipelineFile.StageEntry entry : file.stages()) {
            String name = entry.name().text();
            entries.putIfAbsent(name, entry);
            feeders.putIfAbsent(
                    name,
                    entry.from().isEmpty() && !isSource(entry)
                            ? above
                            : entry.from().stream()
                                    .map(from -> from.text().split("\\.", 2)[0])
                                    .toList());
            above = List.of(name);
        }
        Stream.of(request.stage().stream(), request.where().keySet().stream(), request.inputs().keySet().stream())
                .flatMap(names -> names)
                .forEach(this::require);
        if (request.stage().isPresent()) {
            keep(request.stage().get());
            // Keep the stages that read the rejects of the kept stages. Without them, a reject would seem to fail the
            // run.
            kept.addAll(entries.values().stream()
                    .filter(this::takesKeptRejects)
                    .map(entry -> entry.name().text())
                    .toList());
        } else {
            // Keep every stage, except those that only feed the stages whose input is supplied.
            Set<String> read = feeders.values().stream().flatMap(List::stream).collect(Collectors.toSet());
            entries.keySet().stream()
                    .filter(name -> request.inputs().isEmpty() || !read.contains(name))
                    .forEach(this::keep);
        }
    }

    private void require(String name) {
        if (!entries.containsKey(name)) {
            throw new UserException(
                    "The pipeline has no stage \"" + name + "\"." + Suggestions.hint(name, entries.keySet())
                            + (request.where().containsKey(name)
                                    ? " A condition comes after its source's name, as in \"orders=id = 5\"."
                                    : ""));
        }
    }

    private boolean isSource(PipelineFile.StageEntry entry) {
        Plugin<?> plugin = plugins.find(entry.type().text());
        return plugin != null && Plugins.describe(plugin).inputs() == Stage.Inputs.NONE;
    }

    private boolean takesKeptRejects(PipelineFile.StageEntry entry) {
        return kept.containsAll(feeders.getOrDefault(entry.name().text(), List.of()))
                && entry.from().stream().anyMatch(from -> from.text().endsWith("." + PipelineFile.ERRORS));
    }

    private void keep(String name) {
        if (kept.add(name) && !request.inputs().containsKey(name)) {
            feeders.getOrDefault(name, List.of()).forEach(this::keep);
        }
    }

    boolean keeps(PipelineFile.StageEntry entry) {
        return kept.contains(entry.name().text());
    }

    /** The sources of the trimmed file that read supplied records. */
    Set<String> supplied() {
        return request.inputs().keySet().stream()
                .map(name -> isSource(requireNonNull(entries.get(name))) ? name : standIn(name))
                .collect(Collectors.toSet());
    }

    /** The name of the source that stands in for a stage's input. */
    private static String standIn(String stage) {
        return "supplied to " + stage;
    }

    PipelineFile trim(PipelineFile file) {
        List<PipelineFile.StageEntry> stages = new ArrayList<>();
        for (PipelineFile.StageEntry entry : file.stages()) {
            if (keeps(entry)) {
                stages.addAll(rewrite(entry));
            }
        }
        return new PipelineFile(file.heading(), file.parameters(), file.settings(), stages, file.handler(), List.of());
    }

    private List<PipelineFile.StageEntry> rewrite(PipelineFile.StageEntry entry) {
        String name = entry.name().text();
        String file = request.inputs().get(name);
        if (isSource(entry)) {
            // Supplied records take the types that the source declares.
            Optional<Tree.Entry> schema =
                    Optional.ofNullable(entry.properties().entries().get("schema"));
            return List.of(
                    file == null && !request.samples().containsKey(name) ? entry : source(entry.name(), file, schema));
        } else if (file == null) {
            return List.of(entry);
        } else if (entry.from().size() > 1) {
            throw new UserException("Stage \"" + name
                    + "\" has several inputs. Supply the records of the stages that feed it instead.");
        }
        Name feeder = new Name(standIn(name), entry.name().location());
        return List.of(source(feeder, file, Optional.empty()), entry.reading(List.of(feeder)));
    }

    /** A source that gives the earlier sample of that name if there is one, and else reads the file. */
    private PipelineFile.StageEntry source(Name name, @Nullable String file, Optional<Tree.Entry> schema) {
        boolean sampled = file == null || request.samples().containsKey(name.text());
        Map<String, Tree.Entry> properties = new HashMap<>();
        String key = sampled ? "of" : "path";
        String value = sampled ? name.text() : requireNonNull(file);
        properties.put(
                key,
                new Tree.Entry(
                        new Tree.Scalar(key, true, name.location()),
                        new Tree.Scalar(SourceDefinition.literal(value), false, name.location())));
        schema.filter(declared -> !sampled).ifPresent(declared -> properties.put("schema", declared));
        return new PipelineFile.StageEntry(
                name,
                new Name(sampled ? SampledSourceType.TYPE : READ_FILE, name.location()),
                List.of(),
                new Tree.Mapping(properties, name.location()));
    }
}
