package dev.weir.etl.task;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.io.Source;
import dev.weir.api.io.SplitReader;
import dev.weir.api.keyed.Records;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.value.Text;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.shuffle.FrameReader;
import dev.weir.etl.shuffle.FramedRecords;
import dev.weir.etl.shuffle.FramedShuffle;
import dev.weir.etl.shuffle.Frames;
import dev.weir.etl.shuffle.Ranges;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchOutput;
import dev.weir.values.batch.FieldRange;
import dev.weir.values.batch.LazyVector;
import dev.weir.values.codec.ChunkedRecords;
import dev.weir.values.codec.RecordChunk;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Feeds a mapper's pieces to its stages, or stored frames straight to the shuffle. */
final class MapInputReader implements BatchOutput, Closeable {
    /** How much is read before Hadoop gets to see the progress. */
    private static final long STRETCH_BYTES = 8 << 20;

    private final TaskScope task;
    private final Frames shuffle;
    private final boolean maySkip;

    private int root = -1;
    private @Nullable TransformRunner runner;
    private @Nullable TrackedEmitter emitter;
    private @Nullable SplitReader reader;
    private boolean more;

    MapInputReader(TaskScope task, Frames shuffle) {
        this.task = task;
        this.shuffle = shuffle;
        this.maySkip = new Resources(task.configuration()).optimises();
    }

    void read(MapInput piece) throws IOException {
        if (piece.split() instanceof MapInput.Stored stored) {
            try (FrameReader frames = new FrameReader(List.of(stored.file()), task.configuration())) {
                if (task.plan().ranges().isWhole()) {
                    pass(frames);
                } else {
                    distribute(new FramedRecords(frames), task.plan().ranges());
                }
            }
            return;
        }
        if (runner == null) {
            root = piece.step();
            runner = new TransformRunner(task, root, shuffle);
            emitter = runner.emitter(root);
        }
        if (reader == null) {
            Source source = task.plan().steps().get(root).asSource();
            try {
                reader = source.open(piece.split(), runner.context(root), task.configuration());
            } catch (UserException e) {
                throw new UserException(
                        "Stage \"" + task.plan().steps().get(root).name() + "\" " + e.reason(), e);
            }
            requireNonNull(emitter).emitsFrom(RecordPosition.of(reader));
        }
        readStretch(piece, reader);
    }

    private void pass(FrameReader frames) throws IOException {
        while (frames.next() && task.wantsRecords()) {
            shuffle.write(frames.key(), frames.value());
            task.tick(frames.value().getLength());
        }
    }

    private void distribute(Records records, Ranges ranges) throws IOException {
        FramedShuffle buckets = new FramedShuffle(ranges.count(), 0, shuffle);
        ChunkedRecords.forEachChunk(
                records,
                RecordChunk.forBatch(TaskContext.DEFAULT_BATCH_ROWS, task.plan().memory()),
                chunk -> {
                    task.tick(chunk.byteCount());
                    for (int i = 0; i < chunk.size() && task.wantsRecords(); i++) {
                        buckets.forward(ranges.bucketOf(chunk.key(i)), chunk, i);
                    }
                });
        buckets.flush();
    }

    private void readStretch(MapInput piece, SplitReader open) throws IOException {
        long start = open.bytesRead();
        do {
            more = false;
            try {
                more = read(piece.split(), open);
            } catch (UserException e) {
                requireNonNull(emitter).fail(e);
            } catch (RuntimeException | LinkageError e) {
                task.crashedIn(root, e);
                throw e;
            }
            task.tick(STRETCH_BYTES);
        } while (more && open.bytesRead() - start < STRETCH_BYTES);
        piece.pause(more, open.bytesRead());
        if (!more) {
            task.found(root, open.finding());
            requireNonNull(emitter).emitsFrom(RecordPosition.NONE);
            reader = null;
            open.close();
        }
    }

    /**
     * Reads the next records. When the split ends or the read fails, this checks that the file has not changed. A changed file can make its
     * reader fail in any way, and the change is then the better reason to report.
     */
    private boolean read(Source.Split split, SplitReader open) throws IOException {
        boolean goesOn = false;
        try {
            goesOn = open.read(this);
            requireNonNull(emitter).flush();
            return goesOn;
        } catch (LazyVector.ReadFailure e) {
            goesOn = false;
            throw e.rethrow();
        } finally {
            if (!goesOn) {
                split.requireUnchanged(task.configuration());
            }
        }
    }

    void finish() throws IOException {
        if (runner != null) {
            runner.finish();
            runner.close();
            StageCounts counts = task.counts(root);
            counts.in = counts.out + counts.errors;
        }
        task.report(root);
    }

    @Override
    public void emit(Event event) throws IOException {
        requireNonNull(emitter).emit(event);
    }

    @Override
    public void emit(Batch batch) throws IOException {
        requireNonNull(emitter).emit(batch);
    }

    @Override
    public void reject(BadRecordException reason, Text raw) throws IOException {
        requireNonNull(emitter).emitUnread(reason.rejecting(raw));
    }

    @Override
    public void guessFailed() throws IOException {
        task.voidOutput();
    }

    @Override
    public boolean wantsRecords() {
        return task.wantsRecords();
    }

    @Override
    public boolean wouldDrop(IntFunction<FieldRange> ranges) {
        return maySkip
                && Skipping.isDropped(task.plan().steps(), task.plan().steps().get(root), ranges);
    }

    @Override
    public void close() throws IOException {
        TaskScope.closeAll(Stream.of(reader, runner).filter(Objects::nonNull).toList());
    }
}
