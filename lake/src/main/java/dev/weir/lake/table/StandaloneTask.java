package dev.weir.lake.table;

import dev.weir.api.BadRecordException;
import dev.weir.api.PreviewContext;
import dev.weir.api.StageMetrics;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.value.Text;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchOutput;
import dev.weir.values.io.SourceReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Stands in for a task where a command reads and writes a table's files in its own process. It needs every column and keeps no counts. */
public final class StandaloneTask implements TaskContext, Closeable {
    private final BitSet slots = new BitSet();
    private final long memory;
    private final EventMetadata metadata = EventMetadata.at(Instant.now());
    private final List<java.nio.file.Path> temporaryFiles = new ArrayList<>();

    public StandaloneTask(int columns, long memory) {
        this.slots.set(0, columns);
        this.memory = memory;
    }

    public void readAll(TableSource source, Configuration configuration, RowFitter.Rows rows) throws IOException {
        SplitReader.Output output = new BatchOutput() {
            @Override
            public void emit(Event event) throws IOException {
                emit(Batch.of(event));
            }

            @Override
            public void emit(Batch batch) throws IOException {
                rows.write(batch);
            }

            @Override
            public void reject(BadRecordException reason, Text raw) {
                throw reason;
            }

            @Override
            public void guessFailed() {
                throw new IllegalStateException("A table's source makes no guesses");
            }

            @Override
            public boolean wantsRecords() {
                return true;
            }
        };
        new SourceReader(source, this, configuration).read(output);
    }

    @Override
    public int index() {
        return 0;
    }

    @Override
    public BitSet neededSlots() {
        return slots;
    }

    @Override
    public EventMetadata metadata() {
        return metadata;
    }

    @Override
    public long memory() {
        return memory;
    }

    @Override
    public StageMetrics metrics() {
        return (name, delta) -> {};
    }

    @Override
    public PreviewContext preview() {
        return PreviewContext.DISABLED;
    }

    @Override
    public void progress(long bytes) {}

    @Override
    public java.nio.file.Path temporaryFile() throws IOException {
        temporaryFiles.add(Files.createTempFile("weir-spill", ""));
        return temporaryFiles.get(temporaryFiles.size() - 1);
    }

    @Override
    public void log(String message) {}

    @Override
    public void report(Serializable finding) {}

    @Override
    public void close() throws IOException {
        for (java.nio.file.Path file : temporaryFiles) {
            Files.deleteIfExists(file);
        }
    }
}
