package dev.weir.api.io;

import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.Steps;
import dev.weir.api.plugin.TaskContext;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A sink that writes files. The engine stages them, and publishes them with the run's other outputs. */
public non-sealed interface FileSink extends Operator {
    /** Says where the files go, and what happens if something is there already. */
    Destination destination();

    /** Opens the writer for one task's records. It is called in the task. The writer may implement {@link dev.weir.api.Destroyable}. */
    EventWriter open(Parts parts, TaskContext task, Configuration configuration) throws IOException;

    /** Writes the file for an output that has no records and no partitions. It is called in the driver, and may choose to write no file. */
    void writeEmpty(Path file, Configuration configuration) throws IOException;

    /**
     * Joins two or more part files into the file {@code whole}, and may move or delete the parts. It is called in the driver when the
     * destination is a single file.
     */
    void join(List<Path> parts, Path whole, Configuration configuration) throws IOException;

    /**
     * Returns the name that this sink would give to an existing partition folder, which another writer may have spelled differently. It is
     * called in the driver.
     *
     * @param level the number of partition folders above this one
     * @param present the folder's current name
     */
    default String partitionName(int level, String present) {
        return present;
    }

    /**
     * Returns whether the destination is still as the sink saw it during planning. If it is not, the run plans again. It is called in the
     * driver, once no other run can write to the destination.
     */
    default boolean isCurrent(Configuration configuration) throws IOException {
        return true;
    }

    /**
     * Returns a test that picks, by the names of their folders, the partitions to delete even if the run writes nothing to them. It is
     * called in the driver for {@link Mode#REPLACE_PARTITIONS}. If the result is empty, only the partitions that the run writes are
     * replaced.
     */
    default Optional<Predicate<List<String>>> replacedPartitions() {
        return Optional.empty();
    }

    /** Steps that the engine runs in the place of this sink, such as a shuffle before it. The last must be a file sink with the same destination. */
    default Optional<Steps> steps() {
        return Optional.empty();
    }

    /** Gives a task the paths of its files. */
    interface Parts {
        /** @param partition the names of the folders that the file lies in, each {@code key=value} */
        Path next(List<String> partition) throws IOException;
    }

    /**
     * Where the files go.
     *
     * @param single whether the path is one file, and not a folder of parts
     * @param extension what a part's name ends in, with its dot
     * @param inPlace whether the run may replace files that it reads
     * @param partitionKeys what the names of the folders start with at each level, before their {@code =}
     */
    record Destination(
            String path, boolean single, String extension, Mode mode, boolean inPlace, List<String> partitionKeys)
            implements Serializable {
        public Destination(String path, boolean single, String extension, Mode mode, boolean inPlace) {
            this(path, single, extension, mode, inPlace, List.of());
        }
    }

    /** What the sink does if the destination path already exists. */
    enum Mode {
        FAIL,
        REPLACE,
        APPEND,
        REPLACE_PARTITIONS,
        REPLACE_ALL;

        /** Returns whether the new files are added to a folder that keeps some or all of its old files. */
        public boolean addsFiles() {
            return this == APPEND || this == REPLACE_PARTITIONS;
        }

        public Effect effect() {
            return this == FAIL ? Effect.ONCE : this == APPEND ? Effect.ADDS : Effect.REPLACES;
        }
    }
}
