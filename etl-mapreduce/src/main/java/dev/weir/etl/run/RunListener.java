package dev.weir.etl.run;

import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.publish.RunLocations;
import dev.weir.etl.task.StageCounts;
import dev.weir.etl.task.TaskReport;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Is told of a run's progress. Its methods are called on the run's own thread. */
public interface RunListener {
    /** Called with a message for the user, such as a warning or the reason why the run plans again. */
    default void note(String message) {}

    /** Called before the jobs of a plan start, and again whenever the run starts over with another. */
    default void planned(Pipeline pipeline, Plan plan) {}

    /** Called before the run makes its scratch folder, and again before it touches its destinations. */
    default void leaves(RunLocations remains) throws IOException {}

    /** Called when a job has been submitted to a cluster. */
    default void submitted(int job, String jobId, String link) {}

    /** Called with what the committed tasks of a job have reported, once its sources' guesses have held. */
    default void reported(int job, List<TaskReport> tasks) {}

    /** Called when the run fails for having too many rejects, with the place where it has kept them. */
    default void keptRejects(String path) {}

    /** Called when every output is staged and no destination has changed yet. If this method throws, nothing is published. */
    default void publishing(Map<String, StageCounts> counts) throws IOException {}

    /** Called when the file outputs are in place, before their journal is removed. */
    default void committed() {}

    /** Called when every output has been published, before the actions. */
    default void published() {}

    /** Called when this run has finished publishing an earlier run that had stopped halfway. */
    default void finishedFor(String runId) {}

    /** Called often while jobs run, with every job of the plan. */
    default void progress(List<JobProgress> jobs) {}

    /**
     * Called when a job has finished and its sources' guesses have held.
     *
     * @param attempts the ids of the job's committed task attempts
     * @param counts each stage's counts so far. The map is live, and grows as later jobs finish
     */
    default void jobFinished(List<String> attempts, Map<String, StageCounts> counts) {}

    /**
     * The progress of one job.
     *
     * @param stages the names of the stages that the job runs
     * @param done the share of the job that is done, from 0 to 1
     */
    record JobProgress(int number, List<String> stages, boolean started, float done) {}
}
