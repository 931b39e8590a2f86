package dev.weir.expressions.bind;

import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Field;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Input fields that a stage lists, and that become the first fields of its output.
 *
 * @param fields the output fields. Each is named by the last name of its path, as in SQL, or by the whole path if two names would clash
 */
public record FieldList(List<FieldRef> references, List<Field> fields) {
    public static FieldList bind(List<Name> names, StageContext context) {
        Map<FieldPath, FieldRef> references = new LinkedHashMap<>();
        Map<String, Integer> leaves = new HashMap<>();
        for (Name name : names) {
            FieldRef reference = context.field(context.input(), name);
            if (references.put(reference.path(), reference) != null) {
                context.error(name.location(), "lists \"" + name.text() + "\" twice.");
            }
            leaves.merge(reference.path().leaf(), 1, Integer::sum);
        }
        List<Field> fields = references.values().stream()
                .map(reference -> reference
                        .field()
                        .named(
                                leaves.getOrDefault(reference.path().leaf(), 0) > 1
                                        ? reference.path().toString()
                                        : reference.path().leaf()))
                .toList();
        return new FieldList(List.copyOf(references.values()), fields);
    }

    /** Returns the name of the top-level input field that holds each listed field. */
    public List<String> roots() {
        return references.stream().map(reference -> reference.path().root()).toList();
    }

    /** Declares in the flow that each output field is computed from its top-level input field, and returns the flow. */
    public FieldFlow feed(FieldFlow flow) {
        for (int i = 0; i < fields.size(); i++) {
            flow.feeds(fields.get(i).name(), 0, List.of(references.get(i).path().root()));
        }
        return flow;
    }
}
