package dev.weir.api.value;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * The conversions that events need. The module {@code values} implements them, so that this module holds no parsers or writers. A plugin
 * neither implements nor calls this interface.
 */
public interface Conversions {
    /** The one implementation. */
    Conversions INSTANCE = ServiceLoader.load(Conversions.class, Conversions.class.getClassLoader())
            .findFirst()
            .orElseThrow(() -> new IllegalStateException(
                    "The module weir-values is not on the class path. Use weir.jar, which holds it."));

    /** Converts a Java object to the value that an event holds for it. */
    @Nullable
    Object fromJava(@Nullable Object object);

    /**
     * Converts an event's value to an instance of a class.
     *
     * @throws dev.weir.api.BadRecordException if that would change the value
     */
    <T> @Nullable T toJava(@Nullable Object value, Class<T> type);

    JsonNode toJsonNode(@Nullable Object value);

    Text toJson(@Nullable Object value);

    /** Writes a value as JSON, cut to a length that suits a message. */
    String describe(@Nullable Object value);

    /** Parses a text that is known to be one well-formed JSON value. */
    @Nullable
    Object parse(Text json);

    /**
     * Finds a member of a well-formed JSON object without parsing the object. Returns {@link RawJson#ABSENT} if there is no such member,
     * and null if only parsing can tell.
     */
    @Nullable
    RawJson member(Text json, Text name);
}
