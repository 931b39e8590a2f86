package dev.weir.connectors.deferred;

import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.value.Text;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.TextWriter;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Builds the body of the message that is sent to a broker for a record.
 *
 * @param value the one field that is sent, or null to send the whole record as JSON
 */
public record MessageBody(@Nullable FieldRef value) implements Serializable {
    public static final String VALUE =
            "The one field to send, as text or as its bytes. It may not be null. If left out, the whole record is sent as JSON.";

    public static MessageBody of(Optional<Name> value, StageContext context) {
        return new MessageBody(
                value.map(name -> context.field(context.input(), name)).orElse(null));
    }

    public byte[] of(Event event) {
        return value == null ? copy(JsonWriter.toText(event.toMap())) : bytes(value, event);
    }

    /**
     * Returns a field's value as bytes: a binary value as it is, and any other as its text.
     *
     * @throws UserException if the value is null
     */
    public static byte[] bytes(FieldRef field, Event event) {
        Object content = field.get(event);
        if (content == null) {
            throw new UserException(
                    "\"" + field.path() + "\" is null, and cannot be sent. Fill it, or filter such records out.");
        }
        return content instanceof byte[] bytes ? bytes : copy(TextWriter.toText(content));
    }

    private static byte[] copy(Text text) {
        return Arrays.copyOfRange(text.bytes(), text.offset(), text.offset() + text.length());
    }
}
