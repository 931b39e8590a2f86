package dev.weir.api.io;

import dev.weir.api.event.Event;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** The {@link StageContext} that a stage with no inputs is planned in. */
public interface SourceContext extends StageContext {
    Configuration configuration();

    /**
     * A test on a few of the source's fields, such as those in the names of folders. It is false only where the stages that
     * read the source would drop every record with those values, so that these need not be read.
     */
    Predicate<Event> mayBeKept(Schema known);

    /**
     * Declares a file or a folder that the stage is about to list, so that a run which crashed while it published there
     * is finished first.
     */
    void willList(Path path) throws IOException;

    /**
     * Plans the source that reads a dataset of the catalog, to be this stage's own plan. A transform may call it to
     * find the dataset's {@linkplain Source#files files} and read them by itself. Either way the catalog notes that the stage reads the dataset.
     *
     * @throws dev.weir.api.UserException if it cannot be read
     */
    StagePlan readDataset(Name dataset) throws IOException;

    /**
     * The same for a stream or one of its views.
     *
     * @param more properties for that source, as a pipeline file holds them
     */
    StagePlan readStream(Name stream, Optional<String> view, Map<String, Object> more) throws IOException;

    /**
     * Whether the stage is a sink that is planned only to commit, or to clear away, what a dead run staged. Its destination may have changed
     * since, so the sink should not check its input against it.
     */
    default boolean isRecovering() {
        return false;
    }

    /** What a small mark holds, once any run that died while it published the mark has been finished. It is empty if there is no such file. */
    default String readMark(String path) throws IOException {
        Path file = FileSystems.qualify(path, configuration());
        willList(file);
        return FileSystems.readSmall(file, configuration());
    }

    /** Whether the run replays rejects. A stage then gets only some of its records, and must move no mark. */
    default boolean isReplaying() {
        return false;
    }

    /** What this source once rejected, and is to read again. If there is any, a source that can do so reads nothing else and is {@link Replaying}. */
    default List<Unread> replayedText() {
        return List.of();
    }

    /**
     * A record that a source could not read.
     *
     * @param file what its reader gave as the file
     * @param code the reject's
     */
    record Unread(String file, String code, Text text) {}

    /** A source that reads its {@link #replayedText}. */
    interface Replaying extends Source {}

    /** Whether a problem has been reported that will stop the run. */
    default boolean hasErrors() {
        return false;
    }

    /** Whether the stage gets only the records that are new since an earlier run, from a source with a mark. */
    default boolean getsIncrement() {
        return false;
    }

    /**
     * Checks a path that the stage has found by itself, as in a table's metadata.
     *
     * @throws dev.weir.api.UserException if the pipeline is confined to some folders, and the path lies outside them
     */
    default void requireAllowed(Path path) throws IOException {}

    /**
     * The operators of the stages that all of this source's records go through first, in order, as far as those are {@link dev.weir.api.plugin.RangeFilter}s.
     *
     * @param schema the source's
     */
    default List<Operator> filtersAfter(Schema schema) {
        return List.of();
    }

    /** The sources that were planned before this stage. */
    default List<Source> earlierSources() {
        return List.of();
    }
}
