package dev.weir.etl.plan;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The jobs that run a pipeline.
 *
 * @param scanOnly whether sources are only read for their findings
 */
public record Plan(List<Step> steps, List<JobPlan> jobs, boolean scanOnly) {
    /** The steps as the tasks of one job get them. Each task reads its own copy, so steps that none of them meets are left empty. */
    public List<Step> stepsFor(JobPlan job) {
        Set<Integer> met = new HashSet<>(job.steps());
        job.segments().forEach(segment -> segment.sent().forEach(edge -> met.add(edge.step())));
        Step empty = steps.get(0).emptied();
        return IntStream.range(0, steps.size())
                .mapToObj(index -> met.contains(index) ? steps.get(index) : empty)
                .toList();
    }
}
