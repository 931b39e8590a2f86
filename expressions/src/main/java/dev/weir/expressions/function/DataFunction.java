package dev.weir.expressions.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.BadRecordException;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.codec.ValueOrder;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.convert.Values;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Functions of hashes, arrays, JSON and an event's metadata. Positions in arrays count from 0, as in paths. */
public enum DataFunction implements ScalarFunction {
    MD5("any", Type.STRING, "The MD5 digest of bytes, or of anything else as UTF-8 text, in hexadecimal."),
    SHA1("any", Type.STRING, "Likewise, SHA-1."),
    SHA256("any", Type.STRING, "Likewise, SHA-256."),
    HMAC_SHA256("any, any", Type.STRING, "The HMAC of the first under the second, which is the key, in hexadecimal."),
    CARDINALITY("array", Type.INT, "The number of elements. Also `array_length` and `json_array_length`."),
    ARRAY_CONTAINS("array, any", Type.BOOLEAN, "Whether an element equals the value."),
    ARRAY_TO_STRING("array, text", Type.STRING, "The elements that are not null, with a separator."),
    ELEMENT_AT("any, any", Type.ANY, "`x[i]`: an array's element or an object's member, or null."),
    TO_JSON("any", Type.STRING, "The value as JSON text."),
    JSON_EXTRACT_PATH(
            "any, any...",
            Type.ANY,
            "What the keys and positions lead to, in a nested value or in JSON text. Also `->`."),
    JSON_EXTRACT_PATH_TEXT("any, any...", Type.STRING, "The same, as text. Also `->>`."),
    GET_JSON_OBJECT(
            "any, text",
            Type.STRING,
            "As in Hive: what a path such as `$.a.b[0]` leads to, as text. It is null for text that is not JSON."),
    JSON_TYPEOF("any", Type.STRING, "`object`, `array`, `string`, `number` or `boolean`."),
    JSON_BUILD_OBJECT("text, any...", Type.map(Type.ANY), "An object, from keys and values in turn."),
    JSON_BUILD_ARRAY("any...", Type.array(Type.ANY), "An array of the values."),
    EVENT_TYPE("", Type.STRING, "The event's type, from its metadata."),
    EVENT_TIME("", Type.TIMESTAMPTZ, "When the event was received; for a file, when the run started."),
    EVENT_ATTRIBUTE("text", Type.ANY, "An attribute from the event's metadata.");

    private static final Pattern PATH_STEP = Pattern.compile("\\.([^.\\[*]+)|\\[([0-9]{1,9})]|\\['([^']*)']");

    private final Signature signature;

    DataFunction(String parameters, Type result, String doc) {
        signature = new Signature(parameters, result, doc);
    }

    @Override
    public Signature signature() {
        return signature;
    }

    /** Whether the call gets the event's metadata as one more argument, after the user's. */
    public boolean readsMetadata() {
        return this == EVENT_TYPE || this == EVENT_TIME || this == EVENT_ATTRIBUTE;
    }

    @Override
    public boolean takesNulls() {
        return this == JSON_BUILD_OBJECT || this == JSON_BUILD_ARRAY;
    }

    @Override
    public Type type(List<Type> arguments) {
        boolean uniform = this == ELEMENT_AT
                && (arguments.get(0).is(Type.Kind.ARRAY) || arguments.get(0).is(Type.Kind.MAP));
        return uniform ? arguments.get(0).element() : signature.result();
    }

    @Override
    public @Nullable Object apply(Arguments given) {
        return switch (this) {
            case MD5, SHA1, SHA256 -> digest(given);
            case HMAC_SHA256 -> hmac(given);
            case GET_JSON_OBJECT -> atPath(given);
            case CARDINALITY -> (long) elements(given).size();
            case ARRAY_CONTAINS ->
                elements(given).stream()
                        .anyMatch(element -> element != null && ValueOrder.compare(element, given.value(1)) == 0);
            case ARRAY_TO_STRING -> {
                TextFunction.allow((long) elements(given).size() * given.text(1).length());
                yield Text.of(elements(given).stream()
                        .filter(Objects::nonNull)
                        .map(element -> TextWriter.toText(element).toString())
                        .collect(Collectors.joining(given.string(1))));
            }
            case ELEMENT_AT -> child(given.value(0), given.value(1));
            case TO_JSON -> JsonWriter.toText(given.value(0));
            case JSON_EXTRACT_PATH -> extract(given);
            case JSON_EXTRACT_PATH_TEXT -> Casts.ROUNDING.cast(extract(given), Type.STRING, given.zone());
            case JSON_TYPEOF -> Text.of(jsonType(given.value(0)));
            case JSON_BUILD_OBJECT -> object(given);
            case JSON_BUILD_ARRAY ->
                IntStream.range(0, given.count()).mapToObj(given::nullable).toList();
            case EVENT_TYPE -> Text.of(metadata(given).eventType());
            case EVENT_TIME -> metadata(given).timeReceived();
            case EVENT_ATTRIBUTE ->
                JavaValues.fromJava(metadata(given).attributes().get(given.string(0)));
        };
    }

