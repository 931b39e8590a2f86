package dev.weir.lake.table;

import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Rows of a data file that its table has deleted. */
public interface Deletes extends Serializable {
    /** Returns the columns whose values decide whether a row is deleted. The list is empty for deletes by position. */
    default List<TableColumn> compared() {
        return List.of();
    }

    /** The files that hold the deletes. */
    List<Path> files();

    Filter load(DeleteCache cache, Configuration configuration) throws IOException;

    /** Leaves the deleted rows out of a batch. */
    interface Filter {
        /**
         * @param position the position of the batch's first row in its file
         * @param compared a vector for each of the {@link Deletes#compared} columns
         */
        Selection keep(Selection rows, long position, List<Vector> compared);
    }

    /** @param sorted the positions of the deleted rows, in ascending order */
    static Filter atPositions(long[] sorted) {
        return (rows, position, compared) -> {
            int found = Arrays.binarySearch(sorted, position);
            int next = found < 0 ? ~found : found;
            if (rows.isEmpty() || next == sorted.length || sorted[next] > position + rows.rows()[rows.count() - 1]) {
                return rows;
            }
            int[] kept = new int[rows.count()];
            int count = 0;
            for (int i = 0; i < rows.count(); i++) {
                long at = position + rows.rows()[i];
                while (next < sorted.length && sorted[next] < at) {
                    next++;
                }
                if (next == sorted.length || sorted[next] != at) {
                    kept[count++] = rows.rows()[i];
                }
            }
            return new Selection(kept, count);
        };
    }
}
