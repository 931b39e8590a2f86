package dev.weir.etl.driver;

import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.recover.Actions;
import dev.weir.etl.recover.Checkpoint;
import dev.weir.etl.recover.RunWork;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** What a run does once it has been planned. */
sealed interface NextStep {
    /** The run must be planned again, because it has learned something or a destination has changed. */
    record PlanAgain() implements NextStep {}

    /** The pipeline's streams have no new records, so there is nothing to run. */
    record Idle() implements NextStep {}

    /** A dead run had decided to commit the same work as this run, so this run only has to finish that commit. */
    record Finish(Checkpoint dead) implements NextStep {}

    /** An earlier run has published all the records, and at most its actions are left. */
    record ActionsOnly(Actions actions, Set<String> skipped) implements NextStep {}

    /**
     * The jobs can start.
     *
     * @param folder the round's scratch folder
     * @param skipped the sinks whose records an earlier run has published
     */
    record Execute(Pipeline pipeline, RunWork work, Path folder, Set<String> skipped) implements NextStep {}

    /**
     * The pipeline has problems, and cannot run.
     *
     * @param isInFile whether the problems were found before any round had run the pipeline's jobs
     * @param isMistake whether the problems are certain to recur on a retry. A missing input, for example, is not
     */
    record Refuse(String problems, boolean isInFile, boolean isMistake) implements NextStep {}
}
