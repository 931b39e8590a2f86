package dev.weir.connectors.json;

import com.fasterxml.jackson.core.JsonParser;
import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.connectors.text.Framing;
import dev.weir.values.convert.JsonValues;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits a JSON file into its values, with each top-level array replaced by its elements. It only matches brackets, and does not parse. */
public final class JsonDocuments extends Framing {
    private final @Nullable JsonEnvelope envelope;
    private boolean inArray;
    private boolean afterElement;
    private boolean afterComma;

    public JsonDocuments(ByteWindow window) {
        this(window, List.of());
    }

    /** @param records the keys that lead to the array of records in each document, or none */
    JsonDocuments(ByteWindow window, List<String> records) {
        super(window);
        this.envelope = records.isEmpty() ? null : new JsonEnvelope(window, records);
    }

    static boolean isSpace(int character) {
        return character == ' ' || character == '\n' || character == '\r' || character == '\t';
    }

    @Override
    public boolean next() throws IOException {
        while (window.hasMore()) {
            offset = window.offset();
            int first = window.bytes()[window.position()];
            if (!inArray && envelope != null && !isSpace(first)) {
                inArray = envelope.enter();
                afterElement = false;
                continue;
            } else if (inArray && first == ']' && !afterComma && envelope != null) {
                inArray = false;
                window.take();
                envelope.leave();
                continue;
            } else if (!inArray && first == '[') {
                inArray = true;
                afterElement = false;
            } else if (inArray && first == ']' && !afterComma) {
                inArray = false;
            } else if (inArray && first == ',' && afterElement) {
                afterElement = false;
                afterComma = true;
            } else if (!isSpace(first)) {
                if ((inArray && afterElement) || ",]}".indexOf(first) >= 0) {
                    throw misplacedMark();
                }
                take();
                return true;
            }
            window.take();
        }
        if (inArray) {
            throw cutShort();
        }
        return false;
    }

    static UserException misplacedMark() {
        return new UserException("the text is not valid JSON: a comma or a bracket is missing, or is one too many.");
    }

    static UserException cutShort() {
        return new UserException(
                "the JSON ends before its last bracket or quote is closed. The file may have been cut short.");
    }

    private void take() throws IOException {
        while (!findEnd()) {
            if (window.ended()) {
                throw cutShort();
            } else if (!window.refill()) {
                throw new UserException(
                        "a JSON value is longer than the limit of " + (Limits.RECORD_BYTES >> 20)
                                + " MB. A larger file must be an array of records, or one record after another. If its records lie inside an object, set `records` to their path.");
            }
        }
        window.moveTo(end);
        afterElement = true;
        afterComma = false;
    }

    private boolean findEnd() {
        byte[] bytes = window.bytes();
        int depth = 0;
        boolean quoted = false;
        start = window.position();
        ascii = true;
        for (end = start; end < window.limit(); end++) {
            byte next = bytes[end];
            ascii &= next >= 0;
            if (quoted) {
                end += next == '\\' ? 1 : 0;
                quoted = next != '"';
            } else if (depth == 0 && end > start && (next == ',' || next == ']' || isSpace(next))) {
                return true;
            } else if (next == '{' || next == '[') {
                depth++;
            } else if ((next == '}' || next == ']') && --depth <= 0) {
                end++;
                return true;
            } else {
                quoted = next == '"';
            }
        }
        return window.ended() && depth == 0 && !quoted;
    }

    /** @throws UserException if the value is not valid JSON, since its brackets then cannot be trusted to show where the records end */
    public void requireWellFormed() {
        try (JsonParser parser = JsonValues.parser(window.bytes(), start, end - start)) {
            parser.nextToken();
            parser.skipChildren().finishToken();
        } catch (IOException e) {
            throw new UserException(
                    JsonValues.malformed(e).reason()
                            + ". If the file has one object on each line, `format: jsonl` rejects only the bad ones.",
                    e);
        }
    }
}
