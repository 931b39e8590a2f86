package dev.weir.connectors.json;

import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.convert.JsonSlices;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the values seen so far at one place in the records say about its type. It only widens. */
final class JsonGuess implements Serializable {
    static final int LONG = 1;
    static final int DECIMAL = 2;
    static final int STRING = 4;
    static final int BOOLEAN = 8;
    static final int ARRAY = 16;
    static final int OBJECT = 32;

    /** A kind that goes with no other: a number that only a double holds, or a value too varied to follow. */
    private static final int OTHER = 64;

    /** An object with more keys than this over all records has data for keys, and is a map. */
    private static final int MAX_MEMBERS = 500;

    /** A top-level field with more places than this in it, at all depths, is of type {@code any}. */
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

    /** The members again, for the skim. It is null after a change. */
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

    /** The same for a key, with its quotes, in a window's bytes. */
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

    /** Notes that this member came in the object with that number, and says whether it had not yet. */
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

    /** The member of that name, which is added if it is new. An object that has become a map keeps none. */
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

    /** Takes in a value, and says whether anything in it was new. */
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

    /** On the guess for whole records: takes one in, and says whether anything in it was new. */
    boolean learnRecord(Map<String, @Nullable Object> record) {
        boolean learned = learn(record);
        if (learned) {
            bound();
        }
        return learned;
    }

    /** A new guess for whole records, from this one and those of some tasks. */
    JsonGuess mergedWith(List<Serializable> findings) {
        JsonGuess merged = copy();
        findings.forEach(finding -> merged.merge((JsonGuess) finding));
        merged.bound();
        return merged;
    }

    /** Gives up on the fields whose keys multiply from level to level. */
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
