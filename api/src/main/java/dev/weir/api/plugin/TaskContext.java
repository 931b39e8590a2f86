package dev.weir.api.plugin;

import dev.weir.api.PreviewContext;
import dev.weir.api.StageMetrics;
import dev.weir.api.event.EventMetadata;
import java.io.IOException;
import java.io.Serializable;
import java.util.BitSet;

/** What a stage knows of the task that it runs in. */
public interface TaskContext {
    /** The default number of rows in a batch: enough to spread the cost of a call, and few enough for a column to stay in the CPU cache. */
    int DEFAULT_BATCH_ROWS = 2048;

    /** The task's number in its job. Tasks with lower numbers hold the earlier records. */
    int index();

    /** The slots of the stage's output that later stages use. The others may be left null. */
    BitSet neededSlots();

    /**
     * Returns the subset of {@link #neededSlots} that later stages read or write out. The other needed slots are used only if a record is
     * rejected, so a source should leave them undecoded in a {@code LazyVector}.
     */
    default BitSet usedSlots() {
        return neededSlots();
    }

    /** Returns the maximum number of rows that the stage should put in a batch. */
    default int batchRows() {
        return DEFAULT_BATCH_ROWS;
    }

    /** The metadata of this run's plain events. */
    EventMetadata metadata();

    /** How many bytes of heap the stage may hold on to. */
    long memory();

    /** Returns where the stage adds counts of its own, which the run's report shows. */
    StageMetrics metrics();

    PreviewContext preview();

    /**
     * Reports roughly how many bytes the stage has processed without receiving or emitting a record, so that the task does not time out.
     *
     * @throws IOException if the task should stop
     */
    void progress(long bytes) throws IOException;

    /** A new file on the task's local disk, which is deleted when the task ends. */
    java.nio.file.Path temporaryFile() throws IOException;

    /** Writes a line to the run's log, under the stage's name. */
    void log(String message);

    /**
     * Reports a finding for the stage's {@link Guessing#verify}. The finding is serialised when the task ends, so it includes any later
     * changes.
     */
    void report(Serializable finding);

    /** Says that the finding just reported will have the run planned again, so that the job's tasks can stop early. */
    default void guessFailed() throws IOException {}

    /**
     * Counts records that a {@code Truncatable} stage did not emit because the next stage would drop them. They are
     * counted as this stage's output and as the next stage's input.
     */
    default void leftOut(long records) {}
}
