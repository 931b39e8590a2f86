package dev.weir.etl.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.api.plugin.Location;
import dev.weir.api.value.Text;
import dev.weir.values.Names;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * A pipeline file's text, which turns a {@link Location} into a line, a column and an excerpt.
 *
 * @param files for a deployed pipeline, the SHA-256 hash that each of its scripts and models had when it was deployed, by the
 *     path that the text gives. A file that is not listed is read from the disk
 */
public record PipelineText(String name, String text, Map<String, String> files) {
    /** Takes the place of the hash of a file that was not there when the pipeline was deployed. */
    public static final String MISSING_FILE = "missing";

    public static final int MAX_BYTES = 1 << 20;
    private static final int EXCERPT_CHARACTERS = 160;

    public PipelineText(String name, String text) {
        this(name, text, Map.of());
    }

    public PipelineText withFiles(Map<String, String> others) {
        return new PipelineText(name, text, new TreeMap<>(others));
    }

    /** @throws UserException if the file is missing, too large or not UTF-8 */
    public static PipelineText read(java.nio.file.Path file) throws IOException {
        return read(file, "pipeline file");
    }

    /**
     * Reads another kind of file that is written as a pipeline is.
     *
     * @param kind what messages call it, such as "definition"
     */
    public static PipelineText read(java.nio.file.Path file, String kind) throws IOException {
        if (!Files.exists(file) || Files.isDirectory(file)) {
            throw new UserException("There is no " + kind + " at " + file + ".");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new UserException(file + " is larger than the limit of 1 MB for a " + kind + ".");
            }
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return new PipelineText(file.toString(), text.startsWith("\uFEFF") ? text.substring(1) : text);
        } catch (CharacterCodingException e) {
            throw new UserException(file + " is not UTF-8 text. Save it as UTF-8.", e);
        }
    }

    /** The file's name without its folder and its extension, as a pipeline's name. */
    public String stem() {
        return Names.fit(name.replaceAll(".*/|\\.[^.]*$", ""));
    }

    public boolean isJson() {
        return name.toLowerCase(Locale.ROOT).endsWith(".json");
    }

    /** Returns a copy in which the whole value at the location is replaced by {@code other}, written as a quoted string. */
    public PipelineText replace(Location value, String other) {
        int end = value.index() + value.length();
        // The location of a YAML block scalar includes its final line break, which must be kept.
        String rest = (text.startsWith("\n", end - 1) ? "\n" : "") + text.substring(end);
        return new PipelineText(
                name, text.substring(0, value.index()) + JsonWriter.toText(Text.of(other)) + rest, files);
    }

    /**
     * Returns the index in the text at which a location starts. The location's skipped characters are searched for one by one, which steps
     * over any quotes and escapes in the file.
     */
    int indexOf(Location location) {
        int index = Math.min(location.index(), text.length());
        int found = index;
        for (char wanted : location.skipped().toCharArray()) {
            int next = Character.isWhitespace(wanted) ? -1 : text.indexOf(wanted, index);
            if (next >= 0) {
                found = next;
                index = next + 1;
            }
        }
        return found;
    }

    /** Whether the location is a whole value that YAML has stripped of single quotes. */
    public boolean isSingleQuoted(Location location) {
        return text.startsWith("'", location.index()) && text.startsWith("'", location.index() + location.length() + 1);
    }

    /** Where a location starts: its index in the text, and its line and column, both counted from 1. */
    public record Place(int index, long line, int column) {}

    Place place(Location location) {
        int index = indexOf(location);
        int lineStart = text.lastIndexOf('\n', index - 1) + 1;
        return new Place(
                index,
                1
                        + text.chars()
                                .limit(lineStart)
                                .filter(character -> character == '\n')
                                .count(),
                text.codePointCount(lineStart, index) + 1);
    }

    /**
     * Formats {@code FILE:LINE:COLUMN: message}, followed by the line with the location underlined. The line is left out if it holds a
     * secret.
     */
    String show(Location location, String message, Predicate<String> secret) {
        Location.OtherFile other = location.file();
        if (other != null) {
            return new PipelineText(other.name(), other.text())
                    .show(new Location(other.index(), other.skipped(), other.length()), message, secret);
        }
        Place place = place(location);
        int index = place.index();
        int lineStart = text.lastIndexOf('\n', index - 1) + 1;
        int lineEnd = text.indexOf('\n', index) < 0 ? text.length() : text.indexOf('\n', index);

        int from = Math.max(lineStart, index - EXCERPT_CHARACTERS / 2);
        int to = Math.min(lineEnd, from + EXCERPT_CHARACTERS);
        String gutter = String.format(Locale.ROOT, "%5d", place.line());
        String heading = name + ":" + place.line() + ":" + place.column() + ": " + message;
        return secret.test(text.substring(lineStart, lineEnd))
                ? heading
                : heading + "\n"
                        + gutter + " | "
                        + text.substring(from, to).replace('\t', ' ').stripTrailing() + "\n"
                        + " ".repeat(gutter.length()) + " | " + " ".repeat(text.codePointCount(from, index))
                        + "^".repeat(Math.max(1, Math.min(location.length(), to - index)));
    }
}
