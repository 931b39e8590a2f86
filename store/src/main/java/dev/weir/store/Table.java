package dev.weir.store;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Rows in the order of their keys' bytes. It is safe for many threads, and for many processes at once. */
public interface Table extends Closeable {
    /** A key, which is not empty, and its value, which may be. */
    record Row(byte[] key, byte[] value) {}

    default Optional<byte[]> get(byte[] key) throws IOException {
        return get(List.of(key)).get(0);
    }

    /** The value of each key, in their order. */
    List<Optional<byte[]>> get(List<byte[]> keys) throws IOException;

    /** Writes each row. After a failure, some of them may have been written. */
    void put(List<Row> rows) throws IOException;

    /** Deletes each row that exists. After a failure, some of them may have gone. */
    void delete(List<byte[]> keys) throws IOException;

    /** At most so many rows, from one key up to but not including another. */
    List<Row> scan(byte[] from, byte[] to, int limit) throws IOException;

    /**
     * Changes one row in one step, if it is as expected.
     *
     * @param expected the row's value, or empty for no row
     * @param value its new value, or empty to delete it
     */
    boolean compareAndSet(byte[] key, Optional<byte[]> expected, Optional<byte[]> value) throws IOException;

    /** Frees the space of the rows that have expired, which no read gives in any case. HBase does so by itself. */
    default void purge() throws IOException {}

    /** The first key after all those that start with the prefix, which must not end in the byte 255. */
    static byte[] after(byte[] prefix) {
        byte[] next = prefix.clone();
        next[next.length - 1]++;
        return next;
    }
}
