package dev.weir.etl.task;

import dev.weir.etl.shuffle.KeySample;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a task did. The report is committed with the task's output, so each task counts once however often it was retried, and Hadoop's
 * limit on the number of counters does not apply.
 *
 * @param root the step that the task's records started from
 * @param counts the counts, by step
 * @param findings what each step reported about its guesses, by step. A source's findings are in the order of its splits
 * @param messages the commit messages of the sinks' writers, by step
 * @param voided whether the task left out work because the job's output would be thrown away
 * @param samples the samples of the keys in the stored frames, by step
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
     * A problem that fails the run, unless it turns out to come from a wrong guess.
     *
     * @param rejected whether the fault is a reject that no stage reads, or that the plan did not expect
     * @param file the file that the record came from, or an empty string if that is not known, as after a shuffle
     */
    public record Fault(int step, boolean rejected, String reason, String file, long offset) implements Serializable {}
}
