package dev.weir.etl.run;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.Streaming;
import dev.weir.etl.file.Parameters;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.file.PipelineText;
import dev.weir.etl.file.Problems;
import dev.weir.etl.file.Secrets;
import dev.weir.etl.file.Settings;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.StreamRules;
import dev.weir.etl.graph.Validator;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.plan.Planner;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.publish.Recovery;
import dev.weir.etl.publish.Remains;
import dev.weir.etl.publish.Scratch;
import dev.weir.etl.security.Identity;
import dev.weir.etl.state.KeptState;
import dev.weir.etl.task.PreviewLink;
import dev.weir.etl.task.StageCounts;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a pipeline file. */
public final class Run {
    private static final Logger LOG = LoggerFactory.getLogger(Run.class);

    /** Guesses only widen, so attempts end by themselves. This is for a plugin whose guesses do not. */
    private static final int MAX_ATTEMPTS = 50;

    private final String id;
    private Instant started;
    private final PipelineText text;
    private final Map<String, String> given;
    private Validator validator;
    private final RunListener listener;
    private final Secrets secrets;
    private final AtomicBoolean killed = new AtomicBoolean();
    private final Lessons lessons = new Lessons(this::note);
    private final Retries retries = new Retries();
    private RunOptions options = RunOptions.NONE;
    private Map<String, StageCounts> counts = Map.of();
    private int jobs;
    private boolean invalid;
    private boolean mistaken;
    private boolean published;
    private boolean settled;
    private boolean finishing;
    private boolean finishedAnother;

    private String resumed = "";
    private @Nullable Checkpoint earlier;
    private @Nullable FinishedJobs finishedJobs;
    private @Nullable Execution execution;
    private @Nullable Remains remains;
    private final List<Closeable> claims = new ArrayList<>();
    private @Nullable Scratch scratch;
    private @Nullable Outputs outputs;

    /** @param secrets gets those that the run uses, for whatever keeps its log */
    public Run(
            String id, Instant started, PipelineText text, Validator validator, Secrets secrets, RunListener listener) {
        this.secrets = secrets;
        this.id = id;
        this.started = started;
        this.text = text;
        this.given = validator.parameters();
        this.validator = new Validator(
                Parameters.withTime(validator.parameters(), started),
                validator.plugins(),
                validator.datasets(),
                validator.configuration());
        this.listener = listener;
    }

    /** From any thread: stops the jobs. {@link #execute} then clears up and returns. Publishing, once begun, is finished. */
    public void kill() {
        killed.set(true);
    }

    /** Has it go on from where an earlier run of the same file failed, with that run's parameters and time. */
    public Run resuming(String runId) {
        resumed = runId;
        return this;
    }

    public Run with(RunOptions chosen) {
        options = chosen;
        return this;
    }

    /** Runs the pipeline, as the user that the caller has taken on. Whatever goes wrong is in the report. */
    public RunReport execute() {
        String failure = "";
        try {
            int attempt = 1;
            boolean done = !resumed.isEmpty() && resume();
            while (!done && !attempt(attempt)) {
                if (++attempt > MAX_ATTEMPTS) {
                    throw new IllegalStateException(
                            "The sources' guesses did not settle in " + MAX_ATTEMPTS + " attempts");
                }
            }
        } catch (UserException e) {
            LOG.info("The run failed", e);
            failure = e.reason();
        } catch (IOException | RuntimeException e) {
            LOG.error("The run failed", e);
            failure = "The run failed: "
                    + String.valueOf(
                                    e instanceof IOException && !(e instanceof java.nio.file.FileSystemException)
                                            ? e.getMessage()
                                            : e)
                            .lines()
                            .findFirst()
                            .orElse("");
        } catch (Error e) {
            // In a server, which goes on, its leases would otherwise hold for good.
            clearUp(false);
            throw e;
        }
        boolean untouched = !published && !finishing && (outputs == null || !outputs.haveChanged());
        int resumable = finishedJobs == null
                        || failure.isEmpty()
                        || !untouched
                        || killed.get()
                        || requireNonNull(execution).hasFault()
                ? 0
                : finishedJobs.count();
        boolean kept = clearUp(resumable > 0);
        RunReport.Status status = failure.isEmpty()
                ? RunReport.Status.SUCCEEDED
                : killed.get() && untouched ? RunReport.Status.KILLED : RunReport.Status.FAILED;
        return new RunReport(
                id,
                status,
                jobs,
                counts,
                secrets.hide(
                                failure.isEmpty() || invalid || !untouched || finishedAnother
                                        ? failure
                                        : reassure(failure))
                        + (kept ? "\nWith `--resume " + id + "` a run skips the jobs that finished." : ""),
                invalid,
                published,
                status == RunReport.Status.FAILED && untouched && !mistaken);
    }

