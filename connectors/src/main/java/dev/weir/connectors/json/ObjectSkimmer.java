package dev.weir.connectors.json;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Type;
import dev.weir.values.convert.JsonSlices;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds the members of a JSON object to a batch without parsing it, provided that the object fits the guessed types. */
final class ObjectSkimmer implements Skim.Fields {
    private final Skim skim = new Skim();
    private final JsonGuess anything = JsonGuess.anything();
    private final JsonGuess guess;
    private final Members members;
    private final Map<String, Type> declared;
    private final ZoneId zone;
    private final Nested nested;

    /** The declared type of each member of the planned schema, by position, or null where none is declared. */
    private final @Nullable Type[] types;

    private final boolean[] needed;
    private byte[] bytes = {};

    /** Which nested objects and arrays are kept as bytes, and so are later written unchanged. The others are decoded. */
    enum Nested {
        ALL,
        /** Only objects and arrays that are spelled as {@link dev.weir.values.convert.JsonWriter} would spell them stay bytes. */
        COMPACT,
        NONE
    }

    /** @param needed for each member of the planned schema, by its position in the guess, whether to add it to the batch */
    ObjectSkimmer(
            JsonGuess guess,
            Map<String, Type> declared,
            ZoneId zone,
            boolean[] needed,
            Nested nested,
            Members members) {
        this.guess = guess;
        this.declared = declared;
        this.zone = zone;
        this.needed = needed;
        this.nested = nested;
        this.members = members;
        this.types = guess.members().stream()
                .map(member -> declared.get(member.name()))
                .toArray(Type[]::new);
    }

    /**
     * Adds the members of the object in this range. Returns false, having added nothing, if the object needs the full parser.
     *
     * @param array the bytes, with a line feed and room for 64 bytes somewhere after the range, as a
     *     {@link dev.weir.connectors.bytes.ByteWindow}'s array has
     */
    boolean add(byte[] array, int start, int end) {
        if (bytes != array) {
            bytes = array;
        }
        if (skim.record(array, start, end, guess, this)) {
            return true;
        }
        members.undo();
        return false;
    }

    @Override
    public int pass(int slot, JsonGuess member, int from) {
        Type type = slot < types.length ? types[slot] : declared.get(member.name());
        if (type != null) {
            return passDeclared(slot, member.name(), type, from);
        }
        int before = skim.irregularities();
        int to = skim.value(from, member, 1);
        if (to != Skim.DOUBT && isNeeded(slot)) {
            keep(slot, from, to, nested == Nested.ALL || (nested == Nested.COMPACT && before == skim.irregularities()));
        }
        return to;
    }

    private boolean isNeeded(int slot) {
        return slot < needed.length && needed[slot];
    }

    private void keep(int slot, int from, int to, boolean mayStayBytes) {
        if (mayStayBytes || (bytes[from] != '{' && bytes[from] != '[')) {
            members.add(slot, from, to);
        } else {
            members.addBuilt(slot, JsonSlices.value(bytes, from, to));
        }
    }

    private int passDeclared(int slot, String name, Type type, int from) {
        int to = skim.value(from, anything, 1);
        if (to == Skim.DOUBT) {
            return to;
        }
        try {
            Object value = JsonReader.convert(JsonSlices.value(bytes, from, to), type, name, zone);
            if (isNeeded(slot)) {
                members.addBuilt(slot, value);
            }
            return to;
        } catch (BadRecordException e) {
            // The value may be only the start of a longer token, so let the parser decide.
            return Skim.DOUBT;
        }
    }
}
