package dev.weir.service.editing.rename;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.Effect;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import dev.weir.etl.validate.Validator;
import dev.weir.service.editing.StageRules;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Renames a field as early as that changes no value. It puts the new name in every later stage, plans the result, and
 * compares what each stage does with what it did. A stage that would differ keeps the old name, and the rename moves
 * to after it.
 */
public final class RenamePlanner {
    private final Validator validator;
    private final PipelineText text;
    private final RenameRequest request;
    private final PipelineFile file;
    private final Planned before;
    private final FieldRoute route;

    /** A pipeline's planned stages by name, and the messages of its errors. */
    private record Planned(Map<String, PlannedStage> stages, List<String> errors) {
        long errorsOf(String stage) {
            return errors.stream()
                    .filter(message -> message.startsWith("stage \"" + stage + "\""))
                    .count();
        }
    }

    /** One trial of the rename. {@code differing} holds the earliest stages whose behaviour the trial changes. */
    private record Trial(List<RenamePlan.AddedStage> added, List<RenamePlan.Edit> edits, Set<String> differing) {}

    /** @throws UserException if the text is no pipeline, or the port lacks the field */
    public RenamePlanner(Validator validator, PipelineText text, RenameRequest request) throws IOException {
        this.validator = validator;
        this.text = text;
        this.request = request;
        Problems problems = new Problems(text);
        this.file =
                validator.read(problems).orElseThrow(() -> new UserException(problems.show(Problems.Severity.TYPE)));
        this.before = plan(file);
        PlannedStage origin = before.stages().get(request.port().stage());
        if (origin == null || schemaAt(origin, request.port()).indexOf(request.old()) < 0) {
            throw new UserException("\"" + request.port() + "\" has no field \"" + request.old() + "\" to rename.");
        }
        this.route = new FieldRoute(before.stages().values(), request);
    }

    private static Schema schemaAt(PlannedStage stage, Port port) {
        return port.isErrors() ? stage.rejects() : stage.plan().schema();
    }

    public RenamePlan plan() throws IOException {
        Trial first = attempt(Set.of());
        Set<String> keeping = new LinkedHashSet<>();
        Set<String> causes = new LinkedHashSet<>();
        Trial trial = first;
        while (!trial.differing().isEmpty() && causes.addAll(trial.differing())) {
            keeping.addAll(withUpstream(trial.differing()));
            trial = attempt(keeping);
        }
        if (trial.differing().isEmpty() && !trial.added().isEmpty()) {
            return new RenamePlan(trial.added(), trial.edits(), List.copyOf(causes), outputs(keeping), Map.of());
        }
        Set<String> unchanged = withDownstream(first.differing());
        Map<String, String> warnings = new LinkedHashMap<>();
        first.differing()
                .forEach(stage -> warnings.put(
                        stage,
                        "It could not follow \"" + request.old() + "\" to \"" + request.next()
                                + "\", so it may fail or give other values."));
        return new RenamePlan(
                List.of(new RenamePlan.AddedStage(
                        freeName(List.of()), request.port(), request.readers(), request.old())),
                first.edits().stream()
                        .filter(edit -> !unchanged.contains(edit.stage()))
                        .toList(),
                List.of(),
                outputs(unchanged),
                warnings);
    }

    /** @param keeping the stages that get the field under its old name */
    private Trial attempt(Set<String> keeping) throws IOException {
        List<PlannedStage> following = route.reached().stream()
                .filter(stage -> !keeping.contains(stage.name()))
                .toList();
        List<RenamePlan.AddedStage> added = place(following, keeping);
        List<RenamePlan.Edit> edits = new ArrayList<>();
        Set<String> differing = new HashSet<>();
        List<PipelineFile.StageEntry> entries = new ArrayList<>(file.stages());
        for (PlannedStage stage : following) {
            PipelineFile.StageEntry entry = entryOf(stage);
            Optional<StageRewriter.Rewritten> rewritten = new StageRewriter(
                            stage, entry, requireNonNull(validator.plugins().find(stage.type())), route, request.next())
                    .rewrite()
                    .filter(done -> done.edits().stream().noneMatch(this::isShared) && !hasRejectsRead(stage));
            if (rewritten.isEmpty()) {
                differing.add(stage.name());
            }
            rewritten.ifPresent(done -> edits.addAll(done.edits()));
            entries.set(
                    entries.indexOf(entry),
                    rewired(stage, rewritten.map(StageRewriter.Rewritten::entry).orElse(entry), added));
        }
        added.forEach(stage -> entries.add(entryOf(stage)));
        Planned after = plan(file.with(entries));
        for (PlannedStage stage : following) {
            PlannedStage now = after.stages().get(stage.name());
            if (now == null
                    || after.errorsOf(stage.name()) > before.errorsOf(stage.name())
                    || !StageBehaviour.of(now)
                            .equals(StageBehaviour.renaming(
                                    stage, route.incoming(stage), route.outgoing(stage), request.next()))) {
                differing.add(stage.name());
            }
        }
        return new Trial(added, edits, earliest(differing));
    }

