package dev.weir.etl.run;

import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.publish.RunLocations;
import dev.weir.etl.task.StageCounts;
import dev.weir.etl.task.TaskReport;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Hears how a run is going. It is called on the run's own thread. */
public interface RunListener {
    /** Something that the user should know: a warning, or why the run starts over. */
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

    /** Called when every output is ready and none has changed. If it throws, none does. */
    default void publishing(Map<String, StageCounts> counts) throws IOException {}

    /** Called when the files are in place, before the journal that shows so is removed. */
    default void committed() {}

    /** Called when every output has been published, before the actions. */
    default void published() {}

    /** Called when it has published the rest of an earlier run, which had stopped halfway. */
    default void finishedFor(String runId) {}

    /** Called often while jobs run, with every job of the plan. */
    default void progress(List<JobProgress> jobs) {}

    /**
     * Called when a job has finished and its sources' guesses have held.
     *
     * @param attempts those of its tasks that committed
     * @param counts each stage's so far, which go on growing
     */
    default void jobFinished(List<String> attempts, Map<String, StageCounts> counts) {}

    /**
     * How far one job has come.
     *
     * @param stages the names of those that it runs
     * @param done from 0 to 1
     */
    record JobProgress(int number, List<String> stages, boolean started, float done) {}
}
