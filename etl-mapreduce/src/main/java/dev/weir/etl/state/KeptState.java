package dev.weir.etl.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.Emitter;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Streaming;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.keyed.Stateful;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.Steps;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.etl.graph.Expansion;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import dev.weir.etl.graph.StreamRules;
import dev.weir.etl.plan.Step;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Gives each stateful stage of a stream a source that reads the state entries of the previous batch, and a sink that writes those of this
 * batch.
 */
public final class KeptState {
    private static final String RESTORED = ".restored";
    private static final String KEPT = ".kept";
    private static final String SUFFIX = ".state";
    private static final PlannedStage.Usage UNUSED = new PlannedStage.Usage(Set.of(), 0, Optional.empty());

    /** The schema of the records of both the state source and the state sink. */
    static final Schema ENTRIES = Schema.of(new Field("entry", Type.BYTES));

    private KeptState() {}

    /** Whether the stage is a state source or a state sink that this class added. */
    public static boolean isOwn(PlannedStage stage) {
        return stage.operator() instanceof StateSource || isSink(stage);
    }

    /** Whether the stage is a sink that writes another stage's state entries. */
    public static boolean isSink(PlannedStage stage) {
        return stage.operator() instanceof StateSink;
    }

    /**
     * Returns the pipeline with its state sources and sinks added. Call this after the streams' marks have been read, since reading them
     * finishes a batch that died while it published.
     *
     * @throws UserException if the stored state does not fit the pipeline
     */
    public static Pipeline attachTo(Pipeline pipeline) throws IOException {
        Map<String, Stateful> stateful = StreamRules.check(pipeline.stages(), (stage, reason) -> {});
        Map<String, List<Streaming>> streams = new HashMap<>();
        Set<Path> inUse = new HashSet<>();
        List<PlannedStage> stages = new ArrayList<>();
        for (PlannedStage stage : pipeline.stages()) {
            streams.put(
                    stage.name(),
                    stage.operator() instanceof Streaming own
                            ? List.of(own)
                            : stage.inputs().stream()
                                    .flatMap(port -> requireNonNull(streams.get(port.stage())).stream())
                                    .distinct()
                                    .toList());
            Folders folders = new Folders(requireNonNull(streams.get(stage.name())), inUse, pipeline.configuration());
            stages.addAll(withState(stage, stateful, folders));
        }
        for (Streaming stream :
                streams.values().stream().flatMap(List::stream).distinct().toList()) {
            requireNoStray(
                    FileSystems.qualify(stream.stateFolder(), pipeline.configuration()),
                    inUse,
                    pipeline.configuration());
        }
        return pipeline.with(stages);
    }

    /** The stage, with a source before it and a sink after it for each of its steps that carries state. */
    private static List<PlannedStage> withState(PlannedStage stage, Map<String, Stateful> stateful, Folders folders)
            throws IOException {
        List<PlannedStage> sources = new ArrayList<>();
        List<PlannedStage> sinks = new ArrayList<>();
        StagePlan plan = stage.plan();
        if (stage.hasSteps()) {
            Steps made = stage.asSteps();
            List<Steps.Part> parts = new ArrayList<>();
            for (Steps.Part part : made.parts()) {
                Stateful carried = stateful.get(Expansion.nameOf(
                        stage.name(), parts.size(), made.parts().size()));
                if (carried == null) {
                    parts.add(part);
                    continue;
                }
                String name = stage.name() + "." + part.label();
                Port kept = new Port(stage.name(), Step.STATE + parts.size());
                List<Steps.Feed> inputs = List.of(
                        part.inputs().get(0),
                        new Steps.StageInput(stage.inputs().size() + sources.size()));
                parts.add(new Steps.Part(
                        part.label(), carrying(part.plan(), carried, kept), inputs, part.expectedBytes()));
                sources.add(folders.source(name, carried));
                sinks.add(folders.sink(name, carried, kept));
            }
            plan = new Steps(parts, made.shipped()).plan();
        } else if (stateful.containsKey(stage.name())) {
            Stateful carried = stateful.get(stage.name());
            Port kept = new Port(/* stage= */ stage.name(), /* name= */ Step.STATE);
            plan = carrying(plan, carried, kept);
            sources.add(folders.source(stage.name(), carried));
            sinks.add(folders.sink(stage.name(), carried, kept));
        }
        PlannedStage fed = new PlannedStage(
                stage.name(),
                stage.type(),
                Stream.concat(
                                stage.inputs().stream(),
                                sources.stream().map(source -> new Port(source.name(), StagePlan.MAIN)))
                        .toList(),
                Stream.concat(stage.inputSchemas().stream(), sources.stream().map(source -> ENTRIES))
                        .toList(),
                plan,
                new PlannedStage.Usage(
                        stage.usage().named(),
                        stage.usage().datasetInputs() + sources.size(),
                        stage.usage().data()));
        return sources.isEmpty()
                ? List.of(stage)
                : Stream.of(sources, List.of(fed), sinks).flatMap(List::stream).toList();
    }

