package dev.weir.etl.plan;

import dev.weir.api.keyed.Broadcastable;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Plans a valid pipeline.
 *
 * @param shuffledJoins the stages whose broadcast input turned out too large in an earlier attempt
 */
public record Planner(Pipeline pipeline, Set<String> shuffledJoins) {
    /** A bucket of about this size makes a table that stays in the processor's cache. */
    private static final long BUCKET_BYTES = 1 << 20;

    /** Sorting visits a bucket's records in no order, so there the records themselves must stay in the cache. */
    private static final long SORTED_BUCKET_BYTES = 128 << 10;

    private static final int MAX_BUCKETS = 1024;

    public Plan plan() {
        Resources resources = new Resources(pipeline.configuration());
        List<Step> steps = link(pipeline.stages());
        if (resources.optimises()) {
            steps = Demand.narrow(TopN.fuse(steps), pipeline.stages(), resources);
        }
        Sizes sizes = Sizes.estimate(steps);
        steps = share(broadcast(steps, sizes, resources), sizes, resources);
        return new Plan(steps, Jobs.fuse(steps, sizes), false);
    }

    /** One job for each of these sources, which reads it for its findings alone. */
    public static Plan scan(List<PlannedStage> sources) {
        List<Step> steps = link(sources);
        return new Plan(steps, Jobs.fuse(steps, Sizes.estimate(steps)), true);
    }

    /** Steps that need every field and have no shuffle planned yet. */
    private static List<Step> link(List<PlannedStage> stages) {
        Map<Port, List<Step.Edge>> readers = new HashMap<>();
        for (int step = 0; step < stages.size(); step++) {
            List<Port> inputs = stages.get(step).inputs();
            for (int input = 0; input < inputs.size(); input++) {
                readers.computeIfAbsent(inputs.get(input), port -> new ArrayList<>())
                        .add(new Step.Edge(step, input));
            }
        }
        List<Step> steps = new ArrayList<>();
        for (PlannedStage stage : stages) {
            StagePlan plan = stage.plan();
            List<Step.Edge> rejects = readers.getOrDefault(new Port(stage.name(), PipelineFile.ERRORS), List.of());
            Schema rejected = rejects.isEmpty()
                    ? Schema.EMPTY
                    : stages.get(rejects.get(0).step())
                            .inputSchemas()
                            .get(rejects.get(0).input());
            BitSet all = new BitSet();
            all.set(0, plan.schema().size());
            steps.add(new Step(
                    stage.name(),
                    stage.type(),
                    plan.operator(),
                    plan.schema(),
                    plan.ports().stream()
                            .map(port -> readers.getOrDefault(new Port(stage.name(), port), List.of()))
                            .toList(),
                    List.copyOf(plan.ports()),
                    new Step.Rejects(rejects, rejected),
                    all,
                    all,
                    Step.Sharing.NONE,
                    stage.ownInputs()));
        }
        return steps;
    }

    /**
     * Broadcasts a join's smaller input if it fits, and can be complete before the larger one is read. A filtered input is tried even if
     * it can fit only thanks to the filter. Its real size then decides, and a wrong guess costs one more read of the smaller input.
     */
    private List<Step> broadcast(List<Step> linked, Sizes sizes, Resources resources) {
        List<Step> steps = linked;
        long room = resources.broadcastBytes();
        Sizes hopeful = Sizes.estimate(
                linked,
                pipeline.stages().stream()
                        .filter(stage -> stage.plan().flow().isSelective())
                        .map(PlannedStage::name)
                        .collect(Collectors.toSet()));
        for (int index = 0; index < steps.size(); index++) {
            Step step = steps.get(index);
            if (step.operator() instanceof Broadcastable join && !shuffledJoins.contains(step.name())) {
                int smaller = sizes.into(index, 0) < sizes.into(index, 1) ? 0 : 1;
                int input = join.canBroadcast(smaller) ? smaller : 1 - smaller;
                List<Step> changed = new ArrayList<>(steps);
                changed.set(index, step.with(new Step.Sharing(input, 0, 1)));
                long bytes =
                        (sizes.into(index, input) >= room && input == smaller ? hopeful : sizes).into(index, input);
                if (join.canBroadcast(input) && bytes < room && Jobs.canBeOrdered(changed)) {
                    room -= bytes;
                    steps = changed;
                }
            }
        }
        return steps;
    }

    private static List<Step> share(List<Step> steps, Sizes sizes, Resources resources) {
        List<Step> shared = new ArrayList<>();
        for (Step step : steps) {
            if (step.isShuffled()) {
                Exchange exchange = ((KeyedOperator) step.operator()).exchange();
                long bytes = sizes.into(shared.size());
                int reducers = exchange == Exchange.SINGLE ? 1 : resources.reducers(bytes);
                long bucketBytes = exchange == Exchange.HASHED ? BUCKET_BYTES : SORTED_BUCKET_BYTES;
                int each = exchange == Exchange.SINGLE || (exchange == Exchange.TOTAL_ORDER && reducers == 1)
                        ? 1
                        : (int) Math.max(1, Math.min(bytes / bucketBytes, MAX_BUCKETS) / reducers);
                shared.add(step.with(new Step.Sharing(-1, reducers, reducers * each)));
            } else {
                shared.add(step);
            }
        }
        return shared;
    }
}
