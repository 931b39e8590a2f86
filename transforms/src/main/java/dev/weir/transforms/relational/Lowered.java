package dev.weir.transforms.relational;

import static java.util.Objects.requireNonNull;

import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Steps;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The output of a step that computes a relation, with the mapping from the relation's columns to the step's slots.
 *
 * @param slots the position in the schema of each of the relation's columns, by the column's id
 */
record Lowered(Steps.Feed feed, Schema schema, Map<Integer, Integer> slots) {

    /** Describes the output of a step that has exactly these columns, in this order. */
    static Lowered of(Steps.Feed feed, Schema schema, List<Column> columns) {
        return new Lowered(feed, Schema.EMPTY, Map.of()).adding(columns).from(feed, schema);
    }

    int slotOf(int id) {
        return requireNonNull(slots.get(id), "A plan uses a column that its input lacks");
    }

    /** Rewrites an expression over column ids as one over the schema's slots. */
    Node place(Node node) {
        return Nodes.withSlots(node, this::slotOf);
    }

    List<Node> place(List<Node> nodes) {
        return nodes.stream().map(this::place).toList();
    }

    FieldRef field(Column column) {
        return FieldRef.at(schema, slotOf(column.id()));
    }

    Lowered from(Steps.Feed other, Schema fields) {
        return new Lowered(other, fields, slots);
    }

    /** Returns a copy with a field for each of these columns at the end. A field is renamed if its name is taken. */
    Lowered adding(List<Column> columns) {
        Map<Integer, Integer> more = new HashMap<>(slots);
        List<Field> fields = new ArrayList<>(schema.fields());
        UniqueNames names = new UniqueNames(schema.names());
        for (Column column : columns) {
            more.put(column.id(), fields.size());
            fields.add(column.field().named(names.add(column.field().name())));
        }
        return new Lowered(feed, new Schema(fields, Schema.Extent.CLOSED), more);
    }

    /** Returns a copy with the fields of {@code other} at the end. A field is renamed if its name is taken. */
    Lowered beside(Lowered other) {
        List<Field> fields = new ArrayList<>(schema.fields());
        UniqueNames names = new UniqueNames(schema.names());
        other.schema.fields().forEach(field -> fields.add(field.named(names.add(field.name()))));
        Map<Integer, Integer> both = new HashMap<>(slots);
        other.slots.forEach((id, slot) -> both.put(id, schema.size() + slot));
        return new Lowered(feed, new Schema(fields, Schema.Extent.CLOSED), both);
    }

    /** Returns a copy that has the same feed and no fields. */
    Lowered cleared() {
        return new Lowered(feed, Schema.EMPTY, Map.of());
    }
}
