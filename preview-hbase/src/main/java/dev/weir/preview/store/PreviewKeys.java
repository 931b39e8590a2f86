package dev.weir.preview.store;

import dev.weir.store.RowKeys;
import java.util.List;
import java.util.stream.Stream;

/**
 * The keys of the preview table. Each starts with the preview's id and namespace, then a letter for the kind of row. The row key of a
 * capture continues with the capture's key, property, task, task attempt and sequence number. Parts end in a zero byte.
 */
final class PreviewKeys {
    static final String STATE = "s";
    static final String ALIVE = "a";
    static final String DATA = "d";
    static final String LOG = "l";

    /**
     * Replaces the sequence number in the key of an empty row that marks where a property was cut short. It sorts after all real numbers.
     */
    static final String CUT = "cut";

    private PreviewKeys() {}

    static byte[] of(PreviewId id, String... parts) {
        return RowKeys.of(Stream.concat(Stream.of(id.preview(), id.namespace()), Stream.of(parts))
                .map(part -> part.replace('\0', ' '))
                .toArray(String[]::new));
    }

    /** The parts after the kind of row. */
    static List<String> parts(byte[] key) {
        List<String> parts = RowKeys.parts(key);
        return parts.subList(3, parts.size());
    }

    /** A number as text that sorts as the number does. */
    static String sortable(long number) {
        return Long.toString(1_000_000_000_000L + number);
    }

    static long number(String sortable) {
        return Long.parseLong(sortable) - 1_000_000_000_000L;
    }
}
