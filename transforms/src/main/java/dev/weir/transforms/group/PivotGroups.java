package dev.weir.transforms.group;

import dev.weir.api.Emitter;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.TaskContext;
import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.BatchSender;
import java.io.IOException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How a pivot groups its records, whether its values are listed or guessed.
 *
 * @param aggregation has separate measures for each new field, filtered on the column's value
 * @param cells computes the same results faster when there are many fields, or is null if the aggregation runs directly
 */
record PivotGroups(
        Aggregation aggregation,
        Node column,
        PivotValues values,
        @Nullable PivotCells cells) implements Serializable {
    Exchange exchange() {
        return cells == null ? aggregation.exchange() : cells.exchange();
    }

    /** Creates the sender that partially aggregates a task's records before the shuffle. */
    BatchSender sender(TaskContext task, Shuffle shuffle) {
        return cells == null ? aggregation.sender(task, 0, shuffle) : cells.sender(task, shuffle);
    }

    void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
        if (cells == null) {
            aggregation.receive(task, records, emitter);
        } else {
            cells.receive(records, aggregation.measures(), aggregation.buffering(task, emitter));
        }
    }
}
