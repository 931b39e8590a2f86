package dev.weir.connectors.json;

import com.fasterxml.jackson.core.JsonParser;
import dev.weir.api.BadRecordException;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.connectors.parse.MessageFormat;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Messages that hold one JSON object, several on separate lines, or an array of them.
 *
 * @param strict whether to reject a record that has a member which the schema lacks
 */
public record JsonMessages(Schema schema, boolean strict, ZoneId zone) implements MessageFormat {
    /** The fields that some messages have, for a user who has declared none. */
    public static List<Field> guess(List<byte[]> messages) {
        JsonGuess guess = JsonGuess.root();
        for (byte[] message : messages) {
            try {
                values(message).stream().filter(Map.class::isInstance).forEach(guess::learn);
            } catch (BadRecordException e) {
                // A malformed message must not affect the guess.
            }
        }
        return guess.members().stream()
                .map(member -> new Field(member.name(), member.type().is(Type.Kind.NULL) ? Type.ANY : member.type()))
                .toList();
    }

    private static List<@Nullable Object> values(byte[] message) {
        Text text = MessageFormat.text(message);
        List<@Nullable Object> values = new ArrayList<>();
        try (JsonParser parser = JsonValues.parser(text.bytes(), text.offset(), text.length())) {
            while (parser.nextToken() != null) {
                values.add(JsonValues.read(parser));
            }
        } catch (IOException e) {
            throw JsonValues.malformed(e);
        }
        if (values.isEmpty()) {
            throw new BadRecordException("json", "the message is empty");
        }
        return values.size() == 1 && values.get(0) instanceof List<?> array ? new ArrayList<>(array) : values;
    }

    @Override
    public Decoder open() {
        return (message, records) -> {
            List<@Nullable Object> values = values(message);
            for (Object value : values) {
                @Nullable Object[] slots;
                try {
                    slots = slots(value);
                } catch (BadRecordException e) {
                    records.reject(e, values.size() == 1 ? MessageFormat.raw(message) : JsonWriter.toText(value));
                    continue;
                }
                records.add(slots, EventMetadata.PLAIN);
            }
        };
    }

    private @Nullable Object[] slots(@Nullable Object value) {
        if (!(value instanceof Map<?, ?> members)) {
            throw new BadRecordException("json", Values.describe(value) + " is not a JSON object");
        }
        @Nullable Object[] slots = new Object[schema.size()];
        Arrays.fill(slots, RawJson.ABSENT);
        members.forEach((key, member) -> {
            String name = key.toString();
            int slot = schema.indexOf(name);
            if (slot >= 0) {
                slots[slot] = JsonReader.convert(member, schema.field(slot).type(), name, zone);
            } else if (strict) {
                throw new BadRecordException(
                        "undeclared",
                        "the message has the field \"" + name
                                + "\". Add it to the `schema`, or set `undeclared: ignore`");
            }
        });
        return slots;
    }
}
