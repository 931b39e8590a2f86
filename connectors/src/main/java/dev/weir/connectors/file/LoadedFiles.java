package dev.weir.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.SourceContext;
import dev.weir.connectors.input.InputFile;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.fs.Path;

/**
 * The mark of a landing folder: a file that records which files have been loaded. After a heading it holds 12 bytes for each file, in
 * base64: a hash of the file's path, then a hash of its size and modification time. The entries are sorted by the path's hash.
 */
final class LoadedFiles {
    private static final String HEADING = "weir files mark 1\n";
    private static final int ENTRY_BYTES = Long.BYTES + Integer.BYTES;
    private static final int MOST_FILES = 10_000_000;
    private static final int SHOWN_FILES = 3;

    private final String path;
    private final Path file;
    private final String before;
    private final ByteBuffer entries;
    private final MessageDigest digest = DigestUtils.getSha256Digest();

    /** The entries that this run adds to the mark. Each maps the hash of a file's path to the hash of its size and modification time. */
    private final TreeMap<Long, Integer> added = new TreeMap<>();

    LoadedFiles(String path, SourceContext context) throws IOException {
        this.path = path;
        this.file = FileSystems.qualify(path, context.configuration());
        context.willList(file);
        this.before = FileSystems.readStart(
                file, HEADING.length() + MOST_FILES * ENTRY_BYTES / 3 * 4 + 16, context.configuration());
        this.entries = decode();
    }

    private ByteBuffer decode() {
        if (before.isEmpty()) {
            return ByteBuffer.allocate(0);
        }
        // The count at the end shows that the file is whole.
        int last = before.lastIndexOf('\n', before.length() - 2);
        try {
            if (before.startsWith(HEADING) && last >= HEADING.length()) {
                byte[] bytes = Base64.getDecoder().decode(before.substring(HEADING.length(), last));
                if (bytes.length
                        == (long) ENTRY_BYTES
                                * Integer.parseInt(before.substring(last).strip())) {
                    return ByteBuffer.wrap(bytes);
                }
            }
        } catch (IllegalArgumentException e) {
            throw new UserException(notAMark(), e);
        }
        throw new UserException(notAMark());
    }

    private String notAMark() {
        return "cannot use " + path
                + " as its mark: that file is damaged, or is not the mark of a `read-file`. Give `mark` another path.";
    }

    /** Returns the listed files that this run must read, and records all new or changed files for the next mark. */
    List<InputFile> take(List<InputFile> listed, ReadFile.IfChanged ifChanged) {
        List<InputFile> fresh = new ArrayList<>();
        List<InputFile> changed = new ArrayList<>();
        for (InputFile input : listed) {
            if (is(input)) {
                continue;
            }
            long name = hash(nameOf(input));
            int version = (int) hash(input.length() + " " + input.modified());
            int at = find(name);
            if (at >= 0 && entries.getInt(at * ENTRY_BYTES + Long.BYTES) == version) {
                continue;
            }
            added.put(name, version);
            if (at >= 0) {
                changed.add(input);
            }
            if (at < 0 || ifChanged == ReadFile.IfChanged.READ) {
                fresh.add(input);
            }
        }
        if (!changed.isEmpty() && ifChanged == ReadFile.IfChanged.FAIL) {
            throw UserException.lacking(
                    "finds that "
                            + changed.stream()
                                    .limit(SHOWN_FILES)
                                    .map(InputFile::shown)
                                    .collect(Collectors.joining(", "))
                            + (changed.size() > SHOWN_FILES ? " and " + (changed.size() - SHOWN_FILES) + " more" : "")
                            + " changed after being loaded, going by size and time."
                            + " Set `if-changed: skip` to keep what was loaded, or `if-changed: read` to load the whole of it again. To load only new rows, put them in a file of their own.");
        } else if (count() + added.size() > MOST_FILES) {
            throw new UserException("would have more than the limit of " + MOST_FILES
                    + " files in its mark. Move the loaded files away, and start a new mark.");
        }
        return fresh;
    }

    /** Leaves a file that {@link #take} returned out of the next mark, because the run will not read it after all. */
    void leave(InputFile unread) {
        added.remove(hash(nameOf(unread)));
    }

    /** Returns the file's path relative to the mark, so that the mark and the landing folder can be moved together. */
    private String nameOf(InputFile input) {
        URI location = URI.create(input.location());
        return Objects.equals(location.getScheme(), file.toUri().getScheme())
                ? java.nio.file.Path.of(file.toUri().getRawPath())
                                .relativize(java.nio.file.Path.of(location.getRawPath()))
                                .toString()
                        + (Objects.equals(location.getAuthority(), file.toUri().getAuthority())
                                ? ""
                                : " " + location.getAuthority())
                : input.location();
    }

    private long hash(String text) {
        return ByteBuffer.wrap(digest.digest(text.getBytes(UTF_8))).getLong();
    }

    private int count() {
        return entries.capacity() / ENTRY_BYTES;
    }

    /** Returns the index of the entry with this path hash or, like {@link Arrays#binarySearch}, {@code -(insertion point) - 1}. */
    private int find(long name) {
        int low = 0;
        for (int high = count() - 1; low <= high; ) {
            int middle = (low + high) >>> 1;
            long there = entries.getLong(middle * ENTRY_BYTES);
            if (there == name) {
                return middle;
            } else if (there < name) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -low - 1;
    }

    /** Whether the input is the mark's own file, which may lie in the landing folder. */
    boolean is(InputFile input) {
        return input.location().equals(file.toUri().toString());
    }

    String path() {
        return path;
    }

    String before() {
        return before;
    }

    String after() {
        ByteBuffer all = ByteBuffer.allocate(entries.capacity() + added.size() * ENTRY_BYTES);
        int copied = 0;
        for (Map.Entry<Long, Integer> entry : added.entrySet()) {
            int at = find(entry.getKey());
            all.put(entries.slice(copied * ENTRY_BYTES, ((at < 0 ? -at - 1 : at) - copied) * ENTRY_BYTES))
                    .putLong(entry.getKey())
                    .putInt(entry.getValue());
            copied = at < 0 ? -at - 1 : at + 1;
        }
        all.put(entries.slice(copied * ENTRY_BYTES, (count() - copied) * ENTRY_BYTES));
        return HEADING + Base64.getEncoder().encodeToString(Arrays.copyOf(all.array(), all.position())) + "\n"
                + all.position() / ENTRY_BYTES + "\n";
    }
}
