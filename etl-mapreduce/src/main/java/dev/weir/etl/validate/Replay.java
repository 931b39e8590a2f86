package dev.weir.etl.validate;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.PassOn;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import dev.weir.etl.graph.SkippedSink;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.replay.ReplayRules;
import dev.weir.etl.replay.ReplaySource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * Turns a pipeline into one that replays some rejects. Each record enters at the stage that rejected it, and flows from there to the sinks.
 * The only other records that are read are those which a join matches them with. The replay is refused if a stage would give a different
 * result for these records alone than it would have given for them among the rest of the input.
 */
final class Replay {
    /** The suffix of the name of the source that replays a stage's rejects. */
    private static final String REPLAYED = ".replayed";

    private static final String MARK = "replay.mark";

    private final Pipeline whole;
    private final ValidationScope scope;
    private final ReplayedRejects rejects;
    private final Map<String, PlannedStage> stages = new LinkedHashMap<>();

    /** The stages that replayed records reach. */
    private final Set<String> live = new HashSet<>();

    Replay(Pipeline whole, ValidationScope scope) {
        this.whole = whole;
        this.scope = scope;
        this.rejects = scope.replay().orElseThrow();
    }

    /** Returns the pipeline for the replay, and adds what is wrong to the problems. */
    Pipeline pipeline() {
        for (PlannedStage stage : whole.stages()) {
            try {
                add(stage);
            } catch (UserException e) {
                refuse(stage.name(), e.reason());
                return whole;
            }
        }
        Set<String> needed = new HashSet<>(live);
        List<PlannedStage> all = List.copyOf(stages.values());
        for (int i = all.size() - 1; i >= 0; i--) {
            if (needed.contains(all.get(i).name())) {
                all.get(i).inputs().forEach(port -> needed.add(port.stage()));
            }
        }
        List<PlannedStage> kept = new ArrayList<>(
                all.stream().filter(stage -> needed.contains(stage.name())).toList());
        new ReplayRules(this::refuse).check(kept, live, whole.fedOnlyByRejects());
        requireTime(kept);
        // The rejects of a join's other inputs are discarded, since the run that first read those inputs has handled
        // them.
        List<Port> known = kept.stream()
                .filter(stage ->
                        !live.contains(stage.name()) && stage.plan().flow().rejects())
                .map(stage -> new Port(stage.name(), PipelineFile.ERRORS))
                .toList();
        if (rejects.mark().isPresent()) {
            kept.add(
                    0,
                    new PlannedStage(
                            MARK,
                            "replay",
                            List.of(),
                            List.of(),
                            StagePlan.of(
                                    ReplaySource.publishing(
                                            rejects.mark().get(),
                                            scope.file().settings().zoneId()),
                                    Schema.EMPTY,
                                    new FieldFlow()),
                            unused()));
            known = Stream.concat(known.stream(), Stream.of(new Port(MARK, PipelineFile.ERRORS)))
                    .toList();
        }
        if (!known.isEmpty()) {
            kept.add(
                    kept.size() - (kept.get(kept.size() - 1).isHandler() ? 1 : 0),
                    new PlannedStage(
                            "earlier.rejects",
                            "replay",
                            known,
                            Collections.nCopies(known.size(), PlannedStage.HANDLED),
                            StagePlan.sink(new SkippedSink(), Schema.EMPTY),
                            unused()));
        }
        if (live.isEmpty()) {
            scope.problems()
                    .error(
                            new Location(0, "", 1),
                            "--replay finds no rejects"
                                    + (rejects.mark().isPresent() ? " that have not been replayed." : "."));
        }
        Configuration configuration = new Configuration(whole.configuration());
        configuration.set(Parameters.REPLAY, rejects.hash());
        return new Pipeline(
                whole.heading(),
                kept,
                whole.maxRejects().filter(limit -> !limit.percent()),
                List.of(),
                whole.secrets(),
                configuration);
    }

    private static PlannedStage.Usage unused() {
        return new PlannedStage.Usage(Set.of(), 0, Optional.empty());
    }

