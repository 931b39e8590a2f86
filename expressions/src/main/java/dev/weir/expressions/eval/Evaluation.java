package dev.weir.expressions.eval;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.schema.Shape;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The evaluation of a stage's expressions for one batch. A row that gets an error is left out of all that follows. */
public final class Evaluation {
    /** How many calls may each keep a table of {@link RecentResults}, of up to about a megabyte. */
    private static final int MOST_TABLES = 16;

    private final RowErrors errors;
    private final Map<Node, Integer> repeated;
    private final @Nullable Result[] results;
    private Batch batch;
    private long bytesLeft;
    private int tables;

    /** The values of a subexpression that repeats, and the rows that they were computed for. */
    private record Result(Node node, Vector values, Selection rows) {}

    /** Thrown when the values that functions have built for the batch take too much memory. */
    static final class TooLarge extends RuntimeException {
        private static final long serialVersionUID = 1;

        TooLarge() {
            super(null, null, false, false);
        }
    }

    Evaluation(Batch batch, RowErrors errors) {
        this(batch, errors, Map.of(), Long.MAX_VALUE);
    }

    /** @param repeated gives equal subexpressions the same number, which is less than the map's size */
    Evaluation(Batch batch, RowErrors errors, Map<Node, Integer> repeated, long mostBytes) {
        this.batch = batch;
        this.errors = errors;
        this.repeated = repeated;
        this.results = new Result[repeated.size()];
        this.bytesLeft = mostBytes;
    }

    /** The batch, with the columns that {@link #assign} has set. */
    public Batch batch() {
        return batch;
    }

    public RowErrors errors() {
        return errors;
    }

    /** Returns the number of rows in the batch, selected or not, which is the length of an array indexed by row. */
    public int size() {
        return batch.size();
    }

    /** Returns the given rows without those that have an error. */
    public Selection survivors(Selection rows) {
        return errors.survivors(rows);
    }

    /** Evaluates a node for all the selected rows of the batch, as {@link Node#evaluate(Batch, RowErrors)} describes. */
    public Vector values(Node node) {
        return values(node, batch.selection());
    }

    /** Evaluates a node for a subset of the selected rows, skipping those that already have an error. */
    public Vector values(Node node, Selection wanted) {
        Selection rows = survivors(wanted);
        if (rows.isEmpty()) {
            return ConstantVector.NULL;
        }
        Integer number = repeated.isEmpty() ? null : repeated.get(node);
        if (number == null) {
            return node.compute(this, rows);
        }
        Result known = results[number];
        if (known == null
                || !(rows.equals(known.rows) || rows.without(known.rows).isEmpty())) {
            known = new Result(node, node.compute(this, rows), rows);
            results[number] = known;
        }
        return known.values;
    }

    /** Returns the given rows for which the condition is true and that have no error. */
    public Selection select(Node condition, Selection rows) {
        byte[] truths = truths(condition, rows);
        return Truths.where(truths, survivors(rows), Condition.TRUE);
    }

    /** A new array of a condition's values. */
    byte[] truths(Node node, Selection wanted) {
        Selection rows = survivors(wanted);
        if (node instanceof Condition condition && !rows.isEmpty()) {
            return condition.test(this, rows);
        }
        Vector values = values(node, rows);
        return Truths.fromVector(values, survivors(rows), size());
    }

    /** Sets a column for the expressions that are evaluated from now on. The shape may have more slots than the batch's. */
    public void assign(Shape shape, int slot, Vector column) {
        @Nullable Vector[] columns = batch.columns(shape.size());
        columns[slot] = column;
        batch = batch.with(shape, columns);
        for (int i = 0; i < results.length; i++) {
            Result known = results[i];
            results[i] = known == null || known.node.slots().get(slot) ? null : known;
        }
    }

    /** The general loop. It computes each row's content by itself, and notes what is thrown as the row's error. */
    public Vector eachRow(Selection rows, IntFunction<@Nullable Object> contentOf) {
        VectorBuilder contents = new VectorBuilder(size());
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            try {
                contents.set(all[i], contentOf.apply(all[i]));
            } catch (BadRecordException | UserException e) {
                errors.note(all[i], e);
            }
        }
        return contents.build();
    }

    /** Computes one result for all the rows. If the computation throws, every row gets that error. */
    Vector once(Selection rows, IntFunction<@Nullable Object> contentOf) {
        try {
            return new ConstantVector(contentOf.apply(0));
        } catch (BadRecordException | UserException e) {
            for (int i = 0; i < rows.count(); i++) {
                errors.note(rows.rows()[i], e);
            }
            return ConstantVector.NULL;
        }
    }

    /** Goes on with another batch of the same rows, such as a projection of this one. */
    public void moveTo(Batch other) {
        batch = other;
        Arrays.fill(results, null);
    }

    /** Returns whether one more call may keep a table of {@link RecentResults}, and counts the request towards the limit. */
    boolean grantTable() {
        return tables++ < MOST_TABLES;
    }

    /** Counts a value that a function has built against the batch's memory. */
    void charge(long bytes) {
        bytesLeft -= bytes;
        if (bytesLeft < 0) {
            throw new TooLarge();
        }
    }
}
