package dev.weir.api.io;

import dev.weir.api.plugin.Guessing;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.TaskContext;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Where records come from.
 *
 * <p>Each of its readers leaves a finding, with which it can check its guesses. One that is {@link dev.weir.api.Destroyable} is
 * destroyed in the driver once its jobs have ended.
 */
public non-sealed interface Source extends Operator, Guessing {
    /** Called in the driver. The source's size, as the planner's estimate. */
    long bytes();

    /** Called in the driver. Whether the types of the fields are stored with the data, as in Parquet or a database, and are not guessed. */
    default boolean hasStoredTypes() {
        return false;
    }

    /** Called in the driver. The files that are read, which no sink may then replace. */
    default List<Path> files() {
        return List.of();
    }

    /** Called in the driver. Cuts the input, in order, into splits of at most about this many bytes. */
    List<Split> splits(long splitBytes, Configuration configuration) throws IOException;

    /** Called in the driver. The splits that a preview reads its sample from: whole files, so that no reader has to guess where its first record starts. */
    default List<Split> splitsToSample(Configuration configuration) throws IOException {
        return splits(Long.MAX_VALUE, configuration);
    }

    /** Called in the driver. What was recognised about the input, such as its delimiter, by the property that would set it. */
    default Map<String, String> details() {
        return Map.of();
    }

    /** Called in a task, for each split in turn, and in the driver for a preview's sample. */
    SplitReader open(Split split, TaskContext task, Configuration configuration) throws IOException;

    /** Called in the driver. Words for a place that a reader gave, such as "in.csv line 3". */
    default String describe(String file, long offset, Configuration configuration) throws IOException {
        return file + " at byte " + offset;
    }

    /** Part of a source. Small ones share a task. */
    interface Split extends Serializable {
        long bytes();

        /** The hosts that hold the data. */
        default List<String> hosts() {
            return List.of();
        }

        /**
         * Called in a task once the split has been read, whether or not its reader failed.
         *
         * @throws dev.weir.api.UserException if the input is no longer as it was when the split was made, so that its records may be
         *     short or mixed
         */
        default void requireUnchanged(Configuration configuration) throws IOException {}
    }
}
