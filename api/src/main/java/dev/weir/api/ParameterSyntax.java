package dev.weir.api;

import java.util.regex.Pattern;

/** The syntax by which a pipeline refers to a parameter: {@code ${name}}. A second dollar sign in front escapes the reference. */
public final class ParameterSyntax {
    /** A regular expression for a reference. Its group {@code name} is what stands between the braces. */
    public static final String REFERENCE = "\\$\\{(?<name>[^{}]*)}";

    private static final Pattern PATTERN = Pattern.compile(REFERENCE);

    private ParameterSyntax() {}

    /** Escapes every parameter reference in the text, so that a pipeline reads the result as literal text. */
    public static String escape(String text) {
        return PATTERN.matcher(text).replaceAll("\\$$0");
    }
}
