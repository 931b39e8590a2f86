package dev.weir.metadata.rows;

import static java.util.Objects.requireNonNull;

import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.Metadata;
import dev.weir.metadata.entity.SchemaField;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * An entity's row in one scope. It changes only by compare-and-set and is never removed, so its sequence only grows.
 *
 * @param time when the content was set, in milliseconds since 1970. It is never before the time of the version that it replaced
 * @param writeIds for each slot (a property, a tag or the entity's existence), the id of the write that set its value. An id starts with
 * the sequence of that write's version
 */
public record Version(long sequence, long time, Content content, Map<String, String> writeIds) {
    static final Version NONE = new Version(0, 0, Content.DELETED, Map.of());

    /** The slot of the entity itself. */
    static final String EXISTS = "";

    static String propertySlot(String key) {
        return "p" + key;
    }

    static String tagSlot(String tag) {
        return "t" + tag;
    }

    /** What each slot holds. */
    private static Map<String, Object> slots(Content content) {
        Map<String, Object> slots = new HashMap<>();
        if (content.exists()) {
            slots.put(EXISTS, content.life());
        }
        content.metadata()
                .properties()
                .forEach((key, value) -> slots.put(
                        propertySlot(key), key.equals(Content.SCHEMA) ? List.of(value, content.fields()) : value));
        content.metadata().tags().forEach(tag -> slots.put(tagSlot(tag), tag));
        return slots;
    }

    /**
     * Returns the next version. Each value that changed gets a new write id, which is random so that no competing write has the same one.
     */
    Version next(Content changed, long changeTime) {
        String id = Long.toHexString(sequence + 1) + "-"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong(), 12);
        Map<String, Object> before = slots(content);
        Map<String, String> ids = new TreeMap<>();
        slots(changed)
                .forEach((slot, value) ->
                        ids.put(slot, value.equals(before.get(slot)) ? requireNonNull(writeIds.get(slot)) : id));
        return new Version(sequence + 1, changed.equals(content) ? time : Math.max(time, changeTime), changed, ids);
    }

    static long sequenceOf(String writeId) {
        return Long.parseLong(writeId, 0, writeId.indexOf('-'), 16);
    }

    /**
     * Returns the version as the history stores it, without fields or write ids. The attachment is kept, because it says how to read the
     * dataset as it was at that time.
     */
    Version stripped() {
        return new Version(
                sequence,
                time,
                new Content(content.life(), content.metadata(), List.of(), content.attachment()),
                Map.of());
    }

    byte[] toBytes() {
        return new Document()
                .with("sequence", sequence)
                .with("time", time)
                .with("life", content.life())
                .with("properties", content.metadata().properties())
                .with("tags", content.metadata().tags())
                .with("fields", SchemaField.toJson(content.fields()))
                .with("attachment", content.attachment())
                .with("writes", writeIds)
                .toBytes();
    }

    static Version parse(Optional<byte[]> row) throws IOException {
        if (row.isEmpty()) {
            return NONE;
        }
        Document json = Document.parse(row.get());
        Metadata metadata = new Metadata(json.get("properties"), new HashSet<>(json.<List<String>>get("tags")));
        return new Version(
                json.get("sequence"),
                json.get("time"),
                new Content(
                        json.get("life"), metadata, SchemaField.fromJson(json.get("fields")), json.get("attachment")),
                json.get("writes"));
    }
}
