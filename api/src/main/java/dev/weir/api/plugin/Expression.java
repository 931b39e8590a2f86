package dev.weir.api.plugin;

import java.util.regex.Pattern;

/** An expression as the user wrote it. Its parameters are still {@code ${name}}, to be bound as values. */
public record Expression(String text, Location location) {
    /** A regular expression for a reference to a parameter, here or in any other property. Its group {@code name} is what stands between the braces. */
    public static final String PARAMETER = "\\$\\{(?<name>[^{}]*)}";

    /** Matches a reference to a parameter in a text. Group 1 is the second dollar sign that escapes the reference, or is empty. Group 2 is the name. */
    public static final Pattern REFERENCE = Pattern.compile("(\\$?)" + PARAMETER);

    public Location at(int offset, int length) {
        return location.part(text, offset, length);
    }
}
