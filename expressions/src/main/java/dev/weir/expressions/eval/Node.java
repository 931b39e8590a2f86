package dev.weir.expressions.eval;

import dev.weir.api.event.Event;
import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.schema.Type;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.LazyVector;
import dev.weir.values.batch.Origins;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.Numbers;
import dev.weir.values.convert.Values;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bound expression: a typed tree that is evaluated for a batch of rows at once. Two nodes that compute the same are equal. A node may
 * remember results, so it serves one thread, and each task has its own copy.
 */
public sealed interface Node extends Serializable
        permits Node.Constant,
                Node.Slot,
                Node.Nested,
                Node.Member,
                Node.Metadata,
                Arithmetic,
                Call,
                Condition,
                Logic.Case,
                Logic.Coalesce,
                Logic.NullIf,
                Logic.Extremum,
                OrderedText {
    /** Returns a type that covers every value the node can produce. */
    Type type();

    /** Its operands, in the order in which they are evaluated. */
    List<Node> children();

    /** Returns whether this node could reject a record or fail the run, even if none of its operands does. */
    boolean canFailItself();

    /** Returns whether this node or any of its operands could reject a record or fail the run. It returns true when in doubt. */
    default boolean canFail() {
        boolean canFail = canFailItself();
        for (Node child : children()) {
            canFail = canFail || child.canFail();
        }
        return canFail;
    }

    /** The top-level fields that it reads. */
    default BitSet slots() {
        BitSet slots = new BitSet();
        for (Node child : children()) {
            slots.or(child.slots());
        }
        return slots;
    }

    /**
     * Computes this node's values. Only {@link Evaluation} calls it.
     *
     * @param rows the rows to compute. There is at least one, and none has an error
     */
    Vector compute(Evaluation run, Selection rows);

    /**
     * Evaluates the node for the selected rows of a batch. A row that already has an error is skipped, and a row whose evaluation fails
     * gets an error. The result is undefined in both kinds of row. It contains no unparsed JSON, and an absent field gives null.
     */
    default Vector evaluate(Batch batch, RowErrors errors) {
        return new Evaluation(batch, errors).values(this);
    }

    /** The rows of a batch for which a condition is true. None of them has an error. */
    default Selection select(Batch batch, RowErrors errors) {
        return new Evaluation(batch, errors).select(this, batch.selection());
    }

    /**
     * The value for one event, as a batch of one. That is slow, so it is for the driver and not for a task.
     *
     * @throws dev.weir.api.BadRecordException if the expression has no value for this event
     */
    default @Nullable Object evaluate(Event event) {
        BitSet slots = slots();
        @Nullable Vector[] columns = new Vector[slots.length()];
        slots.stream().forEach(slot -> columns[slot] = new ConstantVector(event.slot(slot)));
        Batch batch = new Batch(event.shape(), 1, columns, Origins.of(event.getMetadata()));
        RowErrors errors = new RowErrors(batch);
        Vector values = evaluate(batch, errors);
        RuntimeException error = errors.get(0);
        if (error != null) {
            throw error;
        }
        return values.value(0);
    }

    /** Whether a condition is true for one event, and so neither false nor null. It is as slow as {@link #evaluate(Event)}. */
    default boolean holds(Event event) {
        return evaluate(event) instanceof Boolean truth && truth;
    }

    /** A value that was known when the stage was planned. */
    record Constant(@Nullable Object value) implements Node {
        @Override
        public Type type() {
            if (value instanceof Long whole && whole == whole.intValue()) {
                return Type.INT;
            } else if (value instanceof BigDecimal decimal && Numbers.digits(decimal) <= Type.MAX_PRECISION) {
                return Type.decimal(Numbers.digits(decimal), decimal.scale());
            }
            return Values.typeOf(value);
        }

        @Override
        public List<Node> children() {
            return List.of();
        }

        @Override
        public boolean canFailItself() {
            return false;
        }

        @Override
        public Vector compute(Evaluation run, Selection rows) {
            return new ConstantVector(value);
        }
    }

    /** A top-level field. */
    record Slot(int slot, Type type) implements Node {
        /** Creates a node for a field whose type is not known. */
        public Slot(int slot) {
            this(slot, Type.ANY);
        }

        @Override
        public List<Node> children() {
            return List.of();
        }

        /** A field of these types may still be JSON text, in which parsing can find a number that is too large. */
        @Override
        public boolean canFailItself() {
            return type.is(Type.Kind.ANY)
                    || type.is(Type.Kind.ARRAY)
                    || type.is(Type.Kind.MAP)
                    || type.is(Type.Kind.RECORD);
        }

        @Override
        public BitSet slots() {
            BitSet slots = new BitSet();
            slots.set(slot);
            return slots;
        }

        @Override
        public Vector compute(Evaluation run, Selection rows) {
            Vector column = run.batch().column(slot);
            return Vectors.holdsOnlyValues(column, rows) ? column : run.eachRow(rows, column::value);
        }
    }

    /** A member of a record, where the record is a field or another such member. It is found without parsing the JSON around it. */
    record Nested(Node parent, String name, Text spelled, Type type) implements Node {
        @Override
        public List<Node> children() {
            return List.of(parent);
        }

        @Override
        public boolean canFailItself() {
            return false;
        }

        @Override
        public Vector compute(Evaluation run, Selection rows) {
            LazyVector found = inSource(run.batch(), rows);
            if (found != null) {
                return Vectors.holdsOnlyValues(found.decoded(), rows)
                        ? found.decoded()
                        : run.eachRow(rows, found::value);
            }
            Vector root = run.batch().column(slots().nextSetBit(0));
            return run.eachRow(rows, row -> RawJson.resolve(within(root.content(row))));
        }

        /** The members as the source finds them in its own bytes, or null if it cannot. */
        private @Nullable LazyVector inSource(Batch batch, Selection rows) {
            Vector objects = parent instanceof Nested outer
                    ? outer.inSource(batch, rows)
                    : batch.undecoded(slots().nextSetBit(0));
            return objects instanceof LazyVector lazy ? lazy.member(name, spelled, rows) : null;
        }

        private @Nullable Object within(@Nullable Object root) {
            return RawJson.member(parent instanceof Nested outer ? outer.within(root) : root, name, spelled);
        }
    }

    /** A part of another value. */
    record Member(Node root, FieldPath path, Type type) implements Node {
        @Override
        public List<Node> children() {
            return List.of(root);
        }

        @Override
        public boolean canFailItself() {
            return false;
        }

        @Override
        public Vector compute(Evaluation run, Selection rows) {
            Vector roots = run.values(root, rows);
            return run.eachRow(run.survivors(rows), row -> path.within(roots.content(row)));
        }
    }

    /** Reads the event's metadata, for a function of it. */
    record Metadata() implements Node {
        @Override
        public Type type() {
            return Type.ANY;
        }

        @Override
        public List<Node> children() {
            return List.of();
        }

        @Override
        public boolean canFailItself() {
            return false;
        }

        @Override
        public Vector compute(Evaluation run, Selection rows) {
            Origins origins = run.batch().origins();
            return origins.each() == null ? new ConstantVector(origins.usual()) : run.eachRow(rows, origins::metadata);
        }
    }

    /** The node that reads a field. */
    static Node of(FieldRef field) {
        if (field.slot() < 0) {
            return new Constant(null);
        }
        List<Object> steps = field.path().steps();
        Node node = new Slot(field.slot(), steps.isEmpty() ? field.type() : Type.ANY);
        for (int i = 0; i < steps.size(); i++) {
            if (!(steps.get(i) instanceof String name)) {
                return new Member(new Slot(field.slot()), field.path(), field.type());
            }
            node = new Nested(node, name, Text.lenient(name), i == steps.size() - 1 ? field.type() : Type.ANY);
        }
        return node;
    }
}
