package dev.weir.expressions.function;

import dev.weir.api.BadRecordException;
import dev.weir.api.Limits;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.codec.ValueOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions that make arrays, and that look inside arrays and maps. Positions count from 0, as in paths. */
public enum ArrayFunction implements ScalarFunction {
    ARRAY_SORT("array", "The elements in order, with nulls last."),
    ARRAY_DISTINCT("array", "The first of each set of equal elements."),
    ARRAY_MIN("array", "The least element, or null if all are."),
    ARRAY_MAX("array", "The greatest element, or null if all are."),
    ARRAY_SLICE(
            "array, integer, integer",
            "The elements from the first position up to, and not including, the second. A negative position counts from the end."),
    ARRAY_CONCAT("array, array...", "The elements of all the arrays."),
    ARRAY_APPEND("array, any", "With one more element at the end."),
    ARRAY_REMOVE("array, any", "Without the elements that equal the value."),
    ARRAY_UNION("array, array", "The elements of either, each once."),
    ARRAY_INTERSECT("array, array", "The elements that both have, each once."),
    ARRAY_EXCEPT("array, array", "The elements that only the first has, each once."),
    ARRAYS_OVERLAP("array, array", "Whether they share an element that is not null."),
    FLATTEN("array", "The elements of the arrays in an array."),
    MAP_KEYS("map", "The keys, as an array."),
    MAP_VALUES("map", "The values, as an array."),
    MAP_CONTAINS_KEY("map, text", "Whether it has the key."),
    MAP_CONCAT("map, map...", "The entries of all the maps. Of two with one key, the later wins.");

    private final Signature signature;

    ArrayFunction(String parameters, String doc) {
        signature = new Signature(parameters, Type.ANY, doc);
    }

    @Override
    public Signature signature() {
        return signature;
    }

    /** A type that holds every element of an array, or every value of a map or a record. */
    public static Type elementOf(Type collection) {
        return collection.isDynamic()
                ? collection
                : collection.members().fields().stream().map(Field::type).reduce(Type.NULL, ArrayFunction::either);
    }

    /** A type that holds the values of both as they are. */
    private static Type either(Type first, Type second) {
        boolean fits = first.equals(second)
                || first.is(Type.Kind.NULL)
                || second.is(Type.Kind.NULL)
                || (first.isExact() && second.isExact());
        return fits ? first.common(second).orElse(Type.ANY) : Type.ANY;
    }

    @Override
    public Type type(List<Type> arguments) {
        Type element = elementOf(arguments.get(0));
        return switch (this) {
            case ARRAY_MIN, ARRAY_MAX -> element;
            case ARRAYS_OVERLAP, MAP_CONTAINS_KEY -> Type.BOOLEAN;
            case ARRAY_APPEND -> Type.array(either(element, arguments.get(1)));
            case ARRAY_CONCAT, ARRAY_UNION ->
                Type.array(arguments.stream().map(ArrayFunction::elementOf).reduce(element, ArrayFunction::either));
            case MAP_CONCAT ->
                Type.map(arguments.stream().map(ArrayFunction::elementOf).reduce(element, ArrayFunction::either));
            case FLATTEN -> Type.array(element.is(Type.Kind.ARRAY) ? element.element() : Type.ANY);
            case MAP_KEYS -> Type.array(Type.STRING);
            default -> Type.array(element);
        };
    }

    @Override
    public boolean takesNulls() {
        return this == ARRAY_APPEND;
    }

    @Override
    public @Nullable Object apply(Arguments given) {
        if (given.nullable(0) instanceof Map<?, ?> map) {
            return onMap(map, given);
        }
        if (!(given.nullable(0) instanceof List<?> array)) {
            return null;
        }
        return switch (this) {
            case ARRAY_SORT -> array.stream().sorted(order()).toList();
            case ARRAY_DISTINCT -> distinct(array.stream());
            case ARRAY_MIN ->
                array.stream().filter(Objects::nonNull).min(order()).orElse(null);
            case ARRAY_MAX ->
                array.stream().filter(Objects::nonNull).max(order()).orElse(null);
            case ARRAY_SLICE -> {
                int from = position(given.small(1, 0), array);
                yield new ArrayList<>(array.subList(from, Math.max(from, position(given.small(2, 0), array))));
            }
            case ARRAY_CONCAT -> limited(allElements(given).toList());
            case ARRAY_APPEND ->
                Stream.concat(array.stream(), Stream.of(given.nullable(1))).toList();
            case ARRAY_REMOVE ->
                array.stream()
                        .filter(element -> order().compare(element, given.value(1)) != 0)
                        .toList();
            case ARRAY_UNION -> limited(distinct(allElements(given)));
            case ARRAY_INTERSECT -> distinct(array.stream().filter(setOf(given.value(1))::contains));
            case ARRAY_EXCEPT -> distinct(array.stream().filter(Predicate.not(setOf(given.value(1))::contains)));
            case ARRAYS_OVERLAP -> array.stream().filter(Objects::nonNull).anyMatch(setOf(given.value(1))::contains);
            default ->
                array.stream()
                        .filter(Objects::nonNull)
                        .flatMap(ArrayFunction::elementsOf)
                        .toList();
        };
    }

    private Object onMap(Map<?, ?> map, Arguments given) {
        return switch (this) {
            case MAP_KEYS ->
                map.keySet().stream().map(key -> Text.of(key.toString())).toList();
            case MAP_VALUES -> new ArrayList<>(map.values());
            case MAP_CONTAINS_KEY -> map.containsKey(given.string(1));
            default -> {
                Map<Object, @Nullable Object> all = new LinkedHashMap<>();
                IntStream.range(0, given.count()).forEach(i -> all.putAll((Map<?, ?>) given.value(i)));
                yield all;
            }
        };
    }

    private static Comparator<@Nullable Object> order() {
        return Comparator.nullsLast(ValueOrder::compare);
    }

    private static int position(int given, List<?> array) {
        return given < 0 ? Math.max(0, array.size() + given) : Math.min(given, array.size());
    }

    private static Stream<?> elementsOf(Object value) {
        if (!(value instanceof List<?> array)) {
            throw new IllegalArgumentException("each element must be an array");
        }
        return array.stream();
    }

    private static Stream<?> allElements(Arguments given) {
        return IntStream.range(0, given.count()).mapToObj(given::value).flatMap(ArrayFunction::elementsOf);
    }

    private static Set<@Nullable Object> setOf(Object array) {
        Set<@Nullable Object> set = new TreeSet<>(order());
        set.addAll((List<?>) array);
        return set;
    }

    private static List<?> distinct(Stream<?> elements) {
        return elements.filter(setOf(List.of())::add).toList();
    }

    /** Rejects the record if the array is too long. Nested calls could otherwise double an array's length at each level. */
    private static List<?> limited(List<?> array) {
        if (array.size() > Limits.RECORD_BYTES / 2) {
            throw new BadRecordException(
                    "overflow", "an array would be longer than the limit of " + (Limits.RECORD_BYTES >> 20) + " MB");
        }
        return array;
    }
}
