package dev.weir.etl.commit;

import dev.weir.api.io.Committer;
import java.util.Collection;

/**
 * One committer in a run's sequence.
 *
 * @param logName the name under which the log records its commit. It is empty for a step that is simply committed again after a crash
 * @param stages those whose records it makes visible. A database's are known once it has been prepared
 */
public record CommitStep(String logName, Collection<String> stages, Committer committer) {}
