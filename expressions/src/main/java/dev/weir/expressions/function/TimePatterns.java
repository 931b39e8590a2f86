package dev.weir.expressions.function;

import dev.weir.values.convert.Moments;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the patterns of PostgreSQL's {@code to_char} into Java's. Names are English, and are not padded. */
final class TimePatterns {
    private static final Pattern PART = Pattern.compile(
            "\"[^\"]*\"|IYYY|YYYY|YY|Month|Mon|MM|DDD|DD|Day|Dy|HH24|HH12|HH|MI|SS|MS|US|AM|PM|IW|Q|TZH:TZM|TZHTZM|TZH|OF|T|[^\\p{L}]",
            Pattern.CASE_INSENSITIVE);

    private TimePatterns() {}

    /**
     * @param reading whether it is for parsing, where a number that stands alone may lack its leading zero
     * @throws IllegalArgumentException if it is wrong. The message suggests Weir's spelling of another language's pattern
     */
    static DateTimeFormatter compile(String pattern, boolean reading) {
        Optional<String> mistake = findMistake(pattern, reading);
        if (mistake.isPresent()) {
            throw new IllegalArgumentException(mistake.get()
                    + ForeignTimePatterns.translate(pattern)
                            .filter(own -> !own.equalsIgnoreCase(pattern)
                                    && findMistake(own, reading).isEmpty())
                            .map(own -> ". Write '" + own + "'")
                            .orElse(""));
        }
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        for (MatchResult part : parts(pattern)) {
            boolean alone = (part.start() == 0 || !Character.isLetterOrDigit(pattern.charAt(part.start() - 1)))
                    && (part.end() == pattern.length() || !Character.isLetter(pattern.charAt(part.end())));
            append(builder, part.group(), reading && alone ? 1 : 2, reading);
        }
        if (reading && !pattern.toUpperCase(Locale.ROOT).matches(".*(DDD|IW|Q).*")) {
            builder.parseDefaulting(ChronoField.MONTH_OF_YEAR, 1).parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
        }
        DateTimeFormatter formatter = builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
        // A formatter's zone moves only the values that are instants.
        return !reading && claimsUtc(pattern) ? formatter.withZone(ZoneOffset.UTC) : formatter;
    }

    /** Splits a pattern into its parts, stopping at the first text that is not a valid part. */
    private static List<MatchResult> parts(String pattern) {
        List<MatchResult> parts = new ArrayList<>();
        Matcher matcher = PART.matcher(pattern);
        for (int at = 0; matcher.region(at, pattern.length()).lookingAt(); at = matcher.end()) {
            parts.add(matcher.toMatchResult());
        }
        return parts;
    }

    private static Optional<String> findMistake(String pattern, boolean reading) {
        List<MatchResult> parts = parts(pattern);
        int end = parts.isEmpty() ? 0 : parts.get(parts.size() - 1).end();
        return end < pattern.length()
                ? Optional.of("the pattern has no meaning from \"" + pattern.substring(end) + "\" on")
                : TimePatternChecks.findMistake(pattern, parts, reading)
                        .map(mistake -> "the pattern would give another value than it seems to: " + mistake);
    }

    /** Appends a name in the letter case of its part, as PostgreSQL does: {@code MON} gives JUN, and {@code mon} gives jun. */
    private static void appendName(DateTimeFormatterBuilder builder, String part, ChronoField field, TextStyle style) {
        DateTimeFormatter names =
                new DateTimeFormatterBuilder().appendText(field, style).toFormatter(Locale.US);
        Map<Long, String> cased = new HashMap<>();
        for (long value = field.range().getMinimum(); value <= field.range().getMaximum(); value++) {
            String name = names.format(LocalDate.EPOCH.atStartOfDay().with(field, value));
            cased.put(
                    value,
                    Character.isLowerCase(part.charAt(0))
                            ? name.toLowerCase(Locale.ROOT)
                            : Character.isUpperCase(part.charAt(1)) ? name.toUpperCase(Locale.ROOT) : name);
        }
        builder.appendText(field, cased);
    }

    private static void append(DateTimeFormatterBuilder builder, String part, int width, boolean reading) {
        switch (part.toUpperCase(Locale.ROOT)) {
            case "YYYY" -> builder.appendPattern("uuuu");
            case "YY" -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, Moments.FIRST_TWO_DIGIT_YEAR);
            case "IYYY" -> builder.appendValue(IsoFields.WEEK_BASED_YEAR, 4);
            case "IW" -> builder.appendValue(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2);
            case "Q" -> builder.appendPattern("Q");
            case "MONTH" -> appendName(builder, part, ChronoField.MONTH_OF_YEAR, TextStyle.FULL);
            case "MON" -> appendName(builder, part, ChronoField.MONTH_OF_YEAR, TextStyle.SHORT);
            case "MM" -> builder.appendPattern("M".repeat(width));
            case "DDD" -> builder.appendPattern("DDD");
            case "DD" -> builder.appendPattern("d".repeat(width));
            case "DAY" -> appendName(builder, part, ChronoField.DAY_OF_WEEK, TextStyle.FULL);
            case "DY" -> appendName(builder, part, ChronoField.DAY_OF_WEEK, TextStyle.SHORT);
            case "HH24" -> builder.appendPattern("H".repeat(width));
            case "HH12", "HH" -> builder.appendPattern("h".repeat(width));
            case "MI" -> builder.appendPattern("mm");
            case "SS" -> builder.appendPattern("ss");
            case "MS" -> builder.appendPattern("SSS");
            case "US" -> builder.appendPattern("SSSSSS");
            case "AM", "PM" -> appendName(builder, part, ChronoField.AMPM_OF_DAY, TextStyle.SHORT);
            case "TZH:TZM" -> builder.appendOffset("+HH:MM", reading ? "Z" : "+00:00");
            case "TZHTZM" -> builder.appendOffset("+HHMM", reading ? "Z" : "+0000");
            case "TZH", "OF" -> builder.appendOffset("+HH:mm", reading ? "Z" : "+00");
            default -> builder.appendLiteral(part.length() > 1 ? part.replace("\"", "") : part);
        }
    }

    /** Whether the pattern ends a time with a literal Z, which says that the time is in UTC. */
    private static boolean claimsUtc(String pattern) {
        return pattern.matches("(?s).*(?i:MI|SS|MS|US)\"Z\"");
    }

    /** Whether the pattern reads an offset from UTC. */
    static boolean hasOffset(String pattern) {
        return PART.matcher(pattern).results().anyMatch(part -> part.group().matches("(?i)TZH.*|OF"));
    }
}