    /**
     * Returns the {@code rename} stages to add: one wherever the field passes from a stage with the old name to a stage with the new name.
     */
    private List<RenamePlan.AddedStage> place(List<PlannedStage> following, Set<String> keeping) {
        Map<Port, RenamePlan.AddedStage> added = new LinkedHashMap<>();
        BiFunction<Port, String, RenamePlan.AddedStage> at = (port, field) -> {
            String name = freeName(added.values());
            return added.computeIfAbsent(
                    port, unused -> new RenamePlan.AddedStage(name, port, new ArrayList<>(), field));
        };
        for (PlannedStage stage : following) {
            for (FieldFlow.Input input : route.incoming(stage)) {
                Port port = stage.inputs().get(input.input());
                if (port.equals(request.port()) || keeping.contains(port.stage())) {
                    at.apply(port, input.field()).readers().add(stage.name());
                }
            }
        }
        // In an unfinished pipeline the last stage may keep the old name, and the rename then becomes the new end.
        for (PlannedStage stage : route.reached()) {
            Port port = new Port(stage.name(), StagePlan.MAIN);
            if (keeping.contains(stage.name())
                    && stage.plan().ports().contains(StagePlan.MAIN)
                    && stage.plan().schema().find(request.next()) < 0
                    && before.stages().values().stream()
                            .noneMatch(reader -> reader.inputs().contains(port))) {
                route.outgoing(stage)
                        .ifPresent(field -> at.apply(port, field).readers().clear());
            }
        }
        return List.copyOf(added.values());
    }

