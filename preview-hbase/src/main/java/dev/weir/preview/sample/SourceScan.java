package dev.weir.preview.sample;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.io.Source;
import dev.weir.api.value.Text;
import dev.weir.etl.graph.DriverContext;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchOutput;
import dev.weir.values.codec.RowCodec;
import dev.weir.values.io.SourceReader;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads a source from its start, and keeps the records that are wanted, until it has enough or its budget is spent. */
public final class SourceScan implements BatchOutput {
    private static final long MAX_BYTES = 32 << 20;

    private final PlannedStage stage;
    private final Wanted wanted;
    private final RowCodec rows;
    private final ByteWriter buffer = new ByteWriter();
    private final List<Sample.Entry> kept = new ArrayList<>();
    private @Nullable SourceReader reader;
    private long seen;
    private long bytes;
    private boolean guessFailed;
    private boolean cut;

    /** Which records to keep. */
    public interface Test {
        boolean test(Event event) throws IOException;
    }

    /**
     * What to read.
     *
     * @param test selects the records to keep. If it is present, rejected records are skipped too
     * @param budget how many records may be looked at
     */
    public record Wanted(int limit, Optional<Test> test, long budget) {
        public static Wanted first(int limit) {
            return new Wanted(limit, Optional.empty(), Long.MAX_VALUE);
        }
    }

    /** A record did not fit the source's guess. The source has to be planned again with what was learned, and sampled anew. */
    public static final class GuessFailed extends Exception {
        private static final long serialVersionUID = 1;

        private final String stage;
        private final Serializable learned;

        GuessFailed(String stage, Serializable learned) {
            this.stage = stage;
            this.learned = learned;
        }

        public void teach(Map<String, Serializable> knowledge) {
            knowledge.put(stage, learned);
        }
    }

    SourceScan(PlannedStage stage, Wanted wanted) {
        this.stage = stage;
        this.wanted = wanted;
        this.rows = SampleSource.rows(stage.plan().schema());
    }

    /** @throws UserException if the input cannot be read any further before the sample is full, or {@code stopped} is set */
    Sample run(EventMetadata metadata, Configuration configuration, AtomicBoolean stopped)
            throws IOException, GuessFailed {
        Source source = stage.asSource();
        SourceReader open =
                new SourceReader(source, new DriverContext(stage.plan().schema(), metadata), configuration);
        reader = open;
        List<Serializable> findings = open.read(this, stopped::get, failure -> {
            // A reader works in batches, so it may fail on data beyond the sample. The preview ignores such a failure.
            if (wantsRecords() && !isFull()) {
                throw new UserException(
                        "Stage \"" + stage.name() + "\" cannot go on ("
                                + source.describe(open.file(), open.offset(), configuration) + "): " + failure.reason(),
                        failure);
            }
            cut = true;
        });
        if (stopped.get()) {
            throw new UserException("The preview was stopped.");
        }
        if (guessFailed) {
            throw new GuessFailed(
                    stage.name(), source.verify(findings).orElseThrow().learned());
        }
        return new Sample(stage.plan().schema(), kept, !cut && seen == kept.size());
    }

    private boolean isFull() {
        return kept.size() >= wanted.limit() || seen >= wanted.budget() || bytes >= MAX_BYTES;
    }

    /** Counts the record that has just arrived, and returns whether the scan still has room for it. */
    private boolean takes() {
        cut |= isFull();
        seen += wantsRecords() ? 1 : 0;
        return wantsRecords();
    }

    /** Why the scan ended before the source did, if that was not because it had as many records as were asked for. */
    Optional<String> shortfall() {
        if (!cut || kept.size() >= wanted.limit()) {
            return Optional.empty();
        }
        return Optional.of(
                bytes >= MAX_BYTES
                        ? "reached the limit of " + (MAX_BYTES >> 20) + " MB"
                        : "ran out of its budget of " + wanted.budget() + " records");
    }

    @Override
    public void emit(Event event) throws IOException {
        keep(event, requireNonNull(reader).file(), reader.offset());
    }

    @Override
    public void emit(Batch batch) throws IOException {
        for (int i = 0; i < batch.count() && wantsRecords(); i++) {
            int row = batch.selection().rows()[i];
            keep(batch.event(row), batch.origins().file(), batch.origins().offset(row));
        }
    }

    private void keep(Event event, String file, long offset) throws IOException {
        if (takes() && (wanted.test().isEmpty() || wanted.test().get().test(event))) {
            // Copy the record by encoding and decoding it, so that it does not hold on to the reader's buffer.
            buffer.clear();
            rows.write(event, buffer);
            bytes += buffer.size();
            kept.add(new Sample.Read(rows.read(ByteReader.of(buffer), event.shape()), file, offset));
        }
    }

    @Override
    public void reject(BadRecordException reason, Text raw) {
        if (takes() && wanted.test().isEmpty()) {
            bytes += raw.length();
            kept.add(new Sample.Rejected(
                    reason.code(), reason.reason(), raw, requireNonNull(reader).file(), reader.offset()));
        }
    }

    @Override
    public void guessFailed() {
        guessFailed |= takes();
    }

    @Override
    public boolean wantsRecords() {
        return !cut && !guessFailed;
    }
}