    /**
     * The folders in which one stage's steps keep their state.
     *
     * @param feeding the streams that feed the stage. The state is kept under the first stream's state folder
     * @param inUse collects each state folder that is read
     */
    private record Folders(List<Streaming> feeding, Set<Path> inUse, Configuration configuration) {

        private String pathOf(String step) {
            return feeding.get(0).stateFolder() + "/" + folderName(step);
        }

        PlannedStage source(String step, Stateful carried) throws IOException {
            Path folder = FileSystems.qualify(pathOf(step), configuration);
            inUse.add(folder);
            StateSource source = StateSource.of(step, folder, carried.layout(), configuration);
            Optional<Streaming> unread = feeding.stream()
                    .filter(stream -> stream.markBefore().isEmpty())
                    .findFirst();
            if (unread.isPresent() && !source.files().isEmpty()) {
                throw new UserException(
                        "Stage \"" + step + "\" has state in " + FileSystems.show(folder)
                                + ", but there are no offsets in "
                                + unread.get().stateFolder()
                                + ", so it might get the same records again. To start afresh, remove the state of all its streams.");
            }
            return new PlannedStage(
                    step + RESTORED,
                    "state",
                    List.of(),
                    List.of(),
                    StagePlan.of(source, ENTRIES, new FieldFlow().neverRejects()),
                    UNUSED);
        }

        PlannedStage sink(String step, Stateful carried, Port kept) {
            StateSink sink = new StateSink(pathOf(step), carried.layout());
            return new PlannedStage(
                    step + KEPT,
                    "state",
                    List.of(kept),
                    List.of(ENTRIES),
                    new StagePlan(sink, Schema.EMPTY, new FieldFlow().neverRejects(), List.of(), Set.of()),
                    UNUSED);
        }
    }

    private static String folderName(String stage) {
        return URLEncoder.encode(stage, UTF_8).replace("*", "%2A") + SUFFIX;
    }

    /**
     * Fails if the folder holds state that no stage uses. The stage may only have been renamed, and must not then start with empty state.
     */
    private static void requireNoStray(Path folder, Set<Path> inUse, Configuration configuration) throws IOException {
        FileSystem system = FileSystems.of(folder, configuration);
        for (FileStatus child : system.exists(folder) ? system.listStatus(folder) : new FileStatus[0]) {
            if (child.getPath().getName().endsWith(SUFFIX)
                    && !inUse.contains(new Path(folder, child.getPath().getName()))) {
                throw new UserException(
                        FileSystems.show(child.getPath())
                                + " is the state of a stage that the pipeline no longer has. If the stage has a new name, give that to the folder too. If not, remove the folder.");
            }
        }
    }

    private static StagePlan carrying(StagePlan plan, Stateful carried, Port kept) {
        List<String> ports =
                Stream.concat(plan.ports().stream(), Stream.of(kept.name())).toList();
        return new StagePlan(
                new Carried(carried, plan.ports().size()), plan.schema(), plan.flow(), ports, plan.discarded());
    }

    /**
     * @param port the port on which the operator emits its state entries
     */
    private record Carried(Stateful stateful, int port) implements KeyedOperator {
        @Override
        public Exchange exchange() {
            return Exchange.HASHED;
        }

        @Override
        public Sender sender(TaskContext task, int input, Shuffle shuffle) throws IOException {
            return input == 0
                    ? stateful.sender(task, shuffle)
                    : event -> stateful.restore((byte[]) requireNonNull(event.value(0)), task, shuffle);
        }

        @Override
        public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
            stateful.receive(
                    task,
                    records,
                    emitter,
                    entry -> emitter.emit(port, new Event(ENTRIES.shape(), new Object[] {entry}, task.metadata())));
        }
    }
}