    @Override
    public void check(int position, Object constant) {
        if (this == GET_JSON_OBJECT && position == 1) {
            steps(constant.toString());
        }
    }

    private static List<String> steps(String path) {
        List<String> steps = new ArrayList<>();
        Matcher step = PATH_STEP.matcher(path);
        for (int position = 1; position < path.length() || !path.startsWith("$"); position = step.end()) {
            if (!path.startsWith("$") || !step.region(position, path.length()).lookingAt()) {
                throw new IllegalArgumentException(
                        "a path is $ and then steps such as .name, ['name'] and [0], with no *");
            }
            steps.add(step.group(step.group(1) != null ? 1 : step.group(2) != null ? 2 : 3));
        }
        return steps;
    }

    private static @Nullable Object atPath(Arguments given) {
        List<?> steps = given.cached(given.text(1), List.class, path -> steps(path.toString()));
        Object value;
        try {
            value = given.value(0) instanceof Text json ? JsonValues.parse(json) : given.value(0);
        } catch (BadRecordException e) {
            return null;
        }
        for (Object step : steps) {
            value = child(value, Text.of(step.toString()));
        }
        return Casts.ROUNDING.cast(value, Type.STRING, given.zone());
    }

    private static Text hmac(Arguments given) {
        Mac mac = given.cached(given.value(1), Mac.class, key -> {
            try {
                Mac made = Mac.getInstance("HmacSHA256");
                made.init(new SecretKeySpec(bytesOf(key), made.getAlgorithm()));
                return made;
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        });
        return Text.of(HexFormat.of().formatHex(mac.doFinal(bytesOf(given.value(0)))));
    }

    private static byte[] bytesOf(Object value) {
        return value instanceof byte[] bytes
                ? bytes
                : TextWriter.toText(value).toString().getBytes(UTF_8);
    }

    private static List<?> elements(Arguments given) {
        return (List<?>) given.value(0);
    }

    private static EventMetadata metadata(Arguments given) {
        return (EventMetadata) given.value(given.count() - 1);
    }

    private Text digest(Arguments given) {
        MessageDigest digest = given.cached(this, MessageDigest.class, function -> {
            try {
                return MessageDigest.getInstance(name().replace("SHA", "SHA-"));
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException(e);
            }
        });
        if (given.value(0) instanceof byte[] bytes) {
            digest.update(bytes);
        } else {
            Text text = TextWriter.toText(given.value(0));
            digest.update(text.bytes(), text.offset(), text.length());
        }
        return Text.of(HexFormat.of().formatHex(digest.digest()));
    }

    private static @Nullable Object extract(Arguments given) {
        Object value = given.value(0) instanceof Text json ? JsonValues.parse(json) : given.value(0);
        for (int i = 1; i < given.count(); i++) {
            value = child(value, given.value(i));
        }
        return value;
    }

    private static @Nullable Object child(@Nullable Object parent, Object step) {
        String key = TextWriter.toText(step).toString();
        if (parent instanceof List<?> elements && key.matches("-?[0-9]{1,9}")) {
            int index = Integer.parseInt(key) + (key.startsWith("-") ? elements.size() : 0);
            return index >= 0 && index < elements.size() ? elements.get(index) : null;
        }
        return parent instanceof Map<?, ?> members ? members.get(key) : null;
    }

    private static String jsonType(Object value) {
        return switch (Values.typeOf(value).kind()) {
            case MAP -> "object";
            case ARRAY -> "array";
            case BOOLEAN -> "boolean";
            default -> value instanceof Number ? "number" : "string";
        };
    }

    private static Map<String, @Nullable Object> object(Arguments given) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (int i = 0; i < given.count(); i += 2) {
            if (i + 1 == given.count()
                    || !(given.nullable(i) instanceof Text key)
                    || members.containsKey(key.toString())) {
                throw new IllegalArgumentException("each value needs a text of its own as its key");
            }
            members.put(key.toString(), given.nullable(i + 1));
        }
        return members;
    }
}
