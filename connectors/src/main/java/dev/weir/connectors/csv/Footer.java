package dev.weir.connectors.csv;

import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.connectors.bytes.ByteWindow;
import java.io.IOException;

/**
 * Finds where the lines that {@code skip-footer} leaves out begin. It counts lines back from the end of the window, since a
 * line with enough others after it is data whatever follows them. So it needs no second pass over a compressed file, and
 * it gives the same answer in every split. Comments, and the blank lines that end the file, are not counted.
 */
final class Footer {
    private final ByteWindow window;
    private final Tokenizer tokenizer;
    private final long lines;

    /** Every row that starts before this offset is known to be data. */
    private long dataEnd;

    Footer(ByteWindow window, Tokenizer tokenizer, long lines) {
        this.window = window;
        this.tokenizer = tokenizer;
        this.lines = lines;
    }

    /**
     * Whether the line at the window's position belongs to the footer.
     *
     * @throws UserException if the row before it ran on into the footer
     */
    boolean isReached() throws IOException {
        while (window.offset() >= dataEnd) {
            int start = countBack();
            if (start > window.position()) {
                dataEnd = window.offset() + start - window.position();
            } else if (window.ended()) {
                if (start < 0 && dataEnd > 0) {
                    throw new UserException(
                            "`skip-footer` cuts this row in two, since a cell has a line break in it. Count every line of the footer.");
                }
                return true;
            } else if (!window.refill()) {
                throw new UserException("the lines that `skip-footer` leaves out are longer than the limit of "
                        + (Limits.RECORD_BYTES >> 20) + " MB.");
            }
        }
        return false;
    }

    /** Where the footer would start if the file ended with the window's last whole line, or -1 if too few lines are left. */
    private int countBack() {
        byte[] bytes = window.bytes();
        long counted = 0;
        int end = window.limit();
        while (end >= window.position()) {
            int start = end;
            while (start > window.position() && !Tokenizer.isLineEnd(bytes[start - 1])) {
                start--;
            }
            boolean whole = end < window.limit() || window.ended();
            if (whole && !tokenizer.isComment(window, start) && (counted > 0 || !isBlank(start, end))) {
                counted++;
                if (counted == lines) {
                    return start;
                }
            }
            boolean twoBytes = start - 2 >= window.position() && bytes[start - 2] == '\r' && bytes[start - 1] == '\n';
            end = start - (twoBytes ? 2 : 1);
        }
        return -1;
    }

    private boolean isBlank(int start, int end) {
        for (int i = start; i < end; i++) {
            if (window.bytes()[i] != ' ' && !tokenizer.isInDelimiter(window.bytes()[i])) {
                return false;
            }
        }
        return true;
    }
}
