package dev.weir.etl.replay;

import dev.weir.api.io.Incremental;
import dev.weir.api.io.SourceContext;
import dev.weir.api.keyed.Exchange;
import dev.weir.etl.graph.Expansion;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.values.hints.Broadcastable;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Checks that replayed records pass only through stages that treat each record independently of the others.
 *
 * @param refusal receives the name of each refused stage, and the reason
 */
public record ReplayRules(BiConsumer<String, String> refusal) {
    private static final String INSTEAD = " Run the pipeline again on its whole input instead.";

    /**
     * @param reached the stages that replayed records reach
     * @param ofRejects the stages that get only rejects. They are exempt from the rules, and behave as in any other run
     */
    public void check(List<PlannedStage> stages, Set<String> reached, Set<String> ofRejects) {
        Set<String> live = new HashSet<>();
        for (PlannedStage step : Expansion.of(stages)) {
            List<Boolean> inputs = step.inputs().stream()
                    .map(port -> live.contains(port.stage()))
                    .toList();
            String stage = Expansion.stageOf(step.name());
            boolean isReplayed =
                    step.operator() instanceof ReplaySource || step.operator() instanceof SourceContext.Replaying;
            if (step.operator() instanceof Incremental) {
                refusal.accept(stage, "reads only what is new, so it cannot give the replayed records their matches.");
            } else if (isReplayed || (inputs.contains(true) && reached.contains(stage))) {
                live.add(step.name());
                if (!isReplayed && !ofRejects.contains(stage)) {
                    fault(step, inputs).ifPresent(reason -> refusal.accept(stage, reason));
                }
            }
        }
    }

    /**
     * Returns the reason why replayed records may not pass through the step, or empty if they may.
     *
     * @param live for each input, whether replayed records arrive on it
     */
    private static Optional<String> fault(PlannedStage step, List<Boolean> live) {
        if (step.isSink()) {
            return switch (step.effect()) {
                case REPLACES ->
                    Optional.of("replaces its output, which would then hold only the replayed records." + INSTEAD);
                case UPDATES ->
                    Optional.of(
                                    "updates by key, so a replayed record could overwrite a newer one. Mend the records in the source, and load them from there.")
                            .filter(reason -> step.usage()
                                    .data()
                                    .filter(data -> data.description().isPresent())
                                    .isPresent());
                case ADDS, ONCE -> Optional.empty();
            };
        } else if (step.operator() instanceof Broadcastable join) {
            int other = live.indexOf(false);
            return other >= 0 && join.canBroadcast(other)
                    ? Optional.empty()
                    : Optional.of(
                            "is a join in which a replayed record can change what became of other records." + INSTEAD);
        } else if (step.isKeyed()) {
            // A stage with no output is a gate, which itself decides which of its checks apply to a part of the input.
            return step.hasExchange(Exchange.TOTAL_ORDER) || step.plan().ports().isEmpty()
                    ? Optional.empty()
                    : Optional.of(
                            "takes its records together, so it would give a wrong result for the replayed ones alone."
                                    + INSTEAD);
        }
        return live.contains(false)
                ? Optional.of("would load the records of its other inputs a second time." + INSTEAD)
                : Optional.empty();
    }
}
