package dev.weir.api.schema;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The names of an event's slots. Events share a shape, so each holds only its values. Immutable. */
public final class Shape {
    public static final Shape EMPTY = new Shape(List.of());

    /** Field names that come from data must not grow the cache without end. */
    private static final int CACHED_WIDER_SHAPES = 64;

    private final List<String> names;
    private final Map<String, Integer> positions = new HashMap<>();
    private final Map<String, Shape> wider = new ConcurrentHashMap<>();

    Shape(List<String> names) {
        this.names = names;
        for (String name : names) {
            if (positions.put(name, positions.size()) != null) {
                throw new IllegalArgumentException("Two fields are called \"" + name + "\"");
            }
        }
    }

    public List<String> names() {
        return names;
    }

    public int size() {
        return names.size();
    }

    /** The slot with exactly this name, or -1. */
    public int indexOf(String name) {
        return positions.getOrDefault(name, -1);
    }

    /** Returns the slot with exactly this name, or else the only slot whose name differs just in letter case, or else -1. */
    public int find(String name) {
        int found = indexOf(name);
        if (found >= 0) {
            return found;
        }
        for (int slot = 0; slot < names.size(); slot++) {
            if (names.get(slot).equalsIgnoreCase(name)) {
                if (found >= 0) {
                    return -1;
                }
                found = slot;
            }
        }
        return found;
    }

    /** This shape with one more slot at the end. */
    public Shape with(String name) {
        Shape shape = wider.get(name);
        if (shape == null) {
            shape = new Shape(Stream.concat(names.stream(), Stream.of(name)).toList());
            if (wider.size() < CACHED_WIDER_SHAPES) {
                wider.put(name, shape);
            }
        }
        return shape;
    }
}
