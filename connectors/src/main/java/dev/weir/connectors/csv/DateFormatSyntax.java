package dev.weir.connectors.csv;

import static java.util.Map.entry;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Splits a {@code date-format} into the parts of a Java pattern. The spellings of strftime and of SQL are understood too,
 * since Java would take {@code DD} and {@code YYYY} for other things and give wrong dates. A part is a run of one letter,
 * a square bracket, or literal text after an apostrophe.
 */
final class DateFormatSyntax {
    private static final Pattern DIRECTIVE = Pattern.compile("%[-#_0:]?(.?)|[^%]+");
    private static final Map<String, String> DIRECTIVES = Map.ofEntries(
            entry("Y", "yyyy"),
            entry("y", "yy"),
            entry("m", "MM"),
            entry("d", "dd"),
            entry("e", "dd"),
            entry("j", "DDD"),
            entry("b", "MMM"),
            entry("h", "MMM"),
            entry("B", "MMM"),
            entry("a", "EEE"),
            entry("A", "EEE"),
            entry("H", "HH"),
            entry("k", "HH"),
            entry("I", "hh"),
            entry("l", "hh"),
            entry("M", "mm"),
            entry("S", "ss"),
            entry("f", "S"),
            entry("p", "a"),
            entry("P", "a"),
            entry("z", "X"),
            entry("Z", "z"),
            entry("%", "'%"),
            entry("F", "yyyy '- MM '- dd"),
            entry("D", "MM '/ dd '/ yy"),
            entry("T", "HH ': mm ': ss"),
            entry("R", "HH ': mm"));

    private static final Pattern PART = Pattern.compile(
            "'(?:[^']|'')*'|\"[^\"]*\""
                    + "|(?i:HH24|HH12|MONTH|MON|MI|DAY|DY|[AP]M|TZH:?TZM|TZH|OF|FM|RRRR|RR|FF[1-9]?|(?<=[.,])[MU]S)|([A-Za-z])\\1*|.");

    /** Maps the upper-case words of SQL date formats to Java's pattern letters. */
    private static final Map<String, String> WORDS = Map.ofEntries(
            entry("HH24", "HH"),
            entry("HH12", "hh"),
            entry("MONTH", "MMM"),
            entry("MON", "MMM"),
            entry("MI", "mm"),
            entry("DAY", "EEE"),
            entry("DY", "EEE"),
            entry("AM", "a"),
            entry("PM", "a"),
            entry("TT", "a"),
            entry("TZH:TZM", "X"),
            entry("TZHTZM", "X"),
            entry("TZH", "X"),
            entry("OF", "X"),
            entry("RRRR", "yyyy"),
            entry("RR", "yy"),
            entry("MS", "S"),
            entry("US", "S"),
            entry("T", "'T"));

    private DateFormatSyntax() {}

    /** @throws IllegalArgumentException if a part has no meaning */
    static List<String> parts(String format) {
        return format.contains("%") ? ofStrftime(format) : ofLetters(format);
    }

    private static List<String> ofStrftime(String format) {
        List<String> parts = new ArrayList<>();
        for (Matcher next = DIRECTIVE.matcher(format); next.find(); ) {
            String meaning = next.group(1) == null ? "" : DIRECTIVES.get(next.group(1));
            if (meaning == null) {
                throw new IllegalArgumentException(next.group() + " has no meaning here");
            }
            parts.addAll(meaning.isEmpty() ? List.of("'" + next.group()) : List.of(meaning.split(" ")));
        }
        return parts;
    }

    private static List<String> ofLetters(String format) {
        List<String> parts = new ArrayList<>();
        // In a SQL format with AM or PM, HH is an hour from 1 to 12.
        boolean twelveHours = false;
        for (Matcher next = PART.matcher(format); next.find(); ) {
            String part = next.group();
            String word = part.toUpperCase(Locale.ROOT);
            twelveHours |= word.equals("AM") || word.equals("PM");
            if (part.length() > 1 && (part.startsWith("'") || part.startsWith("\""))) {
                parts.add("'"
                        + (part.equals("''")
                                ? "'"
                                : part.substring(1, part.length() - 1).replace("''", "'")));
            } else if (WORDS.containsKey(word) || word.startsWith("FF")) {
                parts.add(WORDS.getOrDefault(word, "S"));
            } else if (next.group(1) != null) {
                parts.add(run(part, letters(parts)));
            } else if (!word.equals("FM")) {
                parts.add(part.equals("[") || part.equals("]") ? part : "'" + part);
            }
        }
        if (twelveHours) {
            parts.replaceAll(part -> part.startsWith("H") ? "hh" : part);
        }
        return parts;
    }

    /**
     * Returns the Java pattern for a run of one letter, given the fields before it. People write {@code yyyy-mm-dd HH:MM:SS}, so the run's
     * position is what tells a month from minutes, and seconds from their fraction.
     */
    private static String run(String run, String before) {
        boolean afterHour = before.endsWith("H") || before.endsWith("h");
        return switch (run) {
            case "MM", "mm", "M", "m" -> afterHour ? "mm" : run.toUpperCase(Locale.ROOT);
            case "mmm", "mmmm" -> "MMM";
            case "ddd", "dddd" -> "EEE";
            case "D", "DD" -> "dd";
            case "SS" -> before.endsWith("m") ? "ss" : run;
            case "A" -> "a";
            default -> run.replace('Y', 'y').replace('u', 'y').replace('f', 'S');
        };
    }

    /** The first letter of each part that is a field, such as {@code dMy} for a date with the day first. */
    static String letters(List<String> parts) {
        return parts.stream()
                .filter(part -> Character.isLetter(part.charAt(0)))
                .map(part -> part.substring(0, 1))
                .collect(Collectors.joining());
    }
}
