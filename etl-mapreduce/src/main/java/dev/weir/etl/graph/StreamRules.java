package dev.weir.etl.graph;

import dev.weir.api.UserException;
import dev.weir.api.io.Effect;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.Incremental;
import dev.weir.api.io.Streaming;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Stateful;
import dev.weir.api.plugin.Guessing;
import dev.weir.api.plugin.Operator;
import dev.weir.values.hints.Broadcastable;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Refuses the stages that make no sense on a stream, because their result would depend on where the batches end. */
public final class StreamRules {
    private final Map<String, Flow> flows = new HashMap<>();
    private final Map<String, Stateful> stateful = new LinkedHashMap<>();

    /** The kind of records that a stage emits in each batch. */
    private enum Flow {
        /** The same complete set of records in each batch, as a bounded source gives. */
        FIXED,
        NEW,
        CHANGED,
        /** The result for the whole stream so far. */
        ALL;

        boolean isWhole() {
            return this == FIXED || this == ALL;
        }
    }

    private StreamRules() {}

    public static boolean hasStream(Collection<PlannedStage> stages) {
        return stages.stream().anyMatch(stage -> stage.operator() instanceof Streaming);
    }

    /**
     * Checks the stages against the rules for streams. Returns the steps that carry state from batch to batch, by their names in the
     * {@link Expansion}.
     *
     * @param stages the stages, each after the stages that feed it
     * @param refusals receives the name of each refused stage, and a message that is worded to follow "stage NAME"
     */
    public static Map<String, Stateful> check(Collection<PlannedStage> stages, BiConsumer<String, String> refusals) {
        StreamRules rules = new StreamRules();
        for (PlannedStage stage : hasStream(stages) ? Expansion.of(List.copyOf(stages)) : List.<PlannedStage>of()) {
            try {
                if (stage.inputs().stream().allMatch(port -> rules.flows.containsKey(port.stage()))
                        || stage.isHandler()) {
                    rules.flows.put(stage.name(), rules.flowOf(stage));
                }
            } catch (UserException e) {
                refusals.accept(Expansion.stageOf(stage.name()), e.reason());
            }
        }
        return rules.stateful;
    }

    private Flow flowAt(Port port) {
        Flow flow = flows.getOrDefault(port.stage(), Flow.NEW);
        // A stateful stage rejects only new records, even if its main output is a whole result.
        return port.isErrors() && (!flow.isWhole() || stateful.containsKey(port.stage())) ? Flow.NEW : flow;
    }

    private Flow flowOf(PlannedStage stage) {
        Operator operator = stage.operator();
        List<Flow> inputs = stage.isHandler()
                ? List.of(Flow.NEW)
                : stage.inputs().stream().map(this::flowAt).toList();
        if (operator instanceof Streaming) {
            return Flow.NEW;
        } else if (operator instanceof Incremental) {
            throw new UserException("is incremental, and cannot share a pipeline with a stream.");
        } else if (stage.isSink()) {
            if (inputs.get(0) == Flow.ALL && stage.writesFilesIn(FileSink.Mode.REPLACE_PARTITIONS)) {
                throw new UserException(
                        "would keep a group's old row in a partition that it has left. Give it `mode: replace-all`.");
            }
            checkSink(stage.effect(), inputs.get(0));
            return Flow.FIXED;
        } else if (inputs.stream().allMatch(Flow::isWhole)
                || stage.plan().ports().isEmpty()) {
            return inputs.contains(Flow.ALL) ? Flow.ALL : Flow.FIXED;
        } else if (operator instanceof Guessing guessing && guessing.decidesValues()) {
            throw new UserException("would guess its types anew for each batch. Declare them all in its `schema`.");
        } else if (operator instanceof Broadcastable join) {
            int fixed = inputs.indexOf(Flow.FIXED);
            if (fixed < 0) {
                throw new UserException(
                        "joins a stream to a stream, whose matches may come in other batches. Write one out, and join the other to that.");
            } else if (!join.canBroadcast(fixed)) {
                throw new UserException(
                        "keeps the records that have no match in a stream, which a later batch may bring. Let the stream be the side that is kept.");
            }
            return inputs.get(1 - fixed);
        } else if (stage.isKeyed()) {
            return carry(stage, stage.asKeyed(), inputs);
        } else if (inputs.stream().distinct().count() > 1) {
            throw new UserException("unites a stream with records that would come again in each batch.");
        }
        return inputs.get(0);
    }

    private Flow carry(PlannedStage stage, KeyedOperator keyed, List<Flow> inputs) {
        if (inputs.equals(List.of(Flow.CHANGED))) {
            throw new UserException(
                    "would see a key again each time that it changes. No such stage may follow `emit: changed`.");
        }
        Stateful carried = (inputs.equals(List.of(Flow.NEW)) ? keyed.onStream() : Optional.<Stateful>empty())
                .orElseThrow(
                        () -> new UserException(
                                "needs all its records at once, and a stream has no end. On a stream, only group-by, pivot and dedup remember earlier batches. After a group-by, any stage may follow."));
        stateful.put(stage.name(), carried);
        return Flow.valueOf(carried.output().name());
    }

    private static void checkSink(Effect effect, Flow input) {
        if (input.isWhole() && (effect == Effect.ONCE || effect == Effect.ADDS)) {
            throw new UserException(
                    "gets all its records again in each batch. They need a sink that replaces them or updates them by key"
                            + (input == Flow.ALL ? ", or give the group-by `emit: changed`." : "."));
        } else if (!input.isWhole() && (effect == Effect.ONCE || effect == Effect.REPLACES)) {
            throw new UserException(
                    "gets only each batch's own records, and must keep those of the earlier ones. Give it `mode: append`.");
        }
    }
}
