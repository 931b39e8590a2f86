package dev.weir.etl.execute;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Destroyable;
import dev.weir.api.UserException;
import dev.weir.api.io.CommitMessage;
import dev.weir.api.plugin.Guessing;
import dev.weir.etl.graph.Expansion;
import dev.weir.etl.job.StartedJob;
import dev.weir.etl.plan.JobPlan;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.plan.Segment;
import dev.weir.etl.plan.Step;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.task.JobFolder;
import dev.weir.etl.task.StageCounts;
import dev.weir.etl.task.TaskReport;
import dev.weir.values.hints.Narrowable;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one plan's jobs, each as soon as those before it have finished and their sources' guesses have held. */
public final class Execution {
    private static final Logger LOG = LoggerFactory.getLogger(Execution.class);

    /** Hadoop's own wait polls every five seconds, which is many times what a small job takes. */
    private static final Duration LOCAL_POLL = Duration.ofMillis(20);

    private static final Duration CLUSTER_POLL = Duration.ofMillis(250);
    private static final int CLUSTER_JOBS = 16;

    private final Submitter submitter;
    private final Plan plan;
    private final RunListener listener;
    private final Resources resources;
    private final Configuration configuration;
    private final Map<JobPlan, StartedJob> running = new LinkedHashMap<>();
    private final Map<Integer, List<TaskReport>> finished = new TreeMap<>();
    private final Map<String, StageCounts> counts = new LinkedHashMap<>();
    private final List<String> untakenRejects = new ArrayList<>();
    private final List<String> brokenGates = new ArrayList<>();
    private final Outcome outcome = new Outcome(new HashSet<>(), new LinkedHashMap<>(), new LinkedHashMap<>());
    private final Semaphore completions = new Semaphore(0);
    private @Nullable JobRecords kept;

    /**
     * What the jobs found out about the plan's guesses. The plan ran to its end unless {@link #callsForAnotherPlan} is true.
     *
     * @param held the stages whose guesses held over the whole input
     * @param avoided the reason why a step has to be planned in another way, by step id
     */
    public record Outcome(Set<String> held, Map<String, Guessing.Revision> revisions, Map<String, String> avoided) {
        public boolean callsForAnotherPlan() {
            return !revisions.isEmpty() || !avoided.isEmpty();
        }
    }

    public Execution(Submitter submitter, RunListener listener) {
        this.submitter = submitter;
        this.plan = submitter.plan();
        this.listener = listener;
        this.configuration = submitter.pipeline().configuration();
        this.resources = new Resources(configuration);
        plan.steps().forEach(step -> counts.put(step.name(), new StageCounts()));
    }

    /** Makes this execution skip the jobs that are already recorded in {@code jobs}, and record each other job there when it finishes. */
    public void keepIn(JobRecords jobs) {
        kept = jobs;
    }

    /** Whether a task reported a fault, such as a bad record or a failed gate, which would also fail a rerun. */
    public boolean hasFault() {
        return reports().anyMatch(report -> report.fault() != null);
    }

    /** Each stage's counts, which grow as jobs finish. */
    public Map<String, StageCounts> counts() {
        return counts;
    }

    /**
     * In a preview, the message for the first reject that no stage reads, which would have failed a real run. It is empty if there is none.
     */
    public Optional<String> untakenReject() {
        return untakenRejects.stream().findFirst();
    }

    public List<String> brokenGates() {
        return brokenGates;
    }

    public Outcome outcome() {
        return outcome;
    }

    /** Returns a sink's commit messages from the committed task attempts, in the order of the jobs and their tasks. */
    public List<CommitMessage> messagesOf(String stage) {
        return reports()
                .flatMap(report -> report.messages().entrySet().stream()
                        .filter(message ->
                                plan.steps().get(message.getKey()).name().equals(stage))
                        .map(message -> new CommitMessage(report.attempt(), message.getValue())))
                .toList();
    }

    private Stream<TaskReport> reports() {
        return finished.values().stream().flatMap(List::stream);
    }

