package dev.weir.etl.publish;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.CommitMessage;
import dev.weir.api.io.Committer;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run's file outputs, from taking their leases to putting them all in place. If it is closed without publishing, it removes all that it
 * staged.
 */
public final class Publication implements Closeable {
    static final String JOB_PREFIX = "job-";

    private static final Logger LOG = LoggerFactory.getLogger(Publication.class);

    private final String runId;
    private final Configuration configuration;
    private final Leases leases;
    private final Recovery.Listener listener;
    private final Map<String, FileOutput> outputs = new LinkedHashMap<>();
    private List<Path> inputs = List.of();

    /** True once the journal may have been committed. The staged files may then be removed only by finishing the journal. */
    private boolean committing;

    /**
     * One sink's output.
     *
     * @param workId the work id to put in the names of appended files, or an empty string
     * @param keepsOld whether a sink that normally replaces its destination must add to it in this run
     * @param isIncrement whether the sink gets only the records that are new since an earlier run
     */
    public record Request(FileSink sink, String workId, boolean keepsOld, boolean isIncrement) {}

    public Publication(String runId, Path scratch, Configuration configuration, Recovery.Listener listener)
            throws IOException {
        this.runId = runId;
        this.configuration = configuration;
        this.listener = listener;
        this.leases = new Leases(runId, scratch, configuration);
    }

    /** Takes the leases in the order of their paths, and finishes what dead runs left. */
    public void reserve(Collection<String> paths) throws IOException {
        List<Target> targets = new ArrayList<>();
        for (String path : paths) {
            targets.add(Target.of(path, configuration));
        }
        targets.sort(Comparator.comparing(Target::path));
        for (Target target : targets) {
            Recovery.takeOver(target, leases, runId, configuration, listener);
        }
    }

    /**
     * Checks each sink's mode, and readies its folder. The destinations must have been {@linkplain #reserve reserved}.
     *
     * @param requests by stage
     * @param read the files that the run reads
     * @throws UserException if some destination may not be written
     */
    public void begin(Map<String, Request> requests, List<Path> read) throws IOException {
        Map<String, FileOutput> wanted = new LinkedHashMap<>();
        for (Map.Entry<String, Request> request : requests.entrySet()) {
            Target target = Target.of(request.getValue().sink().destination().path(), configuration);
            wanted.put(request.getKey(), new FileOutput(request.getValue(), target.folderOf(runId), configuration));
        }
        inputs = new ArrayList<>();
        for (Path input : read) {
            inputs.add(Target.real(input, configuration));
        }
        outputs.putAll(wanted);
        for (FileOutput output : outputs.values()) {
            output.check(inputs);
            // Deletes what an earlier round of this run staged.
            output.folder().delete();
            output.prepare();
        }
    }

    /** Where one job stages one sink's parts. */
    public Path partFolder(String stage, int job) {
        return new Path(output(stage).folder().path(), JOB_PREFIX + job);
    }

    private FileOutput output(String stage) {
        return requireNonNull(outputs.get(stage));
    }

    /** Makes a sink's output from the parts that these jobs staged. */
    public void assemble(String stage, List<Integer> jobs, List<CommitMessage> messages) throws IOException {
        output(stage).assemble(jobs.stream().map(job -> partFolder(stage, job)).toList(), messages);
    }

    /**
     * Moves one assembled output beside its destination, under a name that readers skip, and returns that path. On an object store it keeps
     * nothing and returns empty, since an upload cannot be renamed.
     */
    public Optional<String> setAside(String stage) throws IOException {
        Target target = output(stage).target();
        if (target.isObjectStore()) {
            return Optional.empty();
        }
        Path kept = FileSystems.child(
                target.hidden().getParent(), "_" + runId + "-" + target.path().getName());
        target.move(output(stage).folder().staged(), kept);
        return Optional.of(FileSystems.show(kept));
    }

    /** Checks once more that every output can be published, since the jobs may have taken hours. */
    public void confirm() throws IOException {
        leases.requireHeld();
        for (FileOutput output : outputs.values()) {
            output.check(inputs);
            output.requireRoom();
        }
    }

    /** Forces the assembled outputs to disk, so that no power cut can empty a file of a run that has reported success. */
    public void sync() throws IOException {
        for (FileOutput output : outputs.values()) {
            output.target().syncAll(output.folder().staged());
        }
    }

    private Journal journal() {
        return new Journal(
                runId,
                outputs.values().stream()
                        .map(output -> new Journal.Entry(output.target(), output.mode()))
                        .toList());
    }

    /**
     * Returns the committer of all the assembled outputs. It records its commit in the journal.
     *
     * @param hasCompany whether the run has other steps to commit. If so, other runs must not remove the staged outputs while those steps
     *     commit, even if this run dies
     * @param done is run after the outputs are in place and before the journal is removed
     */
    public Committer committer(boolean hasCompany, Runnable done) {
        return new Committer() {
            @Override
            public void prepare() throws IOException {
                if (hasCompany) {
                    journal().announce();
                }
            }

            @Override
            public void commit(Consumer<String> notes) throws IOException {
                publish(done);
            }
        };
    }

    /** Releases the leases, and leaves the staged files for the run that will finish this run's commit. */
    public void leave() throws IOException {
        leases.close();
    }

    /**
     * Puts every assembled output in place.
     *
     * @param done is run after the outputs are in place and before the journal is removed
     */
    void publish(Runnable done) throws IOException {
        if (outputs.isEmpty()) {
            return;
        }
        Journal journal = journal();
        committing = true;
        try {
            journal.commit();
            journal.publish();
        } catch (IOException | UserException e) {
            committing = journal.isCommitted();
            if (!committing) {
                throw e;
            }
            throw new UserException(
                    "Publishing stopped halfway: " + e.getMessage()
                            + "\nNothing is lost. The next run that reads or writes one of these outputs will finish it.",
                    e);
        }
        done.run();
        try {
            journal.remove(configuration, listener::note);
        } catch (IOException e) {
            LOG.warn("The outputs are published, but the next run will have to clear up", e);
        }
    }

    /** Whether outputs have changed, or will when the journal is finished. */
    public boolean isCommitted() {
        return committing;
    }

    @Override
    public void close() throws IOException {
        try (leases) {
            for (FileOutput output : committing ? List.<FileOutput>of() : outputs.values()) {
                output.folder().delete();
            }
        }
    }

    /** The names of the stages whose outputs this object publishes. */
    public Set<String> stages() {
        return outputs.keySet();
    }
}
