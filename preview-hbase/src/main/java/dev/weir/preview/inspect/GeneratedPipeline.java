package dev.weir.preview.inspect;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Helpers for a pipeline that a command generates for itself, and whose lines would mean nothing to the user. */
public final class GeneratedPipeline {

    private GeneratedPipeline() {}

    /** Removes a generated pipeline's positions and excerpts from a message. Each problem starts with the pipeline's name instead. */
    public static String withoutPlaces(String message, String name) {
        return message.replaceAll(
                "(?m)^" + Pattern.quote(name) + ":[0-9:]+ (?:stage \"[^\"]*\" )?(.*)(?:\n +[0-9]* \\| .*)*",
                name + " $1");
    }

    /** Returns a text as a YAML scalar, quoted and escaped so that it is read literally and no parameter is expanded in it. */
    public static String scalar(String text) {
        if (text.matches("[A-Za-z_/][A-Za-z0-9_./-]*") && !text.equals("null")) {
            return text;
        }
        StringBuilder quoted = new StringBuilder("\"");
        text.replace("${", "$${")
                .codePoints()
                .forEach(character -> quoted.append(
                        character == '"' || character == '\\'
                                ? "\\" + (char) character
                                : Character.isISOControl(character)
                                                || (character >= 0xFFFE && character <= 0xFFFF)
                                                || character == 0x2028
                                                || character == 0x2029
                                        ? "\\u" + HexFormat.of().toHexDigits((char) character)
                                        : Character.toString(character)));
        return quoted.append('"').toString();
    }
}
