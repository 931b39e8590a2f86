package dev.weir.connectors.json;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.codec.ByteWriter;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.values.Suggestions;
import dev.weir.values.convert.JsonValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Skips the JSON that surrounds the array of records in a document, without keeping it in memory. Only the keys on the path to the records
 * are decoded.
 */
final class JsonEnvelope {
    private static final int LONGEST_KEY = 4096;
    private static final int SHOWN_KEYS = 20;

    private final ByteWindow window;
    private final List<String> path;

    /** @param path the keys that lead to the array of records */
    JsonEnvelope(ByteWindow window, List<String> path) {
        this.window = window;
        this.path = path;
    }

    /** Moves past the opening bracket of the next document's records. It gives false if no document is left. */
    boolean enter() throws IOException {
        while (peek() >= 0) {
            for (int level = 0; level < path.size(); level++) {
                findKey(level);
            }
            if (peek() == '[') {
                window.take();
                return true;
            }
            // Some services send null for a page with no records.
            for (char letter : "null".toCharArray()) {
                if (window.take() != letter) {
                    throw new UserException("`records` leads to " + shown(path.size()) + ", which is not an array.");
                }
            }
            leave();
        }
        return false;
    }

    private void findKey(int level) throws IOException {
        if (peek() != '{') {
            throw new UserException("`records` needs an object "
                    + (level == 0 ? "at the top of the document" : "at " + shown(level)) + ".");
        }
        window.take();
        List<String> others = new ArrayList<>();
        for (boolean more = peek() != '}'; more; more = afterMember()) {
            String key = key();
            if (key.equals(path.get(level))) {
                return;
            }
            if (others.size() < SHOWN_KEYS) {
                others.add(key);
            }
            skipValue();
        }
        throw new UserException("the document has no " + shown(level + 1) + " for `records`."
                + Suggestions.hint(path.get(level), others));
    }

    /** Moves from the end of the records to the end of their document. */
    void leave() throws IOException {
        for (int level = path.size() - 1; level >= 0; level--) {
            while (afterMember()) {
                if (key().equals(path.get(level))) {
                    throw new UserException("the document has " + shown(level + 1) + " twice.");
                }
                skipValue();
            }
        }
    }

    private String shown(int levels) {
        return "\"" + String.join(".", path.subList(0, levels)) + "\"";
    }

    /** Consumes a comma or the object's closing brace, and returns true if it was a comma. */
    private boolean afterMember() throws IOException {
        int next = peek();
        if (next != ',' && next != '}') {
            throw malformed(next);
        }
        return window.take() == ',';
    }

    /** Consumes a key and its colon, and returns the key. A key that is too long is returned as an empty string. */
    private String key() throws IOException {
        if (peek() != '"') {
            throw malformed(peek());
        }
        ByteWriter quoted = new ByteWriter();
        quoted.writeByte(window.take());
        takeString(quoted);
        if (peek() != ':') {
            throw malformed(peek());
        }
        window.take();
        try {
            return quoted.size() >= LONGEST_KEY ? "" : String.valueOf(JsonValues.parse(quoted.toText()));
        } catch (BadRecordException e) {
            throw new UserException(e.reason() + ".", e);
        }
    }

    /** Consumes the rest of a string, and appends it to {@code kept} until that holds {@link #LONGEST_KEY} bytes. */
    private void takeString(ByteWriter kept) throws IOException {
        for (boolean escaped = false, ended = false; !ended; ) {
            int next = window.take();
            if (next < 0) {
                throw malformed(next);
            }
            if (kept.size() < LONGEST_KEY) {
                kept.writeByte(next);
            }
            ended = next == '"' && !escaped;
            escaped = next == '\\' && !escaped;
        }
    }

    private void skipValue() throws IOException {
        ByteWriter unused = new ByteWriter();
        for (long depth = 0; depth > 0 || (peek() != ',' && peek() != '}'); ) {
            int next = window.take();
            depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
            if (next < 0 || depth < 0 || (depth == 0 && next == ':')) {
                throw malformed(next);
            } else if (next == '"') {
                takeString(unused);
            }
        }
    }

    /** The next byte that is not a space, or -1 at the end. */
    private int peek() throws IOException {
        while (window.hasMore() && JsonDocuments.isSpace(window.bytes()[window.position()])) {
            window.take();
        }
        return window.hasMore() ? window.bytes()[window.position()] & 0xFF : -1;
    }

    private static UserException malformed(int found) {
        return found < 0 ? JsonDocuments.cutShort() : JsonDocuments.misplacedMark();
    }
}