    /** Adds that nothing was written: after the first line, which says what happened, or after excerpts of the file. */
    private static String reassure(String failure) {
        if (failure.endsWith("^")) {
            return failure + "\nNothing was written.";
        }
        return failure.replaceFirst("(?m)\\.?$", ". Nothing was written.");
    }

    /** Takes on what the earlier run knew. Says whether that run had only its publishing left, which is now done. */
    private boolean resume() throws IOException {
        Configuration configuration = file(validator.parameters())
                .map(PipelineFile::settings)
                .orElse(Settings.DEFAULTS)
                .applyTo(validator.configuration());
        Checkpoint dead = leftovers(configuration).toResume(resumed);
        Map<String, String> parameters = dead.parametersWith(given);
        if (!dead.isOf(text, secrets) || !parameters.entrySet().containsAll(given.entrySet())) {
            throw new UserException(
                    "The run " + resumed
                            + " had another file, or other parameters. To resume it, give the file as it was and no parameters but passwords.");
        }
        claims.add(dead.scratch().claim());
        started = dead.started();
        options = dead.options();
        validator = new Validator(parameters, validator.plugins(), validator.datasets(), validator.configuration());
        if (dead.scratch().isPending()) {
            finish(dead);
            return true;
        }
        lessons.adopt(FinishedJobs.guessesOf(dead));
        earlier = dead;
        return false;
    }

    /** Under its claim: publishes what a dead run had decided to, as this run's own work. */
    private void finish(Checkpoint dead) throws IOException {
        finishing = true;
        Heir.Finished finished =
                leftovers(dead.scratch().configuration()).heirOf(dead).finish();
        counts = finished.counts();
        afterPublishing(finished.actions());
    }

    /** Makes this run's own folder first, and claims it. */
    private Leftovers leftovers(Configuration configuration) throws IOException {
        Scratch own = scratch(configuration);
        if (remains == null) {
            leave(List.of());
            own.system().mkdirs(own.path(), new FsPermission((short) 0700));
            claims.add(own.claim());
        }
        return new Leftovers(own, text, validator, secrets, this::note, dead -> {
            retries.finished(dead);
            listener.finishedFor(dead.scratch().runId());
        });
    }

    private void leave(List<URI> destinations) throws IOException {
        Scratch own = requireNonNull(scratch);
        remains = new Remains(id, own.path().toUri(), destinations, Identity.of(own.configuration()));
        listener.leaves(remains);
    }