    private String freeName(Collection<RenamePlan.AddedStage> added) {
        String stem =
                ("rename_" + request.old()).replaceAll("[^\\p{L}\\p{N}]+", "_").replaceFirst("_$", "");
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> number == 1 ? stem : stem + "_" + number)
                .filter(name -> added.stream().noneMatch(stage -> stage.name().equals(name))
                        && file.stages().stream()
                                .noneMatch(entry -> entry.name().text().equals(name)))
                .findFirst()
                .orElseThrow();
    }

    private PipelineFile.StageEntry entryOf(PlannedStage stage) {
        return file.stages().stream()
                .filter(entry -> entry.name().text().equals(stage.name()))
                .findFirst()
                .orElseThrow();
    }

    private PipelineFile.StageEntry entryOf(RenamePlan.AddedStage stage) {
        Location nowhere = new Location(0, "", 0);
        Map<String, String> fields =
                Map.of(SourceDefinition.literal(stage.field()), SourceDefinition.literal(request.next()));
        return new PipelineFile.StageEntry(
                new Name(stage.name(), nowhere),
                new Name("rename", nowhere),
                List.of(new Name(stage.port().toString(), nowhere)),
                (Tree.Mapping) Tree.of(Map.of("fields", fields), nowhere));
    }

    /**
     * Returns the stage's entry, changed to read from the added {@code rename} stages. A query keeps its names for its inputs, as it does
     * when an editor adds a stage before it.
     */
    private static PipelineFile.StageEntry rewired(
            PlannedStage stage, PipelineFile.StageEntry entry, List<RenamePlan.AddedStage> added) {
        List<Name> inputs = inputsOf(stage, entry, added);
        Map<String, Tree.Entry> properties =
                new LinkedHashMap<>(entry.properties().entries());
        StageRules.inputNames(stage.type()).ifPresent(property -> {
            Map<String, String> moved = new HashMap<>();
            IntStream.range(0, inputs.size())
                    .forEach(i -> moved.put(
                            stage.inputs().get(i).toString(), inputs.get(i).text()));
            Map<String, String> names = new HashMap<>(moved);
            if (entry.properties().get(property).orElse(null) instanceof Tree.Mapping given) {
                given.entries().forEach((name, input) -> {
                    if (input.value() instanceof Tree.Scalar port) {
                        names.put(name, moved.getOrDefault(port.text(), port.text()));
                    }
                });
            }
            properties.putAll(((Tree.Mapping) Tree.of(Map.of(property, names), new Location(0, "", 0))).entries());
        });
        return new PipelineFile.StageEntry(
                        entry.name(),
                        entry.type(),
                        entry.from(),
                        new Tree.Mapping(properties, entry.properties().location()))
                .reading(inputs);
    }

    private static List<Name> inputsOf(
            PlannedStage stage, PipelineFile.StageEntry entry, List<RenamePlan.AddedStage> added) {
        return stage.inputs().stream()
                .limit(stage.ownInputs())
                .map(port -> added.stream()
                        .filter(rename ->
                                rename.port().equals(port) && rename.readers().contains(stage.name()))
                        .map(RenamePlan.AddedStage::name)
                        .findFirst()
                        .orElse(port.toString()))
                .map(port -> new Name(port, entry.name().location()))
                .toList();
    }

    /** Returns whether a YAML anchor makes the edited value appear in several places, so that the edit would change them all. */
    private boolean isShared(RenamePlan.Edit edit) {
        List<Location> locations = new ArrayList<>();
        file.entries().forEach(entry -> collect(entry.properties(), locations));
        return locations.stream()
                        .filter(location -> location.index() == edit.index())
                        .count()
                > 1;
    }

    private static void collect(Tree tree, List<Location> scalars) {
        if (tree instanceof Tree.Mapping map) {
            map.entries()
                    .values()
                    .forEach(entry -> Stream.of(entry.key(), entry.value()).forEach(part -> collect(part, scalars)));
        } else if (tree instanceof Tree.Sequence list) {
            list.items().forEach(item -> collect(item, scalars));
        } else {
            scalars.add(tree.location());
        }
    }

    /**
     * Returns whether a transform reads the stage's rejects. A reject holds the whole record, and the transform may reach into it by a path
     * that planning does not check.
     */
    private boolean hasRejectsRead(PlannedStage stage) {
        Port rejects = new Port(stage.name(), PipelineFile.ERRORS);
        return before.stages().values().stream()
                .anyMatch(reader -> !reader.isSink() && reader.inputs().contains(rejects));
    }

    private Planned plan(PipelineFile pipeline) throws IOException {
        Problems problems = new Problems(text);
        Map<String, PlannedStage> stages = new LinkedHashMap<>();
        validator
                .validate(pipeline, problems, new Validator.Session() {
                    @Override
                    public Optional<Problems.Severity> unreadOutput() {
                        return Optional.empty();
                    }
                })
                .stages()
                .forEach(stage -> stages.put(stage.name(), stage));
        return new Planned(
                stages,
                problems.findings().stream()
                        .filter(problem -> problem.severity().compareTo(Problems.Severity.UNSEEN) <= 0)
                        .map(Problems.Finding::message)
                        .toList());
    }

    private Set<String> withUpstream(Set<String> stages) {
        Set<String> all = new HashSet<>(stages);
        List<PlannedStage> lastFirst = new ArrayList<>(before.stages().values());
        Collections.reverse(lastFirst);
        for (PlannedStage stage : lastFirst) {
            if (all.contains(stage.name())) {
                stage.inputs().forEach(port -> all.add(port.stage()));
            }
        }
        return all;
    }

    private Set<String> withDownstream(Set<String> stages) {
        Set<String> all = new HashSet<>(stages);
        for (PlannedStage stage : before.stages().values()) {
            if (stage.inputs().stream().anyMatch(port -> all.contains(port.stage()))) {
                all.add(stage.name());
            }
        }
        return all;
    }

    /**
     * Returns the given stages that are not downstream of one another, in pipeline order. A later stage may differ only because of them.
     */
    private Set<String> earliest(Set<String> stages) {
        Set<String> later = withDownstream(stages);
        return before.stages().values().stream()
                .filter(stage -> stages.contains(stage.name())
                        && stage.inputs().stream().noneMatch(port -> later.contains(port.stage())))
                .map(PlannedStage::name)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private List<String> outputs(Set<String> except) {
        return route.reached().stream()
                .filter(stage -> stage.isSink() && !except.contains(stage.name()))
                .map(sink -> "\"" + sink.name() + "\" will write it as \"" + request.next() + "\"."
                        + (sink.effect() == Effect.ADDS
                                        || (sink.effect() == Effect.UPDATES
                                                && !sink.type().equals("write-log"))
                                ? " What it has written so far keeps the old name, so its next run may fail until that is renamed too."
                                : ""))
                .toList();
    }
}
