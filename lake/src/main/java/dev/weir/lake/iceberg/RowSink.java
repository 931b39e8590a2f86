package dev.weir.lake.iceberg;

import dev.weir.api.Destroyable;
import dev.weir.api.UserException;
import dev.weir.api.io.Authenticated;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.Sink;
import dev.weir.api.plugin.Guessing;
import dev.weir.api.plugin.TaskContext;
import dev.weir.connectors.write.ReplacedRows;
import dev.weir.lake.table.Locations;
import dev.weir.lake.table.RowFitter;
import dev.weir.lake.table.SchemaChange;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchWriter;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/**
 * The step that writes a sink's records as a table's data files.
 *
 * @param replaced the condition that every row must meet, or null unless the sink has a {@code replace-where}
 * @param deleted the condition that marks a merge's change as a deletion, or null if there is none
 * @param updatesRows whether a row takes the place of one in the table, and so needs every column
 */
record RowSink(
        FileLayout layout,
        SchemaChange change,
        @Nullable ReplacedRows replaced,
        @Nullable ReplacedRows deleted,
        boolean updatesRows)
        implements Sink, Guessing, Authenticated {
    @Override
    public Optional<Revision> verify(List<Serializable> findings) {
        return change.verify(findings);
    }

    @Override
    public EventWriter open(Staging staging, String attempt, TaskContext task) {
        RowFitter fitter = new RowFitter(change, layout.columns(), replaced, task);
        DataFileWriter files = new DataFileWriter(layout, attempt, task, staging.configuration());
        List<String> lacking = IntStream.range(0, updatesRows ? change.schema().size() : 0)
                .filter(column -> change.sourceOf(column) < 0)
                .mapToObj(column -> change.schema().field(column).name())
                .toList();
        class Writer implements BatchWriter, Destroyable {
            private String message = "";

            @Override
            public void write(Batch batch, Rejects rejects) throws IOException {
                Batch kept = batch;
                if (deleted != null) {
                    RowErrors errors = new RowErrors(batch);
                    Selection removed = deleted.select(batch, errors);
                    errors.report(batch, rejects, (from, to) -> {});
                    task.metrics().count("marked for deletion", removed.count());
                    kept = batch.select(batch.selection().without(removed));
                }
                if (kept.count() > 0 && !lacking.isEmpty()) {
                    throw new UserException("a merge replaces whole rows, and the changes lack the table's " + lacking
                            + ", whose values would be lost. Give each change every column, null if that is meant.");
                }
                fitter.fit(kept, rejects, rows -> files.write(rows, rejects));
            }

            @Override
            public void finish() throws IOException {
                message = fitter.isWanted() ? TaskFiles.format(files.finish(), layout.spec()) : "";
            }

            @Override
            public String commitMessage() {
                return message;
            }

            @Override
            public void destroy() throws IOException {
                files.close();
            }
        }
        return new Writer();
    }

    @Override
    public void addTokens(Credentials credentials, Configuration configuration) throws IOException {
        Locations.addTokens(layout.folder(), credentials, configuration);
    }
}
