package dev.weir.connectors.json;

import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.LongWords;
import dev.weir.values.convert.JsonWriter;
import java.util.Arrays;

/** A member's name as JSON usually spells it, including its quotes, stored for comparing eight bytes at a time. */
final class Key {
    private final int length;
    private final int hash;
    private final long[] words;
    private final long lastMask;

    /** A copy of the key's first eight bytes, with {@link #headMask} to select those that count. They decide most comparisons. */
    private final long head;

    private final long headMask;

    Key(String name) {
        Text spelled = JsonWriter.toText(Text.lenient(name)).compact();
        length = spelled.length();
        words = new long[(length + Long.BYTES - 1) / Long.BYTES];
        byte[] padded = Arrays.copyOf(spelled.bytes(), words.length * Long.BYTES);
        Arrays.setAll(words, i -> LongWords.at(padded, i * Long.BYTES));
        lastMask = -1L >>> (Byte.SIZE * (padded.length - length));
        head = words[0];
        headMask = words.length == 1 ? lastMask : -1;
        hash = KeyIndex.hash(padded, 0, length);
    }

    int hash() {
        return hash;
    }

    /** The position after the key, or {@link Skim#DOUBT} if something else stands there. */
    int after(byte[] bytes, int start) {
        return (LongWords.at(bytes, start) & headMask) == head && (length <= Long.BYTES || hasRest(bytes, start))
                ? start + length
                : Skim.DOUBT;
    }

    private boolean hasRest(byte[] bytes, int start) {
        int word = 1;
        long found;
        // The JIT would unroll a counted loop, which costs more than this loop's one or two iterations.
        while ((found = LongWords.at(bytes, start + word * Long.BYTES)) == words[word] && word < words.length - 1) {
            word++;
        }
        return word == words.length - 1 && (found & lastMask) == words[word];
    }
}
