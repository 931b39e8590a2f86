package dev.weir.etl.driver;

import dev.weir.api.plugin.Guessing;
import dev.weir.etl.execute.Execution;
import dev.weir.etl.graph.Expansion;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.plan.Planner;
import dev.weir.etl.recover.FinishedJobs;
import dev.weir.etl.text.Problems;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** What the rounds of one run have learned so far. Each new plan takes this into account. */
final class ReplanState {
    private final Map<String, Serializable> learned = new HashMap<>();
    private final Set<String> scannedWhole = new HashSet<>();
    private final Set<String> toScan = new HashSet<>();
    private final Set<String> avoided = new HashSet<>();
    private final Consumer<String> notes;

    ReplanState(Consumer<String> notes) {
        this.notes = notes;
    }

    Optional<Serializable> of(String stage) {
        return Optional.ofNullable(learned.get(stage));
    }

    FinishedJobs.Guesses guesses() {
        return new FinishedJobs.Guesses(Map.copyOf(learned), Set.copyOf(avoided));
    }

    void adopt(FinishedJobs.Guesses earlier) {
        learned.putAll(earlier.learned());
        avoided.addAll(earlier.avoided());
    }

    Plan plan(Pipeline pipeline) {
        return new Planner(pipeline, avoided).plan();
    }

    void learnFromScan(Execution.Outcome outcome) {
        toScan.clear();
        scannedWhole.addAll(outcome.held());
        learn(outcome);
    }

    /**
     * Returns the stages whose whole input must be read before the real jobs start. A problem that depends on types guessed from a sample
     * may vanish once the whole input has been seen, so it fails the run only after that scan.
     */
    List<PlannedStage> stagesToScan(Pipeline pipeline, Problems problems) {
        boolean wrong = problems.count(Problems.Severity.UNSEEN) > 0;
        List<PlannedStage> doubted = pipeline.stages().stream()
                .filter(stage -> toScan.contains(stage.name())
                        || (wrong
                                && toScan.isEmpty()
                                && stage.operator() instanceof Guessing guessing
                                && guessing.isSampled()
                                && !scannedWhole.contains(stage.name())))
                .toList();
        // A transform gets its records through the stages before it, so the guesses of those stages are checked first.
        List<PlannedStage> sources = doubted.stream().anyMatch(PlannedStage::isSource)
                ? doubted.stream().filter(PlannedStage::isSource).toList()
                : doubted.stream().limit(1).toList();
        if (problems.count(Problems.Severity.ERROR) > 0) {
            return List.of();
        } else if (wrong && !sources.isEmpty() && learned.isEmpty()) {
            notes.accept(problems.show(Problems.Severity.ERROR)
                    + "\nThat goes by a sample. Reading the whole input to be sure.");
        }
        return sources;
    }

    /** Records what the jobs found, and returns whether the pipeline must be planned again. */
    boolean learn(Execution.Outcome outcome) {
        outcome.revisions().forEach((stage, revision) -> {
            learned.put(stage, revision.learned());
            if (revision.scanFirst()) {
                toScan.add(stage);
            }
            notes.accept("Stage \"" + stage + "\": " + revision.reason() + ". Planning again.");
        });
        outcome.avoided().entrySet().stream()
                .map(each ->
                        "Stage \"" + Expansion.stageOf(each.getKey()) + "\": " + each.getValue() + ". Planning again.")
                .distinct()
                .forEach(notes);
        return avoided.addAll(outcome.avoided().keySet())
                || !outcome.revisions().isEmpty();
    }
}
