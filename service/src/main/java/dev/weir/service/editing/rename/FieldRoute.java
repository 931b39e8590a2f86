package dev.weir.service.editing.rename;

import dev.weir.api.plugin.FieldFlow;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import dev.weir.service.editing.StageRules;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The stages that a field reaches from the place where it is to be renamed, and what each of them calls it. */
final class FieldRoute {
    private final RenameRequest request;
    private final Map<String, String> outputs = new HashMap<>();
    private final List<PlannedStage> reached = new ArrayList<>();

    /** @param stages the pipeline's stages, each after the stages that feed it */
    FieldRoute(Collection<PlannedStage> stages, RenameRequest request) {
        this.request = request;
        for (PlannedStage stage : stages) {
            Set<FieldFlow.Input> incoming = incoming(stage);
            if (!incoming.isEmpty()) {
                reached.add(stage);
                outgoing(stage, incoming).ifPresent(name -> outputs.put(stage.name(), name));
            }
        }
    }

    List<PlannedStage> reached() {
        return reached;
    }

    /** Returns the stage's inputs that carry the field, each with the name that the field has there. */
    Set<FieldFlow.Input> incoming(PlannedStage stage) {
        Set<FieldFlow.Input> incoming = new LinkedHashSet<>();
        for (int input = 0; input < stage.ownInputs(); input++) {
            Port port = stage.inputs().get(input);
            if (port.equals(request.port()) && request.readers().contains(stage.name())) {
                incoming.add(new FieldFlow.Input(input, request.old()));
            } else if (!port.isErrors() && outputs.containsKey(port.stage())) {
                incoming.add(new FieldFlow.Input(input, outputs.get(port.stage())));
            }
        }
        return incoming;
    }

    /** The field's name in the stage's output, if it is still there. */
    Optional<String> outgoing(PlannedStage stage) {
        return Optional.ofNullable(outputs.get(stage.name()));
    }

    /**
     * Works out the field's name in a stage's output. A stage that gives the field a new value still passes it on, and a join may put a
     * prefix before its name.
     */
    private static Optional<String> outgoing(PlannedStage stage, Set<FieldFlow.Input> incoming) {
        if (stage.plan().ports().isEmpty()) {
            return Optional.empty();
        }
        List<String> names = stage.plan().schema().names();
        FieldFlow flow = stage.plan().flow();
        return incoming.stream()
                .filter(field -> names.contains(field.field())
                        && (flow.origins(field.field()).contains(field) || StageRules.passesOtherFields(stage.type())))
                .map(FieldFlow.Input::field)
                .findFirst()
                .or(() -> incoming.stream()
                        .filter(field -> field.input() > 0 && !stage.hasSteps())
                        .flatMap(field -> names.stream()
                                .filter(name -> name.endsWith(field.field())
                                        && flow.origins(name).equals(Set.of(field))))
                        .findFirst());
    }
}