    private void add(PlannedStage stage) {
        if (stage.isSource() && rejects.has(stage.name())) {
            if (!(stage.operator() instanceof SourceContext.Replaying)) {
                throw new UserException(
                        "cannot read its own rejects again. Only a read-file of text or of workbooks can.");
            }
            live.add(stage.name());
        }
        List<Port> inputs = new ArrayList<>(stage.inputs());
        List<Schema> schemas = stage.inputSchemas();
        if (!stage.isSource() && rejects.has(stage.name())) {
            inputs.set(0, withRejects(stage));
        } else if (stage.isHandler()) {
            inputs.removeIf(port -> !isLive(port));
            schemas = schemas.subList(0, inputs.size());
        } else if (stage.isTransform() && inputs.stream().anyMatch(this::isLive)) {
            // The other inputs of a union have been loaded already.
            for (int input = 0; input < inputs.size(); input++) {
                if (!isLive(inputs.get(input))) {
                    inputs.set(input, source(stage.name() + ".unread" + (input + 1), schemas.get(input), List.of()));
                }
            }
        }
        if (inputs.stream().anyMatch(this::isLive)) {
            live.add(stage.name());
        }
        stages.put(
                stage.name(),
                new PlannedStage(stage.name(), stage.type(), inputs, schemas, stage.plan(), stage.usage()));
    }

    private boolean isLive(Port port) {
        return live.contains(port.stage());
    }

    /**
     * Returns the port that feeds the stage in the replay. It gives the stage's own rejects, and any replayed records from earlier stages.
     */
    private Port withRejects(PlannedStage stage) {
        if (stage.inputs().size() != 1 || stage.isKeyed() || stage.hasSteps()) {
            throw new UserException(
                    "joins or groups its records, so its rejects cannot be replayed by themselves. Run the pipeline again on their input.");
        }
        Schema schema = stage.inputSchemas().get(0);
        Port own = source(stage.name() + REPLAYED, schema, rejects.recordsOf(stage.name()));
        live.add(own.stage());
        Port earlier = stage.inputs().get(0);
        if (!isLive(earlier)) {
            return own;
        }
        PlannedStage feeder = requireNonNull(stages.get(earlier.stage()));
        if (!Type.record(earlier.isErrors() ? feeder.rejects() : feeder.plan().schema())
                .toString()
                .equals(Type.record(schema).toString())) {
            throw new UserException(
                    "has rejects whose fields have other types than an earlier stage now gives. Replay each stage's rejects in a run of their own.");
        }
        FieldFlow flow = FieldFlow.passing(schema).neverRejects();
        schema.names().forEach(name -> flow.feeds(name, 1, List.of(name)));
        String name = stage.name() + ".input";
        stages.put(
                name,
                new PlannedStage(
                        name,
                        "replay",
                        List.of(earlier, own),
                        List.of(schema, schema),
                        StagePlan.of(new PassOn(), schema, flow),
                        unused()));
        live.add(name);
        return new Port(name, StagePlan.MAIN);
    }

    private Port source(String name, Schema schema, List<Text> records) {
        stages.put(
                name,
                new PlannedStage(
                        name,
                        "replay",
                        List.of(),
                        List.of(),
                        StagePlan.of(
                                new ReplaySource(
                                        schema, records, scope.file().settings().zoneId()),
                                schema,
                                new FieldFlow().neverRejects()),
                        new PlannedStage.Usage(Set.of(), 0, rejects.data().filter(read -> !records.isEmpty()))));
        return new Port(name, StagePlan.MAIN);
    }

    /**
     * Refuses stages that use the run's time, unless that time was given. Yesterday's records would otherwise get today's date, or go to
     * today's folder.
     */
    private void requireTime(List<PlannedStage> kept) {
        if (scope.session().isTimeGiven()) {
            return;
        }
        for (PlannedStage stage : kept) {
            boolean spellsTime = scope.file().entries().stream()
                    .filter(entry -> entry.name().text().equals(stage.name()))
                    .anyMatch(entry -> scope.file().parametersOf(entry).usesTime(entry.properties()));
            if (!whole.fedOnlyByRejects().contains(stage.name())
                    && (spellsTime || !stage.usage().runValues().isEmpty())) {
                refuse(
                        stage.name(),
                        "uses the run's date or time, so a replay needs --at with that of the run which rejected the records.");
            }
        }
    }

    private void refuse(String stage, String reason) {
        String owner = stage.split("\\.", 2)[0];
        Location place = scope.file().entries().stream()
                .map(PipelineFile.StageEntry::name)
                .filter(name -> name.text().equals(owner))
                .map(Name::location)
                .findFirst()
                .orElse(new Location(0, "", 1));
        scope.problems().error(place, "stage \"" + owner + "\" " + reason);
    }
}
