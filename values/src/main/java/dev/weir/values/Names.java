package dev.weir.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import java.util.regex.Pattern;

/** Validates the names of pipelines, datasets and the other things that a catalog lists. */
public final class Names {
    private static final int MAX_CHARACTERS = 256;

    /** The rule for a valid name, worded for use in an error message. */
    public static final String RULE = "1 to " + MAX_CHARACTERS + " characters, none of them a control character";

    private static final Pattern UNFIT = Pattern.compile("[\\p{Cc}\\p{Cs}]");

    private Names() {}

    public static boolean isValid(String name) {
        return !name.isBlank()
                && name.codePointCount(0, name.length()) <= MAX_CHARACTERS
                && !UNFIT.matcher(name).find();
    }

    /** Returns the text unchanged if it is a valid name. Otherwise builds a valid name from a hash of the text and its last characters. */
    public static String fit(String text) {
        if (isValid(text)) {
            return text;
        }
        String end = UNFIT.matcher(text.substring(Math.max(0, text.length() - MAX_CHARACTERS / 2)))
                .replaceAll("_");
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)) + "-" + end;
    }
}
