package dev.weir.connectors.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.connectors.bytes.ByteWindow;
import java.io.IOException;
import java.util.Arrays;

/**
 * The whole grammar of CSV, one token at a time. It reads the dialects that {@link CsvScanner} has no fast scan for, and
 * it follows the quotes from line to line to find the first row of a split. No token reaches past the end of its line.
 */
final class Tokenizer {
    enum Token {
        TEXT,
        /** A space before a cell, in a padded dialect. */
        PADDING,
        /** An escape with the character after it, or a quote that is written twice. */
        ESCAPED,
        CLOSING_QUOTE,
        DELIMITER,
        ROW_END
    }

    private final CsvDialect dialect;
    private final byte[] separator;
    private final byte[] comment;
    private byte[] bytes = {};
    private int limit;
    private int position;
    private QuoteState state = QuoteState.ROW_START;

    Tokenizer(CsvDialect dialect) {
        this.dialect = dialect;
        this.separator = dialect.separator().getBytes(UTF_8);
        this.comment = dialect.comment().getBytes(UTF_8);
    }

    /** Starts at the window's position. */
    void start(ByteWindow window, QuoteState from) {
        bytes = window.bytes();
        limit = window.limit();
        position = window.position();
        state = from;
    }

    int position() {
        return position;
    }

    QuoteState state() {
        return state;
    }

    /** Moves past one token. The line feed at a window's limit counts as one, so the position may pass the limit. */
    Token next() {
        byte first = bytes[position];
        if (isEscape(bytes, position, limit)) {
            return move(
                    1 + lengthAt(position + 1),
                    state == QuoteState.QUOTED ? state : QuoteState.UNQUOTED,
                    Token.ESCAPED);
        } else if (state == QuoteState.QUOTED) {
            if (first != '"') {
                return move(1, state, Token.TEXT);
            }
            return bytes[position + 1] == '"'
                    ? move(2, state, Token.ESCAPED)
                    : move(1, QuoteState.UNQUOTED, Token.CLOSING_QUOTE);
        } else if (isLineEnd(first)) {
            return move(lengthAt(position), QuoteState.ROW_START, Token.ROW_END);
        } else if (first == ' ' && state != QuoteState.UNQUOTED && dialect.padded()) {
            return move(1, QuoteState.CELL_START, Token.PADDING);
        } else if (first == separator[0] && startsWith(bytes, position, limit, separator)) {
            return move(separator.length, QuoteState.CELL_START, Token.DELIMITER);
        }
        boolean opens = first == '"' && state != QuoteState.UNQUOTED && dialect.quotes();
        return move(1, opens ? QuoteState.QUOTED : QuoteState.UNQUOTED, Token.TEXT);
    }

    private Token move(int length, QuoteState to, Token token) {
        position += length;
        state = to;
        return token;
    }

    /** Returns 2 for a carriage return followed by a line feed, which count as one character, and otherwise 1. */
    private int lengthAt(int at) {
        return bytes[at] == '\r' && at + 1 < limit && bytes[at + 1] == '\n' ? 2 : 1;
    }

    /** Whether the byte is an escape with something to escape. Before any other character it is text, as in {@code C:\temp}. */
    boolean isEscape(byte[] text, int at, int end) {
        if (text[at] != dialect.escape() || dialect.escape() == 0 || at + 1 >= end) {
            return false;
        }
        byte next = text[at + 1];
        return next == '"' || next == dialect.escape() || isLineEnd(next) || isInDelimiter(next);
    }

    boolean isInDelimiter(byte character) {
        for (byte part : separator) {
            if (character == part) {
                return true;
            }
        }
        return false;
    }

    /** Whether the line at the window's position is a comment. It reads on if the window ends too soon to tell. */
    boolean isAtComment(ByteWindow window) throws IOException {
        if (window.limit() - window.position() < comment.length && !window.ended()) {
            window.refill();
        }
        return isComment(window, window.position());
    }

    /** Whether the line that starts there is a comment. */
    boolean isComment(ByteWindow window, int lineStart) {
        return comment.length > 0 && startsWith(window.bytes(), lineStart, window.limit(), comment);
    }

    private static boolean startsWith(byte[] text, int at, int end, byte[] prefix) {
        return at + prefix.length <= end && Arrays.equals(text, at, at + prefix.length, prefix, 0, prefix.length);
    }

    static boolean isLineEnd(int character) {
        return character == '\n' || character == '\r';
    }

    /** Moves past the next line end, whatever quotes come before it. */
    static void skipLine(ByteWindow window) throws IOException {
        int next = window.take();
        while (next >= 0 && !isLineEnd(next)) {
            next = window.take();
        }
        if (next == '\r' && window.hasMore() && window.bytes()[window.position()] == '\n') {
            window.take();
        }
    }

    /**
     * Moves past the line at the window's position. Each of {@code states} is a state that the line may start in, and is replaced by the
     * state that the line then ends in.
     */
    void followLine(ByteWindow window, QuoteState[] states) throws IOException {
        int end = lineEnd(window);
        for (int i = 0; i < states.length; i++) {
            if (states[i] != QuoteState.ROW_START || !isComment(window, window.position())) {
                start(window, states[i]);
                while (position <= end) {
                    next();
                }
                states[i] = state;
            }
        }
        window.moveTo(end);
        skipLine(window);
    }

    /** Reads on until the window holds the whole line, unless that is past the limit on a row, and gives the line's end. */
    private static int lineEnd(ByteWindow window) throws IOException {
        while (true) {
            int end = window.position();
            while (!isLineEnd(window.bytes()[end])) {
                end++;
            }
            if (end < window.limit() || window.ended() || !window.refill()) {
                return end;
            }
        }
    }

    /** Moves from the start of a line, whose quote state is {@code from}, to the nearest start of a row. */
    void skipToRow(ByteWindow window, QuoteState from) throws IOException {
        for (QuoteState[] now = {from}; now[0] != QuoteState.ROW_START && window.hasMore(); ) {
            followLine(window, now);
        }
    }
}
