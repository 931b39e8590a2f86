package dev.weir.api.plugin;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The operator of a stage that is made of several steps, each a {@link Transform} or a {@link dev.weir.api.keyed.KeyedOperator}. The
 * engine plans the steps as it does stages. Counts, previews and lineage are taken where records enter and leave the stage, and a step's
 * rejects and side outputs are the stage's.
 *
 * @param parts each after those that feed it. The last one gives the stage's output
 * @param shipped the local files that the steps were planned from, so that a change to one counts as a change to the pipeline
 */
public record Steps(List<Part> parts, List<ShippedFile> shipped) implements Operator, ShippedFile.Holder {

    /**
     * One step.
     *
     * @param label a word or two for {@code weir explain}. On a stream it also names the step's state, so there it must be unique
     * @param expectedBytes a guess at the size of the step's output, by which the planner chooses what to broadcast
     */
    public record Part(String label, StagePlan plan, List<Feed> inputs, long expectedBytes) {}

    /** Where a step's records come from. */
    public sealed interface Feed {}

    /** One of the stage's inputs, by its position. */
    public record StageInput(int input) implements Feed {}

    /** The main output of an earlier step, by its position. */
    public record EarlierStep(int step) implements Feed {}

    /** A single record with no fields, for a step that makes its records out of nothing. */
    public record OneRecord() implements Feed {}

    /** The records of a source that belongs to the stage. They are not included in the stage's record counts. */
    public record OwnSource(String label, StagePlan plan) implements Feed {}

    /** The plan of the whole stage, whose flow of fields is worked out from those of the steps. */
    public StagePlan plan() {
        FieldFlow whole = new FieldFlow().neverRejects();
        List<Map<String, Set<FieldFlow.Input>>> origins = new ArrayList<>();
        for (Part part : parts) {
            FieldFlow flow = part.plan().flow();
            Map<String, Set<FieldFlow.Input>> own = new HashMap<>();
            part.plan().schema().names().forEach(name -> own.put(name, trace(flow.origins(name), part, origins)));
            trace(flow.reads(), part, origins).forEach(read -> whole.reads(read.input(), List.of(read.field())));
            whole.rejects(whole.rejects() || flow.rejects());
            origins.add(own);
        }
        origins.get(parts.size() - 1)
                .forEach((name, fields) ->
                        fields.forEach(field -> whole.feeds(name, field.input(), List.of(field.field()))));
        return StagePlan.of(this, parts.get(parts.size() - 1).plan().schema(), whole);
    }

    /** The fields of the stage's inputs that some fields of a step's inputs come from. */
    private static Set<FieldFlow.Input> trace(
            Set<FieldFlow.Input> fields, Part part, List<Map<String, Set<FieldFlow.Input>>> origins) {
        Set<FieldFlow.Input> found = new LinkedHashSet<>();
        for (FieldFlow.Input field : fields) {
            Feed feed = part.inputs().get(field.input());
            if (feed instanceof StageInput stage) {
                found.add(new FieldFlow.Input(stage.input(), field.field()));
            } else if (feed instanceof EarlierStep earlier) {
                found.addAll(origins.get(earlier.step()).getOrDefault(field.field(), Set.of()));
            }
        }
        return found;
    }
}
