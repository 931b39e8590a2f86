package dev.weir.etl.graph;

import dev.weir.api.io.Effect;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Guessing;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.Steps;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.etl.file.PipelineFile;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A stage whose plugin has planned it.
 *
 * @param inputSchemas one for each input
 */
public record PlannedStage(
        String name, String type, List<Port> inputs, List<Schema> inputSchemas, StagePlan plan, Usage usage)
        implements OperatorHolder {
    /**
     * The fields, datasets and run values that a stage uses.
     *
     * @param named the input fields that the stage's configuration names
     * @param datasetInputs how many of the stage's inputs are datasets that it added itself. These come last among its inputs
     * @param data the dataset of a source or a sink
     * @param runValues the names of the run's own values, such as {@code run:date}, that the stage's plugin asked for
     * @param references each place where the configuration names a field, in the order in which they were bound
     */
    public record Usage(
            Set<FieldFlow.Input> named,
            int datasetInputs,
            Optional<StageData> data,
            Set<String> runValues,
            List<Reference> references) {

        public Usage(Set<FieldFlow.Input> named, int datasetInputs, Optional<StageData> data) {
            this(named, datasetInputs, data, Set.of(), List.of());
        }
    }

    /**
     * A place where a stage's configuration names a field.
     *
     * @param field the top-level field that the name was bound to
     * @param input the input that has the field, or -1 if it is in a schema that the stage has made from its inputs
     * @param slot the field's position in that schema, or -1 if it is not there
     */
    public record Reference(Location location, String field, int input, int slot) {}

    /** The number of inputs that come from {@code from}, leaving out the datasets that the stage added itself. */
    public int ownInputs() {
        return inputs.size() - usage.datasetInputs();
    }

    /** The schema of the rejects that the error handler receives, whichever stage they come from. */
    public static final Schema HANDLED = rejects(Type.ANY, true);

    @Override
    public Operator operator() {
        return plan.operator();
    }

    /** The same stage with another operator. */
    public PlannedStage with(Operator other) {
        return new PlannedStage(
                name,
                type,
                inputs,
                inputSchemas,
                new StagePlan(other, plan.schema(), plan.flow(), plan.ports(), plan.discarded()),
                usage);
    }

    /** The fields of its output or, for a sink, of what it writes. */
    public Schema shownSchema() {
        return isHandler() ? HANDLED : plan.ports().isEmpty() ? inputSchemas.get(0) : plan.schema();
    }

    /** The fields of the stage's dataset. A sink's dataset lacks the fields of its input that the sink does not read. */
    public Schema dataSchema() {
        Schema shown = shownSchema();
        if (!isSink()) {
            return isSource() ? shown : plan.flow().consulted();
        }
        return new Schema(
                shown.fields().stream()
                        .filter(field -> plan.flow().reads().contains(new FieldFlow.Input(0, field.name())))
                        .toList(),
                shown.extent());
    }

    /** Returns the steps that a run executes in place of this sink, or empty if the stage is not a sink that is made of steps. */
    public Optional<Steps> sinkSteps() {
        return switch (role()) {
            case FILE_SINK -> asFileSink().steps();
            case SINK -> asSink().steps();
            case SOURCE, TRANSFORM, KEYED, STEPS, ACTION -> Optional.empty();
        };
    }

    public boolean isHandler() {
        return name.equals(PipelineFile.ERRORS);
    }

    /** The schema of the stage's {@code errors} port. A stage with several inputs, or a shuffle, rejects several kinds of record. */
    public Schema rejects() {
        boolean uniform = inputs.size() == 1 && !(isKeyed() || hasSteps());
        return rejects(isSource() ? Type.STRING : uniform ? Type.record(inputSchemas.get(0)) : Type.ANY, isSource());
    }

    private static Schema rejects(Type record, boolean placed) {
        Schema schema = Schema.of(
                new Field("stage", Type.STRING),
                new Field("code", Type.STRING),
                new Field("message", Type.STRING),
                new Field("record", record));
        return placed ? schema.with(new Field("file", Type.STRING)).with(new Field("offset", Type.LONG)) : schema;
    }

    public boolean isSink() {
        return writesFiles() || publishesItself() || operator() instanceof SkippedSink;
    }

    /** Returns what a second run does to this sink's output. Call this only on a sink. */
    public Effect effect() {
        return switch (role()) {
            case FILE_SINK -> asFileSink().destination().mode().effect();
            case SINK -> asSink().effect();
            // A sink that a retry skips is a transform. What it wrote before is not written again.
            case SOURCE, TRANSFORM, KEYED, STEPS, ACTION -> Effect.ADDS;
        };
    }

    /** Whether the stage is a transform, or a keyed stage, whose output fields depend on a guess. */
    public boolean guessesAsItTransforms() {
        return operator() instanceof Guessing guessing && (isTransform() || (isKeyed() && guessing.isSampled()));
    }
}
