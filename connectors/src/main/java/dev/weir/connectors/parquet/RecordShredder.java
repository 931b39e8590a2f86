package dev.weir.connectors.parquet;

import dev.weir.api.schema.Type;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.convert.JsonSlices;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Writes the values of a field that is a record. */
final class RecordShredder implements Shredder {
    private final Type type;
    private final Shredder[] members;
    private final byte[][] names;

    /** Where each member of the current JSON object starts; {@code ends} has where it ends, or zero if the object lacks it. */
    private final int[] starts;

    private final int[] ends;

    RecordShredder(Type type, List<Shredder> members) {
        this.type = type;
        this.members = members.toArray(Shredder[]::new);
        this.names = type.members().names().stream()
                .map(name -> name.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        this.starts = new int[names.length];
        this.ends = new int[names.length];
    }

    @Override
    public void write(Object value, int repetition, int definition) {
        Map<?, ?> values = Stored.members(value, type);
        for (int i = 0; i < members.length; i++) {
            members[i].writeNullable(values.get(type.members().field(i).name()), repetition, definition + 1);
        }
    }

    @Override
    public void writeJson(byte[] json, int start, int end, int repetition, int definition) {
        if (json[start] != '{' || !findMembers(json, start)) {
            Shredder.super.writeJson(json, start, end, repetition, definition);
            return;
        }
        for (int i = 0; i < members.length; i++) {
            if (ends[i] == 0) {
                members[i].writeMissing(repetition, definition + 1);
            } else {
                members[i].writeJson(json, starts[i], ends[i], repetition, definition + 1);
            }
        }
    }

    /**
     * Finds the bounds of the object's members. Returns false if a key has escapes or is not in the type, so that the object must be
     * parsed.
     */
    private boolean findMembers(byte[] json, int start) {
        Arrays.fill(ends, 0);
        int member = -1;
        for (int key = JsonSlices.afterSpace(json, start + 1); json[key] == '"'; ) {
            int closing = JsonSlices.closingQuote(json, key, false);
            member = closing < 0 ? -1 : find(json, key + 1, closing, member + 1);
            if (member < 0) {
                return false;
            }
            starts[member] = JsonSlices.afterSpace(json, JsonSlices.afterSpace(json, closing + 1) + 1);
            ends[member] = JsonSlices.afterValue(json, starts[member]);
            key = JsonSlices.afterComma(json, ends[member]);
        }
        return true;
    }

    /** @param likely the member to try first, since keys usually come in the type's order */
    private int find(byte[] json, int start, int end, int likely) {
        for (int i = likely; i < likely + names.length; i++) {
            int member = i < names.length ? i : i - names.length;
            if (Arrays.equals(json, start, end, names[member], 0, names[member].length)) {
                return member;
            }
        }
        return -1;
    }

    @Override
    public void writeMissing(int repetition, int definition) {
        for (Shredder member : members) {
            member.writeMissing(repetition, definition);
        }
    }
}
