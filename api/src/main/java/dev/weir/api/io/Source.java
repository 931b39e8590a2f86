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
 * An operator that reads records into a pipeline.
 *
 * <p>Each of its readers returns a {@linkplain SplitReader#finding finding}, which the source can use to check its guesses about the input.
 * A source that implements {@link dev.weir.api.Destroyable} is destroyed in the driver once its jobs have ended.
 */
public non-sealed interface Source extends Operator, Guessing {
    /** Returns the size of the input in bytes, which the planner uses as an estimate. It is called in the driver. */
    long bytes();

    /**
     * Returns whether the field types are stored with the data, as in Parquet or a database, rather than guessed. It is called in the
     * driver.
     */
    default boolean hasStoredTypes() {
        return false;
    }

    /** Returns the files that the source reads, so that the engine can stop a sink from replacing them. It is called in the driver. */
    default List<Path> files() {
        return List.of();
    }

    /** Called in the driver. Cuts the input, in order, into splits of at most about this many bytes. */
    List<Split> splits(long splitBytes, Configuration configuration) throws IOException;

    /** Called in the driver. The splits that a preview reads its sample from: whole files, so that no reader has to guess where its first record starts. */
    default List<Split> splitsToSample(Configuration configuration) throws IOException {
        return splits(Long.MAX_VALUE, configuration);
    }

    /**
     * Returns what the source detected about the input, such as its delimiter, keyed by the name of the property that would set it. It is
     * called in the driver.
     */
    default Map<String, String> details() {
        return Map.of();
    }

    /** Opens a reader for one split. It is called in a task for each split in turn, and in the driver to read a preview's sample. */
    SplitReader open(Split split, TaskContext task, Configuration configuration) throws IOException;

    /** Describes for the user a position that a reader reported, such as "in.csv line 3". It is called in the driver. */
    default String describe(String file, long offset, Configuration configuration) throws IOException {
        return file + " at byte " + offset;
    }

    /** A part of a source's input that one reader reads. Several small splits may share a task. */
    interface Split extends Serializable {
        /** An estimate of the split's size, by which splits are shared among the tasks. */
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
