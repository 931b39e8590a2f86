package dev.weir.connectors.otlp;

import dev.weir.api.event.Log;
import dev.weir.api.event.Span;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.values.convert.TextWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The kinds of event in OTLP, and where each lies in a document. */
enum Signal {
    SPAN("resourceSpans", "scopeSpans", "spans"),
    LOG("resourceLogs", "scopeLogs", "logRecords");

    private static final List<String> SPAN_KINDS = Stream.of(
                    "UNSPECIFIED", "INTERNAL", "SERVER", "CLIENT", "PRODUCER", "CONSUMER")
            .map(kind -> "SPAN_KIND_" + kind)
            .toList();
    private static final List<String> STATUS_CODES =
            List.of("STATUS_CODE_UNSET", "STATUS_CODE_OK", "STATUS_CODE_ERROR");
    private static final List<String> SEVERITIES = Stream.concat(
                    Stream.of("UNSPECIFIED"),
                    Stream.of("TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL")
                            .flatMap(level -> Stream.of(level, level + 2, level + 3, level + 4)))
            .map(name -> "SEVERITY_NUMBER_" + name)
            .toList();

    private final String resources;
    private final String scopes;
    private final String events;

    Signal(String resources, String scopes, String events) {
        this.resources = resources;
        this.scopes = scopes;
        this.events = events;
    }

    Schema schema() {
        return this == SPAN ? Span.SCHEMA : Log.SCHEMA;
    }

    /** Returns the union of the fields of these signals. */
    static Schema schemaOf(Set<Signal> signals) {
        return signals.stream()
                .flatMap(signal -> signal.schema().fields().stream())
                .reduce(Schema.EMPTY, Schema::with, (first, second) -> second);
    }

    String eventType() {
        return this == SPAN ? Span.TYPE : Log.TYPE;
    }

    /**
     * Returns the spans and logs in a document.
     *
     * @throws BadRecordException if the document is not OTLP spans or logs
     */
    static List<Item> items(Message document) {
        List<Item> items = new ArrayList<>();
        document.requireAnyOf(List.of(SPAN.resources, LOG.resources));
        document.refuseLists(Set.of("resourceMetrics", "resourceProfiles")::contains, "Weir reads only spans and logs");
        for (Signal signal : values()) {
            for (Message resource : document.list(signal.resources)) {
                for (Message scope : resource.eventList(signal.scopes)) {
                    scope.eventList(signal.events).forEach(own -> items.add(new Item(signal, resource, scope, own)));
                }
            }
        }
        return items;
    }

    private static Map<String, @Nullable Object> record(@Nullable Object... pairs) {
        Map<String, @Nullable Object> record = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            record.put(String.valueOf(pairs[i]), pairs[i + 1]);
        }
        return record;
    }

    /** One span or log record ({@code own}), with the resource and scope messages that contain it. */
    record Item(Signal signal, Message resource, Message scope, Message own) {
        @Nullable
        Object[] slots(Schema schema) {
            Map<String, @Nullable Object> fields = fields();
            return schema.names().stream()
                    .map(name -> fields.containsKey(name) ? fields.get(name) : RawJson.ABSENT)
                    .toArray();
        }

        private Map<String, @Nullable Object> fields() {
            Map<String, @Nullable Object> attributes =
                    resource.child("resource").attributes();
            Object service = attributes.get("service.name");
            Message library = scope.child("scope");
            Map<String, @Nullable Object> fields = record(
                    "traceId", own.id("traceId", 32),
                    "spanId", own.id("spanId", 16),
                    "serviceName", service == null ? null : TextWriter.toText(service),
                    "flags", own.count("flags"),
                    "attributes", own.attributes(),
                    "droppedAttributesCount", own.count("droppedAttributesCount"),
                    "resource", record("attributes", attributes, "schemaUrl", resource.text("schemaUrl")),
                    "scope",
                            record(
                                    "name",
                                    library.text("name"),
                                    "version",
                                    library.text("version"),
                                    "attributes",
                                    library.attributes()),
                    "schemaUrl", scope.text("schemaUrl"));
            fields.putAll(signal == SPAN ? span() : log());
            return fields;
        }

        private Map<String, @Nullable Object> log() {
            return record(
                    "time", own.time("timeUnixNano"),
                    "observedTime", own.time("observedTimeUnixNano"),
                    "severityNumber", own.choice("severityNumber", SEVERITIES),
                    "severityText", own.text("severityText"),
                    "eventName", own.text("eventName"),
                    "body", own.child("body").anyValue());
        }

        private Map<String, @Nullable Object> span() {
            Instant start = own.time("startTimeUnixNano");
            Instant end = own.time("endTimeUnixNano");
            Long nanos = start == null || end == null
                    ? null
                    : Duration.between(start, end).toNanos();
            long status = own.child("status").choice("code", STATUS_CODES);
            Text parent = own.id("parentSpanId", 16);
            return record(
                    "parentSpanId", parent,
                    "traceState", own.text("traceState"),
                    "name", own.text("name"),
                    "kind", Text.of(SPAN_KINDS.get((int) own.choice("kind", SPAN_KINDS))),
                    "startTime", start,
                    "endTime", end,
                    "durationInNanos", nanos,
                    "status",
                            record(
                                    "code",
                                    status,
                                    "message",
                                    own.child("status").text("message")),
                    "events",
                            own.list("events").stream()
                                    .map(event -> record(
                                            "name",
                                            event.text("name"),
                                            "time",
                                            event.time("timeUnixNano"),
                                            "attributes",
                                            event.attributes(),
                                            "droppedAttributesCount",
                                            event.count("droppedAttributesCount")))
                                    .toList(),
                    "droppedEventsCount", own.count("droppedEventsCount"),
                    "links",
                            own.list("links").stream()
                                    .map(link -> record(
                                            "traceId",
                                            link.id("traceId", 32),
                                            "spanId",
                                            link.id("spanId", 16),
                                            "traceState",
                                            link.text("traceState"),
                                            "attributes",
                                            link.attributes(),
                                            "droppedAttributesCount",
                                            link.count("droppedAttributesCount")))
                                    .toList(),
                    "droppedLinksCount", own.count("droppedLinksCount"),
                    "traceGroup", parent == null ? own.text("name") : null,
                    "traceGroupFields",
                            parent == null
                                    ? record("endTime", end, "durationInNanos", nanos, "statusCode", status)
                                    : null);
        }
    }
}
