package dev.weir.transforms.group;

import dev.weir.api.Emitter;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.keyed.Stateful;
import dev.weir.api.plugin.TaskContext;
import dev.weir.transforms.table.ResultBuffer;
import dev.weir.transforms.table.StreamState;
import java.io.IOException;

/** An {@link Aggregation} on a stream. */
record RunningTotals(Aggregation aggregation, KeyedOperator sending, StreamState carry, Output output, String layout)
        implements Stateful {
    @Override
    public KeyedOperator.Sender sender(TaskContext task, Shuffle shuffle) throws IOException {
        if (aggregation.measures().keys() == 0) {
            carry.sendEmptyKey(shuffle);
        }
        return sending.sender(task, 0, carry.forBatch(task, shuffle));
    }

    @Override
    public void restore(byte[] entry, TaskContext task, Shuffle shuffle) throws IOException {
        carry.restore(entry, task, shuffle);
    }

    @Override
    public void receive(TaskContext task, Records records, Emitter<Event> emitter, Keeper keeper) throws IOException {
        ResultBuffer groups = aggregation.buffering(task, emitter);
        carry.receive(task, records, keeper, (results, isNew, isOld) -> {
            if (isNew || output == Output.ALL) {
                groups.add(results);
            }
            return results;
        });
        groups.flush();
    }
}
