package dev.weir.values.convert;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.weir.api.BadRecordException;
import dev.weir.api.Limits;
import dev.weir.api.value.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns JSON into values. Numbers keep every digit. */
public final class JsonValues {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .enable(com.fasterxml.jackson.core.StreamReadFeature.USE_FAST_BIG_NUMBER_PARSER)
            .enable(com.fasterxml.jackson.core.json.JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .build())
            .build();

    private JsonValues() {}

    /** A parser over UTF-8 bytes, with Weir's limits. */
    public static JsonParser parser(byte[] bytes, int offset, int length) throws IOException {
        return FACTORY.createParser(bytes, offset, length);
    }

    /** @throws BadRecordException if the text is not one JSON value */
    public static @Nullable Object parse(Text json) {
        try (JsonParser parser = parser(json.bytes(), json.offset(), json.length())) {
            if (parser.nextToken() != null) {
                Object value = read(parser);
                if (parser.nextToken() == null) {
                    return value;
                }
            }
            throw new BadRecordException("json", Values.describe(json) + " is not one JSON value");
        } catch (IOException e) {
            throw malformed(e);
        }
    }

    /** Reads the value that starts at the parser's current token. */
    public static @Nullable Object read(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                Map<String, @Nullable Object> members = new LinkedHashMap<>();
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    // This call rejects a name that is not valid Unicode, as it does for a string value.
                    Text unused = Text.of(name);
                    int size = members.size();
                    parser.nextToken();
                    members.put(name, read(parser));
                    if (members.size() == size) {
                        throw repeated(name);
                    }
                }
                yield members;
            }
            case START_ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(read(parser));
                }
                yield elements;
            }
            case VALUE_STRING -> Text.of(parser.getText());
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? (Object) parser.getDecimalValue()
                        : (Object) parser.getLongValue();
            case VALUE_NUMBER_FLOAT -> fraction(parser);
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            default -> null;
        };
    }

    private static Number fraction(JsonParser parser) throws IOException {
        try {
            return parser.isNaN() ? parser.getDoubleValue() : Numbers.faithful(parser.getDecimalValue());
        } catch (NumberFormatException e) {
            throw new BadRecordException("overflow", parser.getText() + " has too large an exponent");
        }
    }

    /** Returns the exception that rejects an object with a duplicate key. Keeping either value would lose the other. */
    public static BadRecordException repeated(String key) {
        return new BadRecordException("json", "an object has the key \"" + key + "\" twice");
    }

    /** Converts an exception from a {@link #parser} into one that rejects the record, with a message for the user. */
    public static BadRecordException malformed(IOException fault) {
        String reason = String.valueOf(
                fault instanceof JsonProcessingException json ? json.getOriginalMessage() : fault.getMessage());
        if (reason.contains("nesting depth")) {
            return new BadRecordException("json", "the JSON is nested past the limit of " + Limits.NESTING + " levels");
        }
        // The tail of Jackson's messages speaks of its own classes and options.
        return new BadRecordException(
                "json",
                "the text is not valid JSON: "
                        + reason.split(" \\(start marker| \\(for |: enable |, from `| \\(not recognized")[0]);
    }
}
