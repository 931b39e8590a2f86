package dev.weir.preview.inspect;

import dev.weir.api.schema.Field;
import dev.weir.values.codec.ValueOrder;
import dev.weir.values.convert.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of one column. Nulls count only in {@code nulls}.
 *
 * @param figures the statistics by name. One that does not apply, such as the mean of text, is null
 */
public record ColumnProfile(Field field, long nulls, long distinct, Map<String, @Nullable Object> figures) {
    public static final List<String> FIGURES =
            List.of("min", "max", "mean", "median", "mode", "stddev", "sum", "range");

    private static final int SHOWN_DIGITS = 6;

    public static ColumnProfile of(Field field, List<@Nullable Object> column) {
        List<Object> values = column.stream()
                .filter(Objects::nonNull)
                .sorted(ValueOrder::compare)
                .toList();
        Map<String, @Nullable Object> figures = new LinkedHashMap<>();
        FIGURES.forEach(name -> figures.put(name, null));
        long distinct = 0;
        int longest = 0;
        for (int start = 0, end = 1; start < values.size(); end++) {
            if (end == values.size() || ValueOrder.compare(values.get(start), values.get(end)) != 0) {
                if (end - start > longest) {
                    longest = end - start;
                    figures.put("mode", values.get(start));
                }
                distinct++;
                start = end;
            }
        }
        if (!values.isEmpty()) {
            figures.put("min", values.get(0));
            figures.put("max", values.get(values.size() - 1));
        }
        if (!values.isEmpty()
                && values.stream().allMatch(value -> value instanceof Number number && Numbers.isFinite(number))) {
            measure(
                    values.stream()
                            .map(value -> Numbers.toDecimal((Number) value))
                            .toList(),
                    figures);
        }
        return new ColumnProfile(field, column.size() - values.size(), distinct, figures);
    }

    /**
     * Computes a mean that keeps every digit before the point. Rounding to 16 digits would turn the last digits of a long number into
     * zeros.
     */
    private static Object mean(BigDecimal sum, BigDecimal count) {
        BigDecimal mean = sum.divide(count, MathContext.DECIMAL64);
        return mean.precision() - mean.scale() > MathContext.DECIMAL64.getPrecision() - 2 && sum.scale() >= 0
                ? sum.divide(count, 2, RoundingMode.HALF_EVEN)
                : Numbers.faithful(mean);
    }

    /** A figure for people to read. A mean or a deviation has six digits, or two decimals if that is more. */
    public @Nullable Object shown(String figure) {
        Object value = figures.get(figure);
        if (!Set.of("mean", "stddev").contains(figure)
                || !(value instanceof Number number)
                || !Numbers.isFinite(number)) {
            return value;
        }
        BigDecimal exact = Numbers.toDecimal(number);
        int whole = exact.precision() - exact.scale();
        return exact.scale() <= 2
                ? value
                : exact.setScale(Math.min(exact.scale(), Math.max(2, SHOWN_DIGITS - whole)), RoundingMode.HALF_EVEN);
    }

    private static void measure(List<BigDecimal> sorted, Map<String, @Nullable Object> figures) {
        BigDecimal count = BigDecimal.valueOf(sorted.size());
        BigDecimal sum = sorted.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
        figures.put("sum", sum);
        figures.put("mean", mean(sum, count));
        figures.put(
                "median",
                sorted.get((sorted.size() - 1) / 2)
                        .add(sorted.get(sorted.size() / 2))
                        .divide(BigDecimal.valueOf(2)));
        figures.put("range", sorted.get(sorted.size() - 1).subtract(sorted.get(0)));
        if (sorted.size() > 1) {
            figures.put(
                    "stddev",
                    Numbers.deviation(
                            sorted.size(),
                            sum,
                            sorted.stream().map(value -> value.pow(2)).reduce(BigDecimal.ZERO, BigDecimal::add)));
        }
    }
}
