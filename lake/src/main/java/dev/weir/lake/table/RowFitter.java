package dev.weir.lake.table;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.connectors.write.Digits;
import dev.weir.connectors.write.ReplacedRows;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns one task's records into rows of a table. A value that does not fit its column fails the run, or makes the run plan another round
 * with a wider column.
 */
public final class RowFitter {
    private final SchemaChange change;
    private final List<TableColumn> columns;
    private final @Nullable ReplacedRows replaced;
    private final TaskContext task;
    private final Predicate<Batch> scalesHold;
    private final int[] sources;
    private boolean isWanted = true;

    /** @param columns the columns of {@link SchemaChange#schema} */
    public RowFitter(
            SchemaChange change, List<TableColumn> columns, @Nullable ReplacedRows replaced, TaskContext task) {
        this.change = change;
        this.columns = columns;
        this.replaced = replaced;
        this.task = task;
        Digits own = change.digits().copy();
        this.scalesHold = own.observer(change.unscaled());
        this.sources = IntStream.range(0, columns.size()).map(change::sourceOf).toArray();
        task.report(own);
    }

    /** Takes rows in the table's columns. */
    public interface Rows {
        void write(Batch rows) throws IOException;
    }

    /**
     * Converts a batch to the table's columns and passes it to {@code out}. Once a guess at the column types has proved wrong, the rows are
     * of no use, so it only records the types that the remaining rows need.
     */
    public void fit(Batch given, Rejects rejects, Rows out) throws IOException {
        Schema schema = change.schema();
        Batch arranged = given.project(schema.shape(), sources);
        isWanted &= scalesHold.test(arranged);
        if (!isWanted) {
            return;
        }
        RowErrors errors = new RowErrors(given);
        @Nullable Vector[] fitted = new Vector[columns.size()];
        for (int slot = 0; slot < fitted.length; slot++) {
            fitted[slot] = fit(arranged, slot, errors);
        }
        Batch rows = arranged.with(schema.shape(), fitted);
        if (isWanted) {
            if (replaced != null) {
                replaced.requireInside(rows, errors);
            }
            errors.report(
                    given,
                    rejects,
                    (from, to) -> out.write(rows.select(rows.selection().between(from, to))));
        }
    }

    private Vector fit(Batch arranged, int slot, RowErrors errors) {
        TableColumn column = columns.get(slot);
        Type from = sources[slot] < 0
                ? column.type()
                : change.input().field(sources[slot]).type();
        Vector given = sources[slot] < 0 ? ConstantVector.NULL : arranged.column(slot);
        Selection rows = arranged.selection();
        Vector values = ValueFit.column(given, rows, arranged.size(), from, column.type(), (row, reason) -> {
            if (!fitsOnceWidened(given.value(row), from, slot)) {
                errors.add(row, misfit(reason, column));
            } else if (isWanted) {
                isWanted = false;
                task.report(new SchemaChange.TooNarrow(column.name()));
            }
        });
        boolean isOnlyRequired = column.required() && column.members().isEmpty();
        for (int i = ValueFit.hasRules(column) ? 0 : rows.count(); i < rows.count(); i++) {
            int row = rows.rows()[i];
            try {
                if (!isOnlyRequired || values.isNull(row)) {
                    ValueFit.check(values.value(row), column);
                }
            } catch (BadRecordException e) {
                errors.add(row, misfit(e, column));
            }
        }
        return values;
    }

    private boolean fitsOnceWidened(@Nullable Object value, Type from, int slot) {
        try {
            Object unused = ValueFit.value(value, from, change.widest(slot));
            return true;
        } catch (BadRecordException e) {
            return false;
        }
    }

    /** Returns the exception that fails the run when a value does not fit its column. */
    public static UserException misfit(BadRecordException reason, TableColumn column) {
        return new UserException(
                reason.reason() + ". The table's column \"" + column.name() + "\" is " + column.storedType()
                        + ". Cast or mend the field, or change the column.",
                reason);
    }

    /** Returns whether the rows are still needed. They are not once the run is sure to be planned again in another round. */
    public boolean isWanted() {
        return isWanted;
    }
}
