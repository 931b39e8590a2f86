package dev.weir.api.plugin;

import org.jspecify.annotations.Nullable;

/**
 * A range of text in the pipeline file, for a message to point at.
 *
 * @param index where the YAML value starts in the file, in characters
 * @param skipped the value's text before the range, which the file may spell with quotes, escapes and line breaks
 * @param file the range in another file that the value at this location names, or null if the range is in the pipeline file itself
 */
public record Location(
        int index, String skipped, int length, @Nullable OtherFile file) {

    /** A range of text in another file that a pipeline names. */
    public record OtherFile(String name, String text, int index, String skipped, int length) {}

    public Location(int index, String skipped, int length) {
        this(index, skipped, length, null);
    }

    /** The whole of the file that the value at this location names. */
    public Location naming(String name, String text) {
        return new Location(index, skipped, length, new OtherFile(name, text, 0, "", text.length()));
    }

    /** A place in the file that the value at this location names. */
    public Location within(String name, String text, Location inner) {
        return new Location(
                index, skipped, length, new OtherFile(name, text, inner.index, inner.skipped, inner.length));
    }

    /** Part of the value at this location, whose text is given. */
    public Location part(String text, int offset, int partLength) {
        String before = text.substring(0, Math.min(offset + 1, text.length()));
        return file == null
                ? new Location(index, before, partLength)
                : within(file.name(), file.text(), new Location(file.index(), before, partLength));
    }
}
