package dev.weir.etl.task;

import dev.weir.etl.shuffle.KeySample;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a task did. It is committed with the task's output, so each task counts once whatever was retried, and there is
 * no limit such as that on Hadoop's counters.
 *
 * @param root the step that the task's records started from
 * @param counts by step
 * @param findings by step; those of a source's readers are in order
 * @param messages the commit messages of the sinks' writers, by step
 * @param voided whether the task left out work because the job's output would be thrown away
 * @param samples of the stored frames' keys, by step
 */
public record TaskReport(
        String attempt,
        Duration took,
        int root,
        Map<Integer, StageCounts> counts,
        Map<Integer, List<Serializable>> findings,
        Map<Integer, String> messages,
        @Nullable Fault fault,
        boolean voided,
        Map<Integer, KeySample> samples)
        implements Serializable {
    static final String PREFIX = "report-";

    /**
     * Something that fails the run, unless it turns out to come from a wrong guess.
     *
     * @param rejected whether it is a reject that nobody takes
     * @param file where the source's record came from, or empty after a shuffle
     */
    public record Fault(int step, boolean rejected, String reason, String file, long offset) implements Serializable {}
}
