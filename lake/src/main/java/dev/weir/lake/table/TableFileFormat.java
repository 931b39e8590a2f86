package dev.weir.lake.table;

import dev.weir.api.plugin.TaskContext;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.typed.TypedFormat;
import dev.weir.connectors.typed.TypedReader;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/**
 * Presents one data file as its table has it: with the table's columns and types, its partition's values, and without its deleted rows.
 *
 * @param number the value of {@link TableColumn#FILE}
 */
public record TableFileFormat(TableFile data, List<TableColumn> columns, long number, ZoneId zone, DeleteCache cache)
        implements TypedFormat {
    /** Takes the batches of a file. */
    public interface BatchHandler {
        void accept(List<Vector> columns, int rows);
    }

    @Override
    public String title() {
        return data.format().title();
    }

    @Override
    public Reader read(InputFile file, long start, long end, Configuration configuration) throws IOException {
        List<TableFileReader.LoadedDeletes> deletes = new ArrayList<>();
        cache.nextFile();
        for (Deletes each : data.deletes()) {
            deletes.add(new TableFileReader.LoadedDeletes(each.compared(), each.load(cache, configuration)));
        }
        Reader stored = data.format().read(file, start, end, configuration);
        try {
            return new TableFileReader(stored, this, deletes);
        } catch (RuntimeException e) {
            stored.close();
            throw e;
        }
    }

    /** Reads some columns of a small file that belongs to a table, such as one of deletes. */
    public static void readAll(
            InputFile file,
            TypedFormat format,
            List<TableColumn> columns,
            Configuration configuration,
            BatchHandler handler)
            throws IOException {
        TableFileFormat table = new TableFileFormat(
                TableFile.plain(file, format, Map.of()), columns, 0, ZoneOffset.UTC, new DeleteCache(0));
        TypedReader.attempt(format, file, () -> {
            try (Reader reader = table.read(file, 0, file.length(), configuration)) {
                BitSet all = new BitSet();
                all.set(0, columns.size());
                reader.select(new Scan(all, all, TaskContext.DEFAULT_BATCH_ROWS, (rows, ranges) -> false));
                for (int rows = reader.next(); rows > 0; rows = reader.next()) {
                    List<Vector> vectors = new ArrayList<>();
                    for (int column = 0; column < columns.size(); column++) {
                        vectors.add(reader.column(column));
                    }
                    handler.accept(vectors, rows);
                }
                return true;
            }
        });
    }
}
