package dev.weir.connectors.xlsx;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds and removes a workbook's escapes, such as {@code _x001B_}, for characters that XML cannot hold. */
final class Escapes {
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    private Escapes() {}

    static String remove(String text) {
        return !text.contains("_x")
                ? text
                : ESCAPE.matcher(text)
                        .replaceAll(found ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(found.group(1), 16))));
    }

    /** Escapes text for use as the content of an XML element. The result has no line breaks. */
    static String add(String text) {
        StringBuilder escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next == '&' || next == '<' || next == '>' || next == '"' || next == '\n' || next == '\t') {
                escaped.append("&#").append((int) next).append(';');
            } else if (next < ' ' || next >= 0xFFFE || (next == '_' && text.startsWith("x", i + 1))) {
                escaped.append("_x")
                        .append(HexFormat.of().withUpperCase().toHexDigits(next))
                        .append('_');
            } else {
                escaped.append(next);
            }
        }
        return escaped.toString();
    }
}
