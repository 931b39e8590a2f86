package dev.weir.preview.inspect;

import dev.weir.values.codec.ValueOrder;
import dev.weir.values.convert.Moments;
import dev.weir.values.convert.Numbers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a column's values are spread, nulls aside.
 *
 * @param ranges whether the bars are equal ranges of numbers or times, in order. If not, they are the commonest values
 */
public record Histogram(boolean ranges, List<Bar> bars) {
    private static final int BARS = 16;

    /** One bar: the least and the greatest value in it, which are null if it is empty, and the number of its values. */
    public record Bar(@Nullable Object low, @Nullable Object high, long count) {}

    public static Histogram of(List<@Nullable Object> column) {
        TreeMap<Object, Long> counts = new TreeMap<>(ValueOrder::compare);
        column.stream().filter(Objects::nonNull).forEach(value -> counts.merge(value, 1L, Long::sum));
        boolean measurable = counts.keySet().stream().allMatch(Moments::isMoment)
                || counts.keySet().stream()
                        .allMatch(value -> value instanceof Number number && Numbers.isFinite(number));
        if (measurable && counts.size() > BARS) {
            return new Histogram(true, ranges(counts));
        }
        return new Histogram(
                false,
                counts.entrySet().stream()
                        .map(each -> new Bar(each.getKey(), each.getKey(), each.getValue()))
                        .sorted(Comparator.comparingLong(bar -> measurable ? 0 : -bar.count()))
                        .limit(BARS)
                        .toList());
    }

    private static List<Bar> ranges(TreeMap<Object, Long> counts) {
        BigDecimal least = position(counts.firstKey());
        BigDecimal span = position(counts.lastKey()).subtract(least);
        List<Bar> bars = new ArrayList<>(Collections.nCopies(BARS, new Bar(null, null, 0)));
        counts.forEach((value, count) -> {
            int index = Math.min(
                    BARS - 1,
                    position(value)
                            .subtract(least)
                            .multiply(BigDecimal.valueOf(BARS))
                            .divide(span, 0, RoundingMode.FLOOR)
                            .intValue());
            Bar bar = bars.get(index);
            bars.set(index, new Bar(Objects.requireNonNullElse(bar.low(), value), value, bar.count() + count));
        });
        return bars;
    }

    private static BigDecimal position(Object value) {
        if (value instanceof Number number) {
            return Numbers.toDecimal(number);
        }
        Instant instant = Moments.instant(value, ZoneOffset.UTC);
        return BigDecimal.valueOf(instant.getEpochSecond()).add(BigDecimal.valueOf(instant.getNano(), 9));
    }
}
