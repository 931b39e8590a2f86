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
     * Returns a test on a few of the source's fields, such as those in the names of partition folders. The test is false only if the stages
     * that read the source would drop every record with those values, so the source may skip such records.
     *
     * @param known the fields of the events that will be tested
     */
    Predicate<Event> mayBeKept(Schema known);

    /**
     * Declares a file or a folder that the stage is about to list. If a run crashed while it was publishing there, that run is completed
     * first.
     */
    void willList(Path path) throws IOException;

    /**
     * Plans the source that reads a dataset of the catalog, and returns a plan that this stage can use as its own. A transform may instead
     * call it to find the dataset's {@linkplain Source#files files} and read them by itself. Either way the catalog records that the stage
     * reads the dataset.
     *
     * @throws dev.weir.api.UserException if the dataset cannot be read
     */
    StagePlan readDataset(Name dataset) throws IOException;

    /**
     * Plans the source that reads a stream or one of its views, as {@link #readDataset} does for a dataset.
     *
     * @param more additional properties for that source, as a pipeline file holds them
     */
    StagePlan readStream(Name stream, Optional<String> view, Map<String, Object> more) throws IOException;

    /**
     * Returns whether the stage is a sink that is being planned only to commit or clean up what a crashed run staged. Its destination may
     * have changed since, so the sink should not check its input against the destination.
     */
    default boolean isRecovering() {
        return false;
    }

    /**
     * Reads a small {@linkplain Marked mark} file, after completing any run that crashed while publishing it. Returns the empty string if
     * there is no such file.
     */
    default String readMark(String path) throws IOException {
        Path file = FileSystems.qualify(path, configuration());
        willList(file);
        return FileSystems.readSmall(file, configuration());
    }

    /**
     * Returns whether the run replays records that an earlier run rejected. A stage then gets only some of its records, and must not
     * advance its {@linkplain Marked mark}.
     */
    default boolean isReplaying() {
        return false;
    }

    /**
     * Returns the raw records that this source rejected in an earlier run and should now read again. If there are any, a source that
     * supports replay reads only those and implements {@link Replaying}.
     */
    default List<Unread> replayedText() {
        return List.of();
    }

    /**
     * A record that a source could not read.
     *
     * @param file what {@link SplitReader#file} returned for the record
     * @param code the error code with which the record was rejected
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
     * Returns the operators of the stages that all of this source's records pass through first, in order. The list ends before the first
     * stage that is not a {@code RangeFilter}.
     *
     * @param schema the schema of the source's records
     */
    default List<Operator> filtersAfter(Schema schema) {
        return List.of();
    }

    /** The sources that were planned before this stage. */
    default List<Source> earlierSources() {
        return List.of();
    }
}
