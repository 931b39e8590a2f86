package dev.weir.connectors.write;

import dev.weir.api.codec.ByteWriter;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.Vector;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the cells of one of a file's columns, batch after batch. It quotes and formats each entry of a small dictionary only once. */
public final class ColumnText {
    private static final int MOST_ENTRIES = 1024;
    private static final int LONGEST_ENTRY = 64;

    private final Function<Vector, RowWriter> format;
    private @Nullable Vector entries;

    /** The text of each entry that has been written, unless it is long. */
    private byte[] @Nullable [] texts = {};

    /** @param format creates the writer for the cells of a vector that is not dictionary-encoded */
    public ColumnText(Function<Vector, RowWriter> format) {
        this.format = format;
    }

    /** @param column a vector that is already decoded, and not lazy */
    public RowWriter of(Vector column) {
        if (!(column instanceof DictionaryVector dictionary)) {
            return format.apply(column);
        }
        RowWriter entry = format.apply(dictionary.entries());
        int[] ids = dictionary.ids();
        if (dictionary.entryCount() > MOST_ENTRIES) {
            return (row, out) -> entry.write(ids[row], out);
        } else if (entries != dictionary.entries() || texts.length < dictionary.entryCount()) {
            entries = dictionary.entries();
            texts = new byte[dictionary.entryCount()][];
        }
        return (row, out) -> {
            byte[] text = texts[ids[row]];
            if (text == null) {
                writeAndKeep(entry, ids[row], out);
            } else {
                out.write(text, 0, text.length);
            }
        };
    }

    private void writeAndKeep(RowWriter entry, int id, ByteWriter out) {
        int start = out.size();
        entry.write(id, out);
        if (out.size() - start <= LONGEST_ENTRY) {
            texts[id] = Arrays.copyOfRange(out.array(), start, out.size());
        }
    }
}
