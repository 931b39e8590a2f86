package dev.weir.etl.recover;

import dev.weir.api.io.Receipts;
import dev.weir.etl.commit.CheckpointProperties;
import dev.weir.etl.run.RunOptions;
import java.util.Map;
import java.util.Optional;

/**
 * Identifies the records that a run's sinks get.
 *
 * @param ids the work ids from {@link WorkIds}, by sink
 * @param keepsReceipts whether the run appends for a logical time that it was given, so that a later run may be its retry
 * @param again see {@link RunOptions#again}
 */
public record RunWork(Map<String, String> ids, boolean keepsReceipts, boolean again) {
    public static final RunWork NONE = new RunWork(Map.of(), false, false);

    /**
     * Returns the receipt that the stage's sink stores with its records, or empty if the run keeps no {@link Receipts} or the sink has no
     * work id.
     */
    public Optional<Receipts.Work> receiptOf(String stage) {
        return Optional.ofNullable(ids.get(stage)).filter(id -> keepsReceipts).map(id -> new Receipts.Work(id, again));
    }

    CheckpointProperties addTo(CheckpointProperties notes) {
        return notes.withAll("work.", ids).with("receipts", keepsReceipts).with("again", again);
    }

    static RunWork from(CheckpointProperties notes) {
        return new RunWork(
                notes.all("work."),
                Boolean.parseBoolean(notes.get("receipts")),
                Boolean.parseBoolean(notes.get("again")));
    }
}
