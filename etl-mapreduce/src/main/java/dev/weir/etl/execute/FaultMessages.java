package dev.weir.etl.execute;

import static java.util.Objects.requireNonNull;

import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.plan.Step;
import dev.weir.etl.task.StageCounts;
import dev.weir.etl.task.TaskReport;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskType;

/** Turns the faults of tasks into messages for the user. */
public final class FaultMessages {
    private FaultMessages() {}

    /** Returns a failure message if the error handler got more rejects than its limit, and otherwise empty. */
    public static Optional<String> tooManyRejects(Pipeline pipeline, Map<String, StageCounts> counts) {
        long rejects =
                counts.getOrDefault(PipelineFile.ERRORS, new StageCounts()).in();
        long read = pipeline.sources().stream()
                .mapToLong(source -> requireNonNull(counts.get(source.name())).in())
                .sum();
        return pipeline.maxRejects()
                .filter(max -> !max.allows(rejects, read))
                .map(max ->
                        rejects + " of " + read + " records were rejected, and the max of `errors` is " + max + ".");
    }

    /** Asks YARN why a job failed. This is for jobs whose tasks could not record a reason themselves, as when YARN kills a container. */
    static String fromYarn(Job job) throws IOException {
        try {
            Optional<String> ofTask = Stream.concat(
                            Stream.of(job.getTaskReports(TaskType.MAP)), Stream.of(job.getTaskReports(TaskType.REDUCE)))
                    .filter(task -> task.getCurrentStatus() == org.apache.hadoop.mapred.TIPStatus.FAILED)
                    .flatMap(task -> Stream.of(task.getDiagnostics()))
                    .findFirst();
            // If the application master could not start, the reason comes after the first line of the failure info.
            return ofTask.isPresent()
                    ? ofTask.get().lines().findFirst().orElse("")
                    : job.getStatus().getFailureInfo().lines().limit(3).collect(Collectors.joining(" "));
        } catch (InterruptedException e) {
            throw new java.io.InterruptedIOException("The run was interrupted");
        }
    }

    /** @param root the step that the task's records started from */
    static String describe(TaskReport.Fault fault, int root, Plan plan, Configuration configuration)
            throws IOException {
        String stage = plan.steps().get(fault.step()).name();
        Step origin = plan.steps().get(root);
        String place = origin.isSource() && !fault.file().isEmpty()
                ? origin.asSource().describe(fault.file(), fault.offset(), configuration)
                : "after the shuffle of stage \"" + origin.name() + "\"";
        if (!fault.rejected()
                && (root == fault.step() ? origin.isGate() : fault.file().isEmpty())) {
            return "Stage \"" + stage + "\" fails the run: " + fault.reason();
        } else if (!fault.rejected()) {
            return "Stage \"" + stage + "\" cannot go on (" + place + "): " + fault.reason();
        }
        String reason = fault.reason().matches("(?s).* \\(field \".*\"\\)")
                ? fault.reason().substring(0, fault.reason().length() - 1) + ", " + place + ")"
                : fault.reason() + " (" + place + ")";
        return "Stage \"" + stage + "\" rejected a record: " + reason
                + ".\nTo keep going, send rejects somewhere: add "
                // A dataset that a stage consults has a dot in its name, and no port that a file could name.
                + (stage.contains(".") ? "" : "a stage with `from: " + stage + ".errors`, or ") + "an `errors:` block.";
    }
}
