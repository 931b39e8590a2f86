package dev.weir.transforms.group;

import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a window's records in order, and emits each one as soon as all the records that its columns depend on have arrived. */
final class WindowOutput implements Closeable {

    /** The approximate memory that a value takes in a batch, not counting its text. */
    private static final int VALUE_BYTES = 12;

    private final WindowOperator window;
    private final TaskContext task;
    private final BatchEmitter emitter;

    /** The window's columns, and after them one for each expression that a frame compares. */
    private final List<WindowColumn> all;

    private final WindowColumns columns;
    private final @Nullable FrameColumn[] framed;
    private final WindowRows.Cursor[] cursors;
    private final WindowRows.Cursor current;
    private final WindowRows rows;
    private final int width;
    private final Schema extended;
    private final long ahead;
    private final int behind;

    /** The greatest mark among the records rejected since the last accepted one. The next accepted record inherits it. */
    private byte started = WindowColumns.STARTS_GROUP;

    private long emitted;

    WindowOutput(WindowOperator window, TaskContext task, BatchEmitter emitter) {
        this.window = window;
        this.task = task;
        this.emitter = emitter;
        this.all = Stream.concat(
                        window.columns().stream(),
                        window.columns().stream()
                                .flatMap(column -> FrameColumn.frameOf(column).nodes())
                                .distinct()
                                .map(WindowColumn.Neighbour::own))
                .toList();
        this.columns = new WindowColumns(all, task.memory());
        this.width = window.order().ordering().schema().size();
        this.extended = new Schema(
                IntStream.range(0, width + all.size() + 2)
                        .mapToObj(i -> new Field("#" + i, Type.ANY))
                        .toList(),
                Schema.Extent.CLOSED);
        this.rows = new WindowRows(extended, task);
        this.current = rows.new Cursor();
        this.framed = new FrameColumn[window.columns().size()];
        this.cursors = new WindowRows.Cursor[framed.length];
        for (int i = 0; i < framed.length; i++) {
            cursors[i] = rows.new Cursor();
            if (all.get(i).needsWholeGroup()) {
                framed[i] = new FrameColumn(
                        all.get(i),
                        width + i,
                        node -> width + all.lastIndexOf(WindowColumn.Neighbour.own(node)),
                        rows,
                        task.memory() / framed.length);
            }
        }
        int[] steps = all.stream()
                .mapToInt(column -> column instanceof WindowColumn.Neighbour neighbour ? neighbour.steps() : 0)
                .toArray();
        this.ahead = all.stream().anyMatch(WindowColumn::needsWholeGroup)
                ? Long.MAX_VALUE
                : IntStream.of(steps).reduce(0, Math::max);
        this.behind = -IntStream.of(steps).reduce(0, Math::min);
    }

    /**
     * Adds the next records. A record whose arguments cannot be evaluated is rejected, and does not count as part of its group.
     *
     * @param starts a {@link WindowColumns} mark for each row, which says whether it starts a group, a rank or neither
     * @param bytes the size of the encoded records that the batch was decoded from
     */
    void add(Batch batch, byte[] starts, long bytes) throws IOException {
        if (batch.count() == 0) {
            return;
        }
        RowErrors errors = new RowErrors(batch);
        WindowColumns.Argument[] arguments = columns.arguments(batch, errors);
        window.order().requireWholeRecords(errors, task);
        long rowBytes = 2 * bytes / batch.size() + (long) VALUE_BYTES * extended.size();
        int from = 0;
        for (int row = 0; !errors.isEmpty() && row < batch.size(); row++) {
            if (errors.has(row)) {
                accept(batch, arguments, starts, from, row, rowBytes);
                started = (byte) Math.max(started, starts[row]);
                if (started == WindowColumns.STARTS_GROUP) {
                    emitUpTo(rows.end());
                }
                errors.report(batch, row, emitter);
                from = row + 1;
            }
        }
        accept(batch, arguments, starts, from, batch.size(), rowBytes);
    }

