package dev.weir.etl.commit;

import dev.weir.etl.publish.Scratch;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** A run's decision to commit, and how far it has been carried out. It lies in the run's scratch folder. */
public record CommitLog(Scratch scratch) {
    /**
     * Once this returns, the run will be committed, by itself or by a later run.
     *
     * @param staged the folders that a later run would need, which are forced to disk first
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

    /** From here on nothing of the run is committed or resumed. */
    public void end() throws IOException {
        scratch.raise(Scratch.Flag.OVER, "");
    }

    /** Where that cannot be told, it is taken to be so, and nothing is removed. */
    boolean mayBePending() {
        try {
            return scratch.isPending();
        } catch (IOException e) {
            return true;
        }
    }
}
