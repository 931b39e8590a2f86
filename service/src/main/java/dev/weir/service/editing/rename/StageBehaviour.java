package dev.weir.service.editing.rename;

import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.schema.Schema;
import dev.weir.etl.graph.PlannedStage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * What a planned stage does, with each field that it uses given by its position. A stage that has the same behaviour
 * before and after a rename, and the same inputs, gives the same values.
 *
 * @param fields the names and types of each input's fields, and then of the output's
 * @param references the input and the position that each name in its configuration was bound to
 * @param origins for each field of its output, the fields that it is computed from
 * @param reads the fields that it looks at, such as keys
 */
record StageBehaviour(
        List<List<String>> fields,
        List<String> ports,
        List<Position> references,
        List<Set<Position>> origins,
        Set<Position> reads) {

    record Position(int input, int slot) {}

    static StageBehaviour of(PlannedStage stage) {
        return renaming(stage, Set.of(), Optional.empty(), "");
    }

    /** What the stage's behaviour should be once a field has another name. */
    static StageBehaviour renaming(
            PlannedStage stage, Set<FieldFlow.Input> incoming, Optional<String> outgoing, String next) {
        List<List<String>> fields = new ArrayList<>();
        for (Schema schema : stage.inputSchemas()) {
            int input = fields.size();
            fields.add(describe(schema, name -> incoming.contains(new FieldFlow.Input(input, name)) ? next : name));
        }
        Schema output =
                stage.plan().ports().isEmpty() ? Schema.UNKNOWN : stage.plan().schema();
        fields.add(describe(output, name -> outgoing.filter(name::equals).isPresent() ? next : name));
        FieldFlow flow = stage.plan().flow();
        return new StageBehaviour(
                fields,
                stage.plan().ports(),
                // Two inputs that are one port have one schema, so a name may be noted under either of them.
                stage.usage().references().stream()
                        .map(reference -> new Position(Math.min(0, reference.input()), reference.slot()))
                        .toList(),
                output.names().stream()
                        .map(name -> positions(stage, flow.origins(name)))
                        .toList(),
                positions(stage, flow.reads()));
    }

    private static List<String> describe(Schema schema, UnaryOperator<String> naming) {
        return schema.fields().stream()
                .map(field -> naming.apply(field.name()) + ": " + field.type())
                .toList();
    }

    private static Set<Position> positions(PlannedStage stage, Set<FieldFlow.Input> fields) {
        return fields.stream()
                .filter(field -> field.input() < stage.inputSchemas().size())
                .map(field -> new Position(
                        field.input(), stage.inputSchemas().get(field.input()).indexOf(field.field())))
                .collect(Collectors.toSet());
    }
}
