package dev.weir.expressions.eval;

import dev.weir.api.schema.Type;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Call} computes from the values of its operands. The same arguments always give the same result, so it may be applied once
 * for many rows. Two operations that compute the same are equal.
 */
public interface Operation extends Serializable {
    /** Returns a type that covers every result of the operation. */
    Type type();

    /** Whether it could throw for some values of these operands. */
    default boolean canFail(List<Node> operands) {
        return true;
    }

    /**
     * Computes one row's result. It must not keep a reference to the array.
     *
     * @throws dev.weir.api.BadRecordException if the operation fails for these arguments
     */
    @Nullable
    Object apply(@Nullable Object[] arguments);

    /**
     * Computes what {@link #apply} would for all the rows, with no boxing. Returns null if there is no specialised loop for these vectors
     * or if a row would fail, and the caller then applies the operation row by row.
     *
     * @param arguments the operands' values, of which at least one is not a constant
     * @param size the length of an array indexed by row
     */
    default @Nullable Vector applyToAll(Vector[] arguments, Selection rows, int size) {
        return null;
    }
}
