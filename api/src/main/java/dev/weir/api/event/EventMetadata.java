package dev.weir.api.event;

import dev.weir.api.BadRecordException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * The metadata of an event. It stays with the record through a shuffle, and no sink writes it.
 *
 * @param eventType such as {@code event}, {@code log} or {@code span}
 * @param timeReceived when the source received the event; for a file, the time at which the run started
 */
public record EventMetadata(String eventType, Instant timeReceived, Map<String, Object> attributes) {
    /** The type of a plain event. */
    public static final String PLAIN = "event";

    public EventMetadata {
        attributes = Map.copyOf(attributes);
    }

    /** The metadata of a plain event. */
    public static EventMetadata at(Instant timeReceived) {
        return new EventMetadata(PLAIN, timeReceived, Map.of());
    }

    public EventMetadata withAttribute(String key, Object value) {
        Map<String, Object> changed = new HashMap<>(attributes);
        changed.put(key, value);
        return new EventMetadata(eventType, timeReceived, changed);
    }

    /** @throws dev.weir.api.BadRecordException if the event is of another type */
    public void requireType(String type) {
        if (!eventType.equals(type)) {
            throw new BadRecordException("type", "the event is a " + eventType + ", and not a " + type);
        }
    }
}
