package dev.weir.transforms.join;

import dev.weir.api.BadRecordException;
import dev.weir.api.Emitter;
import dev.weir.api.Transformation;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.codec.RowCodec;
import dev.weir.values.convert.Values;
import dev.weir.values.hints.Broadcastable;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A hash join. It shuffles or broadcasts only the fields that are needed, and sorts nothing.
 *
 * @param keys each input's keys
 * @param lookup whether a left record takes one right record, and is rejected if there are several that differ
 */
record HashJoin(
        Join.Kind kind,
        List<List<Node>> keys,
        JoinLayout layout,
        @Nullable PairCondition condition,
        boolean lookup) implements Broadcastable {

    /** If there are no keys, gives both sides the same constant key, so that every pair of records matches. */
    HashJoin {
        keys = keys.get(0).isEmpty() ? List.of(List.of(Nodes.TRUE), List.of(Nodes.TRUE)) : keys;
    }

    /** Returns the join's plan, after adding the fields that the condition reads to the flow. The flow must already have the keys. */
    StagePlan plan(FieldFlow flow) {
        if (condition != null) {
            for (int input = 0; input < 2; input++) {
                Schema side = layout.input(input);
                flow.reads(
                        input,
                        condition.pairs().carried(input, condition.node().slots(), kind).stream()
                                .mapToObj(slot -> side.field(slot).name())
                                .toList());
            }
            flow.rejects(flow.rejects() || condition.node().canFail());
        }
        return StagePlan.of(this, layout.schema(), flow);
    }

    /** Whether records of the two sides are put together, if only for the condition. */
    boolean formsPairs() {
        return kind.pairs() || condition != null;
    }

    JoinLayout pairLayout() {
        return condition == null ? layout : condition.pairs();
    }

    @Override
    public Exchange exchange() {
        return Exchange.HASHED;
    }

    /**
     * A task sees only part of the other input, so it cannot tell that a broadcast record has no match. An input therefore cannot be
     * broadcast if the join emits its unmatched records, or if it is the left side of a semi or anti join.
     */
    @Override
    public boolean canBroadcast(int input) {
        return !kind.keepsUnmatched(input) && (input == 1 || kind.pairs());
    }

    RowCodec rows(TaskContext task, int input) {
        BitSet needed = task.neededSlots();
        if (lookup) {
            // A lookup needs every field: a rejected record must be whole, and the dataset's records are compared in
            // every added field.
            needed = new BitSet();
            needed.set(0, layout.schema().size());
        }
        if (condition != null) {
            needed = condition.slots(needed);
        }
        return new RowCodec(pairLayout().carried(input, needed, kind), task.metadata());
    }

    @Override
    public Sender sender(TaskContext task, int input, Shuffle shuffle) {
        return new JoinSender(this, input, task, shuffle);
    }

    @Override
    public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
        BucketJoin join = new BucketJoin(this, task, BatchEmitter.of(emitter));
        while (records.nextBucket()) {
            join.run(records, 0);
        }
    }

    @Override
    public Transformation<Event, Event> probe(TaskContext task, int smallInput, Records small) throws IOException {
        return new BroadcastProbe(this, smallInput, small, task);
    }

    /** Returns the error for a record whose key matches several different records of a lookup's dataset. */
    BadRecordException ambiguous(Batch batch, int row) {
        Batch one = batch.select(new Selection(new int[] {row}, 1));
        String key = Stream.of(KeyedBatch.evaluate(keys.get(0), one, new RowErrors(one))
                        .columns())
                .map(part -> Values.describe(part.value(row)))
                .collect(Collectors.joining(", "));
        return new BadRecordException(
                "ambiguous", "the dataset has several records for the key " + key + ", which differ");
    }
}
