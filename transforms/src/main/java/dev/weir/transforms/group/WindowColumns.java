package dev.weir.transforms.group;

import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.util.Arrays;
import java.util.List;

/** Works out the columns of a window that depend only on the records so far: numbers, ranks and running measures. */
final class WindowColumns {
    /** Marks a record that has the same group and rank as the previous record. A greater mark implies the lesser ones. */
    static final byte STARTS_NOTHING = 0;

    static final byte STARTS_RANK = 1;
    static final byte STARTS_GROUP = 2;

    private final List<WindowColumn> columns;
    private final WindowValue[] running;
    private long number;
    private long rank;
    private long denseRank;

    /**
     * The values of one column's argument for the rows of a batch.
     *
     * @param counted the rows that pass the measure's filter
     */
    record Argument(Vector values, Selection counted) {
        static final Argument NONE = new Argument(ConstantVector.NULL, Selection.NONE);

        /** Returns the argument for the rows from {@code from} up to {@code to}, renumbered from zero. {@code rows} lists those rows. */
        Argument between(int from, int to, int[] rows) {
            Selection within = counted.between(from, to);
            int[] shifted = new int[within.count()];
            Arrays.setAll(shifted, i -> within.rows()[i] - from);
            return new Argument(values.take(rows, to - from), new Selection(shifted, shifted.length));
        }
    }

    WindowColumns(List<WindowColumn> columns, long memory) {
        this.columns = columns;
        this.running = new WindowValue[columns.size()];
        for (int i = 0; i < running.length; i++) {
            if (columns.get(i) instanceof WindowColumn.Running each) {
                running[i] = WindowValue.of(each.measure(), false, memory / columns.size());
            }
        }
    }

    Argument[] arguments(Batch batch, RowErrors errors) {
        Argument[] arguments = new Argument[columns.size()];
        for (int i = 0; i < arguments.length; i++) {
            if (columns.get(i) instanceof WindowColumn.Neighbour neighbour) {
                arguments[i] = new Argument(neighbour.value().evaluate(batch, errors), batch.selection());
            } else if (columns.get(i) instanceof WindowColumn.Running each) {
                Node filter = each.measure().filter();
                Selection counted = filter == null ? batch.selection() : filter.select(batch, errors);
                arguments[i] = new Argument(each.measure().argument().evaluate(batch.select(counted), errors), counted);
            } else if (columns.get(i) instanceof WindowColumn.Framed framed) {
                arguments[i] = new Argument(framed.measure().argument().evaluate(batch, errors), batch.selection());
            } else if (columns.get(i) instanceof WindowColumn.Nth nth) {
                arguments[i] = new Argument(nth.value().evaluate(batch, errors), batch.selection());
            } else {
                arguments[i] = Argument.NONE;
            }
        }
        return arguments;
    }

    /**
     * Processes the next rows, and returns a vector for each column. For a column that needs other rows, the vector holds only the column's
     * argument.
     *
     * @param numbers receives each row's number in its group
     * @param denseRanks receives each row's dense rank
     */
    Vector[] add(byte[] starts, Argument[] arguments, long[] numbers, long[] denseRanks) {
        long[] ranks = new long[numbers.length];

        number(starts, numbers, ranks, denseRanks);
        Vector[] results = new Vector[columns.size()];
        for (int i = 0; i < results.length; i++) {
            if (columns.get(i) instanceof WindowColumn.Place place) {
                long[] values = switch (place) {
                    case ROW_NUMBER, GROUP_SIZE, LAST_PEER -> numbers;
                    case RANK -> ranks;
                    case DENSE_RANK -> denseRanks;
                };
                results[i] = new LongVector(LongVector.Kind.NUMBER, values, null);
            } else {
                results[i] = running[i] == null ? arguments[i].values() : run(running[i], arguments[i], numbers);
            }
        }
        return results;
    }

    private void number(byte[] starts, long[] numbers, long[] ranks, long[] denseRanks) {
        for (int row = 0; row < numbers.length; row++) {
            if (starts[row] == STARTS_GROUP) {
                number = 0;
                denseRank = 0;
            }
            number++;
            if (starts[row] != STARTS_NOTHING) {
                rank = number;
                denseRank++;
            }
            numbers[row] = number;
            ranks[row] = rank;
            denseRanks[row] = denseRank;
        }
    }

    private static Vector run(WindowValue measure, Argument argument, long[] numbers) {
        VectorBuilder results = new VectorBuilder(numbers.length);
        Selection counted = argument.counted();
        for (int row = 0, next = 0; row < numbers.length; row++) {
            if (numbers[row] == 1) {
                measure.clear();
            }
            if (next < counted.count() && counted.rows()[next] == row) {
                measure.add(argument.values(), row);
                next++;
            }
            measure.result(results, row);
        }
        return results.build();
    }
}
