package dev.weir.connectors.csv;

import dev.weir.api.schema.Type;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.Moments;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The fast path that parses the common ("plain") spellings of one type straight from a column's bytes into longs. {@link ColumnReader}
 * parses the remaining cells.
 */
interface PlainCells {
    /** A sentinel for a cell that is empty or is not in a plain spelling. */
    long OTHER = Moments.NONE;

    /** Parses nothing. It is used for a type or a reading that has no fast path. */
    PlainCells NONE = new PlainCells() {
        @Override
        public boolean read(CellBatch cells, int cell, int from, long[] values) {
            Arrays.fill(values, from, cells.count(), OTHER);
            return false;
        }

        @Override
        public Vector vector(CellBatch cells, int cell, long[] values, byte @Nullable [] nulls) {
            return ConstantVector.NULL;
        }
    };

    /** Sets the value of each row starting at {@code from}, and returns true if none of them is {@link #OTHER}. */
    boolean read(CellBatch cells, int cell, int from, long[] values);

    /**
     * Makes a vector of what was read last, and takes over the arrays.
     *
     * @param nulls marks the rows to leave out, whose values have been set to 0
     */
    Vector vector(CellBatch cells, int cell, long[] values, byte @Nullable [] nulls);

    /** @param reading null for a declared type that has only its standard spelling */
    static PlainCells of(Type type, @Nullable Reading reading, Readings readings) {
        if (type.isNumber() && reading != Reading.COMMA && !type.is(Type.Kind.FLOAT)) {
            return new PlainNumbers(type, reading == Reading.WHOLE || readings.doubtsPoints());
        }
        return type.isMoment() && (reading == Reading.ISO || reading == Reading.ZONED) ? new PlainMoments(type) : NONE;
    }
}
