package dev.weir.connectors.json;

import dev.weir.api.BadRecordException;
import dev.weir.api.convert.JsonSlices;
import dev.weir.api.schema.Type;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds the members of a JSON object to a batch without parsing it, if a guess has met its like before. */
final class ObjectSkimmer implements Skim.Fields {
    private final Skim skim = new Skim();
    private final JsonGuess anything = JsonGuess.anything();
    private final JsonGuess guess;
    private final Members members;
    private final Map<String, Type> declared;
    private final ZoneId zone;
    private final Nested nested;

    /** By position, for the members that the schema has. */
    private final @Nullable Type[] types;

    private final boolean[] needed;
    private byte[] bytes = {};

    /** Which objects and arrays stay bytes, and so are later written as they came. The others are built. */
    enum Nested {
        ALL,
        /** Those that are spelled as {@link JsonWriter} would spell them. */
        COMPACT,
        NONE
    }

    /** @param needed for each of the guess's first members, whether to add it */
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
     * Says whether it could skim the stretch. If it could not, it has added nothing.
     *
     * @param array with a line feed and room for 64 bytes somewhere after the stretch, as a {@link Window}'s has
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
            // It may be the start of a longer token.
            return Skim.DOUBT;
        }
    }
}