    /** Plans with what is known and runs that plan. Gives false if it learned something and must start over. */
    private boolean attempt(int number) throws IOException {
        Problems problems = new Problems(text, secrets);
        Pipeline pipeline = validator.validate(problems, new Validator.Session() {
            @Override
            public Optional<Serializable> learned(String stage) {
                return lessons.of(stage);
            }

            @Override
            public void willList(Path path, Configuration configuration) throws IOException {
                Recovery.beforeReading(path, id, scratch(configuration).path(), configuration, new Recovered());
            }
        });

        List<PlannedStage> scanned = lessons.stagesToScan(pipeline, problems);
        if (scanned.isEmpty() && problems.count(Problems.Severity.UNSEEN) > 0) {
            invalid = jobs == 0;
            mistaken = problems.hasMistakes();
            throw new UserException(problems.show(Problems.Severity.UNSEEN));
        }
        Leftovers leftovers = leftovers(pipeline.configuration());
        Scratch own = leftovers.own();
        RunWork work = scanned.isEmpty() && Retries.concern(pipeline)
                ? retries.workOf(pipeline, file(validator.parameters()).orElseThrow(), options)
                : RunWork.NONE;
        if (!settled && scanned.isEmpty()) {
            settled = true;
            Leftovers.Settled found = leftovers.settle(
                    pipeline, work, earlier == null ? "" : earlier.scratch().runId());
            if (found.retried().isPresent()) {
                claims.add(found.retried().get().scratch().claim());
                note("The run " + found.retried().get().scratch().runId()
                        + " had done this work and stopped while it published. Finishing that, and no more.");
                finish(found.retried().get());
                return true;
            } else if (found.changed()) {
                finishedAnother = true;
                return false;
            }
        }
        Path folder = new Path(own.path(), "attempt-" + number);
        own.system().delete(new Path(own.path(), "attempt-" + (number - 1)), true);
        finishedJobs = null;
        if (outputs == null) {
            outputs = new Outputs(own, new Recovered());
        }
        if (!scanned.isEmpty()) {
            Pipeline read = scanned.get(0).isSource() ? pipeline : Rehearsal.leadingTo(scanned, pipeline);
            Plan scan = scanned.get(0).isSource() ? Planner.scan(scanned) : lessons.plan(read);
            Execution.Outcome outcome = new Execution(
                            new Submitter(
                                    id, started, read, scan, folder, outputs::partFolder, PreviewLink.None.INSTANCE),
                            listener)
                    .run(killed);
            lessons.learnFromScan(outcome);
            return false;
        }
        if (jobs == 0 && problems.count(Problems.Severity.WARNING) > 0) {
            note(problems.show(Problems.Severity.UNSEEN));
        }
        if (!StreamRules.hasStream(pipeline.stages())) {
            return reserve(pipeline, outputs) && runUnpublished(pipeline, work, folder, outputs);
        }
        Pipeline batch = withState(pipeline);
        return isIdle(batch) || (reserve(batch, outputs) && runJobs(batch, work, folder, outputs));
    }

    /** Gives false if the pipeline must be planned again. */
    private boolean reserve(Pipeline pipeline, Outputs ready) throws IOException {
        if (earlier != null) {
            earlier.scratch().stash(earlier.destinations());
        }
        leave(Outputs.destinations(pipeline));
        return ready.reserve(pipeline);
    }

    private static boolean isIdle(Pipeline batch) {
        return batch.sources().stream()
                .allMatch(stage -> !(stage.operator() instanceof Streaming stream) || stream.isIdle());
    }

    private Pipeline withState(Pipeline pipeline) throws IOException {
        try {
            return KeptState.attachTo(pipeline);
        } catch (UserException e) {
            invalid = true;
            mistaken = true;
            throw e;
        }
    }

    /** As {@link #runJobs}, but without the sinks whose records an earlier run has published. */
    private boolean runUnpublished(Pipeline pipeline, RunWork work, Path folder, Outputs ready) throws IOException {
        if (work.ids().isEmpty()) {
            return runJobs(pipeline, work, folder, ready);
        }
        Markers markers = new Markers(requireNonNull(scratch));
        Set<String> skipped = retries.published(pipeline, work, markers);
        boolean isComplete = Retries.isComplete(pipeline, skipped);
        Pipeline rest = Retries.skipping(
                skipped,
                isComplete && !new Actions(pipeline, work, markers).areDue() ? pipeline.withoutActions() : pipeline);
        if (isComplete && !Retries.replacesRejects(pipeline)) {
            finishing = true;
            clearUp(false);
            new Actions(rest, work, markers).run();
        } else if (!runJobs(rest, work, folder, ready)) {
            return false;
        }
        if (!skipped.isEmpty()) {
            note(Retries.describe(skipped));
        }
        return true;
    }

