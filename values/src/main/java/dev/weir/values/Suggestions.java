package dev.weir.values;

import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds what a misspelt name was meant to be. */
public final class Suggestions {
    private static final int LISTED = 20;

    private Suggestions() {}

    /**
     * Returns a sentence, with a space before it, that names the nearest choice or else lists the choices. It is empty if there are no
     * choices.
     */
    public static String hint(String given, Collection<String> choices) {
        return nearest(given, choices)
                .map(choice -> " Did you mean \"" + choice + "\"?")
                .orElseGet(() -> list(choices));
    }

    public static Optional<String> nearest(String given, Collection<String> choices) {
        String typed = given.toLowerCase(Locale.ROOT);
        int allowed = Math.min(3, Math.max(1, typed.length() / 3));
        return choices.stream()
                .filter(choice -> Math.abs(choice.length() - typed.length()) <= allowed)
                .map(choice -> Map.entry(choice, distance(typed, choice.toLowerCase(Locale.ROOT))))
                .filter(entry -> entry.getValue() <= allowed)
                .min(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    private static String list(Collection<String> choices) {
        if (choices.isEmpty()) {
            return "";
        }
        String listed = choices.stream().limit(LISTED).collect(Collectors.joining(", "));
        return " Choose from: " + listed + (choices.size() > LISTED ? ", ..." : ".");
    }

    /** Returns the edit distance between two texts. Swapping two adjacent characters counts as one edit. */
    private static int distance(String from, String to) {
        int[] twoBack = new int[0];
        int[] previous = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int[] row = new int[to.length() + 1];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int change = from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1;
                row[j] = Math.min(Math.min(row[j - 1], previous[j]) + 1, previous[j - 1] + change);
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    row[j] = Math.min(row[j], twoBack[j - 2] + 1);
                }
            }
            twoBack = previous;
            previous = row;
        }
        return previous[to.length()];
    }
}
