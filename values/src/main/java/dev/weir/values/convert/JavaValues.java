package dev.weir.values.convert;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts between an event's values and the classes that a plugin would rather use. */
public final class JavaValues {
    private JavaValues() {}

    /** Holds the mapper, which takes long to load and which most runs never need. */
    private static final class Binding {
        static final ObjectMapper MAPPER = new ObjectMapper()
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .configure(com.fasterxml.jackson.databind.cfg.JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);
    }

    /** Converts a Java object to the value that an event holds for it. A bean or a JSON tree is converted with Jackson. */
    public static @Nullable Object fromJava(@Nullable Object object) {
        if (object instanceof CharSequence || object instanceof Character || object instanceof Enum) {
            return Text.of(object.toString());
        } else if (object instanceof Integer || object instanceof Short || object instanceof Byte) {
            return ((Number) object).longValue();
        } else if (object instanceof BigInteger whole) {
            return new BigDecimal(whole);
        } else if (object instanceof BigDecimal decimal) {
            return Numbers.faithful(decimal);
        } else if (object instanceof OffsetDateTime || object instanceof ZonedDateTime) {
            return Instant.from((TemporalAccessor) object);
        } else if (object instanceof Collection<?> elements) {
            List<@Nullable Object> values = new ArrayList<>();
            elements.forEach(element -> values.add(fromJava(element)));
            return values;
        } else if (object instanceof Map<?, ?> members) {
            Map<String, @Nullable Object> values = new LinkedHashMap<>();
            members.forEach((name, member) -> values.put(String.valueOf(name), fromJava(member)));
            return values;
        } else if (object == null
                || object instanceof Long
                || object instanceof Boolean
                || object instanceof Text
                || object instanceof byte[]
                || object instanceof LocalTime
                || Numbers.isFloating(object)
                || Moments.isMoment(object)) {
            return object;
        }
        return JsonValues.parse(Text.of(Binding.MAPPER.valueToTree(object).toString()));
    }

    /**
     * Converts an event's value to an instance of a class, or returns null for null. If the class is {@code Object}, {@code List} or
     * {@code Map}, text is returned as {@link String}.
     *
     * @throws BadRecordException if the value cannot be converted without loss
     */
    public static <T> @Nullable T toJava(@Nullable Object value, Class<T> type) {
        if (value == null) {
            return null;
        }
        Object plain = type == Text.class ? value : plain(value);
        if (type.isInstance(plain)) {
            return type.cast(plain);
        } else if (type == String.class) {
            return type.cast(TextWriter.toText(value).toString());
        }
        Type target = type == Long.class
                ? Type.LONG
                : type == LocalDate.class
                        ? Type.DATE
                        : type == LocalTime.class
                                ? Type.TIME
                                : type == LocalDateTime.class
                                        ? Type.TIMESTAMP
                                        : type == Instant.class ? Type.TIMESTAMPTZ : null;
        if (target != null) {
            return type.cast(Casts.EXACT.cast(value, target, ZoneOffset.UTC));
        }
        try {
            return Binding.MAPPER.treeToValue(toJsonNode(value), type);
        } catch (JsonProcessingException | IllegalArgumentException e) {
            throw new BadRecordException("cast", Values.describe(value) + " is not a " + type.getSimpleName());
        }
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof List<?> elements) {
            List<@Nullable Object> copy = new ArrayList<>();
            elements.forEach(element -> copy.add(plain(element)));
            return copy;
        } else if (value instanceof Map<?, ?> members) {
            Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
            members.forEach((name, member) -> copy.put(name, plain(member)));
            return copy;
        }
        return value instanceof Text ? value.toString() : value;
    }

    public static JsonNode toJsonNode(@Nullable Object value) {
        Text json = JsonWriter.toText(value);
        try {
            return Binding.MAPPER.readTree(json.bytes(), json.offset(), json.length());
        } catch (IOException e) {
            throw JsonValues.malformed(e);
        }
    }
}
