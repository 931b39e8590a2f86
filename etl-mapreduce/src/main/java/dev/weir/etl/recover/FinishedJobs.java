package dev.weir.etl.recover;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Marked;
import dev.weir.etl.commit.CheckpointProperties;
import dev.weir.etl.commit.FileOutputs;
import dev.weir.etl.execute.JobRecords;
import dev.weir.etl.execute.Submitter;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.jar.PluginJar;
import dev.weir.etl.plan.JobPlan;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.plan.Step;
import dev.weir.etl.task.JobFolder;
import dev.weir.etl.task.ObjectSerializer;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.fs.ContentSummary;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Records each job of a round that finishes. When a run is resumed, it takes over the earlier run's finished jobs whose output is intact.
 */
public final class FinishedJobs implements JobRecords {
    private static final String GUESSES = "guesses";
    private static final String FINGERPRINTS = "fingerprints";
    private static final String FINISHED = "FINISHED";

    private final Checkpoint own;
    private final Submitter submitter;
    private final Guesses guesses;
    private final CheckpointProperties fingerprints = new CheckpointProperties();
    private final Set<Integer> recorded = new TreeSet<>();

    /** What a plan depends on besides the pipeline file. It can be deserialised only by the same build of Weir and of the plugins. */
    public record Guesses(Map<String, Serializable> learned, Set<String> avoided) implements Serializable {}

    /** Create this object before any job starts, since it takes the fingerprints of the inputs. */
    public FinishedJobs(Checkpoint own, Submitter submitter, Guesses guesses) throws IOException {
        this.own = own;
        this.submitter = submitter;
        this.guesses = guesses;
        if (isWorthIt()) {
            fingerprints.with("plan", planHash());
            for (PlannedStage stage : submitter.pipeline().sources()) {
                fingerprints.with(
                        "input." + stage.name(),
                        InputFingerprints.ofListing(
                                stage.asSource().files(), own.scratch().configuration()));
            }
        }
    }

    private boolean isWorthIt() {
        return submitter.plan().jobs().size() > 1;
    }

    /**
     * @throws UserException if the dead run finished no job, or another build of Weir or of a plugin wrote its guesses
     */
    public static Guesses guessesOf(Checkpoint dead) throws IOException {
        Path file = new Path(dead.folder(), GUESSES);
        try {
            return ObjectSerializer.read(file, Guesses.class, dead.scratch().configuration());
        } catch (FileNotFoundException e) {
            throw new UserException(
                    "The run " + dead.scratch().runId() + " finished no job. Run it again without --resume.", e);
        } catch (ObjectStreamException e) {
            throw changed(dead, "Weir or a plugin");
        }
    }

    private static UserException changed(Checkpoint dead, String what) {
        return new UserException("The run " + dead.scratch().runId() + " cannot be resumed, since " + what
                + " has changed. Run it again without --resume.");
    }

    private String planHash() throws IOException {
        Plan plan = submitter.plan();
        Stream<Object> steps = plan.steps().stream()
                .map(step -> List.of(
                        step.name(),
                        step.type(),
                        step.schema(),
                        step.needed(),
                        step.sharing(),
                        step.shipped(),
                        step.isSource() ? new TreeMap<>(step.asSource().details()) : ""));
        Stream<Object> jobs = plan.jobs().stream().map(job -> List.of(job.steps(), new TreeSet<>(job.after())));
        return DigestUtils.sha256Hex(List.of(
                        String.valueOf(FinishedJobs.class.getPackage().getImplementationVersion()),
                        ObjectSerializer.jarsOf(plan.steps()).stream()
                                .map(PluginJar::hash)
                                .sorted()
                                .toList(),
                        submitter.pipeline().secrets().variables(),
                        submitter.pipeline().stages().stream()
                                .map(stage -> stage.hasSteps() ? stage.asSteps().shipped() : "")
                                .toList(),
                        own.destinations(),
                        Stream.concat(steps, jobs).toList())
                .toString());
    }

