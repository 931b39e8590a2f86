package dev.weir.connectors.csv;

import dev.weir.api.io.SplitReader;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.connectors.input.FileSplit;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Scans a split only to learn which {@link QuoteState} it ends in, for each state that it may start in. All splits can therefore be scanned
 * in parallel, and the driver chains the results.
 */
final class QuoteProbe implements SplitReader {
    private static final long BATCH_BYTES = 4 << 20;

    private final FileSplit split;
    private final Tokenizer tokenizer;
    private final ByteWindow window;
    private final QuoteState[] outcomes = QuoteState.values();

    private record Finding(String split, boolean firstOfFile, List<QuoteState> outcomes) implements Serializable {}

    QuoteProbe(FileSplit split, CsvLayout layout, ByteWindow window) {
        this.split = split;
        this.tokenizer = new Tokenizer(layout.dialect());
        this.window = window;
    }

    /** Follows the findings from each file's start, and gives the state in which each split's first whole line begins. */
    static Map<String, QuoteState> chain(List<Serializable> findings) {
        Map<String, QuoteState> states = new HashMap<>();
        QuoteState state = QuoteState.ROW_START;
        for (Serializable each : findings) {
            Finding finding = (Finding) each;
            state = finding.firstOfFile() ? QuoteState.ROW_START : state;
            states.put(finding.split(), state);
            state = finding.outcomes().get(state.ordinal());
        }
        return states;
    }

    @Override
    public boolean read(Output output) throws IOException {
        if (split.end() == Long.MAX_VALUE) {
            return false;
        }
        long batchEnd = Math.min(split.end(), window.offset() + BATCH_BYTES);
        while (window.offset() <= batchEnd && window.hasMore()) {
            tokenizer.followLine(window, outcomes);
        }
        return window.offset() <= split.end() && window.hasMore();
    }

    @Override
    public long bytesRead() {
        return Math.min(split.bytes(), offset() - split.start());
    }

    @Override
    public String file() {
        return split.file().id();
    }

    @Override
    public long offset() {
        return window.offset();
    }

    @Override
    public Serializable finding() {
        return new Finding(CsvKnowledge.Starts.key(split), split.start() == 0, List.of(outcomes));
    }

    @Override
    public void close() throws IOException {
        window.close();
    }
}
