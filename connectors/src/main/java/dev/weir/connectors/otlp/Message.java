package dev.weir.connectors.otlp;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.Values;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An object of OTLP/JSON. A member that is left out or null has its default, and one of the wrong kind is a {@link
 * BadRecordException}. Members with unknown names are ignored, as the specification requires.
 */
record Message(Map<?, ?> members) {
    private static final String CODE = "otlp";

    private static final Pattern SNAKE = Pattern.compile("_([a-z])");

    /** The members of an AnyValue, of which at most one is set. */
    private static final List<String> VALUE_KINDS =
            List.of("stringValue", "boolValue", "intValue", "doubleValue", "bytesValue", "arrayValue", "kvlistValue");

    Message(@Nullable Object json) {
        this(inCamelCase(as(Objects.requireNonNullElse(json, Map.of()), Map.class, "an object")));
    }

    /**
     * Adds a camelCase alias for each snake_case member. Some exporters keep Protobuf's own names, such as {@code trace_id}, and ignoring
     * those would lose their values.
     */
    private static Map<?, ?> inCamelCase(Map<?, ?> members) {
        for (Object key : members.keySet()) {
            if (key.toString().indexOf('_') >= 0) {
                Map<Object, @Nullable Object> renamed = new LinkedHashMap<>(members);
                members.forEach((name, value) -> renamed.putIfAbsent(
                        SNAKE.matcher(name.toString())
                                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT)),
                        value));
                return renamed;
            }
        }
        return members;
    }

    private static <T> T as(Object value, Class<T> type, String wanted) {
        if (!type.isInstance(value)) {
            throw new BadRecordException(CODE, "OTLP has " + wanted + " where this has " + Values.describe(value));
        }
        return type.cast(value);
    }

    /**
     * Returns the elements of a list that leads to events. If the list is absent but there is one under an older or a misspelt name, such
     * as {@code instrumentationLibrarySpans}, the document is rejected instead of being read as empty.
     */
    List<Message> eventList(String key) {
        if (members.get(key) == null) {
            refuseLists(name -> name.matches("(?i).*(span|log|record)s?"), "OTLP has \"" + key + "\" in its place");
        }
        return list(key);
    }

    /** Rejects the document if a member with such a name holds a list that is not empty. */
    void refuseLists(Predicate<String> names, String reason) {
        members.forEach((name, value) -> {
            if (value instanceof List<?> list && !list.isEmpty() && names.test(name.toString())) {
                throw new BadRecordException(CODE, "\"" + name + "\" cannot be read: " + reason);
            }
        });
    }

    /** Rejects a document that has members but none of these, since it is something else altogether. */
    void requireAnyOf(List<String> keys) {
        if (!members.isEmpty() && keys.stream().noneMatch(members::containsKey)) {
            throw new BadRecordException(
                    CODE, "\"" + members.keySet().iterator().next() + "\" is no part of OTLP's spans or logs");
        }
    }

    Message child(String key) {
        return new Message(members.get(key));
    }

    List<Message> list(String key) {
        List<?> elements = as(Objects.requireNonNullElse(members.get(key), List.of()), List.class, "an array");
        return elements.stream().map(element -> new Message((Object) element)).toList();
    }

    /** Returns a string member, or null if it is absent or empty, since OTLP does not distinguish the two. */
    @Nullable
    Text text(String key) {
        Text text = as(Objects.requireNonNullElse(members.get(key), Text.EMPTY), Text.class, "a string");
        return text.length() == 0 ? null : text;
    }

    @Nullable
    Text id(String key, int digits) {
        Text id = text(key);
        if (id != null && (id.length() != digits || !id.toString().chars().allMatch(HexFormat::isHexDigit))) {
            throw new BadRecordException(
                    CODE, "the " + key + " " + Values.describe(id) + " is not " + digits + " hexadecimal digits");
        }
        return id == null ? null : Text.of(id.toString().toLowerCase(Locale.ROOT));
    }

    private @Nullable Object typed(String key, Type type) {
        try {
            return Casts.EXACT.cast(members.get(key), type, ZoneOffset.UTC);
        } catch (BadRecordException e) {
            throw e.inField(key);
        }
    }

    /** Decodes a base64 member. Protobuf's JSON allows both the standard and the URL-safe alphabet, with or without padding. */
    private byte[] bytes(String key) {
        String text = Objects.toString(text(key), "");
        try {
            return Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/'));
        } catch (IllegalArgumentException e) {
            throw new BadRecordException(CODE, "the " + key + " " + Values.describe(Text.of(text)) + " is not base64");
        }
    }

    long count(String key) {
        return typed(key, Type.LONG) instanceof Long count ? count : 0;
    }

    @Nullable
    Instant time(String key) {
        long nanos = count(key);
        if (nanos < 0) {
            throw new BadRecordException(CODE, "the " + key + " is negative");
        }
        return nanos == 0 ? null : Instant.EPOCH.plusNanos(nanos);
    }

    /** Returns the number of an enum member, which the document may give as a number or as a name. */
    long choice(String key, List<String> names) {
        int named = names.indexOf(String.valueOf(members.get(key)));
        long number = named >= 0 ? named : count(key);
        if (number < 0 || number >= names.size()) {
            throw new BadRecordException(CODE, "OTLP has no " + key + " " + number);
        }
        return number;
    }

    Map<String, @Nullable Object> attributes() {
        return pairs("attributes");
    }

    private Map<String, @Nullable Object> pairs(String key) {
        Map<String, @Nullable Object> pairs = new LinkedHashMap<>();
        for (Message pair : list(key)) {
            String name = Objects.toString(pair.text("key"), "");
            Object value = pair.child("value").anyValue();
            if (pairs.containsKey(name) && !Objects.deepEquals(pairs.get(name), value)) {
                throw JsonValues.repeated(name);
            }
            pairs.put(name, value);
        }
        return pairs;
    }

    @Nullable
    Object anyValue() {
        String kind = "";
        for (String each : VALUE_KINDS) {
            if (members.get(each) != null) {
                if (!kind.isEmpty()) {
                    throw new BadRecordException(CODE, "a value has both \"" + kind + "\" and \"" + each + "\"");
                }
                kind = each;
            }
        }
        return switch (kind) {
            case "stringValue" -> typed(kind, Type.STRING);
            case "boolValue" -> typed(kind, Type.BOOLEAN);
            case "intValue" -> typed(kind, Type.LONG);
            case "doubleValue" -> typed(kind, Type.DOUBLE);
            case "bytesValue" -> bytes(kind);
            case "arrayValue" ->
                child(kind).list("values").stream().map(Message::anyValue).toList();
            case "kvlistValue" -> child(kind).pairs("values");
            default -> null;
        };
    }
}
