package dev.weir.values.convert;

import static java.util.Objects.requireNonNull;

import dev.weir.api.schema.Type;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives the types of values, and describes values in messages. */
public final class Values {
    private static final int DESCRIBED_CHARACTERS = 200;

    private Values() {}

    /** The type of one value, with nothing known of what is nested in it. */
    public static Type typeOf(@Nullable Object value) {
        if (value == null) {
            return Type.NULL;
        } else if (value instanceof Text) {
            return Type.STRING;
        } else if (value instanceof Long) {
            return Type.LONG;
        } else if (value instanceof BigDecimal) {
            return Type.DECIMAL;
        } else if (value instanceof Double) {
            return Type.DOUBLE;
        } else if (value instanceof Float) {
            return Type.FLOAT;
        } else if (value instanceof Boolean) {
            return Type.BOOLEAN;
        } else if (value instanceof LocalDate) {
            return Type.DATE;
        } else if (value instanceof LocalDateTime) {
            return Type.TIMESTAMP;
        } else if (value instanceof Instant) {
            return Type.TIMESTAMPTZ;
        } else if (value instanceof LocalTime) {
            return Type.TIME;
        } else if (value instanceof byte[]) {
            return Type.BYTES;
        } else if (value instanceof List) {
            return Type.array(Type.ANY);
        } else if (value instanceof Map) {
            return Type.map(Type.ANY);
        }
        throw foreign(value);
    }

    /** The value as JSON, cut to a length that suits a message. */
    public static String describe(@Nullable Object value) {
        String json = JsonWriter.toText(value).toString();
        return json.length() <= DESCRIBED_CHARACTERS
                ? json
                : json.substring(0, json.offsetByCodePoints(0, DESCRIBED_CHARACTERS / 2)) + "...";
    }

    /**
     * Checks that a slot's content is of a class that Weir uses for values. It does not look inside an array or an object.
     *
     * @throws IllegalArgumentException if a plugin has put something else there, such as an {@link Integer} or a {@link String}
     */
    public static void requireContent(@Nullable Object content) {
        if (!isScalar(content) && !(content instanceof Map) && !(content instanceof List)) {
            throw foreign(requireNonNull(content));
        }
    }

    /** As {@link #requireContent}, and checks everything inside an array or an object too. */
    public static void requireNestedContent(@Nullable Object content) {
        if (isScalar(content)) {
            return;
        } else if (content instanceof Map<?, ?> members) {
            members.values().forEach(Values::requireNestedContent);
        } else if (content instanceof List<?> elements) {
            elements.forEach(Values::requireNestedContent);
        } else {
            throw foreign(requireNonNull(content));
        }
    }

    private static boolean isScalar(@Nullable Object content) {
        return content == null
                || content instanceof Text
                || content instanceof Long
                || content instanceof RawJson
                || content instanceof BigDecimal
                || Numbers.isFloating(content)
                || content instanceof Boolean
                || Moments.isMoment(content)
                || content instanceof LocalTime
                || content instanceof byte[];
    }

    /** Returns the exception for a plugin that has put an object of an unsupported class into a slot. */
    public static IllegalArgumentException foreign(Object value) {
        return new IllegalArgumentException(
                "A slot holds a " + value.getClass().getName() + ". Use Event.put, which converts it.");
    }
}