    /** @throws UserException if a job failed or the run was killed. No job is running when this returns or throws. */
    public Outcome run(AtomicBoolean killed) throws IOException {
        try {
            for (JobPlan job : plan.jobs()) {
                if (kept != null && kept.has(job)) {
                    finish(job);
                }
            }
            // A scan has no output that a wrong guess could invalidate, so it goes on after one source's guess has
            // failed.
            while (finished.size() < plan.jobs().size() && (plan.scanOnly() || !outcome.callsForAnotherPlan())) {
                if (killed.get()) {
                    throw new UserException("The run was stopped.");
                }
                startReadyJobs();
                listener.progress(progress());
                if (!collectEndedJobs()) {
                    pause();
                }
            }
            return outcome;
        } finally {
            stopRunningJobs();
            for (Step step : plan.steps()) {
                if (step.isSource() && !step.isReread() && step.operator() instanceof Destroyable source) {
                    source.destroy();
                }
            }
        }
    }

    private void startReadyJobs() throws IOException {
        for (JobPlan job : plan.jobs()) {
            boolean ready = !finished.containsKey(job.number())
                    && !running.containsKey(job)
                    && finished.keySet().containsAll(job.after());
            if (ready
                    && (plan.scanOnly() || !outcome.callsForAnotherPlan())
                    && running.size() < (resources.isLocal() ? Resources.LOCAL_JOBS : CLUSTER_JOBS)) {
                start(job);
            }
        }
    }

    private void start(JobPlan job) throws IOException {
        Optional<String> tooLarge = submitter.tooLargeToBroadcast(job);
        if (tooLarge.isPresent()) {
            outcome.avoided().put(tooLarge.get(), "the smaller input is too large to broadcast");
            return;
        }
        Optional<StartedJob> started = submitter.start(job, reports(), completions::release);
        if (started.isEmpty()) {
            finish(job);
            return;
        }
        running.put(job, started.get());
        if (!resources.isLocal()) {
            Job submitted = started.get().submitted().orElseThrow();
            LOG.info("Started {} as {}", submitted.getJobName(), submitted.getJobID());
            listener.submitted(job.number(), submitted.getJobID().toString(), submitted.getTrackingURL());
            listener.note("Job " + job.number() + " of " + plan.jobs().size() + " is " + submitted.getJobID() + ": "
                    + submitted.getTrackingURL());
        }
    }

    private List<RunListener.JobProgress> progress() throws IOException {
        List<RunListener.JobProgress> all = new ArrayList<>();
        for (JobPlan job : plan.jobs()) {
            StartedJob live = running.get(job);
            float done = live == null
                    ? (finished.containsKey(job.number()) ? 1 : 0)
                    : job.shuffle().isEmpty()
                            ? live.mapProgress()
                            : 0.75f * live.mapProgress() + 0.25f * live.reduceProgress();
            all.add(new RunListener.JobProgress(
                    job.number(),
                    job.steps().stream()
                            .map(step -> plan.steps().get(step).name())
                            .distinct()
                            .toList(),
                    live != null || done > 0,
                    done));
        }
        return all;
    }

    private boolean collectEndedJobs() throws IOException {
        for (Map.Entry<JobPlan, StartedJob> entry : running.entrySet()) {
            if (entry.getValue().isComplete()) {
                JobPlan job = entry.getKey();
                StartedJob ended = entry.getValue();
                if (!ended.isSuccessful()) {
                    throw new UserException(submitter
                            .folderOf(job.number())
                            .failure(configuration)
                            .orElse("Job " + job.number() + " failed. " + reasonOf(ended)));
                }
                running.remove(job);
                ended.close();
                finish(job);
                return true;
            }
        }
        return false;
    }

    /** Returns the reason for the failure of a job whose tasks recorded no reason in the job's folder. */
    private String reasonOf(StartedJob job) throws IOException {
        return resources.isLocal()
                ? job.failure()
                        .map(cause -> submitter.pipeline().secrets().hide(cause.toString()))
                        .orElse("The run's log has the reason.")
                : FaultMessages.fromYarn(job.submitted().orElseThrow());
    }

