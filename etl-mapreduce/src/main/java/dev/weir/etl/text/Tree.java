package dev.weir.etl.text;

import dev.weir.api.plugin.Location;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A pipeline file's content. Scalars stay text until something asks for a type, so {@code NO} and {@code 007} stay as typed. */
public sealed interface Tree {
    Location location();

    /** Converts the tree to JSON values that read back to the same tree. */
    default @Nullable Object toJson() {
        if (this instanceof Mapping mapping) {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            mapping.entries()
                    .forEach((key, entry) -> members.put(key, entry.value().toJson()));
            return members;
        } else if (this instanceof Sequence list) {
            return list.items().stream().map(Tree::toJson).toList();
        }
        Object typed = ScalarValues.typed((Scalar) this);
        return isNull() ? null : typed instanceof Number || typed instanceof Boolean ? typed : ((Scalar) this).text();
    }

    /** Returns a copy of the tree with each location mapped by {@code place}. */
    default Tree placed(UnaryOperator<Location> place) {
        if (this instanceof Mapping mapping) {
            Map<String, Entry> entries = new LinkedHashMap<>();
            mapping.entries()
                    .forEach((name, entry) -> entries.put(
                            name,
                            new Entry(
                                    (Scalar) entry.key().placed(place),
                                    entry.value().placed(place))));
            return new Mapping(entries, place.apply(location()));
        }
        return this instanceof Sequence list
                ? new Sequence(
                        list.items().stream().map(item -> item.placed(place)).toList(), place.apply(location()))
                : new Scalar(((Scalar) this).text(), ((Scalar) this).plain(), place.apply(location()));
    }

    /** Whether the user left the value out or wrote a null. */
    default boolean isNull() {
        return this instanceof Scalar scalar
                && scalar.plain()
                && List.of("", "~", "null").contains(scalar.text());
    }

    /**
     * A single value.
     *
     * @param plain whether it has no quotes
     */
    record Scalar(String text, boolean plain, Location location) implements Tree {}

    /** A list. */
    record Sequence(List<Tree> items, Location location) implements Tree {}

    /** Keys and their values, in order. */
    record Mapping(Map<String, Entry> entries, Location location) implements Tree {
        public Optional<Tree> get(String key) {
            return Optional.ofNullable(entries.get(key)).map(Entry::value);
        }

        /**
         * Returns the items of the list under a key. A single value counts as a list of one, and an absent or null value as an empty list.
         */
        public List<Tree> items(String key) {
            return get(key).filter(tree -> !tree.isNull())
                    .map(tree -> tree instanceof Sequence list ? list.items() : List.of(tree))
                    .orElse(List.of());
        }

        /** Converts the mapping to strings, lists and maps. Entries whose value is null or was left empty are omitted. */
        public Map<String, Object> toValues(Function<Scalar, String> text) {
            Map<String, Object> values = new LinkedHashMap<>();
            entries.values().stream()
                    .filter(entry -> !entry.value().isNull())
                    .forEach(entry -> values.put(text.apply(entry.key()), toValue(entry.value(), text)));
            return values;
        }

        public Mapping only(Collection<String> keys) {
            return without(without(keys).entries().keySet());
        }

        /** Returns a copy of the mapping without the given keys. */
        public Mapping without(Collection<String> keys) {
            Map<String, Entry> rest = new LinkedHashMap<>(entries);
            keys.forEach(rest::remove);
            return new Mapping(rest, location);
        }
    }

    /** A key and its value. */
    record Entry(Scalar key, Tree value) {}

    /** The tree of a value that {@link Mapping#toValues} gave. Every part has the one location. */
    static Tree of(Object value, Location location) {
        if (value instanceof Map<?, ?> members) {
            Map<String, Entry> entries = new LinkedHashMap<>();
            members.forEach((key, member) -> entries.put(
                    key.toString(), new Entry(new Scalar(key.toString(), false, location), of(member, location))));
            return new Mapping(entries, location);
        }
        return value instanceof List<?> items
                ? new Sequence(items.stream().map(item -> of(item, location)).toList(), location)
                : new Scalar(value.toString(), false, location);
    }

    private static Object toValue(Tree tree, Function<Scalar, String> text) {
        return tree instanceof Mapping mapping
                ? mapping.toValues(text)
                : tree instanceof Sequence list
                        ? list.items().stream().map(item -> toValue(item, text)).toList()
                        : text.apply((Scalar) tree);
    }
}
