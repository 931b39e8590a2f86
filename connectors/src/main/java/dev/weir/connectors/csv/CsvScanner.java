package dev.weir.connectors.csv;

import dev.weir.api.BadRecordException;
import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteRange;
import dev.weir.connectors.bytes.ByteWindow;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cells of one record after another, as positions in a window's bytes. It decodes nothing.
 *
 * <p>A quote opens a quoted cell only at the cell's start. A record ends at a line feed, a carriage return, or both.
 * {@link Tokenizer} has the whole grammar. The fast scan here is the part of it that most files need: a delimiter of one
 * byte, and no escape.
 */
final class CsvScanner {
    private final ByteWindow window;
    private final byte delimiter;
    private final StructuralBytes marks;
    private final boolean quotes;
    private final boolean padded;
    private final boolean simple;
    private final boolean comments;
    private final Tokenizer tokenizer;
    private final @Nullable Footer footer;
    private final @Nullable FixedWidths widths;

    /** Each cell's {@link ByteRange}. The range of a quoted cell includes its quotes. */
    private long[] bounds;

    private int count;
    private int start;
    private int end;
    private long offset;
    private boolean plain;
    private boolean malformed;
    private boolean escapes;
    private boolean unclosed;

    /** Why the record does not fit the fixed widths, if it does not. */
    private @Nullable String misfit;

    CsvScanner(ByteWindow window, CsvDialect dialect) {
        this.window = window;
        this.delimiter = (byte) dialect.delimiter();
        this.marks = new StructuralBytes(delimiter);
        this.quotes = dialect.quotes();
        this.padded = dialect.padded();
        this.simple = dialect.isSimple() && !(padded && delimiter == ' ');
        this.comments = !dialect.comment().isEmpty();
        this.tokenizer = new Tokenizer(dialect);
        this.widths = dialect.widths();
        this.bounds = new long[widths == null ? 32 : widths.widths().size()];
        this.footer = dialect.footerLines() == 0 ? null : new Footer(window, tokenizer, dialect.footerLines());
    }

    /** Whether no record is left before the end of the file, or before its footer. */
    boolean isAtEnd() throws IOException {
        return footer == null ? !window.hasMore() : footer.isReached();
    }

    /**
     * Moves to the next record, or to the next comment, which has no cells. Returns false at the end.
     *
     * @throws UserException if the record has no end, since there is then no way to tell where the following rows start
     */
    boolean next() throws IOException {
        if (isAtEnd()) {
            return false;
        }
        offset = window.offset();
        if (comments && skipsComment()) {
            return true;
        }
        while (!(widths != null ? scanFixed(widths) : simple ? scan() : scanTokens())) {
            if (window.ended() || !window.refill()) {
                throw new UserException(
                        unclosed
                                ? "a quote opens a cell and is never closed. Close it, set `quotes: false` if the file does not quote its cells, or set `escape` if it escapes quotes."
                                : "a row is longer than the limit of " + (Limits.RECORD_BYTES >> 20) + " MB.");
            }
        }
        return true;
    }

    private boolean skipsComment() throws IOException {
        if (!tokenizer.isAtComment(window)) {
            return false;
        }
        Tokenizer.skipLine(window);
        count = 0;
        return true;
    }

    /** Scans a record of fixed-width cells. Returns false if the window ends before the record does. */
    private boolean scanFixed(FixedWidths columns) {
        byte[] bytes = window.bytes();
        marks.of(window);
        int position = marks.next(window.position());
        while (!Tokenizer.isLineEnd(bytes[position])) {
            position = marks.next(position + 1);
        }
        plain = marks.isAscii(window.position(), position);
        count = 0;
        misfit = columns.cut(bytes, window.position(), position, plain, bounds);
        return endRecord(bounds.length, position);
    }

    /** Scans a record of any dialect with the {@link Tokenizer}. Returns false if the window ends before the record does. */
    private boolean scanTokens() {
        byte[] bytes = window.bytes();
        int limit = window.limit();
        int filled = 0;
        int cellStart = window.position();
        int quotedEnd = -1;
        int position;

        malformed = false;
        escapes = false;
        count = 0;
        tokenizer.start(window, QuoteState.ROW_START);
        do {
            position = tokenizer.position();
            unclosed = tokenizer.state() == QuoteState.QUOTED;
            if (position >= limit && (unclosed || !window.ended())) {
                return false;
            }
            switch (tokenizer.next()) {
                case TEXT -> {}
                case PADDING -> cellStart = tokenizer.position();
                case ESCAPED -> escapes = true;
                case CLOSING_QUOTE -> quotedEnd = tokenizer.position();
                case DELIMITER, ROW_END -> {
                    filled = addCell(
                            filled, cellStart, quotedEnd < 0 ? position : checkedEnd(bytes, quotedEnd, position));
                    cellStart = tokenizer.position();
                    quotedEnd = -1;
                }
            }
        } while (tokenizer.state() != QuoteState.ROW_START);
        plain = true;
        for (int i = window.position(); i < position; i++) {
            plain &= bytes[i] >= 0;
        }
        return endRecord(filled, position);
    }

