package dev.weir.connectors.text;

import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.connectors.bytes.LongWords;
import dev.weir.connectors.input.FileSplit;
import java.io.IOException;

/** Finds the lines that belong to one split, without their line terminators. */
public final class Lines extends Framing {
    private static final long FEEDS = LongWords.repeat('\n');

    private final FileSplit split;

    /** The last offset at which one of this split's lines can start, once reading has begun. */
    private long lastOwned = -1;

    /** @param window a window positioned at the split's start */
    public Lines(ByteWindow window, FileSplit split) {
        super(window);
        this.split = split;
    }

    @Override
    public boolean next() throws IOException {
        if (lastOwned < 0) {
            begin();
        }
        if (window.offset() > lastOwned || !window.hasMore()) {
            return false;
        }
        offset = window.offset();
        while (!findEnd()) {
            if (!window.refill()) {
                throw new UserException("a line is longer than the limit of " + (Limits.RECORD_BYTES >> 20) + " MB.");
            }
        }
        window.moveTo(Math.min(end + 1, window.limit()));
        end -= end > start && window.bytes()[end - 1] == '\r' ? 1 : 0;
        return true;
    }

    private void begin() throws IOException {
        // The first split always owns the first line, even if the split is so short that it holds only the byte order
        // mark.
        lastOwned = split.start() == 0 ? Math.max(split.end(), window.offset()) : split.end();
        for (int skipped = split.start() == 0 ? '\n' : 0; skipped >= 0 && skipped != '\n'; ) {
            skipped = window.take();
        }
    }

    private boolean findEnd() {
        byte[] bytes = window.bytes();
        long seen = 0;
        long second;
        start = window.position();
        long first;
        int position = start - 2 * Long.BYTES;
        do {
            position += 2 * Long.BYTES;
            long word = LongWords.at(bytes, position);
            long next = LongWords.at(bytes, position + Long.BYTES);
            seen |= word | next;
            first = LongWords.matches(word, FEEDS);
            second = LongWords.matches(next, FEEDS);
        } while ((first | second) == 0);
        end = position + (first != 0 ? LongWords.first(first) : Long.BYTES + LongWords.first(second));
        ascii = (seen & LongWords.HIGH_BITS) == 0;
        return end < window.limit() || window.ended();
    }
}
