package dev.weir.service.store;

import dev.weir.api.UserException;
import dev.weir.metadata.entity.Document;
import dev.weir.store.RowKeys;
import dev.weir.store.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A table of documents. The first part of a key says what kind of row it is. */
public final class Rows {
    /** The largest document that a row may hold. HBase limits a cell to 10 MB. */
    private static final int MAX_BYTES = 8 << 20;

    private final Opener table;

    interface Opener {
        Table get() throws IOException;
    }

    /** A key's parts and its document. */
    public record Row(List<String> key, Document value) {}

    /** Gives a row's next value from its present one. Empty stands for no row. It is called again if another writer came first. */
    public interface Change {
        Optional<Document> apply(Optional<Document> present) throws IOException;
    }

    Rows(Opener table) {
        this.table = table;
    }

    private static byte[] bytes(List<String> key) {
        return RowKeys.of(key.toArray(String[]::new));
    }

    private static byte[] bytes(Document value) {
        byte[] bytes = value.toBytes();
        if (bytes.length > MAX_BYTES) {
            throw new UserException(
                    "That is more than the " + (MAX_BYTES >> 20) + " MB that can be stored in one place.");
        }
        return bytes;
    }

    private static Optional<Document> parse(Optional<byte[]> value) throws IOException {
        return value.isEmpty() ? Optional.empty() : Optional.of(Document.parse(value.get()));
    }

    public Optional<Document> get(List<String> key) throws IOException {
        return parse(table.get().get(bytes(key)));
    }

    public List<Optional<Document>> getAll(List<List<String>> keys) throws IOException {
        List<Optional<Document>> values = new ArrayList<>();
        for (Optional<byte[]> value :
                table.get().get(keys.stream().map(Rows::bytes).toList())) {
            values.add(parse(value));
        }
        return values;
    }

    public void put(List<Row> rows) throws IOException {
        table.get()
                .put(rows.stream()
                        .map(row -> new Table.Row(bytes(row.key()), bytes(row.value())))
                        .toList());
    }

    /** Writes a row unless there is one, and says whether it did. */
    public boolean create(List<String> key, Document value) throws IOException {
        return table.get().compareAndSet(bytes(key), Optional.empty(), Optional.of(bytes(value)));
    }

    /** Changes a row in one step, and gives its new value. */
    public Optional<Document> update(List<String> key, Change change) throws IOException {
        while (true) {
            Optional<byte[]> present = table.get().get(bytes(key));
            Optional<Document> next = change.apply(parse(present));
            Optional<byte[]> wanted = next.map(Rows::bytes);
            if (Arrays.equals(present.orElse(null), wanted.orElse(null))
                    || table.get().compareAndSet(bytes(key), present, wanted)) {
                return next;
            }
        }
    }

    public void delete(List<List<String>> keys) throws IOException {
        table.get().delete(keys.stream().map(Rows::bytes).toList());
    }

    /** Deletes each row whose key starts with these parts. */
    public void deleteAll(List<String> prefix) throws IOException {
        RowKeys.scan(
                table.get(),
                bytes(prefix),
                rows -> table.get().delete(rows.stream().map(Table.Row::key).toList()));
    }

    /** Each row whose key starts with these parts. */
    public List<Row> scan(List<String> prefix) throws IOException {
        return parse(RowKeys.scan(table.get(), bytes(prefix)));
    }

    /**
     * Returns a page of the rows whose keys start with the prefix. The cursor is the next key part of the previous page's last row, or
     * empty.
     */
    public List<Row> page(List<String> prefix, String cursor, int limit) throws IOException {
        return scan(prefix, cursor.isEmpty() ? List.of() : List.of(cursor), limit);
    }

    /**
     * Returns up to {@code limit} rows whose keys start with the prefix and continue with parts that sort after {@code after}, which may be
     * empty.
     */
    public List<Row> scan(List<String> prefix, List<String> after, int limit) throws IOException {
        byte[] from = after.isEmpty()
                ? bytes(prefix)
                : Table.after(
                        bytes(Stream.concat(prefix.stream(), after.stream()).toList()));
        return parse(table.get().scan(from, Table.after(bytes(prefix)), limit));
    }

    private static List<Row> parse(List<Table.Row> rows) throws IOException {
        List<Row> parsed = new ArrayList<>();
        for (Table.Row row : rows) {
            parsed.add(new Row(RowKeys.parts(row.key()), Document.parse(row.value())));
        }
        return parsed;
    }
}
