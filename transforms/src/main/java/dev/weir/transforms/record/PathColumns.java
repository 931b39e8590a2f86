package dev.weir.transforms.record;

import dev.weir.api.event.FieldRef;
import dev.weir.api.schema.Shape;
import dev.weir.expressions.eval.Evaluation;
import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.Vector;
import java.util.List;

/** Reads, sets and removes the values at paths, for all the rows of an evaluation's batch that have no error. */
final class PathColumns {
    private PathColumns() {}

    /** The nodes that {@link #contents} takes for these fields. */
    static List<Node> readers(List<FieldRef> fields) {
        return fields.stream().map(Node::of).toList();
    }

    /** Returns the values that a reader node gives. For a top-level field, the column is returned undecoded. */
    static Vector contents(Node reader, Evaluation run) {
        return reader instanceof Node.Slot field ? run.batch().undecoded(field.slot()) : run.values(reader);
    }

    /**
     * Sets a field, which may be nested, in the evaluation's batch.
     *
     * @param shape the batch's new shape, which may have more slots than the old one
     */
    static void set(FieldRef field, Vector contents, Shape shape, Evaluation run) {
        Vector column = contents;
        if (!field.path().isTopLevel()) {
            Batch batch = run.batch();
            Vector roots = field.slot() < batch.shape().size() ? batch.column(field.slot()) : ConstantVector.NULL;
            column = run.eachRow(
                    run.survivors(batch.selection()),
                    row -> field.path().replace(roots.value(row), contents.value(row)));
        }
        run.assign(shape, field.slot(), column);
    }

    /** Removes nested fields, in this order. */
    static void remove(List<FieldRef> nested, Evaluation run) {
        for (FieldRef field : nested) {
            Batch batch = run.batch();
            Vector roots = batch.column(field.slot());
            Vector without = run.eachRow(
                    run.survivors(batch.selection()), row -> field.path().removeFrom(roots.content(row)));
            run.assign(batch.shape(), field.slot(), without);
        }
    }
}
