package dev.weir.etl.driver;

import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.recover.Actions;
import dev.weir.etl.recover.Checkpoint;
import dev.weir.etl.recover.RunWork;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** What a run does once it has been planned. */
sealed interface NextStep {
    /** It has learned something, or a destination has changed. */
    record PlanAgain() implements NextStep {}

    /** A stream has nothing new. */
    record Idle() implements NextStep {}

    /** A dead run had decided to commit this run's work, so finishing that is all there is to do. */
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
     * The pipeline has problems.
     *
     * @param isInFile whether they show without running any job
     * @param isMistake whether they are sure to come again, which a missing input is not
     */
    record Refuse(String problems, boolean isInFile, boolean isMistake) implements NextStep {}
}