    void finish() throws IOException {
        emitUpTo(rows.end());
    }

    private void accept(Batch batch, WindowColumns.Argument[] arguments, byte[] starts, int from, int to, long rowBytes)
            throws IOException {
        if (from == to) {
            return;
        }
        Batch input = batch;
        WindowColumns.Argument[] own = arguments.clone();
        if (to - from < batch.size()) {
            int[] taken = IntStream.range(from, to).toArray();
            input = batch.take(taken, taken.length);
            Arrays.setAll(own, i -> arguments[i].between(from, to, taken));
        }
        byte[] marks = Arrays.copyOfRange(starts, from, to);
        marks[0] = (byte) Math.max(started, marks[0]);
        started = WindowColumns.STARTS_NOTHING;
        long[] numbers = new long[marks.length];
        long[] ranks = new long[marks.length];
        @Nullable Vector[] vectors = input.columns(extended.size());
        System.arraycopy(columns.add(marks, own, numbers, ranks), 0, vectors, width, all.size());
        vectors[vectors.length - 2] = new LongVector(LongVector.Kind.NUMBER, numbers, null);
        vectors[vectors.length - 1] = new LongVector(LongVector.Kind.NUMBER, ranks, null);
        rows.add(input.with(extended.shape(), vectors), rowBytes * marks.length);
        emitUpTo(rows.end() - Math.min(ahead, numbers[numbers.length - 1]));
    }

    private void emitUpTo(long end) throws IOException {
        while (emitted < end) {
            WindowRows.Page page = current.at(emitted);
            long to = Math.min(end, page.end());
            emit(page, page.row(emitted), page.row(to));
            emitted = to;
        }
        rows.dropBefore(emitted - behind);
    }

    private void emit(WindowRows.Page page, int from, int to) throws IOException {
        Batch held = page.batch().select(page.batch().selection().between(from, to));
        Batch input = held.with(window.order().ordering().schema().shape(), held.columns(width));
        RowErrors errors = new RowErrors(input);
        @Nullable Vector[] work = held.columns(extended.size());
        for (int i = 0; i < framed.length; i++) {
            FrameColumn column = framed[i];
            if (column != null) {
                work[width + i] = column.compute(page, from, to);
            } else if (all.get(i) instanceof WindowColumn.Neighbour neighbour) {
                work[width + i] = neighbours(page, input, i, neighbour, errors);
            }
        }
        Batch withColumns = input.with(extended.shape(), work);
        @Nullable Vector[] results = input.columns(window.schema().size());
        for (Map.Entry<Integer, Node> output : window.outputs().entrySet()) {
            results[output.getKey()] = output.getValue().evaluate(withColumns, errors);
        }
        window.order().requireWholeRecords(errors, task);
        errors.emit(input, input.with(window.schema().shape(), results), emitter);
    }

    private Vector neighbours(
            WindowRows.Page page, Batch input, int column, WindowColumn.Neighbour neighbour, RowErrors errors)
            throws IOException {
        VectorBuilder values = new VectorBuilder(input.size());
        int[] alone = new int[input.count()];
        int count = 0;
        for (int i = 0; i < input.count(); i++) {
            int row = input.selection().rows()[i];
            long number = page.numbers()[row] + neighbour.steps();
            long position = page.first() + row + neighbour.steps();
            if (number >= 1 && position < rows.end() && cursors[column].number(position) == number) {
                WindowRows.Page holder = cursors[column].at(position);
                values.copy(row, holder.batch().column(width + column), holder.row(position));
            } else {
                alone[count++] = row;
            }
        }
        Vector fallbacks = neighbour.fallback().evaluate(input.select(new Selection(alone, count)), errors);
        Selection filled = errors.survivors(new Selection(alone, count));
        for (int i = 0; i < filled.count(); i++) {
            values.copy(filled.rows()[i], fallbacks, filled.rows()[i]);
        }
        return values.build();
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }
}
