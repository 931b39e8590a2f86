package dev.weir.connectors.json;

import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.convert.JsonSlices;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The inferred type of one position in the JSON records, such as a field or an array's elements, from the values seen so far. It only
 * widens.
 */
final class JsonGuess implements Serializable {
    static final int LONG = 1;
    static final int DECIMAL = 2;
    static final int STRING = 4;
    static final int BOOLEAN = 8;
    static final int ARRAY = 16;
    static final int OBJECT = 32;

    /** The kind that makes the type {@code any}: a number that only a double holds, or a value too varied to track. */
    private static final int OTHER = 64;

    /** The most distinct keys, over all records, that an object may have and still be a record. With more it is treated as a map. */
    private static final int MAX_MEMBERS = 500;

    /** The most nested members and elements, at all depths, that a top-level field may have. With more its type is {@code any}. */
    private static final int MAX_PLACES = 2000;

    private static final long serialVersionUID = 1;

    private final String name;
    private final int maxMembers;
    private final List<JsonGuess> members = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();
    private @Nullable JsonGuess element;
    private int kinds;
    private boolean map;

    /** The number of the last object in which a reader met this member, to catch a key that comes twice. */
    private transient long lastObject;

    private transient @Nullable Key key;

    /** {@link #members} as an array, cached for {@link Skim}. It is null until it is needed, and again after a change. */
    private transient JsonGuess @Nullable [] memberArray;

    private transient @Nullable KeyIndex index;

    private JsonGuess(String name, int maxMembers) {
        this.name = name;
        this.maxMembers = maxMembers;
    }

    /** A guess that has met every kind of value. */
    static JsonGuess anything() {
        JsonGuess guess = new JsonGuess("", 0);
        guess.kinds = -1;
        return guess;
    }

    /** The guess for whole records. */
    static JsonGuess root() {
        return new JsonGuess("", Limits.FIELDS);
    }

    String name() {
        return name;
    }

    boolean hasSeen(int kind) {
        return (kinds & kind) != 0;
    }

    boolean isMap() {
        return map;
    }

    /** Whether no value could change the type any more. */
    boolean isAny() {
        return hasSeen(OTHER) || (Integer.bitCount(kinds) > 1 && kinds != (LONG | DECIMAL));
    }

    List<JsonGuess> members() {
        return members;
    }

    JsonGuess[] memberArray() {
        if (memberArray == null) {
            memberArray = members.toArray(JsonGuess[]::new);
        }
        return memberArray;
    }

    /** A member's position, or -1. */
    int position(String member) {
        return positions.getOrDefault(member, -1);
    }

    /** Returns the position of the member whose key, with its quotes, is in this range of bytes, or -1. */
    int position(byte[] bytes, int start, int end) {
        if (index == null) {
            index = new KeyIndex();
        }
        int found = index.find(memberArray(), bytes, start, end);
        // The key may be spelled with other escapes.
        return found >= 0 ? found : position(String.valueOf(JsonSlices.value(bytes, start, end)));
    }

    Key key() {
        if (key == null) {
            key = new Key(name);
        }
        return key;
    }

    /** Records that this member occurred in the object with this number. Returns false if it already had, which means a duplicate key. */
    boolean firstIn(long object) {
        boolean first = lastObject != object;
        lastObject = object;
        return first;
    }

    JsonGuess element() {
        if (element == null) {
            element = new JsonGuess("", MAX_MEMBERS);
        }
        return element;
    }

    /** Returns the member with this name, adding it if it is new. A map keeps no members, so it returns a throwaway guess. */
    JsonGuess member(String member) {
        if (!map && !positions.containsKey(member) && members.size() == maxMembers) {
            becomeMap();
        }
        if (map) {
            return new JsonGuess(member, 0);
        }
        return members.get(positions.computeIfAbsent(member, added -> {
            memberArray = null;
            members.add(new JsonGuess(added, MAX_MEMBERS));
            return members.size() - 1;
        }));
    }

    private void becomeMap() {
        map = true;
        memberArray = null;
        index = null;
        members.clear();
        positions.clear();
    }

    /** Widens the guess to cover a value, and returns whether the guess changed. */
    boolean learn(@Nullable Object value) {
        int before = kinds;
        boolean learned = false;
        if (isAny() && (value instanceof Map || value instanceof List)) {
            kinds |= value instanceof Map ? OBJECT : ARRAY;
        } else if (value instanceof Map<?, ?> object) {
            kinds |= OBJECT;
            for (Map.Entry<?, ?> entry : object.entrySet()) {
                learned |= !map && !positions.containsKey(entry.getKey().toString());
                learned |= member(entry.getKey().toString()).learn(entry.getValue()) && !map;
            }
        } else if (value instanceof List<?> elements) {
            kinds |= ARRAY;
            for (Object each : elements) {
                learned |= element().learn(each);
            }
        } else if (value != null) {
            kinds |= value instanceof Long
                    ? LONG
                    : value instanceof BigDecimal
                            ? DECIMAL
                            : value instanceof Text ? STRING : value instanceof Boolean ? BOOLEAN : OTHER;
        }
        return learned || kinds != before;
    }

    /** Widens the root guess to cover a record, and returns whether the guess changed. */
    boolean learnRecord(Map<String, @Nullable Object> record) {
        boolean learned = learn(record);
        if (learned) {
            bound();
        }
        return learned;
    }

    /** Returns a new root guess that merges this one with the guesses that tasks have reported. */
    JsonGuess mergedWith(List<Serializable> findings) {
        JsonGuess merged = copy();
        findings.forEach(finding -> merged.merge((JsonGuess) finding));
        merged.bound();
        return merged;
    }

    /** Enforces the size limits: it fails on too many top-level fields, and makes a field {@code any} if it exceeds {@link #MAX_PLACES}. */
    private void bound() {
        if (map) {
            throw new UserException(
                    "the records have more than the limit of " + Limits.FIELDS + " top-level fields between them.");
        }
        for (JsonGuess field : members) {
            if (field.places() > MAX_PLACES) {
                field.kinds |= OTHER;
                field.element = null;
                field.becomeMap();
            }
        }
    }

    private int places() {
        int places = 1 + (element == null ? 0 : element.places());
        for (JsonGuess member : members) {
            places += member.places();
        }
        return places;
    }

    /** Adds what another guess has seen. */
    void merge(JsonGuess other) {
        kinds |= other.kinds;
        if (other.map) {
            becomeMap();
        }
        other.members.forEach(each -> member(each.name).merge(each));
        if (other.element != null) {
            element().merge(other.element);
        }
    }

    JsonGuess copy() {
        JsonGuess copy = new JsonGuess(name, maxMembers);
        copy.merge(this);
        return copy;
    }

    Type type() {
        if (isAny()) {
            return Type.ANY;
        }
        return switch (kinds) {
            case 0 -> Type.NULL;
            case LONG -> Type.LONG;
            case STRING -> Type.STRING;
            case BOOLEAN -> Type.BOOLEAN;
            case ARRAY -> Type.array(element().type());
            case OBJECT ->
                map
                        ? Type.map(Type.ANY)
                        : Type.record(new Schema(
                                members.stream()
                                        .map(each -> new Field(each.name, each.type()))
                                        .toList(),
                                Schema.Extent.OPEN));
            default -> Type.DECIMAL;
        };
    }
}
