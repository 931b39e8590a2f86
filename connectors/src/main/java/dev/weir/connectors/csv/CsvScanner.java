package dev.weir.connectors.csv;

import dev.weir.api.BadRecordException;
import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import dev.weir.connectors.text.Window;
import java.io.IOException;
import java.util.Arrays;

/**
 * Finds the cells of one record after another, as positions in a window's bytes. It decodes nothing.
 *
 * <p>A quote opens a quoted cell only at the cell's start. A record ends at a line feed, a carriage return, or both.
 * {@link QuoteState} is the same grammar, a byte at a time.
 */
final class CsvScanner {
    private final Window window;
    private final byte delimiter;
    private final Marks marks;
    private final boolean quotes;
    private final boolean padded;

    /** Each cell's start and end. A quoted cell's lie outside its quotes. */
    private int[] bounds = new int[64];

    private int count;
    private int start;
    private int end;
    private long offset;
    private boolean plain;
    private boolean malformed;
    private boolean doubledQuotes;
    private boolean unclosed;

    CsvScanner(Window window, Dialect dialect) {
        this.window = window;
        this.delimiter = (byte) dialect.delimiter();
        this.marks = new Marks(delimiter);
        this.quotes = dialect.quotes();
        this.padded = dialect.padded();
    }

    /** @throws UserException if the record has no end, since nobody can tell how many rows it has swallowed */
    boolean next() throws IOException {
        if (!window.hasMore()) {
            return false;
        }
        offset = window.offset();
        while (!scan()) {
            if (window.ended() || !window.refill()) {
                throw new UserException(
                        unclosed
                                ? "a quote opens a cell and is never closed. Close it, or set `quotes: false` if the file does not quote its cells."
                                : "a row is longer than the limit of " + (Limits.RECORD_BYTES >> 20) + " MB.");
            }
        }
        return true;
    }

    /** Scans the record at the window's position, unless the window ends first. */
    private boolean scan() {
        byte[] bytes = window.bytes();
        int limit = window.limit();
        int position = window.position();
        int filled = 0;

        malformed = false;
        doubledQuotes = false;
        unclosed = false;
        count = 0;
        marks.start(bytes, position);
        while (true) {
            while (padded && bytes[position] == ' ') {
                position++;
            }
            int cellStart = position;
            int quotedEnd = -1;
            for (position = marks.next();
                    bytes[position] != delimiter || position < cellStart;
                    position = marks.next()) {
                if (bytes[position] == '\n' || bytes[position] == '\r') {
                    break;
                } else if (position == cellStart && bytes[position] == '"' && quotes) {
                    quotedEnd = afterQuoted(bytes, limit);
                    if (quotedEnd < 0) {
                        return false;
                    }
                }
            }
            if (filled == bounds.length) {
                filled = makeRoom();
            }
            bounds[filled++] = cellStart;
            bounds[filled++] = quotedEnd < 0 ? position : checkedEnd(bytes, quotedEnd, position);
            if (bytes[position] != delimiter) {
                break;
            }
            position++;
        }
        // The last byte may be half of a line end, or the first of two quotes.
        if (position + (bytes[position] == '\r' ? 1 : 0) >= limit && !window.ended()) {
            return false;
        }
        count += filled / 2;
        start = window.position();
        end = position;
        plain = marks.sawOnlyAscii();
        window.moveTo(Math.min(limit, position + (bytes[position] == '\r' && bytes[position + 1] == '\n' ? 2 : 1)));
        return true;
    }

    /** The position after a quoted cell's closing quote, or -1 if the window ends first. */
    private int afterQuoted(byte[] bytes, int limit) {
        for (int position = marks.next(); position < limit; position = marks.next()) {
            if (bytes[position] == '"') {
                if (bytes[position + 1] != '"') {
                    return position + 1;
                }
                doubledQuotes = true;
                marks.next();
            }
        }
        unclosed = true;
        return -1;
    }

    /** Only spaces may lie between a closing quote and the delimiter. */
    private int checkedEnd(byte[] bytes, int quotedEnd, int delimiterAt) {
        for (int i = quotedEnd; i < delimiterAt; i++) {
            malformed |= bytes[i] != ' ';
        }
        return quotedEnd;
    }

    /** Cells past the limit are counted but not kept. No layout is that wide, so their record is rejected. */
    private int makeRoom() {
        int filled = bounds.length;
        if (filled > 2 * Limits.FIELDS) {
            count++;
            return filled - 2;
        }
        bounds = Arrays.copyOf(bounds, 2 * filled);
        return filled;
    }

    /** The record's offset in the file. */
    long offset() {
        return offset;
    }

    int count() {
        return count;
    }

    byte[] bytes() {
        return window.bytes();
    }

    int start(int cell) {
        return bounds[2 * cell];
    }

    int end(int cell) {
        return bounds[2 * cell + 1];
    }

    boolean isQuoted(int cell) {
        return window.bytes()[start(cell)] == '"' && quotes;
    }

    /** Whether every cell is empty or holds only spaces. A cell of two quotes is empty text, which is a value. */
    boolean isBlank() {
        byte[] bytes = window.bytes();
        for (int i = start; i < end; i++) {
            if (bytes[i] != delimiter && bytes[i] != ' ') {
                return false;
            }
        }
        return true;
    }

    /** A cell's text, without its quotes. */
    Text text(int cell) {
        byte[] bytes = window.bytes();
        int from = start(cell);
        int to = end(cell);
        if (!isQuoted(cell)) {
            return new Text(bytes, from, to - from);
        } else if (!doubledQuotes) {
            return new Text(bytes, from + 1, to - from - 2);
        }
        byte[] undoubled = new byte[to - from];
        int length = 0;
        for (int i = from + 1; i < to - 1; i += bytes[i] == '"' ? 2 : 1) {
            undoubled[length++] = bytes[i];
        }
        return new Text(undoubled, 0, length);
    }

    boolean isMalformed() {
        return malformed;
    }

    /**
     * @param spare how many empty cells may follow the expected ones
     * @param model what has the expected number, as a message names it
     * @throws BadRecordException if the record is not text, or not CSV, or has another number of cells
     */
    void requireCells(int expected, int spare, String model) {
        if (!plain) {
            window.requireText(start, end);
        }
        if (malformed) {
            throw new BadRecordException(
                    "quote", "text follows a closing quote. A quote inside a quoted cell is written twice");
        } else if (count != expected && (count < expected || count > expected + spare || !areEmptyFrom(expected))) {
            throw new BadRecordException(
                    "cells",
                    "the row has " + count + (count == 1 ? " cell" : " cells") + ", and the " + model + " has "
                            + expected);
        }
    }

    private boolean areEmptyFrom(int first) {
        for (int cell = first; cell < count; cell++) {
            if (text(cell).length() > 0) {
                return false;
            }
        }
        return true;
    }

    Text raw() {
        return window.raw(start, end);
    }
}