    /** Scans the record at the window's position on the fast path. Returns false if the window ends before the record does. */
    private boolean scan() {
        byte[] bytes = window.bytes();
        long[] blocks = marks.of(window);
        byte between = delimiter;
        int cellStart = window.position();
        int block = cellStart >>> 6;
        long left = blocks[block] & (-1L << cellStart);
        int filled = 0;
        malformed = false;
        escapes = false;
        unclosed = false;
        count = 0;
        while (true) {
            while (left == 0) {
                left = blocks[++block];
            }
            int position = (block << 6) + Long.numberOfTrailingZeros(left);
            left &= left - 1;
            byte mark = bytes[position];
            if (mark == between) {
                filled = addCell(filled, cellStart, position);
                cellStart = position + 1;
            } else if (Tokenizer.isLineEnd(mark)) {
                return endScan(addCell(filled, cellStart, position), position);
            } else if (mark == '"' && quotes && afterPadding(bytes, cellStart) == position) {
                int quotedEnd = afterQuoted(bytes, position + 1);
                if (quotedEnd < 0) {
                    return false;
                }
                int cellEnd = nextSeparator(bytes, quotedEnd);
                filled = addCell(filled, position, checkedEnd(bytes, quotedEnd, cellEnd));
                if (bytes[cellEnd] != between) {
                    return endScan(filled, cellEnd);
                }
                cellStart = cellEnd + 1;
                block = cellStart >>> 6;
                left = blocks[block] & (-1L << cellStart);
            }
        }
    }

    private int afterPadding(byte[] bytes, int cellStart) {
        int position = cellStart;
        while (padded && bytes[position] == ' ') {
            position++;
        }
        return position;
    }

    /** The position of the first delimiter or line end from this one on. */
    private int nextSeparator(byte[] bytes, int from) {
        int position = from;
        while (bytes[position] != delimiter && !Tokenizer.isLineEnd(bytes[position])) {
            position++;
        }
        return position;
    }

    private boolean endScan(int filled, int position) {
        for (int cell = 0; padded && cell < filled; cell++) {
            bounds[cell] = ByteRange.of(afterPadding(window.bytes(), start(cell)), end(cell));
        }
        plain = marks.isAscii(window.position(), position);
        return endRecord(filled, position);
    }

    /** Stores a cell's bounds, and returns the new number of used entries in {@link #bounds}. */
    private int addCell(int filled, int cellStart, int cellEnd) {
        int at = filled == bounds.length ? makeRoom() : filled;
        bounds[at] = ByteRange.of(cellStart, cellEnd);
        return at + 1;
    }

    /** Moves the window past the record that ends at the position. Returns false instead if the window may have cut the record short. */
    private boolean endRecord(int filled, int position) {
        byte[] bytes = window.bytes();
        int limit = window.limit();
        // The last byte may be half of a line end, or the first of two quotes.
        if (position + (bytes[position] == '\r' ? 1 : 0) >= limit && !window.ended()) {
            return false;
        }
        count += filled;
        start = window.position();
        end = position;
        window.moveTo(Math.min(limit, position + (bytes[position] == '\r' && bytes[position + 1] == '\n' ? 2 : 1)));
        return true;
    }

    /** The position after a quoted cell's closing quote, or -1 if the window ends first. */
    private int afterQuoted(byte[] bytes, int from) {
        for (int position = marks.next(from); position < window.limit(); position = marks.next(position + 1)) {
            if (bytes[position] == '"') {
                if (bytes[position + 1] != '"') {
                    return position + 1;
                }
                escapes = true;
                position++;
            }
        }
        unclosed = true;
        return -1;
    }

    /** Returns {@code quotedEnd}, and marks the record malformed if anything but spaces lies between there and the delimiter. */
    private int checkedEnd(byte[] bytes, int quotedEnd, int delimiterAt) {
        for (int i = quotedEnd; i < delimiterAt; i++) {
            malformed |= bytes[i] != ' ';
        }
        return quotedEnd;
    }

