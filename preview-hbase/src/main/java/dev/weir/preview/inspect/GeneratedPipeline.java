package dev.weir.preview.inspect;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** For a pipeline that a command writes for itself, and whose lines would mean nothing to the user. */
public final class GeneratedPipeline {

    private GeneratedPipeline() {}

    /** A message without the places in such a pipeline, and without the excerpts of it. Each problem starts with the pipeline's name instead. */
    public static String withoutPlaces(String message, String name) {
        return message.replaceAll(
                "(?m)^" + Pattern.quote(name) + ":[0-9:]+ (?:stage \"[^\"]*\" )?(.*)(?:\n +[0-9]* \\| .*)*",
                name + " $1");
    }

    /** Any text as a YAML value that is that text, with no parameter in it. */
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
