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
    Destination destination();

    /** Called in a task. The writer may be {@link dev.weir.api.Destroyable}. */
    EventWriter open(Parts parts, TaskContext task, Configuration configuration) throws IOException;

    /** Called in the driver, where there were no records and no partitions. It may write no file. */
    void writeEmpty(Path file, Configuration configuration) throws IOException;

    /** Called in the driver, for a destination that is one file. Makes it from two or more parts, which it may use up. */
    void join(List<Path> parts, Path whole, Configuration configuration) throws IOException;

    /**
     * Called in the driver. The name that this sink would give a partition's folder which another writer has named.
     *
     * @param level how many folders of partitions lie above it
     */
    default String partitionName(int level, String present) {
        return present;
    }

    /**
     * Called in the driver, once no other run can write to the destination. Whether what the sink saw there when it was planned still
     * holds. If it does not, the run plans again.
     */
    default boolean isCurrent(Configuration configuration) throws IOException {
        return true;
    }

    /**
     * Called in the driver, for {@link Mode#REPLACE_PARTITIONS}. Picks the partitions that go even if the run writes nothing to them, by the
     * names of their folders.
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

    /** What happens where the path exists. */
    enum Mode {
        FAIL,
        REPLACE,
        APPEND,
        REPLACE_PARTITIONS,
        REPLACE_ALL;

        /** Whether the new files come to lie beside old ones. */
        public boolean addsFiles() {
            return this == APPEND || this == REPLACE_PARTITIONS;
        }

        public Effect effect() {
            return this == FAIL ? Effect.ONCE : this == APPEND ? Effect.ADDS : Effect.REPLACES;
        }
    }
}
