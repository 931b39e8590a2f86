package dev.weir.transforms.group;

import static java.util.Objects.requireNonNull;

import dev.weir.transforms.table.Fold;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.codec.ValueOrder;
import dev.weir.values.convert.Numbers;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A window measure for a frame that records never leave: a running count, sum, minimum, maximum, first value or last value. */
final class RunningValue implements WindowValue {

    /**
     * The limit of a compact sum, which is held in a long. The sum of two numbers below it fits a long, and a number below it is the same
     * value whether boxed as a long or a decimal.
     */
    private static final long COMPACT = 1_000_000_000_000_000_000L;

    private final Measure.Kind kind;

    /** Whether the sum so far is in {@link #digits} and {@link #scale}, and not in {@link #result}. */
    private boolean isCompact;

    private long digits;
    private int scale;
    private @Nullable Object result;
    private long count;

    RunningValue(Measure measure) {
        this.kind = measure.kind();
    }

    @Override
    public void clear() {
        isCompact = kind == Measure.Kind.SUM;
        digits = 0;
        scale = 0;
        result = null;
        count = 0;
    }

    @Override
    public void add(Vector values, int row) {
        if (kind == Measure.Kind.COUNT) {
            count += values.isNull(row) ? 0 : 1;
        } else if (!values.isNull(row) && (!isCompact || !addCompact(values, row))) {
            if (isCompact) {
                result = count == 0 ? null : BigDecimal.valueOf(digits, scale);
                isCompact = false;
            }
            add(requireNonNull(values.value(row)));
        }
    }

    @Override
    public void remove(Vector values, int row) {
        throw new IllegalStateException("No record leaves a running measure");
    }

    /** Adds a value to the compact sum. Returns false, and changes nothing, if the value or the new sum does not fit that form. */
    private boolean addCompact(Vector values, int row) {
        if (!(values instanceof LongVector numbers) || numbers.kind() != LongVector.Kind.NUMBER) {
            return values instanceof DictionaryVector dictionary
                    && addCompact(dictionary.entries(), dictionary.ids()[row]);
        }
        int wider = Math.max(scale, numbers.ownScale(row));
        long before = shifted(digits, wider - scale);
        long value = shifted(numbers.ownDigits(row), wider - numbers.ownScale(row));
        if (before == COMPACT || value == COMPACT || Math.abs(before + value) >= COMPACT) {
            return false;
        }
        digits = before + value;
        scale = wider;
        count++;
        return true;
    }

    /** Multiplies a number by ten to the power of {@code zeros}, or returns {@link #COMPACT} if the product would be too large. */
    private static long shifted(long number, int zeros) {
        long bound = Numbers.powerOfTen(LongVector.MAX_SCALE - zeros);
        return -bound < number && number < bound ? number * Numbers.powerOfTen(zeros) : COMPACT;
    }

    private void add(Object value) {
        if (kind == Measure.Kind.SUM) {
            result = Fold.sum((Number) result, (Number) value);
        } else if (result == null
                || kind == Measure.Kind.LAST
                || (kind != Measure.Kind.ANY
                        && Integer.signum(ValueOrder.compare(value, result)) == (kind == Measure.Kind.MAX ? 1 : -1))) {
            result = WindowValue.keepable(value);
        }
    }

    @Override
    public void result(VectorBuilder into, int row) {
        if (kind == Measure.Kind.COUNT) {
            into.setNumber(row, count, 0);
        } else if (isCompact && count > 0) {
            into.setNumber(row, digits, scale);
        } else {
            into.set(row, result);
        }
    }
}
