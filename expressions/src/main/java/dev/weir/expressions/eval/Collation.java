package dev.weir.expressions.eval;

import dev.weir.api.BadRecordException;
import java.io.Serializable;

/** How an expression compares two values. */
public interface Collation extends Serializable {
    /** By value, and text by its code points. */
    Collation PLAIN = new Plain();

    /**
     * Returns a negative number, zero or a positive number as the left value is less than, equal to or greater than the right.
     *
     * @throws BadRecordException if the values' types cannot be compared
     */
    int order(Object left, Object right);

    /** See {@link #PLAIN}. */
    record Plain() implements Collation {
        @Override
        public int order(Object left, Object right) {
            return Comparison.order(left, right);
        }
    }
}