    /**
     * Whether a later run could reuse the job's output. It cannot if the job reads something other than files, such as a database, since
     * nothing shows whether that has changed. Nor can it if a sink uploads or stages its own output, which is deleted when the run ends.
     */
    private boolean canBeKept(JobPlan job) {
        boolean uploads = own.destinations().stream().map(Path::new).anyMatch(FileSystems::isObjectStore);
        return recorded.containsAll(job.after())
                && job.steps().stream()
                        .map(submitter.plan().steps()::get)
                        .allMatch(step -> !(step.operator() instanceof Marked)
                                && switch (step.role()) {
                                    case SOURCE -> !step.filesRead().isEmpty();
                                    case FILE_SINK -> !uploads;
                                    case SINK -> false;
                                    case TRANSFORM, KEYED, STEPS, ACTION -> true;
                                });
    }

    /** Returns the folders of a job's output: in this round if {@code dead} is null, and otherwise in the dead run. */
    private List<Path> folders(JobPlan job, @Nullable Checkpoint dead) {
        Path folder = submitter.folderOf(job.number()).path();
        List<Path> folders = new ArrayList<>(List.of(
                new JobFolder((dead == null ? folder : new Path(dead.folder(), folder.getName())).toUri()).output()));
        List<String> sinks = List.copyOf(FileOutputs.sinks(submitter.pipeline()).keySet());
        for (int index : job.steps()) {
            Step step = submitter.plan().steps().get(index);
            if (step.writesFiles()) {
                Path parts = submitter.partFolders().apply(step.name(), job.number());
                folders.add(
                        dead == null
                                ? parts
                                : new Path(dead.scratch().stashed(sinks.indexOf(step.name())), parts.getName()));
            }
        }
        return folders;
    }

    /**
     * Returns the number of files and bytes in each folder, as text. Comparing it detects a crash that left only some of the files while
     * they were being removed or assembled.
     */
    private String measure(List<Path> folders) throws IOException {
        StringBuilder sizes = new StringBuilder();
        for (Path folder : folders) {
            FileSystem system = FileSystems.of(folder, own.scratch().configuration());
            ContentSummary summary = system.exists(folder) ? system.getContentSummary(folder) : null;
            sizes.append(summary == null ? "none" : summary.getFileCount() + " " + summary.getLength())
                    .append('\n');
        }
        return sizes.toString();
    }

    @Override
    public void record(JobPlan job) throws IOException {
        if (isWorthIt() && canBeKept(job)) {
            if (recorded.isEmpty()) {
                ObjectSerializer.write(
                        new Path(own.folder(), GUESSES), guesses, own.scratch().configuration());
                own.scratch().write(new Path(own.folder(), FINGERPRINTS), fingerprints.format());
                if (own.sinks().isEmpty()) {
                    own.write();
                }
            }
            own.scratch().write(new Path(own.folder(), FINISHED + job.number()), measure(folders(job, null)));
            recorded.add(job.number());
        }
    }

    @Override
    public boolean has(JobPlan job) {
        return recorded.contains(job.number());
    }

    public int count() {
        return recorded.size();
    }

    /**
     * @throws UserException if the plan or an input has changed since the dead run
     */
    public void requireAsIn(Checkpoint dead) throws IOException {
        CheckpointProperties theirs = CheckpointProperties.parse(
                dead.scratch().read(new Path(dead.folder(), FINGERPRINTS)).orElse(new CheckpointProperties().format()));
        for (Map.Entry<String, String> input : fingerprints.all("input.").entrySet()) {
            if (!theirs.get("input." + input.getKey()).equals(input.getValue())) {
                throw changed(dead, "the input of \"" + input.getKey() + "\"");
            }
        }
        if (!isWorthIt() || !theirs.get("plan").equals(fingerprints.get("plan"))) {
            throw changed(dead, "a setting, a variable, a dataset or a plugin");
        }
    }

    /**
     * Moves the output of the dead run's finished jobs into this round's folders, where no job that the dead run left on a cluster can
     * write.
     */
    public void adopt(Checkpoint dead) throws IOException {
        for (JobPlan job : submitter.plan().jobs()) {
            List<Path> theirs = folders(job, dead);
            List<Path> ours = folders(job, null);
            if (canBeKept(job)
                    && dead.scratch()
                            .read(new Path(dead.folder(), FINISHED + job.number()))
                            .equals(Optional.of(measure(theirs)))) {
                for (int index = 0; index < theirs.size(); index++) {
                    if (!dead.scratch().move(theirs.get(index), ours.get(index))) {
                        throw new IOException("Cannot move " + theirs.get(index) + " to " + ours.get(index));
                    }
                }
                record(job);
            }
        }
    }
}
