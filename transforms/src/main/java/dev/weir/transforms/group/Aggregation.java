package dev.weir.transforms.group;

import dev.weir.api.Emitter;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.keyed.Stateful;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.eval.Node;
import dev.weir.transforms.order.TextOrderCheck;
import dev.weir.transforms.table.HashMerge;
import dev.weir.transforms.table.KeyFormat;
import dev.weir.transforms.table.ResultBuffer;
import dev.weir.transforms.table.StreamState;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.BatchSender;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Groups records and computes one record for each group.
 *
 * @param outputs the expression of each output field, evaluated on a batch whose slots are the measures' results
 * @param carry keeps the groups' totals from one batch of a stream to the next
 * @param output which groups each batch of a stream emits
 * @param layout a description of what is computed, which identifies the format of a stream's stored state
 */
record Aggregation(
        Measures measures, List<Node> outputs, Schema schema, StreamState carry, Stateful.Output output, String layout)
        implements KeyedOperator, TextOrderCheck {
    @Override
    public Exchange exchange() {
        return measures.keys() == 0 ? Exchange.SINGLE : measures.isOrdered() ? Exchange.SORTED : Exchange.HASHED;
    }

    @Override
    public BatchSender sender(TaskContext task, int input, Shuffle shuffle) {
        return measures.sender(keyFormat(), task, shuffle);
    }

    KeyFormat keyFormat() {
        return measures.isOrdered() ? new KeyFormat(measures.keys()) : KeyFormat.PLAIN;
    }

    @Override
    public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
        if (exchange() == Exchange.HASHED) {
            new HashMerge(measures.folds(), task, emitting(emitter)).run(records);
        } else {
            ResultBuffer groups = buffering(task, emitter);
            new SortedMerge(measures, groups::add).run(records);
            groups.flush();
        }
    }

    private GroupEmitter emitting(Emitter<Event> emitter) {
        return new GroupEmitter(outputs, schema, BatchEmitter.of(emitter));
    }

    /** Returns a buffer that turns each group's results into an output record. The caller must flush it at the end. */
    ResultBuffer buffering(TaskContext task, Emitter<Event> emitter) {
        return new ResultBuffer(measures.list().size(), task, emitting(emitter));
    }

    @Override
    public Optional<Stateful> onStream() {
        return Optional.of(runningTotals(this));
    }

    /**
     * Returns the streaming form of this aggregation, and fails if a measure would need every value of the stream.
     *
     * @param sending the operator whose senders take the stream's records: this aggregation, or an operator that wraps it
     */
    Stateful runningTotals(KeyedOperator sending) {
        if (measures.isOrdered()) {
            throw new UserException(
                    "would have to keep every value of a stream for its median, percentile, mode, array_agg, string_agg or distinct aggregate. To count distinct values, put a dedup before it.");
        }
        return new RunningTotals(this, sending, carry, output, layout);
    }
}
