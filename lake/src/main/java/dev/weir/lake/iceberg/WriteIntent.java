package dev.weir.lake.iceberg;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Sink;
import dev.weir.lake.table.WriteMode;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;

/**
 * What a write does to its table beside adding the tasks' files. It is kept in the sink's staging folder, so that a later run can commit
 * the write.
 *
 * @param identity the id of the table that the write was planned for, or empty if there was none
 * @param base the snapshot that it was planned against
 * @param changesSchema whether the layout has columns or types that the table lacked
 * @param filterJson the condition that a row of another writer must meet to conflict with a merge or a {@code replace-where}. It is
 *     empty for other writes
 * @param dropped the locations of the data files that are removed whole
 * @param increment whether the rows are only those that are new since an earlier run, and so must replace none
 */
record WriteIntent(
        WriteMode mode,
        String identity,
        String location,
        long base,
        FileLayout layout,
        boolean changesSchema,
        String filterJson,
        List<String> dropped,
        boolean increment) {
    private static final String FILE = "iceberg-1.json";
    private static final ObjectMapper JSON = new ObjectMapper();

    Optional<Expression> filter() {
        return Optional.of(filterJson)
                .filter(json -> !json.isEmpty())
                .map(json -> ExpressionParser.fromJson(json, layout.schema()));
    }

    void write(Sink.Staging staging) throws IOException {
        FileSystems.writeWhole(
                new Path(staging.folder(), FILE),
                JSON.writeValueAsString(this),
                FileSystems.of(staging.folder(), staging.configuration()));
    }

    /** Reads the intent from the staging folder. It is empty if the run died before it had prepared the sink. */
    static Optional<WriteIntent> read(Sink.Staging staging) throws IOException {
        Optional<String> json = FileSystems.readWhole(
                new Path(staging.folder(), FILE), FileSystems.of(staging.folder(), staging.configuration()));
        return json.isEmpty() ? Optional.empty() : Optional.of(JSON.readValue(json.get(), WriteIntent.class));
    }
}
