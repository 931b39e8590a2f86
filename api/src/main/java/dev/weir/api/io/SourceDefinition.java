package dev.weir.api.io;

import dev.weir.api.plugin.Expression;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A source stage without a name.
 *
 * @param properties as a pipeline file holds them: texts, and lists and maps of those
 */
public record SourceDefinition(String type, Map<String, Object> properties) {

    /** Escapes a text for use as a property's value, so that no part of it is read as a parameter reference. A reference gets a second dollar sign in front. */
    public static String literal(String text) {
        return Expression.REFERENCE.matcher(text).replaceAll("\\$$0");
    }

    /**
     * Returns the {@code schema} property with which a source reads the written fields back with their types. A field that held only nulls
     * is left out, because it may get any type later.
     */
    public static Map<String, String> declaration(List<Field> written) {
        Map<String, String> types = new LinkedHashMap<>();
        written.stream()
                .filter(field -> !field.type().is(Type.Kind.NULL))
                .forEach(field ->
                        types.put(literal(field.name()), literal(field.type().toString())));
        return types;
    }
}
