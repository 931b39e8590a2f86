package dev.weir.api;

import java.util.regex.Pattern;

/** How a pipeline refers to a parameter: {@code ${name}}. With another dollar sign before it, that is plain text. */
public final class ParameterSyntax {
    /** A regular expression for a reference. Its group {@code name} is what stands between the braces. */
    public static final String REFERENCE = "\\$\\{(?<name>[^{}]*)}";

    private static final Pattern PATTERN = Pattern.compile(REFERENCE);

    private ParameterSyntax() {}

    /** The spelling of a text in which nothing is taken for a reference. */
    public static String escape(String text) {
        return PATTERN.matcher(text).replaceAll("\\$$0");
    }
}
