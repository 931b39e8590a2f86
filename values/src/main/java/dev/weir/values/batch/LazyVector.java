package dev.weir.values.batch;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import java.io.IOException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A column that is decoded when a stage first reads it, and never if no stage does. A source can decode it only while its batch is being
 * emitted, so a stage that keeps a batch for later must keep the decoded vectors that {@link Batch#column} returns.
 */
public abstract non-sealed class LazyVector extends Vector {
    private @Nullable Vector decoded;

    /** Carries a source's failure to decode past the stage that asked for the column, back to the source. */
    public static final class ReadFailure extends RuntimeException {
        private static final long serialVersionUID = 1;

        private ReadFailure(Exception cause) {
            super(cause);
        }

        /** Throws what the source had thrown. */
        public IOException rethrow() throws IOException {
            if (getCause() instanceof IOException failure) {
                throw failure;
            }
            throw (RuntimeException) requireNonNull(getCause());
        }
    }

    /** Decodes every row. It is called at most once. */
    protected abstract Vector decode() throws IOException;

    @Override
    public final Vector decoded() {
        if (decoded == null) {
            try {
                decoded = decode().decoded();
            } catch (IOException | UserException | BadRecordException e) {
                throw new ReadFailure(e);
            }
        }
        return decoded;
    }

    /** Decodes the whole column and returns one row's content. Override this if a single row can be decoded more cheaply. */
    @Override
    public @Nullable Object content(int row) {
        return decoded().content(row);
    }

    /**
     * Returns a column that holds the named member of the object in each selected row, with null in a row that has no such member. The
     * method itself returns null if the source cannot find the members without decoding this column.
     *
     * @param spelled the same name in UTF-8
     */
    public @Nullable LazyVector member(String name, Text spelled, Selection rows) {
        return null;
    }

    /** Returns the source's statistics for the block that these rows come from, without decoding the column. */
    public FieldRange range() {
        return FieldRange.UNKNOWN;
    }

    /** Returns a vector of the listed rows without decoding this column. The caller must not change the array afterwards. */
    @Override
    public final Vector take(int[] rows, int count) {
        return decoded != null ? decoded.take(rows, count) : new Taken(this, rows, count);
    }

    private static final class Taken extends LazyVector {
        private final LazyVector whole;
        private final int[] rows;
        private final int count;

        Taken(LazyVector whole, int[] rows, int count) {
            this.whole = whole;
            this.rows = rows;
            this.count = count;
        }

        @Override
        protected Vector decode() {
            return whole.decoded().take(rows, count);
        }

        @Override
        public @Nullable Object content(int row) {
            return rows[row] < 0 ? null : whole.content(rows[row]);
        }

        @Override
        public @Nullable LazyVector member(String name, Text spelled, Selection wanted) {
            BitSet sources = new BitSet();
            for (int i = 0; i < wanted.count(); i++) {
                if (rows[wanted.rows()[i]] >= 0) {
                    sources.set(rows[wanted.rows()[i]]);
                }
            }
            LazyVector members =
                    whole.member(name, spelled, new Selection(sources.stream().toArray(), sources.cardinality()));
            return members == null ? null : new Taken(members, rows, count);
        }
    }
}
