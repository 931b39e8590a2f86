package dev.weir.lake.table;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** The delete files that a task has read, since one may apply to many data files. It forgets them all when they outgrow the task's memory. */
public final class DeleteCache {
    private final long memory;
    private final Map<String, Object> loaded = new HashMap<>();
    private long bytes;
    private long bytesForFile;

    /** What a delete file holds, and about how much memory that takes. */
    public record Loaded<T>(T content, long bytes) {}

    /** Reads a delete file. */
    public interface Loader<T> {
        Loaded<T> load() throws IOException;
    }

    public DeleteCache(long memory) {
        this.memory = memory;
    }

    /** Called before the deletes of each data file are loaded. */
    void nextFile() {
        if (bytes > memory / 2) {
            loaded.clear();
            bytes = 0;
        }
        bytesForFile = 0;
    }

    @SuppressWarnings("unchecked") // A file is always loaded in the same way.
    public <T> T get(String file, Loader<T> loader) throws IOException {
        if (!loaded.containsKey(file)) {
            Loaded<T> read = loader.load();
            loaded.put(file, read.content());
            bytes += read.bytes();
            bytesForFile += read.bytes();
        }
        return (T) requireNonNull(loaded.get(file));
    }

    /** @throws UserException if {@code more} further bytes would make the deletes of one data file exceed the task's memory */
    public void requireRoom(long more) {
        if (bytesForFile + more > memory) {
            throw new UserException("cannot hold the deletes of one data file in a task's " + (memory >> 20)
                    + " MB. Raise weir.task.memory, or compact the table with the engine that wrote them.");
        }
    }
}
