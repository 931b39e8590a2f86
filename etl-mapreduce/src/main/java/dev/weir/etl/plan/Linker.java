package dev.weir.etl.plan;

import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Expansion;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import dev.weir.etl.graph.StepRole;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Connects the steps of a pipeline to their readers. */
final class Linker {

    private Linker() {}

    /** Returns the linked steps, before any optimisation: each needs all its fields, and has no reducers or buckets assigned yet. */
    static List<Step> link(List<PlannedStage> stages, Expansion expansion) {
        List<PlannedStage> planned = expansion.steps();
        Map<Port, List<Step.Edge>> readers = new HashMap<>();
        for (int step = 0; step < planned.size(); step++) {
            List<Port> inputs = planned.get(step).inputs();
            for (int input = 0; input < inputs.size(); input++) {
                readers.computeIfAbsent(inputs.get(input), port -> new ArrayList<>())
                        .add(new Step.Edge(step, input));
            }
        }
        List<Step> steps = new ArrayList<>();
        for (PlannedStage step : planned) {
            StepRole owner = expansion.owners().get(steps.size());
            String stage = stages.get(owner.stage()).name();
            StagePlan plan = step.plan();
            boolean rejectsForStage = owner.role() == StepRole.Role.OUTPUT
                    || (owner.role() == StepRole.Role.INNER && plan.flow().rejects());
            List<Step.Edge> rejects =
                    rejectsForStage ? readers.getOrDefault(new Port(stage, PipelineFile.ERRORS), List.of()) : List.of();
            Schema rejected = rejects.isEmpty()
                    ? Schema.EMPTY
                    : planned.get(rejects.get(0).step())
                            .inputSchemas()
                            .get(rejects.get(0).input());
            BitSet all = new BitSet();
            all.set(0, plan.schema().size());
            steps.add(new Step(
                    stage,
                    step.name(),
                    step.type(),
                    plan.operator(),
                    plan.schema(),
                    plan.ports().stream()
                            .map(port -> readers.getOrDefault(new Port(step.name(), port), List.of()))
                            .toList(),
                    List.copyOf(plan.ports()),
                    new Step.Rejects(rejects, rejected, false),
                    all,
                    all,
                    Step.Sharing.NONE,
                    owner));
        }
        return steps;
    }
}
