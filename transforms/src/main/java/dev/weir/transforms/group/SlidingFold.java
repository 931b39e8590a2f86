package dev.weir.transforms.group;

import dev.weir.api.UserException;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes a fold over a sliding frame in amortized constant time per record, with two stacks. Nothing is ever subtracted, so a sum of
 * doubles does not drift. {@code newer} holds the recent values as they came. {@code older} holds, for each earlier value, the fold from
 * that value to the last of the earlier ones.
 */
final class SlidingFold implements WindowValue {

    private final Measure measure;
    private final long memory;

    /** The partial results of the older values, with the entry of the oldest value last. */
    private final List<@Nullable Object> older = new ArrayList<>();

    private final List<@Nullable Object> newer = new ArrayList<>();
    private @Nullable Object ofNewer;
    private long held;

    SlidingFold(Measure measure, long memory) {
        this.measure = measure;
        this.memory = memory;
    }

    private @Nullable Object merge(@Nullable Object earlier, @Nullable Object later) {
        return measure.kind() == Measure.Kind.LAST
                ? measure.fold().merge(later, earlier)
                : measure.fold().merge(earlier, later);
    }

    @Override
    public void clear() {
        older.clear();
        newer.clear();
        ofNewer = null;
        held = 0;
    }

    @Override
    public void add(Vector values, int row) {
        Object value = values.value(row);
        if (value == null) {
            return;
        }
        held += WindowValue.bytesOf(value);
        if (held > memory) {
            throw new UserException(
                    "a frame whose start moves holds its values, and these do not fit. Use a shorter frame, or reverse the order so that it starts at unbounded preceding, or raise weir.task.memory.");
        }
        Object own = measure.fold().resultOf(WindowValue.keepable(value));
        newer.add(own);
        ofNewer = merge(ofNewer, own);
    }

    @Override
    public void remove(Vector values, int row) {
        Object value = values.value(row);
        if (value == null) {
            return;
        }
        held -= WindowValue.bytesOf(value);
        if (older.isEmpty()) {
            Object rest = null;
            for (int i = newer.size() - 1; i >= 0; i--) {
                rest = merge(newer.get(i), rest);
                older.add(rest);
            }
            newer.clear();
            ofNewer = null;
        }
        older.remove(older.size() - 1);
    }

    @Override
    public void result(VectorBuilder into, int row) {
        Object result = merge(older.isEmpty() ? null : older.get(older.size() - 1), ofNewer);
        into.set(row, result == null ? measure.ofNothing() : result);
    }
}
