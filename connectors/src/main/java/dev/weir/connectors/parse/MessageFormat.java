package dev.weir.connectors.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.BadRecordException;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteWindow;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The format of the records in a broker's messages. Its schema is fixed, so that every batch of a stream has the same fields. */
public interface MessageFormat extends Serializable {
    Schema schema();

    /** Receives the records and the rejects that are decoded from a message. */
    interface Records {
        /** @param slots the record's values, one for each field of the schema */
        void add(@Nullable Object[] slots, String eventType) throws IOException;

        void reject(BadRecordException reason, Text raw) throws IOException;
    }

    /** Decodes messages. An instance is used by only one thread. */
    interface Decoder {
        /** @throws BadRecordException to reject the whole message, none of whose records may then have been added */
        void decode(byte[] message, Records records) throws IOException;
    }

    Decoder open();

    /**
     * Returns a message as text, without any byte order mark.
     *
     * @throws BadRecordException if the message is not UTF-8
     */
    static Text text(byte[] message) {
        int mark = Arrays.equals(message, 0, Math.min(3, message.length), "\uFEFF".getBytes(UTF_8), 0, 3) ? 3 : 0;
        Text text = new Text(message, mark, message.length - mark);
        ByteWindow.of(text).requireText(0, text.length());
        return text;
    }

    /** Returns a message as text for a reject, with bytes that are not UTF-8 escaped. */
    static Text raw(byte[] message) {
        return ByteWindow.of(new Text(message, 0, message.length)).raw(0, message.length);
    }

    /** The formats that read a whole message as the one field of a record, as text or as bytes. */
    enum Whole implements MessageFormat {
        TEXT,
        BYTES;

        @Override
        public Schema schema() {
            return Schema.of(this == TEXT ? new Field("line", Type.STRING) : new Field("value", Type.BYTES));
        }

        @Override
        public Decoder open() {
            return (message, records) ->
                    records.add(new Object[] {this == TEXT ? text(message) : message}, EventMetadata.PLAIN);
        }
    }
}
