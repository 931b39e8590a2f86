package dev.weir.transforms.record;

import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.eval.Evaluation;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Emits several records for each input record, one for each list of expressions. It serves {@code unpivot}, grouping sets and
 * {@code values}.
 *
 * @param kept the input slots that come first in every output record
 * @param alternatives for each output record, the expressions of its other fields
 * @param keepsOrder whether the outputs of one input record are emitted together. Otherwise a batch's outputs are emitted list by list,
 *     which avoids copying
 */
public record Expand(Schema schema, int[] kept, List<List<Node>> alternatives, boolean keepsOrder)
        implements Evaluating {

    public StagePlan step(Schema input) {
        FieldFlow flow = new FieldFlow()
                .rejects(expressions().stream().anyMatch(value -> !(value instanceof Node.Slot) && value.canFail()));
        for (int slot = 0; slot < kept.length; slot++) {
            flow.feeds(
                    schema.field(slot).name(),
                    0,
                    List.of(input.field(kept[slot]).name()));
        }
        for (List<Node> values : alternatives) {
            for (int i = 0; i < values.size(); i++) {
                List<String> fields = Nodes.fields(values.get(i), input);
                flow.feeds(schema.field(kept.length + i).name(), 0, fields).reads(0, fields);
            }
        }
        return StagePlan.of(this, schema, flow);
    }

    @Override
    public List<Node> expressions() {
        return alternatives.stream().flatMap(List::stream).toList();
    }

    @Override
    public void transform(Batch input, Evaluation run, BatchEmitter emitter) throws IOException {
        List<Batch> outputs = new ArrayList<>();
        for (List<Node> values : alternatives) {
            @Nullable Vector[] columns = input.project(schema.shape(), kept).columns(schema.size());
            for (int i = 0; i < values.size(); i++) {
                columns[kept.length + i] = PathColumns.contents(values.get(i), run);
            }
            outputs.add(input.with(schema.shape(), columns));
        }
        run.errors().report(input, emitter, (from, to) -> {
            Selection rows = input.selection().between(from, to);
            if (keepsOrder) {
                interleave(outputs, rows, emitter);
            } else {
                for (Batch output : outputs) {
                    emitter.emit(output.select(rows));
                }
            }
        });
    }

    private void interleave(List<Batch> outputs, Selection rows, BatchEmitter emitter) throws IOException {
        int each = outputs.size();
        int step = Math.max(1, Math.min(rows.count(), TaskContext.DEFAULT_BATCH_ROWS) / each);
        for (int first = 0; first < rows.count(); first += step) {
            int start = first;
            int[] sources = new int[Math.min(step, rows.count() - first) * each];
            Arrays.setAll(sources, i -> rows.rows()[start + i / each]);
            Batch taken = outputs.get(0).take(sources, sources.length);
            @Nullable Vector[] columns = taken.columns(schema.size());
            for (int slot = kept.length; slot < columns.length; slot++) {
                VectorBuilder column = new VectorBuilder(sources.length);
                for (int i = 0; i < sources.length; i++) {
                    column.copy(i, outputs.get(i % each).column(slot), sources[i]);
                }
                columns[slot] = column.build();
            }
            emitter.emit(taken.with(schema.shape(), columns));
        }
    }
}
