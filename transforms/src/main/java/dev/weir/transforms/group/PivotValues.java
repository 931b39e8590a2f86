package dev.weir.transforms.group;

import static java.util.Objects.requireNonNull;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.codec.ValueOrder;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.TextWriter;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Distinct values of a pivot's column, in their order. They are kept as texts, so that equal values are spelled alike whichever
 * task met them first.
 *
 * @param type the column's type
 * @param hasNull whether null is among the values
 */
record PivotValues(Type type, ZoneId zone, List<String> texts, boolean hasNull) implements Serializable {
    private static final Comparator<@Nullable Object> ORDER = Comparator.nullsLast(ValueOrder::compare);

    static PivotValues of(Type type, ZoneId zone, Collection<? extends @Nullable Object> values) {
        NavigableSet<@Nullable Object> distinct = emptySet();
        distinct.addAll(values);
        return new PivotValues(
                type,
                zone,
                distinct.stream()
                        .filter(Objects::nonNull)
                        .map(value -> spell(requireNonNull(value)))
                        .toList(),
                distinct.contains(null));
    }

    /** A set that compares values as {@code =} does, and holds null last. */
    static NavigableSet<@Nullable Object> emptySet() {
        return new TreeSet<>(ORDER);
    }

    private static String spell(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.stripTrailingZeros().toPlainString();
        }
        boolean zero = value instanceof Number number && number.doubleValue() == 0;
        return zero ? "0" : TextWriter.toText(value).toString();
    }

    @Nullable
    Object parse(String text) {
        return Casts.EXACT.cast(Text.of(text), type, zone);
    }

    /** Each value with its number, which is its position in the order. */
    NavigableMap<@Nullable Object, Integer> numbered() {
        NavigableMap<@Nullable Object, Integer> numbers = new TreeMap<>(ORDER);
        for (int number = 0; number < size(); number++) {
            numbers.put(number < texts.size() ? parse(texts.get(number)) : null, number);
        }
        return numbers;
    }

    int size() {
        return texts.size() + (hasNull ? 1 : 0);
    }
}
