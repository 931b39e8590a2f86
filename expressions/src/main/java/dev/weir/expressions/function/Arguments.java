package dev.weir.expressions.function;

import static java.util.Objects.requireNonNull;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.Text;
import java.time.ZoneId;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The values of one call's arguments. An instance serves one place in one task, and is filled again for each record. */
public final class Arguments {
    private static final int LARGEST_SCRATCH = 1 << 16;

    private @Nullable Object[] values = {};
    private final ZoneId zone;
    private ByteWriter scratch = new ByteWriter();
    private @Nullable Object cachedFor;
    private @Nullable Object cachedOption;
    private @Nullable Object cached;

    Arguments(ZoneId zone) {
        this.zone = zone;
    }

    void set(@Nullable Object[] given) {
        values = given;
    }

    int count() {
        return values.length;
    }

    ZoneId zone() {
        return zone;
    }

    @Nullable
    Object nullable(int position) {
        return values[position];
    }

    Object value(int position) {
        return requireNonNull(values[position]);
    }

    Text text(int position) {
        return (Text) value(position);
    }

    Text text(int position, Text ifLeftOut) {
        return position < values.length ? text(position) : ifLeftOut;
    }

    String string(int position) {
        return value(position).toString();
    }

    String string(int position, String ifLeftOut) {
        return position < values.length ? string(position) : ifLeftOut;
    }

    Number number(int position) {
        return (Number) value(position);
    }

    long integer(int position) {
        return (Long) value(position);
    }

    /**
     * Returns a count or a position, clamped to a billion either way so that the sum of two cannot overflow. No text or array is that long.
     */
    int small(int position, int ifLeftOut) {
        return position < values.length
                ? (int) Math.max(-1_000_000_000, Math.min(1_000_000_000, integer(position)))
                : ifLeftOut;
    }

    /** Something costly that is made from a key, such as a compiled pattern, and is kept while the key stays the same. */
    <K, T> T cached(K key, Class<T> type, Function<K, T> maker) {
        return cached(key, null, type, maker);
    }

    /** Returns the object made from a key, and makes it again only when the key or the option changes. */
    <K, T> T cached(K key, @Nullable Object option, Class<T> type, Function<K, T> maker) {
        if (!Objects.equals(key, cachedFor) || !Objects.equals(option, cachedOption)) {
            cached = maker.apply(key);
            cachedFor = key;
            cachedOption = option;
        }
        return type.cast(requireNonNull(cached));
    }

    /** Returns an empty buffer, which the next call clears and reuses. */
    ByteWriter scratch() {
        scratch = scratch.size() > LARGEST_SCRATCH ? new ByteWriter() : scratch;
        scratch.clear();
        return scratch;
    }
}
