package dev.weir.connectors.otlp;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Schema;
import dev.weir.connectors.parse.MessageFormat;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** Messages that each hold one document of OTLP's JSON. The schema has the fields of spans and of logs. */
public record OtlpMessages(Schema schema) implements MessageFormat {
    public OtlpMessages() {
        this(Signal.schemaOf(EnumSet.allOf(Signal.class)));
    }

    @Override
    public Decoder open() {
        return (message, records) -> {
            for (Signal.Item item : Signal.items(new Message(JsonValues.parse(MessageFormat.text(message))))) {
                @Nullable Object[] slots;
                try {
                    slots = item.slots(schema);
                } catch (BadRecordException e) {
                    records.reject(e, JsonWriter.toText(item.own().members()));
                    continue;
                }
                records.add(slots, item.signal().eventType());
            }
        };
    }
}
