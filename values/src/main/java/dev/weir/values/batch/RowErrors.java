package dev.weir.values.batch;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The first error of each row of a batch, noted while a stage works through its columns. */
public final class RowErrors {
    private final int size;
    private RuntimeException @Nullable [] errors;

    public RowErrors(Batch batch) {
        this.size = batch.size();
    }

    /** Notes that a row is to be rejected, unless it has an error already. */
    public void add(int row, BadRecordException reason) {
        note(row, reason);
    }

    /** Notes that a row is to fail the run, unless it has an error already. */
    public void add(int row, UserException fault) {
        note(row, fault);
    }

    /** Notes a {@link BadRecordException} or a {@link UserException}, unless the row has an error already. */
    public void note(int row, RuntimeException error) {
        errors = errors == null ? new RuntimeException[size] : errors;
        errors[row] = errors[row] == null ? error : errors[row];
    }

    public boolean isEmpty() {
        return errors == null;
    }

    public boolean has(int row) {
        return errors != null && errors[row] != null;
    }

    /** The row's error, if it has one. */
    public @Nullable RuntimeException get(int row) {
        return errors == null ? null : errors[row];
    }

    /** Returns the given rows without those that have an error. */
    public Selection survivors(Selection rows) {
        return errors == null ? rows : rows.filter(row -> !has(row));
    }

    /** Passes a row's error to {@code rejects}, as a reject or as a failure of the run. Does nothing if the row has no error. */
    public void report(Batch input, int row, Rejects rejects) throws IOException {
        if (errors != null && errors[row] instanceof BadRecordException reason) {
            rejects.reject(input, row, reason);
        } else if (errors != null && errors[row] instanceof UserException fault) {
            rejects.fail(input, row, fault);
        }
    }

    /** Receives a range of consecutive input rows in which no row has an error. */
    public interface Stretch {
        /** @param to the row after the last row of the range */
        void accept(int from, int to) throws IOException;
    }

    /**
     * Goes through the batch in row order, passing each error to {@code rejects} and each range of rows between errors to {@code good}.
     * Later stages then see records and rejects in the same order as if each record had gone through the pipeline by itself.
     */
    public void report(Batch input, Rejects rejects, Stretch good) throws IOException {
        int from = 0;
        for (int row = 0; errors != null && row < size; row++) {
            if (errors[row] != null) {
                if (from < row) {
                    good.accept(from, row);
                }
                report(input, row, rejects);
                from = row + 1;
            }
        }
        if (from < size) {
            good.accept(from, size);
        }
    }

    /**
     * Emits the output rows that have no error and reports the errors, in row order. The output must have the same row numbers as the
     * input, though it may select fewer of them.
     */
    public void emit(Batch input, Batch output, BatchEmitter emitter) throws IOException {
        report(
                input,
                emitter,
                (from, to) -> emitter.emit(output.select(output.selection().between(from, to))));
    }
}
