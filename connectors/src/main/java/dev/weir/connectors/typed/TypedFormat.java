package dev.weir.connectors.typed;

import dev.weir.api.schema.Schema;
import dev.weir.connectors.input.InputFile;
import dev.weir.values.batch.FieldRange;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** A format whose files say what types they hold. */
public interface TypedFormat extends Serializable {
    /** Returns the format's name for messages, such as "Parquet". */
    String title();

    Reader read(InputFile file, long start, long end, Configuration configuration) throws IOException;

    /**
     * What to read from a file. The columns are numbered as in the file's own schema.
     *
     * @param needed the columns that may be asked for
     * @param used the needed columns that are likely to be asked for. The others are needed only to show a rejected record
     * @param batchRows the most rows that a batch may have
     */
    record Scan(BitSet needed, BitSet used, int batchRows, Skipper skipper) {}

    /** Decides which of a file's blocks need not be read. */
    interface Skipper {
        /**
         * Decides whether to skip a block. A reader may call this within {@link Reader#next}, once it has returned all the rows before the
         * block. If the block is not skipped, the reader may call it again for the block's parts, such as its pages.
         *
         * @param ranges what the block's statistics say of each column
         * @return true if the reader must leave the block out. Its rows have then been counted as skipped
         */
        boolean skips(long rows, IntFunction<FieldRange> ranges);
    }

    /** Reads the blocks that lie in one byte range of a file, a batch of rows at a time. */
    interface Reader extends Closeable {
        Schema schema();

        /**
         * The ids that a table format has given the file's fields, by the names that lead to each. The name of an array's element is
         * {@code element}, and that of a map's value {@code value}.
         */
        default Map<List<String>, Integer> fieldIds() {
            return Map.of();
        }

        /** A value from the file's metadata. */
        default Optional<String> metadata(String key) {
            return Optional.empty();
        }

        /** Returns how many of the file's rows come before the current batch. For Avro this is right only if the range starts the file. */
        long position();

        /** The rows of the current batch that a table has not deleted. */
        default Selection live(int rows) throws IOException {
            return Selection.first(rows);
        }

        /** Called once, before {@link #next}. */
        void select(Scan scan) throws IOException;

        /** Moves on to the next batch, and returns how many rows it has, or 0 at the end. */
        int next() throws IOException;

        /**
         * Decodes a needed column of the current batch. It is called at most once for each column, in any order, and not at all for a
         * column that no stage reads. The vector must not share an array that the reader will change.
         *
         * @throws dev.weir.api.BadRecordException if Weir cannot hold one of the values. The caller adds the column's name
         */
        Vector column(int column) throws IOException;

        /**
         * Decodes one member of a column of records, by the names that lead to it, or gives null if it cannot without decoding the
         * whole column. It is called at most once for each member of a batch.
         */
        default @Nullable Vector member(int column, List<String> path) throws IOException {
            return null;
        }

        /** What the statistics say of a column in a block that holds the current batch. */
        default FieldRange range(int column) {
            return FieldRange.UNKNOWN;
        }
    }
}
