package dev.weir.etl.task;

import dev.weir.api.BadRecordException;
import dev.weir.api.PreviewContext;
import dev.weir.api.PreviewEmitter;
import dev.weir.api.Transformation;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchTransformation;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One input of a stage: counts the batches that come in, shows their records to a preview, and hands them to the stage. */
final class TrackedTransform {
    private final String stageName;
    private final Transformation<Event, Event> transform;
    private final RowAdapter rows;
    private final TrackedEmitter emitter;
    private final StageCounts counts;

    /** Null unless a preview shows this stage's records. */
    private final @Nullable PreviewEmitter preview;

    TrackedTransform(
            String stageName,
            Transformation<Event, Event> transform,
            TrackedEmitter emitter,
            StageCounts counts,
            PreviewContext context) {
        this.stageName = stageName;
        this.transform = transform;
        this.rows = new RowAdapter(transform);
        this.emitter = emitter;
        this.counts = counts;
        this.preview = context.showsRecordsOf(stageName) ? context.getPreviewEmitter() : null;
    }

    void transform(Batch batch) throws IOException {
        if (preview == null) {
            apply(batch);
            return;
        }
        // Records go in one at a time, so that a preview can pair each output with its input, and can tell which record
        // made the stage crash.
        for (int i = 0; i < batch.count(); i++) {
            Batch one = batch.size() == 1
                    ? batch
                    : batch.take(new int[] {batch.selection().rows()[i]}, 1);
            preview.emit(stageName, PreviewEmitter.INPUT, one.event(0));
            apply(one);
        }
    }

    private void apply(Batch batch) throws IOException {
        counts.in += batch.count();
        try {
            if (transform instanceof BatchTransformation batches) {
                applyWhole(batches, batch);
            } else {
                rows.transform(batch, emitter);
            }
        } catch (RuntimeException | LinkageError e) {
            emitter.crashed(e);
            throw e;
        }
    }

    private void applyWhole(BatchTransformation batches, Batch batch) throws IOException {
        try {
            batches.transform(batch, emitter);
            emitter.flush();
        } catch (UserException e) {
            emitter.fail(e);
        } catch (BadRecordException e) {
            // If this reached the stage before, that stage would reject a record of its own, and the batch would be
            // lost.
            emitter.fail(new UserException(
                    "its plugin threw a reject for a whole batch (" + e.reason()
                            + "). A stage that takes batches must reject each row through its emitter.",
                    e));
        }
    }
}
