package dev.weir.connectors.text;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Source;
import dev.weir.api.io.SplitReader;
import dev.weir.api.value.Text;
import dev.weir.connectors.input.FileSplit;
import dev.weir.connectors.input.InputFile;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchOutput;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A source that reads text files. The list of files stays in the driver, and a task gets its own files from its splits. */
public abstract class TextSource implements Source {
    private static final long serialVersionUID = 1;

    /** The most files that the driver samples. It guesses types from one batch of records at the start of each. */
    public static final int SAMPLED_FILES = 8;

    /** Past this offset, counting lines for a message would take too long. */
    private static final long COUNTED_BYTES = 1L << 30;

    private final transient List<InputFile> inputs;
    private final TextFiles text;

    protected TextSource(List<InputFile> inputs, TextFiles text) {
        this.inputs = inputs;
        this.text = text;
    }

    /** Opens a reader over the whole of a file. */
    protected interface Opener {
        SplitReader open(FileSplit split) throws IOException;
    }

    /** The files whose starts make the sample. */
    public static List<InputFile> sampled(List<InputFile> inputs) {
        return inputs.stream()
                .filter(file -> file.length() > 0)
                .limit(SAMPLED_FILES)
                .toList();
    }

    /** Whether the sample has the start of every file that is not empty. */
    protected static boolean isEveryFileSampled(List<InputFile> inputs) {
        return inputs.stream().filter(file -> file.length() > 0).count() <= SAMPLED_FILES;
    }

    /** Runs a reader over the start of each sampled file, to update the guesses. Returns whether the sample was the whole input. */
    protected static boolean sample(List<InputFile> inputs, Opener opener) throws IOException {
        boolean whole = isEveryFileSampled(inputs);
        for (InputFile file : sampled(inputs)) {
            try (SplitReader reader = opener.open(FileSplit.whole(file))) {
                whole &= !readsOn(reader);
            }
        }
        return whole;
    }

    private static boolean readsOn(SplitReader reader) throws IOException {
        try {
            return reader.read(NoOutput.INSTANCE);
        } catch (UserException e) {
            // The task that reads this record meets the same fault, and reports it with its line number.
            return false;
        }
    }

    private enum NoOutput implements BatchOutput {
        INSTANCE;

        @Override
        public void emit(Event event) {}

        @Override
        public void emit(Batch batch) {}

        @Override
        public void reject(BadRecordException reason, Text raw) {}

        @Override
        public void guessFailed() {}

        @Override
        public boolean wantsRecords() {
            return false;
        }
    }

    protected final TextFiles text() {
        return text;
    }

    @Override
    public final long bytes() {
        return inputs.stream()
                .mapToLong(file -> file.length() * file.expansion())
                .sum();
    }

    @Override
    public final List<Path> files() {
        return inputs.stream().map(InputFile::path).distinct().toList();
    }

    @Override
    public List<Split> splits(long splitBytes, Configuration configuration) throws IOException {
        return text.splits(inputs, splitBytes, configuration);
    }

    @Override
    public final String describe(String file, long offset, Configuration configuration) throws IOException {
        for (InputFile input : inputs) {
            if (offset <= COUNTED_BYTES && input.id().equals(file)) {
                try {
                    return input.shown()
                            + (input.substitute() == null
                                    ? " " + text.place(input, offset, configuration)
                                    : ", replayed");
                } catch (UserException damaged) {
                    return input.shown();
                }
            }
        }
        return FileSystems.show(new Path(file)) + " at byte " + offset;
    }
}
