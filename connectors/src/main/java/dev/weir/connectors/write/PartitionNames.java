package dev.weir.connectors.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.schema.Field;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.convert.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of partitions' folders, as Hive spells them. */
public final class PartitionNames {
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final String ESCAPED = "\"#%'*/:=?\\\u007F{[]^";
    private static final Pattern ESCAPES = Pattern.compile("(?:%[0-9A-Fa-f]{2})++");
    private static final int MAX_BYTES = 255;

    private PartitionNames() {}

    public static String escape(String text) {
        StringBuilder escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            // Some readers take "null" or Hive's null marker for a null, so such a text has its first character
            // escaped.
            if (next < ' '
                    || ESCAPED.indexOf(next) >= 0
                    || (i == 0 && (text.equals(NULL) || text.equalsIgnoreCase("null")))) {
                escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) next));
            } else {
                escaped.append(next);
            }
        }
        return escaped.toString();
    }

    /** Returns the folder name {@code key=value}. Equal values, such as 1 and 1.0, get the same name. */
    public static String folder(String key, @Nullable Object value) {
        Object plain = value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value;
        String name = escape(key) + "="
                + (plain == null ? NULL : escape(TextWriter.toText(plain).toString()));
        if (name.length() > MAX_BYTES / 3 && name.getBytes(UTF_8).length > MAX_BYTES) {
            throw new UserException(Values.describe(value)
                    + " is too long for the name of a partition's folder (field \"" + key + "\").");
        }
        return name;
    }

    /**
     * Decodes the percent escapes in a key or a value. Runs of them are read as UTF-8, since other writers escape each byte outside ASCII.
     */
    public static String unescape(String spelled) {
        return ESCAPES.matcher(spelled).replaceAll(run -> {
            try {
                return Matcher.quoteReplacement(UTF_8.newDecoder()
                        .decode(ByteBuffer.wrap(HexFormat.of().withPrefix("%").parseHex(run.group())))
                        .toString());
            } catch (CharacterCodingException e) {
                return run.group();
            }
        });
    }

    /** A value's text, or nothing for null. */
    public static Optional<String> value(String spelled) {
        return spelled.equals(NULL) ? Optional.empty() : Optional.of(unescape(spelled));
    }

    /** @throws BadRecordException if the folder's name gives no value of the field's type */
    public static @Nullable Object valueOf(String folder, Field field) {
        return Casts.EXACT.cast(
                value(folder.substring(folder.indexOf('=') + 1))
                        .map(Text::lenient)
                        .orElse(null),
                field.type(),
                ZoneOffset.UTC);
    }

    /** Returns Weir's own spelling of a partition folder's name, or the name unchanged if it is not a value of the field's type. */
    static String respell(String folder, Field field) {
        try {
            return folder(field.name(), valueOf(folder, field));
        } catch (UserException | BadRecordException e) {
            return folder;
        }
    }
}
