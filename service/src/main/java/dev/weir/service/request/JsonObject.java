package dev.weir.service.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import dev.weir.etl.text.PipelineText;
import dev.weir.values.Suggestions;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.TextWriter;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A JSON object in a request. A method that finds a member wrong throws {@link UserException}. A null member counts as absent. */
public record JsonObject(Map<?, ?> json) {
    /** @throws UserException unless the bytes are a JSON object in UTF-8 */
    public static JsonObject parse(byte[] bytes) {
        if (parseValue(bytes) instanceof Map<?, ?> object) {
            return new JsonObject(object);
        }
        throw new UserException("The body must be a JSON object.");
    }

    public static @Nullable Object parseValue(byte[] bytes) {
        try {
            return JsonValues.parse(Text.of(decode(bytes)));
        } catch (BadRecordException e) {
            throw new UserException("The body cannot be read: " + e.reason() + ".", e);
        }
    }

    /** The text of a body, without a byte order mark. */
    public static String decode(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replaceFirst("^\uFEFF", "");
        } catch (CharacterCodingException e) {
            throw new UserException("The body is not UTF-8.", e);
        }
    }

    /** @throws UserException if the object has any key other than these */
    public JsonObject only(String... keys) {
        for (Object key : json.keySet()) {
            if (!List.of(keys).contains(key.toString())) {
                throw new UserException(
                        "The body has no key \"" + key + "\"." + Suggestions.hint(key.toString(), List.of(keys)));
            }
        }
        return this;
    }

    public boolean has(String key) {
        return json.get(key) != null;
    }

    /** The key, unless it was left out. It is for such uses as {@code body.ifGiven("folders").map(body::list)}. */
    public Optional<String> ifGiven(String key) {
        return Optional.of(key).filter(this::has);
    }

    /** Returns a string member, or the empty string if it is absent. */
    public String text(String key) {
        if (Objects.requireNonNullElse(json.get(key), Text.EMPTY) instanceof Text text) {
            return text.toString();
        }
        throw new UserException("\"" + key + "\" must be a string.");
    }

    /** Returns a boolean member, or false if it is absent. */
    public boolean flag(String key) {
        if (Objects.requireNonNullElse(json.get(key), false) instanceof Boolean flag) {
            return flag;
        }
        throw new UserException("\"" + key + "\" must be true or false.");
    }

    /** Returns a list of strings without duplicates, which is empty if the member is absent. A single string counts as a list of one. */
    public List<String> list(String key) {
        Object value = Objects.requireNonNullElse(json.get(key), List.of());
        List<?> items = value instanceof List<?> several ? several : List.of(value);
        if (!items.stream().allMatch(Text.class::isInstance)) {
            throw new UserException("\"" + key + "\" must be a list of strings.");
        }
        return items.stream().map(Object::toString).distinct().toList();
    }

    public JsonObject object(String key) {
        if (Objects.requireNonNullElse(json.get(key), Map.of()) instanceof Map<?, ?> object) {
            return new JsonObject(object);
        }
        throw new UserException("\"" + key + "\" must be an object.");
    }

    public List<String> keys() {
        return json.keySet().stream().map(Object::toString).filter(this::has).toList();
    }

    /** Returns a member that is an object of scalars, with each value converted to text. */
    public Map<String, String> texts(String key) {
        JsonObject object = object(key);
        Map<String, String> texts = new LinkedHashMap<>();
        for (String name : object.keys()) {
            Object value = requireNonNull(object.json.get(name));
            if (value instanceof Map || value instanceof List) {
                throw new UserException("Each value of \"" + key + "\" must be a text, a number or a boolean.");
            }
            texts.put(name, TextWriter.toText(value).toString());
        }
        return texts;
    }

    /**
     * Returns the {@code pipeline} member. A string is read as YAML. An object is pretty-printed, so that problems have useful line
     * numbers.
     */
    public PipelineText pipeline() {
        Object pipeline = json.get("pipeline");
        if (!(pipeline instanceof Map || pipeline instanceof Text)) {
            throw new UserException("The body needs \"pipeline\": the pipeline as an object, or as a text of YAML.");
        } else if (TextWriter.toText(pipeline).length() > PipelineText.MAX_BYTES) {
            throw new Refusal(Refusal.Kind.TOO_LARGE, "The pipeline is larger than the limit of 1 MB.");
        }
        return pipeline instanceof Text
                ? new PipelineText("pipeline.yaml", pipeline.toString())
                : new PipelineText(
                        "pipeline.json", JavaValues.toJsonNode(pipeline).toPrettyString());
    }
}
