package dev.weir.transforms.order;

import dev.weir.api.Emitter;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.TaskContext;
import java.io.IOException;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Optional;

/** A sort of which only the first {@code rows} records are wanted. Each task sends its own first records to a single reducer. */
record Top(RowOrder order, int rows) implements KeyedOperator, TextOrderCheck {
    /** For more records than this, keeping them in a heap is no cheaper than sorting all. */
    static final int MOST_ROWS = 100_000;

    @Override
    public Exchange exchange() {
        return Exchange.SINGLE;
    }

    @Override
    public Optional<BitSet> eagerSlots() {
        return Optional.of(order.namedSlots());
    }

    @Override
    public Sender sender(TaskContext task, int input, Shuffle shuffle) {
        return TextOrderCheck.sampling(
                new TopSender(order, rows, task, shuffle), order.ordering().texts(), task);
    }

    @Override
    public Optional<Comparator<ByteReader>> tieBreaker(TaskContext task) {
        return Optional.of(order.tieBreaker(task));
    }

    @Override
    public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
        task.leftOut(SortedRows.emit(
                records, 0, rows, order.rows(task), order.ordering().schema().shape(), task, emitter));
    }
}
