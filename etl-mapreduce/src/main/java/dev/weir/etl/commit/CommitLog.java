package dev.weir.etl.commit;

import dev.weir.etl.publish.Scratch;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** Records a run's decision to commit, and which commit steps have completed. The log is kept in the run's scratch folder. */
public record CommitLog(Scratch scratch) {
    /**
     * Writes the decision to commit. Once this method returns, the run will be committed, either by itself or by a later run.
     *
     * @param staged the folders that a later run would need to finish the commit. They are forced to disk first
     */
    void decide(Decision decision, List<Path> staged) throws IOException {
        scratch.sync(staged);
        scratch.raise(Scratch.Flag.DECIDED, decision.format());
    }

    public Decision decision() throws IOException {
        return Decision.parse(scratch.read(Scratch.Flag.DECIDED).orElseThrow());
    }

    void recordCommit(String step) throws IOException {
        scratch.writeDurably(step, "");
    }

    public boolean hasCommit(String step) throws IOException {
        return scratch.system().exists(new Path(scratch.path(), step));
    }

    /** Marks the run as over, so that no more of it is committed and it cannot be resumed. */
    public void end() throws IOException {
        scratch.raise(Scratch.Flag.OVER, "");
    }

    /**
     * Whether the run has decided to commit and has not finished. If the log cannot be read, this returns true so that nothing is removed.
     */
    boolean mayBePending() {
        try {
            return scratch.isPending();
        } catch (IOException e) {
            return true;
        }
    }
}
