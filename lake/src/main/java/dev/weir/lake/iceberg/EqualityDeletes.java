package dev.weir.lake.iceberg;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.Text;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.typed.TypedFormat;
import dev.weir.lake.table.DeleteCache;
import dev.weir.lake.table.Deletes;
import dev.weir.lake.table.TableColumn;
import dev.weir.lake.table.TableFileFormat;
import dev.weir.values.batch.Vector;
import dev.weir.values.codec.KeyCodec;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A file that lists deleted rows by their values in some columns. A null there equals a null. */
record EqualityDeletes(InputFile file, TypedFormat format, List<TableColumn> compared) implements Deletes {
    /** The bytes of memory that a hash set uses for each key, beyond the key's own bytes. */
    private static final int ENTRY_BYTES = 88;

    @Override
    public List<Path> files() {
        return List.of(file.path());
    }

    @Override
    public Filter load(DeleteCache cache, Configuration configuration) throws IOException {
        ByteWriter key = new ByteWriter();
        Set<Text> deleted = cache.get(file.location(), () -> {
            Set<Text> keys = new HashSet<>();
            AtomicLong bytes = new AtomicLong();
            TableFileFormat.readAll(file, format, compared, configuration, (columns, rows) -> {
                for (int row = 0; row < rows; row++) {
                    Text values = keyOf(columns, row, key);
                    bytes.addAndGet(
                            keys.add(new Text(key.toByteArray(), 0, values.length()))
                                    ? ENTRY_BYTES + values.length()
                                    : 0);
                }
                cache.requireRoom(bytes.get());
            });
            return new DeleteCache.Loaded<>(keys, bytes.get());
        });
        return (rows, position, columns) -> rows.filter(row -> !deleted.contains(keyOf(columns, row, key)));
    }

    /** Encodes a row's values as a key. The result shares the buffer's bytes, so it is valid only until the buffer is reused. */
    private static Text keyOf(List<Vector> columns, int row, ByteWriter buffer) {
        buffer.clear();
        for (Vector column : columns) {
            KeyCodec.write(column, row, false, buffer);
        }
        return new Text(buffer.array(), 0, buffer.size());
    }
}
