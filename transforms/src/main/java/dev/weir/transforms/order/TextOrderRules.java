package dev.weir.transforms.order;

import dev.weir.api.value.Text;
import dev.weir.expressions.eval.IsoText;
import dev.weir.expressions.eval.TextOrderAdvice;
import dev.weir.values.codec.ValueOrder;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.convert.Values;
import dev.weir.values.spelling.ApparentValue;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides from a {@link TextSample} whether a text column really holds values such as numbers or dates, and whether sorting it as text
 * would put them in the wrong order.
 */
final class TextOrderRules {
    /** How many words one code, such as 9A or 007, counts as. A column of numbers may well have a word in it, but seldom a code. */
    private static final int CODE_WEIGHT = 3;

    /** Matches the texts that people write for a missing value, such as N/A. Such a text says nothing about the kind of a column. */
    private static final Pattern PLACEHOLDER =
            Pattern.compile("[^\\p{L}\\p{N}]*|#?n[./]?[ad]\\.?|\\\\N|null|none|nan|unknown", Pattern.CASE_INSENSITIVE);

    private final String subject;

    /** The sampled cells that look like values of the column's kind, in the order that the stage would give them. */
    private final List<Cell> cells = new ArrayList<>();

    /** The cells with no digit in them. */
    private final List<Object> words = new ArrayList<>();

    private record Cell(Object content, ApparentValue value) {}

    TextOrderRules(String subject, ApparentValue.Kind kind, List<Object> sample) {
        this.subject = subject;
        for (Object content :
                sample.stream().distinct().sorted(ValueOrder::compare).toList()) {
            String text = TextWriter.toText(content).toString();
            ApparentValue value = apparentValue(content);
            if (value != null && value.kind() == kind) {
                cells.add(new Cell(content, value));
            } else if (content instanceof Text && !hasDigit(text) && !text.isBlank()) {
                words.add(content);
            }
        }
        // Numbers sort before text by design. If all the numeric cells are true numbers, only a placeholder for a
        // missing number is a
        // problem.
        if (cells.stream().noneMatch(cell -> cell.content() instanceof Text)) {
            words.removeIf(word -> !PLACEHOLDER.matcher(word.toString().strip()).matches());
        }
    }

    /** Returns the kind of value that most of these distinct cells look like, or empty if they are codes or free text. */
    static Optional<ApparentValue.Kind> kindOf(Collection<Object> different) {
        Map<ApparentValue.Kind, Integer> counts = new EnumMap<>(ApparentValue.Kind.class);
        int words = 0;
        int withDigits = 0;
        for (Object content : different) {
            String text = TextWriter.toText(content).toString().strip();
            if (hasDigit(text)) {
                withDigits++;
                Optional.ofNullable(apparentValue(content))
                        .ifPresent(value -> counts.merge(value.kind(), 1, Integer::sum));
            } else if (!PLACEHOLDER.matcher(text).matches()) {
                words++;
            }
        }
        for (Map.Entry<ApparentValue.Kind, Integer> count : counts.entrySet()) {
            if (count.getValue() > words + CODE_WEIGHT * (withDigits - count.getValue())) {
                return Optional.of(count.getKey());
            }
        }
        return Optional.empty();
    }

    private static @Nullable ApparentValue apparentValue(Object content) {
        return content instanceof Number number ? ApparentValue.of(number) : ApparentValue.of(content.toString());
    }

    private static boolean hasDigit(String text) {
        return text.chars().anyMatch(Character::isDigit);
    }

    /**
     * Returns a message if the cells must not be ordered as text, or empty if they may be.
     *
     * @param complete whether the sample holds every distinct value of the column
     */
    Optional<String> problem(boolean complete) {
        if (!words.isEmpty()) {
            return Optional.of(
                    message(TextOrderAdvice.odd(words.get(0), cells.get(0).content()), cells.get(0)));
        }
        // Find the interpretations that fit every cell. If none does, the cells mix formats, and every interpretation
        // is tried.
        List<Integer> all = IntStream.range(0, cells.get(0).value().readings().size())
                .boxed()
                .toList();
        List<Integer> fitting = all.stream()
                .filter(reading -> cells.stream().allMatch(cell -> valueOf(cell, reading) != null))
                .toList();
        return (fitting.isEmpty() ? all : fitting)
                .stream()
                        .flatMap(reading -> misplacedPair(reading).stream())
                        .findFirst()
                        .or(() -> complete ? Optional.empty() : unlikeTimes());
    }

    private static @Nullable BigDecimal valueOf(Cell cell, int reading) {
        return cell.value().readings().get(reading);
    }

    private Optional<String> misplacedPair(int reading) {
        Map<String, Cell> previousByUnit = new HashMap<>();
        for (Cell cell : cells) {
            BigDecimal value = valueOf(cell, reading);
            Cell previous =
                    value == null ? null : previousByUnit.put(cell.value().unit(), cell);
            if (previous != null && value != null && value.compareTo(valueOf(previous, reading)) < 0) {
                return Optional.of(message(TextOrderAdvice.misplaced(previous.content(), cell.content()), cell));
            }
        }
        return Optional.empty();
    }

    /**
     * Returns a message if the sample has ISO times in different notations, such as different offsets. Such times sort wrongly only when
     * they are close together, so a sample would seldom hold a pair that is actually misplaced.
     */
    private Optional<String> unlikeTimes() {
        List<Cell> times =
                cells.stream().filter(cell -> !notation(cell).isEmpty()).toList();
        return times.stream()
                .filter(cell -> !notation(cell).equals(notation(times.get(0))))
                .findFirst()
                .map(cell -> message(
                        "times that are spelled as differently as "
                                + Values.describe(times.get(0).content()) + " and " + Values.describe(cell.content())
                                + " have another order as text",
                        cell));
    }

    /**
     * What two ISO times must share to be in order as text: the letter before the time, and the offset. If that is Z
     * they must also be equally long, since Z sorts after the digits of a fraction. Empty for any other cell.
     */
    private static String notation(Cell cell) {
        int dateLength = "2024-01-31".length();
        if (!(cell.content() instanceof Text text) || !IsoText.startsWithMonth(text) || text.length() <= dateLength) {
            return "";
        }
        int start = IsoText.zoneStart(text);
        String zone = new String(text.bytes(), start, text.offset() + text.length() - start, StandardCharsets.UTF_8);
        return (char) text.bytes()[text.offset() + dateLength] + zone + (zone.equals("Z") ? text.length() : "");
    }

    private String message(String evidence, Cell example) {
        return TextOrderAdvice.message(subject, evidence, example.content(), example.value());
    }
}
