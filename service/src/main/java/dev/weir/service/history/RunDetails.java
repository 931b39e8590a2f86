package dev.weir.service.history;

import static java.util.Objects.requireNonNull;

import dev.weir.api.io.Streaming;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.state.KeptState;
import dev.weir.etl.task.StageCounts;
import dev.weir.etl.task.TaskReport;
import dev.weir.metadata.entity.Document;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** What a run's history keeps beside its counts: the files that it read, its rates, its tasks and its rejects. */
public final class RunDetails {
    private static final int MAX_FILES = 10_000;
    private static final int MAX_TASKS = 1000;

    /** The most per-stage counts that are kept over all tasks. A pipeline of many stages reaches this limit before {@link #MAX_TASKS}. */
    private static final int MAX_TASK_STAGES = 10_000;

    private final Pipeline pipeline;
    private final Plan plan;
    private final Map<String, StageCounts> counts = new LinkedHashMap<>();
    private final Map<String, Long> stageMillis = new HashMap<>();
    private final Map<Integer, Long> jobStarts = new HashMap<>();
    private final List<Task> tasks = new ArrayList<>();
    private int percent;

    private record Task(int job, String attempt, long millis, Map<Integer, StageCounts> counts) {}

    public RunDetails(Pipeline pipeline, Plan plan) {
        this.pipeline = pipeline;
        this.plan = plan;
        plan.steps().forEach(step -> counts.put(step.name(), new StageCounts()));
    }

    /** Records the jobs' progress, and returns whether the overall percentage has changed. */
    public synchronized boolean progress(List<RunListener.JobProgress> jobs) {
        int before = percent;
        float done = 0;
        for (RunListener.JobProgress job : jobs) {
            done += job.done();
            if (job.started()) {
                jobStarts.putIfAbsent(job.number(), System.nanoTime());
            }
        }
        percent = (int) (100 * done / jobs.size());
        return percent != before;
    }

    public synchronized void reported(int job, List<TaskReport> reports) {
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - jobStarts.getOrDefault(job, System.nanoTime()));
        Set<String> ran = new HashSet<>();
        for (TaskReport report : reports) {
            tasks.add(new Task(job, report.attempt(), report.took().toMillis(), report.counts()));
            report.counts().forEach((step, each) -> {
                ran.add(name(step));
                requireNonNull(counts.get(name(step))).add(each);
            });
        }
        ran.forEach(stage -> stageMillis.merge(stage, millis, Long::sum));
    }

    private String name(int step) {
        return plan.steps().get(step).name();
    }

    private Map<String, Map<String, Long>> stages() {
        Map<String, Map<String, Long>> stages = new LinkedHashMap<>();
        counts.forEach((stage, each) -> stages.put(stage, each.toMap()));
        return stages;
    }

    public synchronized void showIn(RunRecord run) {
        run.progress(plan.jobs().size(), percent, stages(), totals());
    }

    /** Adds a published batch to its stream's run. */
    public synchronized void addTo(RunRecord run) {
        run.addCounts(plan.jobs().size(), stages(), totals());
    }

    /** The records read, written and rejected. */
    private Map<String, Long> totals() {
        return Map.of(
                "read", total(stage -> stage.isSource() && !KeptState.isOwn(stage), StageCounts::in),
                "written",
                        total(
                                stage -> stage.isSink() && !stage.isHandler() && !KeptState.isOwn(stage),
                                StageCounts::out),
                "rejected", total(stage -> true, StageCounts::errors));
    }

    /** Returns how many records a batch read from its streams, rejected, and kept as state for the next batch. */
    public synchronized Map<String, Long> ofBatch() {
        return Map.of(
                "read", total(stage -> stage.operator() instanceof Streaming, StageCounts::in),
                "rejected", total(stage -> true, StageCounts::errors),
                "state", total(KeptState::isSink, StageCounts::out));
    }

    private long total(Predicate<PlannedStage> chosen, java.util.function.ToLongFunction<StageCounts> count) {
        return pipeline.stages().stream()
                .filter(chosen)
                .map(stage -> counts.get(stage.name()))
                .filter(Objects::nonNull)
                .mapToLong(count)
                .sum();
    }

    /**
     * Returns whether the commit journal covers all of publishing: no sink publishes by itself, as a database does, and no action follows.
     */
    public boolean hasOnlyFiles() {
        return pipeline.after().isEmpty() && pipeline.stages().stream().noneMatch(stage -> stage.publishesItself());
    }

    private static long rate(long records, long millis) {
        return Math.round(records * 1000.0 / Math.max(1, millis));
    }

    public synchronized Document toDocument() {
        Map<String, Long> rates = new LinkedHashMap<>();
        Map<String, Map<String, Long>> rejects = new LinkedHashMap<>();
        counts.forEach((stage, each) -> {
            rates.put(stage, rate(each.in(), stageMillis.getOrDefault(stage, 0L)));
            if (each.errors() > 0) {
                rejects.put(stage, each.rejects());
            }
        });
        Map<String, Object> files = new LinkedHashMap<>();
        for (PlannedStage source : pipeline.sources().stream()
                .filter(stage -> !KeptState.isOwn(stage))
                .toList()) {
            List<org.apache.hadoop.fs.Path> read = source.asSource().files();
            files.put(
                    source.name(),
                    new Document()
                            .with("count", read.size())
                            .with(
                                    "paths",
                                    read.stream()
                                            .limit(MAX_FILES
                                                    / pipeline.sources().size())
                                            .map(path -> pipeline.secrets().hide(path.toString()))
                                            .toList())
                            .members());
        }
        return new Document()
                .with("rates", rates)
                .with("rejects", rejects)
                .with("measures", StageCounts.measuresOf(counts))
                .with("files", files)
                .with("taskCount", tasks.size())
                .with(
                        "tasks",
                        tasks.stream()
                                .sorted(Comparator.comparingLong(Task::millis).reversed())
                                .limit(Math.min(MAX_TASKS, MAX_TASK_STAGES / counts.size()))
                                .map(this::describe)
                                .toList());
    }

    private Map<String, Object> describe(Task task) {
        Map<String, StageCounts> byStage = new LinkedHashMap<>();
        task.counts()
                .forEach((step, each) -> byStage.computeIfAbsent(name(step), unused -> new StageCounts())
                        .add(each));
        Map<String, Map<String, Long>> stages = new LinkedHashMap<>();
        byStage.forEach((stage, each) -> {
            Map<String, Long> shown = each.toMap();
            shown.put("rate", rate(Math.max(each.in(), each.out()), task.millis()));
            stages.put(stage, shown);
        });
        return new Document()
                .with("job", task.job())
                .with("attempt", task.attempt())
                .with("millis", task.millis())
                .with("stages", stages)
                .members();
    }
}
