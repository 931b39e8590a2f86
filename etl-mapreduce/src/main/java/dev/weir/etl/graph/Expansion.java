package dev.weir.etl.graph;

import dev.weir.api.io.Incremental;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.Steps;
import dev.weir.api.schema.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A pipeline in which each stage that is made of {@link Steps} is replaced by those steps. The step that gives a stage's output has
 * the stage's name, and each of the others has a name that no stage can have.
 */
public final class Expansion {

    private static final String INNER = ".#";
    private static final PlannedStage.Usage UNUSED = new PlannedStage.Usage(Set.of(), 0, Optional.empty());

    private final List<PlannedStage> stages;
    private final Predicate<String> rereads;
    private final Map<String, Integer> positions = new HashMap<>();
    private final Map<Port, Port> sidePorts = new HashMap<>();
    private final List<PlannedStage> steps = new ArrayList<>();
    private final List<StepRole> owners = new ArrayList<>();

    /**
     * @param rereads says whether a source's files may be read again when a stage's steps use that source more than once. It is called for
     *     each use after the first, with the name of the step that would do the read. If it returns false, the uses share one read
     */
    public Expansion(List<PlannedStage> stages, Predicate<String> rereads) {
        this(stages, rereads, true);
    }

    private Expansion(List<PlannedStage> stages, Predicate<String> rereads, boolean expandsSinks) {
        this.stages = stages;
        this.rereads = rereads;
        for (PlannedStage stage : stages) {
            int position = positions.size();
            positions.put(stage.name(), position);
            if (stage.hasSteps()) {
                expand(stage, position, stage.asSteps().parts());
            } else if (expandsSinks && stage.sinkSteps().isPresent()) {
                expand(stage, position, stage.sinkSteps().get().parts());
            } else {
                add(
                        new PlannedStage(
                                stage.name(),
                                stage.type(),
                                inputsOf(stage),
                                stage.inputSchemas(),
                                stage.plan(),
                                stage.usage()),
                        new StepRole(position, StepRole.Role.OUTPUT, stage.ownInputs(), "", -1));
            }
        }
    }

    /** The steps of some stages, with each source read once. A sink stays one step. */
    public static List<PlannedStage> of(List<PlannedStage> stages) {
        return new Expansion(stages, name -> false, false).steps();
    }

    /** Returns the name of the stage that the named step belongs to. */
    public static String stageOf(String step) {
        return step.contains(INNER) ? step.substring(0, step.lastIndexOf(INNER)) : step;
    }

    /** Returns a name that identifies a stage's rejects, and that cannot clash with the name of any step. */
    public static String rejectsOf(String stage) {
        return stage + INNER + "rejects";
    }

    /** The name that one of a stage's parts has as a step. */
    public static String nameOf(String stage, int part, int parts) {
        return part == parts - 1 ? stage : stage + INNER + part;
    }

    /** Returns the steps, ordered so that each comes after the steps that feed it. */
    public List<PlannedStage> steps() {
        return steps;
    }

    /** Returns the role of each step in its stage, in the same order as {@link #steps()}. */
    public List<StepRole> owners() {
        return owners;
    }

    private List<Port> inputsOf(PlannedStage stage) {
        return stage.inputs().stream()
                .map(port -> sidePorts.getOrDefault(port, port))
                .toList();
    }

    private Port add(PlannedStage step, StepRole owner) {
        steps.add(step);
        owners.add(owner);
        return new Port(step.name(), StagePlan.MAIN);
    }

    private void expand(PlannedStage stage, int position, List<Steps.Part> parts) {
        List<Port> entries = entries(stage, position);
        BitSet isRead = new BitSet();
        for (int index = 0; index < parts.size(); index++) {
            Steps.Part part = parts.get(index);
            List<Port> inputs = new ArrayList<>();
            List<Schema> schemas = new ArrayList<>();
            for (Steps.Feed feed : part.inputs()) {
                String name = stage.name() + INNER + index + "-" + inputs.size();
                if (feed instanceof Steps.StageInput from) {
                    Optional<Port> again = isRead.get(from.input())
                            ? reread(name, stage.inputs().get(from.input()))
                            : Optional.empty();
                    isRead.set(from.input());
                    inputs.add(again.orElse(entries.get(from.input())));
                    schemas.add(stage.inputSchemas().get(from.input()));
                } else if (feed instanceof Steps.EarlierStep from) {
                    inputs.add(new Port(nameOf(stage.name(), from.step(), parts.size()), StagePlan.MAIN));
                    schemas.add(parts.get(from.step()).plan().schema());
                } else if (feed instanceof Steps.OwnSource source) {
                    inputs.add(add(
                            new PlannedStage(name, stage.type(), List.of(), List.of(), source.plan(), UNUSED),
                            new StepRole(position, StepRole.Role.INNER, 0, source.label(), -1)));
                    schemas.add(source.plan().schema());
                } else {
                    StagePlan one = StagePlan.of(new OneRecordSource(), Schema.EMPTY, new FieldFlow().neverRejects());
                    inputs.add(add(
                            new PlannedStage(name, stage.type(), List.of(), List.of(), one, UNUSED),
                            new StepRole(position, StepRole.Role.INNER, 0, "one record", 1)));
                    schemas.add(Schema.EMPTY);
                }
            }
            String name = nameOf(stage.name(), index, parts.size());
            StepRole.Role role = index == parts.size() - 1 ? StepRole.Role.OUTPUT : StepRole.Role.INNER;
            add(
                    new PlannedStage(name, stage.type(), inputs, schemas, part.plan(), UNUSED),
                    new StepRole(position, role, 0, part.label(), part.expectedBytes()));
            for (String port : part.plan().ports()) {
                if (!port.equals(StagePlan.MAIN)) {
                    sidePorts.put(new Port(stage.name(), port), new Port(name, port));
                }
            }
        }
    }

    /** Adds a pass-through step for each of the stage's inputs, so that its records are counted once however many steps read them. */
    private List<Port> entries(PlannedStage stage, int position) {
        List<Port> entries = new ArrayList<>();
        for (Port input : inputsOf(stage)) {
            Schema schema = stage.inputSchemas().get(entries.size());
            StagePlan plan =
                    StagePlan.of(new PassOn(), schema, FieldFlow.passing(schema).neverRejects());
            entries.add(add(
                    new PlannedStage(
                            stage.name() + INNER + "in" + entries.size(),
                            stage.type(),
                            List.of(input),
                            List.of(schema),
                            plan,
                            UNUSED),
                    new StepRole(
                            position, StepRole.Role.INNER, entries.size() < stage.ownInputs() ? 1 : 0, "input", -1)));
        }
        return entries;
    }

    /**
     * Adds a step that reads the input's source a second time, or returns empty if that is not allowed. Only a source of files is sure to
     * give the same records twice, since a task checks that the files have not changed.
     */
    private Optional<Port> reread(String name, Port input) {
        Integer position = positions.get(input.stage());
        if (position == null || input.isErrors()) {
            return Optional.empty();
        }
        PlannedStage source = stages.get(position);
        boolean isFiles = !(source.operator() instanceof Incremental)
                && !source.filesRead().isEmpty();
        return isFiles && rereads.test(name)
                ? Optional.of(add(
                        new PlannedStage(name, source.type(), List.of(), List.of(), source.plan(), UNUSED),
                        new StepRole(position, StepRole.Role.REREAD, 0, "read again", -1)))
                : Optional.empty();
    }
}
