package dev.weir.etl.config;

import static java.util.Objects.requireNonNull;

import dev.weir.api.plugin.Property;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Describes one property of a configuration record, for validation and for the generated reference documentation. */
public record PropertySpec(String name, Type type, Property annotation) {
    /** The record's properties, in order. */
    public static List<PropertySpec> of(Class<? extends Record> configuration) {
        return Stream.of(configuration.getRecordComponents())
                .map(component -> new PropertySpec(
                        component.getName().replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT),
                        component.getGenericType(),
                        requireNonNull(component.getAnnotation(Property.class), () -> component + " needs @Property")))
                .toList();
    }

    static Class<?> raw(Type type) {
        return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    }

    static Type argument(Type type, int position) {
        return ((ParameterizedType) type).getActualTypeArguments()[position];
    }

    /** An enum's constants as users write them. */
    static List<String> choices(Class<?> type) {
        return Stream.of(type.getEnumConstants())
                .map(constant ->
                        ((Enum<?>) constant).name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .toList();
    }

    public boolean isRequired() {
        return raw(type) != Optional.class
                && !annotation.mayBeEmpty()
                && annotation.fallback().isEmpty();
    }

    /** {@code single}, {@code list} or {@code map}. */
    public String shape() {
        return raw(type) == List.class ? "list" : raw(type) == Map.class ? "map" : "single";
    }

    /**
     * Returns the kind of the property's value, or of each value in a list or a map. It is {@code choice} for an enum or a boolean, and
     * otherwise the word that {@link #describe()} uses for the type.
     */
    public String kind() {
        return choices().isEmpty() ? describe(leaf(type)) : "choice";
    }

    /** Returns the allowed values of an enum or boolean property, or an empty list for any other type. */
    public List<String> choices() {
        Class<?> leaf = raw(leaf(type));
        return leaf.isEnum() ? choices(leaf) : leaf == boolean.class ? List.of("true", "false") : List.of();
    }

    private static Type leaf(Type type) {
        return type instanceof ParameterizedType ? leaf(argument(type, raw(type) == Map.class ? 1 : 0)) : type;
    }

    /** What the property takes, in words. */
    public String describe() {
        return (annotation.mayBeList() ? "list, or " : "") + describe(type);
    }

    static String describe(Type type) {
        Class<?> raw = raw(type);
        if (raw == Optional.class) {
            return describe(argument(type, 0));
        } else if (raw == List.class) {
            return "list";
        } else if (raw == Map.class) {
            return "map of name to " + describe(argument(type, 1));
        } else if (raw.isEnum()) {
            return String.join(", ", choices(raw));
        }
        return raw == boolean.class
                ? "true, false"
                : raw == long.class || raw == Long.class || raw == double.class || raw == Double.class
                        ? "number"
                        : raw == String.class ? "text" : raw.getSimpleName().toLowerCase(Locale.ROOT);
    }
}
