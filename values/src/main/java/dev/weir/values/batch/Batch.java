package dev.weir.values.batch;

import dev.weir.api.event.Event;
import dev.weir.api.schema.Shape;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Up to a few thousand records of one shape, with a {@link Vector} for each slot and a {@link Selection} of the rows that hold records. A
 * batch is immutable. A stage makes a new batch that shares the vectors which it does not change.
 */
public final class Batch {
    /** Whoever fills a batch ends it once its values take about this many bytes, so that wide rows fit in memory. */
    public static final int MOST_BYTES = 4 << 20;

    private final Shape shape;
    private final int size;
    private final @Nullable Vector[] columns;
    private final Selection selection;
    private final Origins origins;

    /**
     * Creates a batch in which every row is selected.
     *
     * @param columns a vector for each of the shape's slots, or null for a slot that no later stage needs. The array is not copied
     */
    public Batch(Shape shape, int size, @Nullable Vector[] columns, Origins origins) {
        this(shape, size, columns, Selection.first(size), origins);
    }

    private Batch(Shape shape, int size, @Nullable Vector[] columns, Selection selection, Origins origins) {
        this.shape = shape;
        this.size = size;
        this.columns = columns;
        this.selection = selection;
        this.origins = origins;
    }

    /** A batch of one record. */
    public static Batch of(Event event) {
        EventBuffer buffer = new EventBuffer(event.shape(), 1);
        buffer.add(event, "", 0);
        return buffer.take();
    }

    public Shape shape() {
        return shape;
    }

    /** Returns the number of rows in the vectors, including rows that are not selected. */
    public int size() {
        return size;
    }

    public Selection selection() {
        return selection;
    }

    /** Returns the number of records in the batch, which is the number of selected rows. */
    public int count() {
        return selection.count();
    }

    public Origins origins() {
        return origins;
    }

    /** Returns the decoded column of a slot. A column that no later stage needs may be null in every row, whatever the input held. */
    public Vector column(int slot) {
        Vector column = columns[slot];
        return column == null ? ConstantVector.NULL : column.decoded();
    }

    /** Returns a column without decoding it, for a stage that only passes it on. The result may be a {@link LazyVector}. */
    public Vector undecoded(int slot) {
        Vector column = columns[slot];
        return column == null ? ConstantVector.NULL : column;
    }

    /**
     * Returns a new array of the undecoded columns, which a stage can change and pass to {@link #with}.
     *
     * @param length the length of the new array, which must be at least the shape's size
     */
    public @Nullable Vector[] columns(int length) {
        return Arrays.copyOf(columns, length);
    }

    /** Returns a batch with the same columns and the given selection, which must be a subset of this batch's selection. */
    public Batch select(Selection fewer) {
        return new Batch(shape, size, columns, fewer, origins);
    }

    /** Returns a batch with the given shape and columns, and with this batch's size, selection and origins. */
    public Batch with(Shape other, @Nullable Vector[] others) {
        return new Batch(other, size, others, selection, origins);
    }

    /**
     * Returns a batch of the same rows in another shape. Its slot {@code i} is this batch's slot {@code sources[i]}, or is absent if that
     * is -1.
     */
    public Batch project(Shape other, int[] sources) {
        @Nullable Vector[] projected = new Vector[sources.length];
        Arrays.setAll(projected, slot -> sources[slot] < 0 ? ConstantVector.ABSENT : columns[sources[slot]]);
        return with(other, projected);
    }

    /** A new batch of the listed rows, in that order. A row may be listed several times. The array must not be changed afterwards. */
    public Batch take(int[] rows, int count) {
        @Nullable Vector[] taken = new Vector[columns.length];
        for (int slot = 0; slot < taken.length; slot++) {
            Vector column = columns[slot];
            taken[slot] = column == null ? null : column.take(rows, count);
        }
        return new Batch(shape, count, taken, origins.take(rows, count));
    }

    /** Copies a row into a new event. */
    public Event event(int row) {
        @Nullable Object[] slots = new Object[shape.size()];
        for (int slot = 0; slot < slots.length; slot++) {
            Vector column = columns[slot];
            slots[slot] = column == null ? null : column.content(row);
        }
        return new Event(shape, slots, origins.metadata(row));
    }
}
