package dev.weir.etl.commit;

import dev.weir.api.io.Committer;
import java.util.Collection;

/**
 * One step in the sequence of a run's commits.
 *
 * @param logName the name under which the log records the step's commit. It is empty for a step that is simply repeated after a crash
 * @param stages the stages whose records the step makes visible. For databases, they are known only once the step has been prepared
 */
public record CommitStep(String logName, Collection<String> stages, Committer committer) {}
