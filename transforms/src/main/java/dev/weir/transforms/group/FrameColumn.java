package dev.weir.transforms.group;

import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.codec.ValueOrder;
import java.io.IOException;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Computes, record by record, a window column that needs the whole group. Both ends of the frame move along with the current record. */
final class FrameColumn {

    private final WindowColumn column;
    private final int slot;
    private final WindowRows rows;
    private final EdgeFinder starts;
    private final EdgeFinder ends;
    private final WindowRows.Cursor entering;
    private final WindowRows.Cursor leaving;
    private final @Nullable WindowValue value;
    private long groupStart;
    private long groupEnd;

    /** The position of the first record that has been added to {@code value}. {@code to} is the position after the last. */
    private long from;

    private long to;

    /**
     * @param slot the slot that holds the column's argument
     * @param slots returns the slot that holds each expression of the column's frame
     */
    FrameColumn(WindowColumn column, int slot, ToIntFunction<Node> slots, WindowRows rows, long memory) {
        this.column = column;
        this.slot = slot;
        this.rows = rows;
        Frame frame = frameOf(column);
        this.starts = new EdgeFinder(frame.start(), false, slots);
        this.ends = new EdgeFinder(frame.end(), true, slots);
        this.entering = rows.new Cursor();
        this.leaving = rows.new Cursor();
        this.value = column instanceof WindowColumn.Framed framed
                ? WindowValue.of(framed.measure(), !(frame.start() instanceof Frame.Unbounded), memory)
                : null;
    }

    static Frame frameOf(WindowColumn column) {
        if (column instanceof WindowColumn.Framed framed) {
            return framed.frame();
        } else if (column instanceof WindowColumn.Nth nth) {
            return nth.frame();
        }
        return column == WindowColumn.Place.LAST_PEER ? Frame.WITH_PEERS : Frame.WHOLE_GROUP;
    }

    /**
     * Computes the column for a range of a page's rows. The range must directly follow that of the previous call, and the groups of its
     * rows must be complete.
     */
    Vector compute(WindowRows.Page page, int firstRow, int endRow) throws IOException {
        VectorBuilder results = new VectorBuilder(page.batch().size());
        for (int row = firstRow; row < endRow; row++) {
            if (page.numbers()[row] == 1) {
                startGroup(page.first() + row);
            }
            long start = starts.find(page, row);
            long end = Math.max(start, ends.find(page, row));
            if (value != null) {
                move(value, start, end);
                value.result(results, row);
            } else if (column instanceof WindowColumn.Nth nth) {
                long position = nth.number() < 0 ? end - 1 : start + nth.number() - 1;
                if (position < start || position >= end) {
                    results.setNull(row);
                } else {
                    WindowRows.Page holder = entering.at(position);
                    results.copy(row, holder.batch().column(slot), holder.row(position));
                }
            } else {
                results.setNumber(row, end - start, 0);
            }
        }
        return results.build();
    }

    private void startGroup(long position) throws IOException {
        groupStart = position;
        groupEnd = position + 1;
        while (groupEnd < rows.end() && entering.number(groupEnd) != 1) {
            groupEnd++;
        }
        starts.position = position;
        ends.position = position;
        from = position;
        to = position;
        if (value != null) {
            value.clear();
        }
    }

    private void move(WindowValue held, long start, long end) throws IOException {
        if (start < from || end < to || (start >= to && start > from)) {
            held.clear();
            from = start;
            to = start;
        }
        for (; from < start; from++) {
            WindowRows.Page page = leaving.at(from);
            held.remove(page.batch().column(slot), page.row(from));
        }
        for (; to < end; to++) {
            WindowRows.Page page = entering.at(to);
            held.add(page.batch().column(slot), page.row(to));
        }
    }

    /** Finds the position of a frame's first record or, for the end edge, the position after its last record. */
    private final class EdgeFinder {
        private final Frame.Edge edge;
        private final boolean isEnd;
        private final int keySlot;
        private final int limitSlot;
        private final WindowRows.Cursor cursor = rows.new Cursor();
        private long position;
        private @Nullable Object lastLimit;

        EdgeFinder(Frame.Edge edge, boolean isEnd, ToIntFunction<Node> slots) {
            this.edge = edge;
            this.isEnd = isEnd;
            this.keySlot = edge instanceof Frame.Range range ? slots.applyAsInt(range.key()) : -1;
            this.limitSlot = edge instanceof Frame.Range range ? slots.applyAsInt(range.limit()) : -1;
        }

        long find(WindowRows.Page page, int row) throws IOException {
            if (edge instanceof Frame.Unbounded) {
                return isEnd ? groupEnd : groupStart;
            } else if (edge instanceof Frame.Rows counted) {
                return Math.max(
                        groupStart, Math.min(groupEnd, page.first() + row + counted.offset() + (isEnd ? 1 : 0)));
            } else if (edge instanceof Frame.Groups groups) {
                return byRank(page.ranks()[row] + groups.offset());
            }
            Object limit = page.batch().column(limitSlot).value(row);
            return limit == null ? byRank(page.ranks()[row]) : byKey((Frame.Range) edge, limit);
        }

        private long byRank(long rank) throws IOException {
            long first = isEnd ? rank + 1 : rank;
            while (position < groupEnd && cursor.rank(position) < first) {
                position++;
            }
            return position;
        }

        private long byKey(Frame.Range range, Object limit) throws IOException {
            // The limit can move backwards: near the end of a month, subtracting a month from a later time may give an
            // earlier result.
            boolean goesBack = lastLimit != null && order(range, limit, lastLimit) < 0;
            lastLimit = limit;
            while (goesBack && position > groupStart && !isBefore(range, position - 1, limit)) {
                position--;
            }
            while (position < groupEnd && isBefore(range, position, limit)) {
                position++;
            }
            return position;
        }

        private boolean isBefore(Frame.Range range, long other, Object limit) throws IOException {
            Object key = cursor.value(keySlot, other);
            return key == null ? range.nullsFirst() : order(range, key, limit) < (isEnd ? 1 : 0);
        }

        private int order(Frame.Range range, Object first, Object second) {
            return range.descending() ? ValueOrder.compare(second, first) : ValueOrder.compare(first, second);
        }
    }
}
