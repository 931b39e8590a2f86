package dev.weir.etl.plan;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The jobs that run a pipeline.
 *
 * @param scanOnly whether the sources are read only to check their guesses
 */
public record Plan(List<Step> steps, List<JobPlan> jobs, boolean scanOnly) {
    /**
     * Returns the steps to send to one job's tasks. Each task deserialises its own copy, so the steps that the job does not use are
     * replaced by empty placeholders.
     */
    public List<Step> stepsFor(JobPlan job) {
        Set<Integer> met = new HashSet<>(job.steps());
        job.segments().forEach(segment -> segment.sent().forEach(edge -> met.add(edge.step())));
        Step empty = steps.get(0).emptied();
        return IntStream.range(0, steps.size())
                .mapToObj(index -> met.contains(index) ? steps.get(index) : empty)
                .toList();
    }
}
