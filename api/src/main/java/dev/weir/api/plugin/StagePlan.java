package dev.weir.api.plugin;

import dev.weir.api.schema.Schema;
import java.util.List;
import java.util.Set;

/**
 * What a stage will do.
 *
 * @param schema the fields of the records on every port
 * @param ports the stage's outputs: {@link #MAIN}, side outputs, both, or none for a sink
 * @param discarded the ports that nobody has to read
 */
public record StagePlan(Operator operator, Schema schema, FieldFlow flow, List<String> ports, Set<String> discarded) {
    /** The port that {@code from: STAGE} reads. */
    public static final String MAIN = "";

    /** Returns the plan of a stage that has a main output and no side outputs. */
    public static StagePlan of(Operator operator, Schema schema, FieldFlow flow) {
        return new StagePlan(operator, schema, flow, List.of(MAIN), Set.of());
    }

    /** Returns the plan of a sink, which reads every field of its input and has no output. */
    public static StagePlan sink(Operator operator, Schema input) {
        return new StagePlan(
                operator, Schema.EMPTY, new FieldFlow().readsAll(0, input).neverRejects(), List.of(), Set.of());
    }
}
