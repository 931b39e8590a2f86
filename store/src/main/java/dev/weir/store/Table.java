package dev.weir.store;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Rows in the order of their keys' bytes. It is safe for many threads, and for many processes at once. */
public interface Table extends Closeable {
    /** A key and its value. The key must not be empty, but the value may be. */
    record Row(byte[] key, byte[] value) {}

    default Optional<byte[]> get(byte[] key) throws IOException {
        return get(List.of(key)).get(0);
    }

    /** Returns the value of each key, in the order of the keys. An entry is empty if there is no such row. */
    List<Optional<byte[]>> get(List<byte[]> keys) throws IOException;

    /** Writes each row. After a failure, some of them may have been written. */
    void put(List<Row> rows) throws IOException;

    /** Deletes each row that exists. After a failure, some of them may have gone. */
    void delete(List<byte[]> keys) throws IOException;

    /** Returns up to {@code limit} rows in key order, from the key {@code from}, inclusive, to the key {@code to}, exclusive. */
    List<Row> scan(byte[] from, byte[] to, int limit) throws IOException;

    /**
     * Atomically changes a row if it has the expected value, and returns whether it did.
     *
     * @param expected the row's expected value, or empty if the row should not exist
     * @param value the row's new value, or empty to delete the row
     */
    boolean compareAndSet(byte[] key, Optional<byte[]> expected, Optional<byte[]> value) throws IOException;

    /** Frees the space of expired rows. Reads never return such rows, even before a purge. HBase frees the space by itself. */
    default void purge() throws IOException {}

    /** The first key after all those that start with the prefix, which must not end in the byte 255. */
    static byte[] after(byte[] prefix) {
        byte[] next = prefix.clone();
        next[next.length - 1]++;
        return next;
    }
}
