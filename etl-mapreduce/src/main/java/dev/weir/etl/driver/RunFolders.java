package dev.weir.etl.driver;

import static java.util.Objects.requireNonNull;

import dev.weir.etl.plan.Resources;
import dev.weir.etl.publish.Recovery;
import dev.weir.etl.publish.RunLocations;
import dev.weir.etl.publish.Scratch;
import dev.weir.etl.recover.Retries;
import dev.weir.etl.run.RunSetup;
import dev.weir.etl.security.Identity;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a run holds on disk until it ends: its scratch folder, its claims on that and on dead runs' folders, and its outputs with their leases. */
final class RunFolders implements Recovery.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(RunFolders.class);

    private final RunSetup setup;
    private final Retries retries;
    private final List<Closeable> claims = new ArrayList<>();
    private @Nullable Scratch scratch;
    private @Nullable RunLocations remains;
    private @Nullable Outputs outputs;

    RunFolders(RunSetup setup, Retries retries) {
        this.setup = setup;
        this.retries = retries;
    }

    /** Returns the run's scratch folder without creating it. */
    Scratch scratch(Configuration configuration) throws IOException {
        if (scratch == null) {
            scratch = new Scratch(new Resources(configuration).scratch(setup.id()), configuration);
        }
        return scratch;
    }

    /** Makes the scratch folder and claims it, unless that has been done. */
    Scratch open(Configuration configuration) throws IOException {
        Scratch own = scratch(configuration);
        if (remains == null) {
            willWrite(List.of());
            own.system().mkdirs(own.path(), new FsPermission((short) 0700));
            claim(own);
        }
        return own;
    }

    Scratch own() {
        return requireNonNull(scratch);
    }

    void claim(Scratch folder) throws IOException {
        claims.add(folder.claim());
    }

    /** Tells the listener which locations would need cleaning up if the run died now. */
    void willWrite(List<URI> destinations) throws IOException {
        remains = new RunLocations(setup.id(), own().path().toUri(), destinations, Identity.of(own().configuration()));
        setup.listener().leaves(remains);
    }

    Outputs outputs() throws IOException {
        if (outputs == null) {
            outputs = new Outputs(own(), this);
        }
        return outputs;
    }

    boolean haveOutputsChanged() {
        return outputs != null && outputs.haveChanged();
    }

    @Override
    public void note(String message) {
        setup.note(message);
    }

    @Override
    public void finished(String runId) {
        retries.finishedFilesOf(runId);
    }

    /**
     * Releases the run's claims and leases, and deletes its scratch folder unless a later run needs it. A failure here is only reported: it
     * does not affect the outputs, and the next run that finds the leftover files removes them.
     *
     * @param keep whether to keep the output of the finished jobs, so that the run can be resumed
     * @return whether that output was kept
     */
    boolean clearUp(boolean keep) {
        Scratch own = remains == null ? null : scratch;
        Outputs open = outputs;
        scratch = null;
        outputs = null;
        try (Closeable unused = () -> IOUtils.close(claims.toArray(Closeable[]::new))) {
            boolean pending = open != null && open.isPending();
            boolean kept;
            try (open) {
                kept = keep && own != null && !own.isRaised(Scratch.Flag.OVER);
                if (kept) {
                    requireNonNull(own).stash(requireNonNull(remains).destinations());
                }
            }
            if (own != null && !kept && !pending) {
                own.delete();
            }
            return kept;
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot clear up after the run", e);
            note("Could not clear up after the run: " + e.getMessage());
            return false;
        }
    }
}
