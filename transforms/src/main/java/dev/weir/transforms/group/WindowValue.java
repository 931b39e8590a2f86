package dev.weir.transforms.group;

import dev.weir.api.value.Text;
import dev.weir.values.batch.EventBuffer;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** One measure of the records in a window's frame, which enter it at its end and leave it at its start. */
interface WindowValue {

    /** The approximate memory that a held value takes, not counting its text. */
    int ENTRY_BYTES = 96;

    /** @param slides whether records ever leave */
    static WindowValue of(Measure measure, boolean slides, long memory) {
        if (measure.isOrdered()) {
            return new HeldValues(measure, memory);
        }
        return slides ? new SlidingFold(measure, memory) : new RunningValue(measure);
    }

    /** Empties the frame. */
    void clear();

    void add(Vector values, int row);

    /** Removes the oldest record from the frame. The arguments give the value of that record. */
    void remove(Vector values, int row);

    /** Sets a row to the measure of the frame. */
    void result(VectorBuilder into, int row);

    static long bytesOf(@Nullable Object value) {
        return ENTRY_BYTES + EventBuffer.bytesOf(value);
    }

    /** Returns a value that is safe to keep. A text is compacted, so that it does not keep its whole batch in memory. */
    static @Nullable Object keepable(@Nullable Object value) {
        return value instanceof Text text ? text.compact() : value;
    }
}