    private void finish(JobPlan job) throws IOException {
        List<TaskReport> reports = submitter.folderOf(job.number()).reports(configuration);
        finished.put(job.number(), reports);
        // The sources are verified first: if a source guessed wrong, what later stages found in its records may be
        // nonsense.
        if (!verify(job.sources().stream().map(Segment::root).toList())
                || (!plan.scanOnly()
                        && !verify(job.steps().stream()
                                .filter(step -> !plan.steps().get(step).isSource())
                                .toList()))) {
            return;
        }
        if (rejectsCallForAnotherPlan(reports)) {
            return;
        }
        reports.forEach(report -> report.counts()
                .forEach((step, each) -> requireNonNull(
                                counts.get(plan.steps().get(step).name()))
                        .add(each)));
        if (!plan.scanOnly()) {
            listener.reported(job.number(), reports);
        }
        listener.jobFinished(reports.stream().map(TaskReport::attempt).toList(), counts);
        for (TaskReport report : reports) {
            if (report.fault() != null) {
                String failure = FaultMessages.describe(report.fault(), report.root(), plan, configuration);
                boolean gate = plan.steps().get(report.fault().step()).isGate();
                if (!submitter.isPreview() || !(report.fault().rejected() || gate)) {
                    throw new UserException(failure);
                }
                (gate ? brokenGates : untakenRejects).add(failure);
            }
        }
        if (reports.isEmpty() || (!plan.scanOnly() && reports.stream().anyMatch(TaskReport::voided))) {
            throw new IllegalStateException("Job " + job.number() + " left out records, and no task said why");
        }
        if (kept != null && !kept.has(job)) {
            kept.record(job);
        }
    }

    /**
     * Whether a reject shows that one of the plan's optimisations is invalid. If so, this adds the optimisation to the outcome, and the run
     * is planned again without it.
     */
    private boolean rejectsCallForAnotherPlan(List<TaskReport> reports) {
        List<Step> rejecting = reports.stream()
                .map(TaskReport::fault)
                .filter(fault -> fault != null && fault.rejected())
                .map(fault -> plan.steps().get(requireNonNull(fault).step()))
                .toList();
        Map<String, String> avoided = new LinkedHashMap<>();
        if (rejecting.stream().anyMatch(Step::isReread)) {
            // When a source is read twice, the second read cannot tell whether the first read reports the same reject.
            plan.steps().stream()
                    .filter(Step::isReread)
                    .forEach(step -> avoided.put(step.id(), "an input that it reads twice has rejects"));
        } else {
            rejecting.stream()
                    .filter(step -> step.rejects().unexpected())
                    .limit(1)
                    .forEach(step -> avoided.put(
                            Expansion.rejectsOf(step.name()), "it has rejects, which need all their fields"));
        }
        outcome.avoided().putAll(avoided);
        return !avoided.isEmpty();
    }

    private List<Serializable> findingsOf(int step) {
        return reports()
                .flatMap(report -> report.findings().getOrDefault(step, List.of()).stream())
                .toList();
    }

    /** Returns the stages' warnings. Call this after the jobs have ended. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        for (int index = 0; index < plan.steps().size(); index++) {
            Step step = plan.steps().get(index);
            if (step.operator() instanceof Guessing guessing) {
                guessing.warnings(findingsOf(index))
                        .forEach(warning -> warnings.add("Stage \"" + step.name() + "\": warning: " + warning));
            }
        }
        return warnings;
    }

    /** Whether the guesses of these steps have held so far. */
    private boolean verify(List<Integer> steps) {
        boolean held = true;
        for (int index : steps) {
            Step step = plan.steps().get(index);
            if (step.operator() instanceof Guessing guessing) {
                List<Serializable> findings = findingsOf(index);
                try {
                    Optional<Guessing.Revision> revision = guessing.verify(findings);
                    revision.ifPresentOrElse(
                            found -> outcome.revisions().put(step.name(), found),
                            () -> outcome.held().add(step.name()));
                    held &= revision.isEmpty();
                    if (revision.isPresent() && guessing instanceof Narrowable) {
                        // The step's tasks stopped early, so the later stages saw only some of their records.
                        return false;
                    }
                } catch (UserException e) {
                    throw new UserException("Stage \"" + step.name() + "\" cannot go on: " + e.reason(), e);
                }
            }
        }
        return held;
    }

    private void pause() throws IOException {
        try {
            var unused = completions.tryAcquire(
                    (resources.isLocal() ? LOCAL_POLL : CLUSTER_POLL).toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new java.io.InterruptedIOException("The run was interrupted");
        }
    }

    /** Stops the running jobs and waits for them to end, so that no task writes into a folder that is being removed. */
    private void stopRunningJobs() throws IOException {
        for (Map.Entry<JobPlan, StartedJob> entry : running.entrySet()) {
            if (resources.isLocal()) {
                submitter.folderOf(entry.getKey().number()).raise(JobFolder.Flag.STOP, configuration);
            } else if (!entry.getValue().isComplete()) {
                entry.getValue().submitted().orElseThrow().killJob();
            }
        }
        for (StartedJob job : running.values()) {
            while (!job.isComplete()) {
                pause();
            }
            job.close();
        }
        running.clear();
    }
}
