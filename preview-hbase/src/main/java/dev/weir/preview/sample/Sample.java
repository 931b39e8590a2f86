package dev.weir.preview.sample;

import dev.weir.api.event.Event;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What one source gives a preview.
 *
 * @param whole whether these are all of its records
 */
public record Sample(Schema schema, List<Entry> entries, boolean whole) {
    /** A record, or one that the source rejected, and where it came from. */
    public sealed interface Entry {
        String file();

        long offset();
    }

    /** A record that was read. It is never changed, so each use takes a copy. */
    public record Read(Event event, String file, long offset) implements Entry {}

    /** A record that the source rejected. */
    public record Rejected(String code, String message, Text raw, String file, long offset) implements Entry {}

    /** The records of both samples of one source, each once, in the source's order. */
    public Sample union(Sample other) {
        Map<String, TreeMap<Long, Entry>> byFile = new LinkedHashMap<>();
        Stream.concat(entries.stream(), other.entries.stream())
                .forEach(entry -> byFile.computeIfAbsent(entry.file(), file -> new TreeMap<>())
                        .putIfAbsent(entry.offset(), entry));
        return new Sample(
                schema,
                byFile.values().stream().flatMap(file -> file.values().stream()).toList(),
                whole || other.whole);
    }

    public List<Event> events() {
        return entries.stream()
                .flatMap(entry -> entry instanceof Read read ? Stream.of(read.event()) : Stream.empty())
                .toList();
    }
}
