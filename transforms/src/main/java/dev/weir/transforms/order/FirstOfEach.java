package dev.weir.transforms.order;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Emitter;
import dev.weir.api.event.Event;
import dev.weir.api.event.FieldRef;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.TaskContext;
import dev.weir.expressions.eval.Node;
import dev.weir.transforms.table.Combiner;
import dev.weir.transforms.table.Fold;
import dev.weir.transforms.table.HashMerge;
import dev.weir.transforms.table.KeyFormat;
import dev.weir.transforms.table.SeenRows;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchSender;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * Keeps the first record of each key in an order, by taking the least of their {@link RankedRecords} encodings. Mappers already drop the
 * records that they can tell are not first.
 *
 * @param isWholeRecord whether every field is a key, so that the records of one key differ only in representation, as 1.0 and 1.00 do
 * @param isKept whether a stream may store the encoded records as its state
 */
record FirstOfEach(List<FieldRef> keys, RowOrder order, boolean isWholeRecord, boolean isKept)
        implements KeyedOperator {
    static final List<Fold> LEAST = List.of(Fold.MIN);

    @Override
    public Exchange exchange() {
        return Exchange.HASHED;
    }

    @Override
    public Sender sender(TaskContext task, int input, Shuffle shuffle) {
        RankedRecords ranked = new RankedRecords(order, isKept, task);
        SeenRows seen = new SeenRows(task.memory() / 4);
        Combiner combiner =
                new Combiner(ranked.folds(), 0, KeyFormat.PLAIN, task.memory() - task.memory() / 4, shuffle);
        List<Node> keyNodes = keys.stream().map(Node::of).toList();
        BatchSender sender = new BatchSender() {
            @Override
            public void send(Batch arrived, Rejects rejects) throws IOException {
                RowErrors errors = new RowErrors(arrived);
                Vector[] keyColumns = RankedRecords.evaluate(keyNodes, arrived, errors);
                Vector[] terms = ranked.terms(arrived, errors);
                Batch batch = order.accepted(arrived, errors, rejects, task);
                Selection rows = isWholeRecord ? unseen(seen, batch, task) : batch.selection();
                combiner.add(keyColumns, rows, ranked.of(batch, terms));
            }

            @Override
            public void finish() throws IOException {
                combiner.flush();
            }
        };
        return TextOrderCheck.sampling(sender, order.ordering().texts(), task);
    }

    /**
     * Returns the rows that are not known to be exact copies of earlier rows. An absent value differs from null here. Metadata also tells
     * records apart, so a batch whose metadata is not the task's own is returned whole.
     */
    private static Selection unseen(SeenRows seen, Batch batch, TaskContext task) {
        if (batch.origins().each() != null || !batch.origins().usual().equals(task.metadata())) {
            return batch.selection();
        }
        Vector[] columns = new Vector[batch.shape().size()];
        Arrays.setAll(columns, batch::column);
        return seen.unseen(columns, batch.selection());
    }

    @Override
    public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
        RankedRecords ranked = new RankedRecords(order, isKept, task);
        RankedRecords.Output output = ranked.output(emitter);
        new HashMerge(ranked.folds(), task, results -> {
                    for (int row = 0; row < results.size(); row++) {
                        output.add((byte[]) requireNonNull(results.column(0).value(row)));
                    }
                })
                .run(records);
        output.flush();
    }
}
