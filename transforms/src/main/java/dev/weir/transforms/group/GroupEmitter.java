package dev.weir.transforms.group;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.eval.Node;
import dev.weir.transforms.table.GroupResults;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the output records of a stage that groups, from the results of its measures. */
record GroupEmitter(List<Node> outputs, Schema schema, BatchEmitter emitter) implements GroupResults {
    @Override
    public void accept(Batch results) throws IOException {
        RowErrors errors = new RowErrors(results);
        Vector[] columns = new Vector[outputs.size()];
        // For each row, the number of fields that were evaluated before its first error.
        int[] evaluated = new int[results.size()];
        for (int slot = 0; slot < columns.length; slot++) {
            boolean hadNoErrors = errors.isEmpty();
            columns[slot] = outputs.get(slot).evaluate(results, errors);
            for (int row = 0; !errors.isEmpty() && row < evaluated.length; row++) {
                evaluated[row] = !errors.has(row) ? slot + 1 : hadNoErrors ? slot : evaluated[row];
            }
        }
        Batch output = results.with(schema.shape(), columns);
        errors.report(
                output,
                new GroupRejects(evaluated, schema, emitter),
                (from, to) -> emitter.emit(output.select(output.selection().between(from, to))));
    }

    /** Rejects a group for which an output field failed. The rejected record holds the fields before that one, including the keys. */
    private record GroupRejects(int[] evaluated, Schema schema, BatchEmitter emitter) implements Rejects {
        @Override
        public void reject(Batch output, int row, BadRecordException reason) throws IOException {
            @Nullable Object[] slots = new Object[schema.size()];
            for (int slot = 0; slot < evaluated[row]; slot++) {
                slots[slot] = output.undecoded(slot).value(row);
            }
            emitter.emitError(reason.inField(schema.field(evaluated[row]).name())
                    .rejecting(new Event(schema.shape(), slots, output.origins().metadata(row))));
        }

        @Override
        public void fail(Batch output, int row, UserException fault) throws IOException {
            emitter.fail(output, row, fault);
        }
    }
}
