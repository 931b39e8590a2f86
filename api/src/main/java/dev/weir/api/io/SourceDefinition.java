package dev.weir.api.io;

import dev.weir.api.ParameterSyntax;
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
    /** A text as a property must hold it so that no part of it is taken for a parameter. */
    public static String literal(String text) {
        return ParameterSyntax.escape(text);
    }

    /** The {@code schema} that reads written fields back with their types. One that held only nulls may yet get any. */
    public static Map<String, String> declaration(List<Field> written) {
        Map<String, String> types = new LinkedHashMap<>();
        written.stream()
                .filter(field -> !field.type().is(Type.Kind.NULL))
                .forEach(field ->
                        types.put(literal(field.name()), literal(field.type().toString())));
        return types;
    }
}
