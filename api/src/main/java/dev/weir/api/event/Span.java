package dev.weir.api.event;

import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An event that is a span of a trace. Its fields have Data Prepper's names. */
public record Span(Event event) {
    /** The {@link EventMetadata#eventType} of a span event. */
    public static final String TYPE = "span";

    public static final Schema SCHEMA = Type.parse("""
            record<traceId: string, spanId: string, parentSpanId: string, traceState: string, name: string, kind: string,
              serviceName: string, startTime: timestamptz, endTime: timestamptz, durationInNanos: long, flags: long,
              status: record<code: int, message: string>, attributes: map<any>, droppedAttributesCount: long,
              events: array<record<name: string, time: timestamptz, attributes: map<any>, droppedAttributesCount: long>>,
              droppedEventsCount: long,
              links: array<record<traceId: string, spanId: string, traceState: string, attributes: map<any>, droppedAttributesCount: long>>,
              droppedLinksCount: long, traceGroup: string,
              traceGroupFields: record<endTime: timestamptz, durationInNanos: long, statusCode: int>,
              resource: record<attributes: map<any>, schemaUrl: string>,
              scope: record<name: string, version: string, attributes: map<any>>, schemaUrl: string>""").members();

    /** @throws BadRecordException if the event is of another type */
    public Span {
        event.getMetadata().requireType(TYPE);
    }

    public @Nullable String getTraceId() {
        return event.get("traceId", String.class);
    }

    public @Nullable String getSpanId() {
        return event.get("spanId", String.class);
    }

    /** Returns the id of the parent span, or null for the root span of a trace. */
    public @Nullable String getParentSpanId() {
        return event.get("parentSpanId", String.class);
    }

    public @Nullable String getName() {
        return event.get("name", String.class);
    }

    public @Nullable String getServiceName() {
        return event.get("serviceName", String.class);
    }

    public @Nullable Instant getStartTime() {
        return event.get("startTime", Instant.class);
    }

    public @Nullable Long getDurationInNanos() {
        return event.get("durationInNanos", Long.class);
    }
}
