package dev.weir.preview.compare;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.Text;
import dev.weir.values.codec.KeyCodec;
import dev.weir.values.convert.JsonValues;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The records that only one of two lists has. Numbers compare by value.
 *
 * @param missing the records that only the first list has
 * @param extra the records that only the second list has
 * @param position where two lists of the same records first differ in order, from 1; otherwise 0
 */
public record Difference(List<Text> missing, List<Text> extra, int position) {
    public static Difference between(List<Text> first, List<Text> second) {
        return new Difference(without(first, second), without(second, first), 0);
    }

    /** Works like {@link #between}, but if the lists have the same records in a different order, it returns the first pair that differs. */
    public static Difference inOrder(List<Text> first, List<Text> second) {
        Difference difference = between(first, second);
        for (int i = 0; difference.isEmpty() && i < first.size(); i++) {
            if (!key(first.get(i)).equals(key(second.get(i)))) {
                return new Difference(List.of(first.get(i)), List.of(second.get(i)), i + 1);
            }
        }
        return difference;
    }

    private static List<Text> without(List<Text> records, List<Text> others) {
        Map<ByteBuffer, Integer> counts = new HashMap<>();
        others.forEach(other -> counts.merge(key(other), 1, Integer::sum));
        return records.stream()
                .filter(record -> counts.merge(key(record), -1, Integer::sum) < 0)
                .toList();
    }

    private static ByteBuffer key(Text json) {
        ByteWriter key = new ByteWriter();
        KeyCodec.write(JsonValues.parse(json), false, key);
        return ByteBuffer.wrap(key.toByteArray());
    }

    public boolean isEmpty() {
        return missing.isEmpty() && extra.isEmpty();
    }
}
