package dev.weir.values.io;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.Source;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.TaskContext;
import dev.weir.values.batch.LazyVector;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads a source from its start in this process, with no job, for as long as the output wants records. */
public final class SourceReader {
    private final Source source;
    private final TaskContext task;
    private final Configuration configuration;
    private @Nullable SplitReader reader;

    /** Decides what becomes of a reader's failure. If it does not throw, reading goes on with the next split. */
    public interface FailureHandler {
        void handle(UserException failure) throws IOException;
    }

    public SourceReader(Source source, TaskContext task, Configuration configuration) {
        this.source = source;
        this.task = task;
        this.configuration = configuration;
    }

    public void read(SplitReader.Output output) throws IOException {
        read(output, () -> false, failure -> {
            throw failure;
        });
    }

    /**
     * Reads the source until the output wants no more or {@code isStopped} is true. Returns each split's finding, for
     * {@link Source#verify}.
     */
    public List<Serializable> read(SplitReader.Output output, BooleanSupplier isStopped, FailureHandler handler)
            throws IOException {
        List<Serializable> findings = new ArrayList<>();
        BooleanSupplier goesOn = () -> output.wantsRecords() && !isStopped.getAsBoolean();
        for (Iterator<Source.Split> splits =
                        source.splitsToSample(configuration).iterator();
                splits.hasNext() && goesOn.getAsBoolean(); ) {
            try (SplitReader open = source.open(splits.next(), task, configuration)) {
                reader = open;
                try {
                    drain(open, output, goesOn);
                } catch (UserException e) {
                    handler.handle(e);
                }
                findings.add(open.finding());
            }
        }
        return findings;
    }

    private static void drain(SplitReader reader, SplitReader.Output output, BooleanSupplier goesOn)
            throws IOException {
        try {
            for (boolean more = true; more && goesOn.getAsBoolean(); ) {
                more = reader.read(output);
            }
        } catch (LazyVector.ReadFailure e) {
            throw e.rethrow();
        }
    }

    /** The file of the record that is being read. */
    public String file() {
        return requireNonNull(reader).file();
    }

    /** The position of that record in its file. */
    public long offset() {
        return requireNonNull(reader).offset();
    }
}