    /**
     * Grows {@link #bounds} and returns the index for the next cell. Cells past the limit on fields are counted but not kept: no layout is
     * that wide, so their record is rejected.
     */
    private int makeRoom() {
        int filled = bounds.length;
        if (filled > Limits.FIELDS) {
            count++;
            return filled - 1;
        }
        bounds = Arrays.copyOf(bounds, 2 * filled);
        return filled;
    }

    /** The record's offset in the file. */
    long offset() {
        return offset;
    }

    /** The offset of whatever follows the record. */
    long nextOffset() {
        return window.offset();
    }

    boolean isComment() {
        return count == 0;
    }

    int count() {
        return count;
    }

    byte[] bytes() {
        return window.bytes();
    }

    int start(int cell) {
        return ByteRange.start(bounds[cell]);
    }

    int end(int cell) {
        return ByteRange.end(bounds[cell]);
    }

    /** Returns the {@link ByteRange} of each of the record's cells. The array is valid until the scanner moves on. */
    long[] bounds() {
        return bounds;
    }

    /** Whether some cell of the record has an escape, or a quote that is written twice. */
    boolean hasEscapes() {
        return escapes;
    }

    /** Whether a quote opens a quoted cell. */
    boolean readsQuotes() {
        return quotes;
    }

    boolean isQuoted(int cell) {
        return window.bytes()[start(cell)] == '"' && quotes;
    }

    /** Whether every cell is empty or holds only spaces. A cell of two quotes is empty text, which is a value. */
    boolean isBlank() {
        byte[] bytes = window.bytes();
        for (int cell = 0; cell < count; cell++) {
            for (int i = start(cell); i < end(cell); i++) {
                if (bytes[i] != ' ') {
                    return false;
                }
            }
            if (cell == Limits.FIELDS) {
                return false;
            }
        }
        return misfit == null;
    }

    /** A cell's text, without its quotes and escapes. */
    Text text(int cell) {
        return text(window.bytes(), bounds[cell], escapes);
    }

    /** Returns the text of a cell of an earlier record, without its quotes and escapes. */
    Text text(byte[] bytes, long cell, boolean hasEscapes) {
        boolean quoted = bytes[ByteRange.start(cell)] == '"' && quotes;
        int from = ByteRange.start(cell) + (quoted ? 1 : 0);
        int to = ByteRange.end(cell) - (quoted ? 1 : 0);
        return hasEscapes ? unescaped(bytes, from, to, quoted) : new Text(bytes, from, to - from);
    }

    private Text unescaped(byte[] bytes, int from, int to, boolean quoted) {
        byte[] text = new byte[to - from];
        int length = 0;
        for (int i = from; i < to; i++) {
            if ((quoted && bytes[i] == '"') || tokenizer.isEscape(bytes, i, to)) {
                i++;
            }
            text[length++] = bytes[i];
        }
        return new Text(text, 0, length);
    }

    /** Whether the record has several cells and all but the first are empty. It detects this only for a one-byte delimiter. */
    boolean hasOnlyFirstCell() {
        return widths == null && count > 1 && end - end(0) == count - 1;
    }

    /** Turns each quoted empty cell ({@code ""}) into an unquoted empty cell, which is read as null. */
    void dropEmptyQuotes() {
        for (int cell = 0; cell < count; cell++) {
            if (end(cell) - start(cell) == 2 && isQuoted(cell)) {
                bounds[cell] = ByteRange.of(end(cell), end(cell));
            }
        }
    }

    boolean isMalformed() {
        return malformed;
    }

    /**
     * @param spare how many empty cells may follow the expected ones
     * @param model the word that an error uses for what sets the expected number, such as "header" or "schema"
     * @throws BadRecordException if the record is not text, or not CSV, or has another number of cells
     */
    void requireCells(int expected, int spare, String model) {
        if (!plain) {
            window.requireText(start, end);
        }
        if (misfit != null) {
            throw new BadRecordException("cells", misfit);
        } else if (malformed) {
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

    /** The record's bytes, which stay valid when the scanner moves on. */
    Text line() {
        return new Text(window.bytes(), start, end - start);
    }

    /** Where the record starts in {@link #bytes}. */
    int lineStart() {
        return start;
    }

    int lineEnd() {
        return end;
    }

    /** Returns the record's text for a reject, with bytes that are not UTF-8 escaped. */
    Text raw() {
        return window.raw(start, end);
    }
}
