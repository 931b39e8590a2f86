package dev.weir.values.batch;

import dev.weir.api.event.EventMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Where each row of a batch was read, for use in messages, and each row's event metadata.
 *
 * @param file the file that the rows were read from. It is empty if they do not come from a source's reader, as after a shuffle
 * @param offsets each row's position in the file, or null if the positions count up from {@code firstOffset}
 * @param each each row's metadata, or null if every row has the metadata in {@code usual}
 */
public record Origins(
        String file,
        long firstOffset,
        long @Nullable [] offsets,
        EventMetadata usual,
        EventMetadata @Nullable [] each) {
    /** Returns the origins of rows that were not read from a file and that all have the given metadata. */
    public static Origins of(EventMetadata usual) {
        return new Origins("", 0, null, usual, null);
    }

    public long offset(int row) {
        return offsets == null ? firstOffset + row : offsets[row];
    }

    public EventMetadata metadata(int row) {
        return each == null ? usual : each[row];
    }

    /** Returns the origins of the listed rows, in that order. */
    public Origins take(int[] rows, int count) {
        long[] takenOffsets = file.isEmpty() ? null : new long[count];
        for (int i = 0; takenOffsets != null && i < count; i++) {
            takenOffsets[i] = offset(rows[i]);
        }
        EventMetadata[] taken = each == null ? null : new EventMetadata[count];
        for (int i = 0; taken != null && i < count; i++) {
            taken[i] = metadata(rows[i]);
        }
        return new Origins(file, 0, takenOffsets, usual, taken);
    }
}
