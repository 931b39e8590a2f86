package dev.weir.etl.plan;

import static java.util.Objects.requireNonNull;

import dev.weir.api.keyed.Exchange;
import dev.weir.etl.graph.Expansion;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.values.hints.Broadcastable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Plans a valid pipeline.
 *
 * @param avoided the ids of the steps whose optimisation went wrong in an earlier round: joins whose broadcast input was too large, second
 *     reads of a source that met a reject, and the rejects of a stage that was expected to have none
 */
public record Planner(Pipeline pipeline, Set<String> avoided) {
    /** A bucket of about this size makes a table that stays in the processor's cache. */
    private static final long BUCKET_BYTES = 1 << 20;

    /** Sorting visits a bucket's records in no order, so there the records themselves must stay in the cache. */
    private static final long SORTED_BUCKET_BYTES = 128 << 10;

    private static final int MAX_BUCKETS = 1024;

    /** A broadcast below this size costs less than the job that it saves. */
    private static final long LEAST_WASTEFUL_BYTES = 8 << 20;

    public Plan plan() {
        Resources resources = new Resources(pipeline.configuration());
        Expansion expansion =
                new Expansion(pipeline.stages(), name -> resources.optimises() && !avoided.contains(name));
        List<Step> steps = broadcast(narrow(expansion, resources), expansion.steps(), resources);
        if (steps.stream().anyMatch(Step::isReread)) {
            steps = withFewestReads(steps, resources);
        }
        Sizes sizes = Sizes.estimate(steps);
        steps = share(steps, sizes, resources);
        return new Plan(steps, Jobs.fuse(steps, sizes), false);
    }

    /** Returns a plan with one job for each source, which reads that source only to check its guesses. */
    public static Plan scan(List<PlannedStage> sources) {
        List<Step> steps = Linker.link(sources, new Expansion(sources, name -> false));
        return new Plan(steps, Jobs.fuse(steps, Sizes.estimate(steps)), true);
    }

    private List<Step> narrow(Expansion expansion, Resources resources) {
        List<Step> steps = Linker.link(pipeline.stages(), expansion);
        boolean hasMetRejects = steps.stream().anyMatch(step -> avoided.contains(Expansion.rejectsOf(step.name())));
        return resources.optimises()
                ? FieldUsage.narrow(TopN.fuse(steps), expansion.steps(), resources, !hasMetRejects)
                : steps;
    }

    /**
     * Removes the second reads of sources that are not needed. One is needed only where a single read would have to both build a broadcast
     * input and be joined to it.
     */
    private List<Step> withFewestReads(List<Step> planned, Resources resources) {
        Map<String, Step.Sharing> sharing = planned.stream().collect(Collectors.toMap(Step::id, Step::sharing));
        UnaryOperator<List<Step>> shared = steps -> steps.stream()
                .map(step -> step.with(requireNonNull(sharing.get(step.id()))))
                .toList();
        List<String> candidates =
                planned.stream().filter(Step::isReread).map(Step::id).toList();
        Set<String> rereads = new HashSet<>(candidates);
        for (String candidate : candidates) {
            rereads.remove(candidate);
            if (!Jobs.canBeOrdered(shared.apply(
                    Linker.link(pipeline.stages(), new Expansion(pipeline.stages(), rereads::contains))))) {
                rereads.add(candidate);
            }
        }
        return shared.apply(narrow(new Expansion(pipeline.stages(), rereads::contains), resources));
    }

    /**
     * Broadcasts a join's smaller input if it fits, and can be complete before the larger one is read. A filtered input is tried even if
     * it can fit only thanks to the filter. Its real size then decides, and a wrong guess costs one more read of the smaller input.
     */
    private List<Step> broadcast(List<Step> linked, List<PlannedStage> planned, Resources resources) {
        List<Step> steps = linked;
        long room = resources.broadcastBytes();
        Sizes sizes = Sizes.estimate(linked);
        Sizes hopeful = Sizes.hopeful(
                linked,
                planned.stream()
                        .filter(step -> step.plan().flow().isSelective())
                        .map(PlannedStage::name)
                        .collect(Collectors.toSet()));
        for (int index = 0; index < steps.size(); index++) {
            Step step = steps.get(index);
            if (step.operator() instanceof Broadcastable join && !avoided.contains(step.id())) {
                Sizes best = step.owner().expectedBytes() < 0 ? sizes : hopeful;
                int smaller = best.into(index, 0) < best.into(index, 1) ? 0 : 1;
                int input = join.canBroadcast(smaller) ? smaller : 1 - smaller;
                List<Step> changed = new ArrayList<>(steps);
                changed.set(index, step.with(new Step.Sharing(input, 0, 1)));
                long bytes = (best.into(index, input) >= room && input == smaller ? hopeful : best).into(index, input);
                // Broadcasting is wasteful if every task would build a table that is much larger than the whole input
                // that probes it.
                boolean isWasteful = bytes > LEAST_WASTEFUL_BYTES && bytes / 2 > sizes.into(index, 1 - input);
                if (join.canBroadcast(input) && bytes < room && !isWasteful && Jobs.canBeOrdered(changed)) {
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
                Exchange exchange = step.asKeyed().exchange();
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