    /** Gives false if it learned something, and has published nothing. */
    private boolean runJobs(Pipeline planned, RunWork work, Path folder, Outputs ready) throws IOException {
        Scratch own = requireNonNull(scratch);
        Set<String> appending = keptRejects(planned);
        Pipeline pipeline = BackfillRejects.appending(appending, planned);
        Plan plan = lessons.plan(pipeline);
        jobs = plan.jobs().size();

        Submitter submitter =
                new Submitter(id, started, pipeline, plan, folder, ready::partFolder, PreviewLink.None.INSTANCE);
        execution = new Execution(submitter, listener);
        counts = execution.counts();
        listener.planned(pipeline, plan);
        execution.keepIn(begin(
                submitter,
                ready,
                Checkpoint.of(own, text, validator.parameters(), started, folder, pipeline, appending, work)));
        if (lessons.learn(execution.run(killed))) {
            return false;
        }
        Actions actions = new Actions(pipeline, work, new Markers(own));
        actions.markDue();
        Retries.markWritten(pipeline, work, actions.markers());
        ready.publish(pipeline, plan, execution, this::note, listener);
        afterPublishing(actions);
        return true;
    }

    private Set<String> keptRejects(Pipeline pipeline) throws IOException {
        if (options.dayBefore().isEmpty()) {
            return Set.of();
        }
        Map<String, String> before = new LinkedHashMap<>(validator.parameters());
        before.put(Parameters.TIME, options.dayBefore().get().toString());
        return BackfillRejects.sinksToKeep(
                pipeline,
                file(validator.parameters()).orElseThrow(),
                file(before).orElseThrow());
    }

    private Optional<PipelineFile> file(Map<String, String> parameters) throws IOException {
        return PipelineFile.read(parameters, validator.configuration(), new Problems(text, secrets));
    }

    /** Hears of the dead runs whose files this run comes across. */
    private final class Recovered implements Recovery.Listener {
        @Override
        public void note(String message) {
            Run.this.note(message);
        }

        @Override
        public void finished(String runId) {
            retries.finishedFilesOf(runId);
        }
    }

    /** Readies the outputs, and takes over the finished jobs of the run that this one resumes. */
    private FinishedJobs begin(Submitter submitter, Outputs ready, Checkpoint checkpoint) throws IOException {
        FinishedJobs finished = new FinishedJobs(checkpoint, submitter, lessons.guesses());
        Checkpoint dead = earlier;
        if (dead != null) {
            finished.requireAsIn(dead);
        }
        leave(checkpoint.destinations());
        // Before a sink stages anything, so that a later run can remove it.
        if (!checkpoint.sinks().isEmpty()) {
            checkpoint.write();
        }
        ready.begin(submitter.pipeline(), checkpoint);
        finishedJobs = finished;
        if (dead != null) {
            earlier = null;
            finished.adopt(dead);
            leftovers(dead.scratch().configuration()).heirOf(dead).clear();
            note("Skipping " + finished.count() + " of " + jobs + " jobs, which the run " + resumed + " had finished.");
        }
        return finished;
    }

    private void afterPublishing(Actions actions) throws IOException {
        published = true;
        // An action may take long, and the destinations need not wait for it.
        clearUp(false);
        listener.published();
        actions.run();
    }

    private void note(String message) {
        listener.note(secrets.hide(message));
    }

    private Scratch scratch(Configuration configuration) throws IOException {
        if (scratch == null) {
            scratch = new Scratch(new Resources(configuration).scratch(id), configuration);
        }
        return scratch;
    }

    /**
     * A failure here changes nothing about the outputs, and the next run that meets the remains removes them.
     *
     * @param keep whether to keep what the finished jobs made
     * @return whether it did
     */
    private boolean clearUp(boolean keep) {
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
