package dev.weir.api.event;

import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An event that is a line of a log. Its fields have Data Prepper's names. */
public record Log(Event event) {
    /** The {@link EventMetadata#eventType} of a log event. */
    public static final String TYPE = "log";

    public static final Schema SCHEMA = Type.parse("""
            record<time: timestamptz, observedTime: timestamptz, serviceName: string, severityNumber: int,
              severityText: string, eventName: string, body: any, attributes: map<any>, droppedAttributesCount: long,
              traceId: string, spanId: string, flags: long, resource: record<attributes: map<any>, schemaUrl: string>,
              scope: record<name: string, version: string, attributes: map<any>>, schemaUrl: string>""").members();

    /** @throws BadRecordException if the event is of another type */
    public Log {
        event.getMetadata().requireType(TYPE);
    }

    public @Nullable Instant getTime() {
        return event.get("time", Instant.class);
    }

    public @Nullable String getServiceName() {
        return event.get("serviceName", String.class);
    }

    public @Nullable String getSeverityText() {
        return event.get("severityText", String.class);
    }

    public @Nullable Object getBody() {
        return event.get("body", Object.class);
    }
}
