package dev.weir.transforms.group;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.TaskContext;
import dev.weir.transforms.table.KeyFormat;
import dev.weir.transforms.table.KeyLookup;
import dev.weir.transforms.table.KeyTable;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchSender;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** Looks up each record's value in a pivot's column before the record is grouped. */
abstract class PivotSender implements BatchSender {
    /** The table of values seen is only a cache, so it is replaced by an empty one when it exceeds this size. */
    private static final long MOST_TABLE_BYTES = 2 << 20;

    private final PivotGroups pivot;
    private final BatchSender groups;
    private final NavigableMap<@Nullable Object, Integer> known;
    private final KeyLookup lookup = new KeyLookup(KeyFormat.PLAIN, true, MOST_TABLE_BYTES);
    private KeyTable met = new KeyTable();

    /** For each value in the table, its number among the pivot's values, or -1. */
    private int[] numbers = {};

    private long unlisted;
    private boolean hasStopped;

    PivotSender(PivotGroups pivot, TaskContext task, Shuffle shuffle) {
        this.pivot = pivot;
        this.groups = pivot.sender(task, shuffle);
        this.known = pivot.values().numbered();
    }

    /** Is called at least once for each distinct value of the column. Returns false to skip that record and all later ones. */
    abstract boolean meet(@Nullable Object value);

    /** @param unlistedRecords how many records were grouped though their value has no field */
    abstract void finished(long unlistedRecords);

    @Override
    public final void send(Batch batch, Rejects rejects) throws IOException {
        RowErrors errors = new RowErrors(batch);
        Vector column = pivot.column().evaluate(batch, errors).decoded();
        errors.report(batch, rejects, (from, to) -> {
            if (!hasStopped) {
                send(batch, column, batch.selection().between(from, to), rejects);
            }
        });
    }

    private void send(Batch batch, Vector column, Selection rows, Rejects rejects) throws IOException {
        met = met.bytes() > MOST_TABLE_BYTES ? new KeyTable() : met;
        int oldValues = met.size();
        int[] found = lookup.find(met, new Vector[] {column}, rows);
        int count = met.size() > oldValues ? meetNewValues(column, rows, found, oldValues) : rows.count();
        long[] cells = new long[batch.size()];
        byte[] nulls = new byte[batch.size()];
        int missing = 0;
        for (int i = 0; i < count; i++) {
            int number = numbers[found[i]];
            cells[rows.rows()[i]] = number;
            nulls[rows.rows()[i]] = (byte) (number >>> 31);
            missing += number >>> 31;
        }
        unlisted += missing;
        Batch grouped = batch.select(new Selection(rows.rows(), count));
        if (pivot.cells() != null) {
            grouped = pivot.cells()
                    .extend(grouped, new LongVector(LongVector.Kind.NUMBER, cells, missing == 0 ? null : nulls));
        }
        if (count > 0) {
            groups.send(grouped, new Rejects() {
                @Override
                public void reject(Batch extended, int row, BadRecordException reason) throws IOException {
                    unlisted -= nulls[row];
                    rejects.reject(batch, row, reason);
                }

                @Override
                public void fail(Batch extended, int row, UserException fault) throws IOException {
                    rejects.fail(batch, row, fault);
                }
            });
        }
    }

    /**
     * Calls {@link #meet} for each value that is new to the table, and returns how many of the rows to process. It relies on the table
     * numbering values in the order in which they first occur.
     */
    private int meetNewValues(Vector column, Selection rows, int[] found, int oldValues) {
        numbers = Arrays.copyOf(numbers, met.size());
        for (int i = 0, next = oldValues; i < rows.count(); i++) {
            if (found[i] == next) {
                Object value = column.value(rows.rows()[i]);
                numbers[next++] = known.getOrDefault(value, -1);
                if (!meet(value)) {
                    hasStopped = true;
                    return i;
                }
            }
        }
        return rows.count();
    }

    @Override
    public final void finish() throws IOException {
        groups.finish();
        finished(unlisted);
    }
}
