package dev.weir.transforms.order;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.TaskContext;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchSender;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.codec.RowCodec;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Keeps a task's first records in a heap, whose head is the last of them in the order. For nearly every row, the first sort term alone
 * shows that it comes after the head, and then no other column of the row is read.
 */
final class TopSender implements BatchSender {
    private static final int ENTRY_BYTES = 128;

    private final RowOrder order;
    private final int most;
    private final TaskContext task;
    private final Shuffle shuffle;
    private final boolean mayReject;
    private final RowCodec rows;
    private final Comparator<ByteReader> tieBreaker;
    private final PriorityQueue<Entry> kept = new PriorityQueue<>((a, b) -> compare(b, a));
    private final ByteWriter key = new ByteWriter();
    private final ByteWriter value = new ByteWriter();
    private long bytes;
    private long unsent;

    private record Entry(ByteWriter key, ByteWriter value) {
        long bytes() {
            return (long) ENTRY_BYTES + key.size() + value.size();
        }
    }

    TopSender(RowOrder order, int most, TaskContext task, Shuffle shuffle) {
        this.order = order;
        this.most = most;
        this.task = task;
        this.shuffle = shuffle;
        this.mayReject = order.namedSlots().stream().anyMatch(order::mayBeJson);
        this.rows = order.rows(task);
        this.tieBreaker = order.tieBreaker(task);
    }

    private int compare(Entry a, Entry b) {
        int byKey = a.key().compareTo(b.key());
        return byKey != 0 ? byKey : tieBreaker.compare(ByteReader.of(a.value()), ByteReader.of(b.value()));
    }

    @Override
    public void send(Batch batch, Rejects rejects) throws IOException {
        RowErrors errors = new RowErrors(batch);
        if (mayReject) {
            // Check every row's terms, so that a bad record is rejected even if it would not have been among the first.
            order.namedKeys(batch, errors);
        }
        Batch left = order.accepted(batch, errors, rejects, task);
        unsent += left.count();
        if (kept.size() == most) {
            left = withinFirstTerm(left, errors);
        }
        if (kept.size() == most && left.count() > 0 && order.named() > 1) {
            left = within(left, order.namedKeys(left, errors));
        }
        if (left.count() > 0) {
            offer(left);
        }
    }

    private Batch withinFirstTerm(Batch batch, RowErrors errors) {
        Ordering.Term first = order.ordering().terms().get(0);
        RowOrder.Keys term = new RowOrder.Keys(List.of(first), batch, errors);
        if (!(term.values(0) instanceof LongVector longs) || longs.nulls() != null) {
            return within(batch, term);
        }
        // The longs compare as the values do. Once a row is found to come after the heap's head, rows with the same or
        // a later long are
        // dropped without encoding a key.
        long[] values = longs.values();
        long reversal = first.descending() ? -1 : 0;
        long latest = Long.MAX_VALUE;
        int[] rows = batch.selection().rows();
        int[] within = new int[batch.count()];
        int count = 0;
        for (int i = 0; i < within.length; i++) {
            long value = values[rows[i]] ^ reversal;
            if (value <= latest && !isBeyond(term, rows[i])) {
                within[count++] = rows[i];
            } else if (value <= latest && value > Long.MIN_VALUE) {
                latest = value - 1;
            }
        }
        return batch.select(new Selection(within, count));
    }

    /** Drops the rows that these leading terms put after the last record kept. */
    private Batch within(Batch batch, RowOrder.Keys terms) {
        return batch.select(batch.selection().filter(row -> !isBeyond(terms, row)));
    }

    private boolean isBeyond(RowOrder.Keys terms, int row) {
        key.clear();
        terms.write(row, key);
        return isBeyond(key);
    }

    /** Whether every key that starts with these terms comes after the last record kept. */
    private boolean isBeyond(ByteWriter start) {
        ByteWriter last = kept.element().key();
        int length = Math.min(start.size(), last.size());
        return Arrays.compareUnsigned(start.array(), 0, length, last.array(), 0, length) > 0;
    }

    private void offer(Batch batch) throws IOException {
        RowOrder.Keys named = order.namedKeys(batch, new RowErrors(batch));
        RowOrder.Keys ties = order.tieKeys(batch);
        RowCodec.Encoder encoder = rows.encoder(batch);
        int[] selected = batch.selection().rows();
        int last = batch.count() - 1;
        // If the input is in reverse order, each row would evict another from the heap. So start at the end of the
        // batch that sorts first.
        key.clear();
        named.write(selected[0], key);
        ByteWriter lastKey = new ByteWriter();
        named.write(selected[last], lastKey);
        boolean backwards = lastKey.compareTo(key) < 0;
        for (int i = 0; i <= last; i++) {
            int row = selected[backwards ? last - i : i];
            key.clear();
            named.write(row, key);
            ties.write(row, key);
            if (kept.size() < most || !isBeyond(key)) {
                value.clear();
                encoder.write(row, value);
                keep(new Entry(copy(key), copy(value)));
            }
        }
    }

    private static ByteWriter copy(ByteWriter bytes) {
        ByteWriter copy = new ByteWriter(bytes.size());
        copy.write(bytes);
        return copy;
    }

    private void keep(Entry entry) throws IOException {
        kept.add(entry);
        bytes += entry.bytes();
        if (kept.size() > most) {
            bytes -= kept.remove().bytes();
        }
        if (bytes > task.memory()) {
            flush();
        }
    }

    /**
     * Sends the kept records and empties the heap. The reducer drops any surplus, so flushing early when memory is full only costs time.
     */
    private void flush() throws IOException {
        for (Entry entry : kept) {
            shuffle.send(0, entry.key(), entry.value());
        }
        unsent -= kept.size();
        kept.clear();
        bytes = 0;
    }

    @Override
    public void finish() throws IOException {
        flush();
        task.leftOut(unsent);
    }
}
