package dev.weir.lake.iceberg;

import static java.util.Objects.requireNonNull;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.typed.TypedFormat;
import dev.weir.lake.table.DeleteCache;
import dev.weir.lake.table.Deletes;
import dev.weir.lake.table.TableColumn;
import dev.weir.lake.table.TableFileFormat;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.MetadataColumns;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * A file that lists deleted rows by their data file and their position in it.
 *
 * @param dataFile the location of the data file whose rows are wanted, as the table spells it
 */
record PositionDeletes(InputFile file, TypedFormat format, String dataFile) implements Deletes {
    static final List<TableColumn> COLUMNS = List.of(
            TableColumn.of(MetadataColumns.DELETE_FILE_PATH.fieldId(), "file_path", Type.STRING),
            TableColumn.of(MetadataColumns.DELETE_FILE_POS.fieldId(), "pos", Type.LONG));

    @Override
    public List<Path> files() {
        return List.of(file.path());
    }

    @Override
    public Filter load(DeleteCache cache, Configuration configuration) throws IOException {
        Map<Text, Roaring64NavigableMap> all = cache.get(file.location(), () -> {
            Map<Text, Roaring64NavigableMap> byFile = new HashMap<>();
            TableFileFormat.readAll(file, format, COLUMNS, configuration, (columns, rows) -> {
                Text last = null;
                Roaring64NavigableMap positions = new Roaring64NavigableMap();
                for (int row = 0; row < rows; row++) {
                    Text path = (Text) requireNonNull(columns.get(0).value(row));
                    if (!path.equals(last)) {
                        positions = byFile.computeIfAbsent(path.compact(), unused -> new Roaring64NavigableMap());
                        last = path;
                    }
                    positions.addLong((Long) requireNonNull(columns.get(1).value(row)));
                }
            });
            return new DeleteCache.Loaded<>(
                    byFile,
                    byFile.values().stream()
                            .mapToLong(Roaring64NavigableMap::getLongSizeInBytes)
                            .sum());
        });
        Roaring64NavigableMap own = all.getOrDefault(Text.of(dataFile), new Roaring64NavigableMap());
        cache.requireRoom(own.getLongCardinality() * Long.BYTES);
        return Deletes.atPositions(own.toArray());
    }
}
