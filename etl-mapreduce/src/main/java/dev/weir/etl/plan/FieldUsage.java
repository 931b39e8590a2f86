package dev.weir.etl.plan;

import static java.util.Objects.requireNonNull;

import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.schema.Schema;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.values.hints.Narrowable;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Works back from the sinks to find which fields of each stage's output are used. */
final class FieldUsage {
    private FieldUsage() {}

    /**
     * @param mayExpectNoRejects whether the plan may assume that a stage has no rejects, and so leave out the fields that only a reject
     *     would hold. This is done only where carrying those fields costs most
     */
    static List<Step> narrow(
            List<Step> steps, List<PlannedStage> stages, Resources resources, boolean mayExpectNoRejects) {
        GuessCosts guesses = new GuessCosts(steps, resources);
        BitSet costly = mayExpectNoRejects ? guesses.mayExpectNoRejects() : new BitSet();
        Map<Step.Edge, BitSet> neededAt = new HashMap<>();
        Map<Step.Edge, BitSet> usedAt = new HashMap<>();
        Step[] narrowed = new Step[steps.size()];
        for (int index = steps.size() - 1; index >= 0; index--) {
            Step step = steps.get(index);
            PlannedStage stage = stages.get(index);
            BitSet needed = ofReaders(step, neededAt);
            // A field that crosses a shuffle cannot be decoded lazily afterwards, so there every needed field counts as
            // used.
            BitSet used = step.isKeyed() ? needed : ofReaders(step, usedAt);
            narrowed[index] = step.with(needed, used);
            // A reject that some stage reads keeps all its fields.
            boolean keepsAll =
                    stage.plan().flow().rejects() && !step.rejects().readers().isEmpty();
            if (keepsAll && costly.get(index) && hasOnlyTheHandler(step, stages) && needsFewFields(needed, stage)) {
                narrowed[index] = narrowed[index].expectingNoRejects();
                keepsAll = false;
            }
            for (int input = 0; input < stage.inputs().size(); input++) {
                neededAt.put(new Step.Edge(index, input), inputsOf(needed, input, stage, keepsAll));
                usedAt.put(new Step.Edge(index, input), inputsOf(used, input, stage, false));
            }
            Step.Edge first = new Step.Edge(index, 0);
            if (step.operator() instanceof Narrowable operator && guesses.allowsNarrowing(index)) {
                BitSet present = slotsOf(origins(needed, stage), 0, stage);
                present.or(operator.alwaysRead());
                narrowed[index] = narrowed[index].with(operator.narrowed(present));
                neededAt.put(first, present);
                usedAt.put(first, present);
            } else if (step.isKeyed()) {
                step.asKeyed().eagerSlots().ifPresent(slots -> usedAt.put(first, slots));
            }
        }
        return List.of(narrowed);
    }

    /** Whether only the error handler reads the step's rejects. A stage that reads them explicitly is a sign that there will be some. */
    private static boolean hasOnlyTheHandler(Step step, List<PlannedStage> stages) {
        return step.rejects().readers().stream()
                .allMatch(edge -> stages.get(edge.step()).isHandler());
    }

    /** Whether a stage needs at most half of the fields of its inputs for these slots of its output. */
    private static boolean needsFewFields(BitSet outputs, PlannedStage stage) {
        int surplus = 0;
        for (int input = 0; input < stage.inputs().size(); input++) {
            surplus += stage.inputSchemas().get(input).size()
                    - 2 * inputsOf(outputs, input, stage, false).cardinality();
        }
        return surplus >= 0;
    }

    private static BitSet ofReaders(Step step, Map<Step.Edge, BitSet> wanted) {
        BitSet slots = new BitSet();
        step.ports().forEach(readers -> readers.forEach(edge -> slots.or(requireNonNull(wanted.get(edge)))));
        return slots;
    }

    /** The slots of one input that a stage reads, or that feed these slots of its output. */
    private static BitSet inputsOf(BitSet outputs, int input, PlannedStage stage, boolean all) {
        BitSet wanted =
                slotsOf(Stream.concat(stage.plan().flow().reads().stream(), origins(outputs, stage)), input, stage);
        if (all || stage.isHandler()) {
            wanted.set(0, stage.inputSchemas().get(input).size());
        }
        return wanted;
    }

    private static Stream<FieldFlow.Input> origins(BitSet outputs, PlannedStage stage) {
        return outputs.stream()
                .mapToObj(slot -> stage.plan().schema().field(slot).name())
                .flatMap(name -> stage.plan().flow().origins(name).stream());
    }

    private static BitSet slotsOf(Stream<FieldFlow.Input> fields, int input, PlannedStage stage) {
        Schema schema = stage.inputSchemas().get(input);
        BitSet slots = new BitSet();
        fields.filter(field -> field.input() == input && schema.indexOf(field.field()) >= 0)
                .forEach(field -> slots.set(schema.indexOf(field.field())));
        return slots;
    }
}
