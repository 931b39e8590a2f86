package dev.weir.transforms.group;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.Text;
import dev.weir.transforms.table.Fold;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.TextWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes one measure of one group from its distinct values, which come in order, each with how often it occurs. */
final class OrderedValues {

    private final Measure measure;
    private final long total;
    private final List<@Nullable Object> elements = new ArrayList<>();

    /** For a percentile, the position of the value at or just below it, as {@link Percentile#index} gives it. */
    private final long index;

    private @Nullable ByteWriter text;
    private byte @Nullable [] previous;
    private @Nullable Object result;

    /** Depending on the kind of measure: the number of values so far, the highest count so far, or the collection's size in bytes. */
    private long seen;

    /** @param total how many values the group has that are not null */
    OrderedValues(Measure measure, long total) {
        this.measure = measure;
        this.total = total;
        this.index = measure.detail() instanceof Percentile percentile && total > 0 ? percentile.index(total) : 0;
    }

    void add(@Nullable Object value, long count) {
        switch (measure.kind()) {
            case COUNT_DISTINCT -> seen++;
            case SUM_DISTINCT -> result = Fold.sum((Number) result, (Number) requireNonNull(value));
            case MODE -> {
                result = count > seen ? value : result;
                seen = Math.max(seen, count);
            }
            case PERCENTILE -> percentile(requireNonNull(value), count);
            case COLLECTED -> unpack((byte[]) requireNonNull(value), count);
            default -> collect(value, measure.kind() == Measure.Kind.ARRAY ? count : 1);
        }
    }

    private void percentile(Object value, long count) {
        result = seen <= index && index < seen + count ? value : result;
        long next = Math.min(index + 1, total - 1);
        if (seen <= next && next < seen + count) {
            result = ((Percentile) requireNonNull(measure.detail())).valueOf(total, requireNonNull(result), value);
        }
        seen += count;
    }

    private void unpack(byte[] packed, long count) {
        Collected how = (Collected) requireNonNull(measure.detail());
        if (how.distinct() && previous != null && Packed.haveEqualKeys(previous, packed)) {
            return;
        }
        previous = packed;
        Text separator = how.separator();
        if (separator == null) {
            collect(Packed.valueOf(packed), how.distinct() ? 1 : count);
            return;
        }
        Text part = TextWriter.toText(requireNonNull(Packed.valueOf(packed)));
        for (long i = how.distinct() ? 1 : count; i > 0; i--) {
            if (text == null) {
                text = new ByteWriter();
            } else {
                text.write(separator);
            }
            text.write(part);
            requireWithinLimit(text.size(), "string_agg would build a text");
        }
    }

    private void collect(@Nullable Object value, long count) {
        seen += count * (JsonWriter.toText(value).length() + 1);
        requireWithinLimit(seen, "array_agg would build an array");
        elements.addAll(Collections.nCopies((int) count, value));
    }

    private static void requireWithinLimit(long bytes, String what) {
        if (bytes > Limits.RECORD_BYTES) {
            throw new UserException(what + " past the limit of " + (Limits.RECORD_BYTES >> 20)
                    + " MB. Use smaller groups, or distinct.");
        }
    }

    @Nullable
    Object result() {
        if (measure.kind() == Measure.Kind.COUNT_DISTINCT) {
            return seen;
        }
        return text != null ? text.toText() : elements.isEmpty() ? result : elements;
    }
}
