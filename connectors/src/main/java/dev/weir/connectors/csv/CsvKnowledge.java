package dev.weir.connectors.csv;

import dev.weir.connectors.input.FileSplit;
import java.io.Serializable;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What a run knows of a CSV source, from its sample and from the jobs whose guesses failed.
 *
 * @param columns every column, in the order in which the files name them; a declared one's guess stays empty
 * @param layout the first file's
 * @param spellings how the declared numbers and dates are spelled
 * @param currencies the one currency that each declared number may have, or empty text
 * @param complete whether the sample was the whole input
 */
record CsvKnowledge(
        Map<String, ColumnGuess> columns,
        CsvLayout layout,
        Map<String, Reading> spellings,
        Map<String, String> currencies,
        boolean complete,
        Starts starts)
        implements Serializable {
    CsvKnowledge {
        Iterator<ColumnGuess> guesses =
                ColumnGuess.besideEachOther(columns.values()).iterator();
        columns = new LinkedHashMap<>(columns);
        columns.replaceAll((name, guess) -> guesses.next());
    }

    /**
     * Where splits stand among quotes.
     *
     * @param splitBytes the size that the splits were cut to when a guess failed, which they keep; or 0
     * @param states the state at the start of each split, by {@link #key}; empty until a pass has found them
     */
    record Starts(long splitBytes, Map<String, QuoteState> states) implements Serializable {
        static final Starts GUESSED = new Starts(0, Map.of());

        static String key(FileSplit split) {
            return split.start() + " " + split.file().id();
        }

        /** Whether the next job should only find the states. */
        boolean areWanted() {
            return splitBytes > 0 && states.isEmpty();
        }
    }

    char delimiter() {
        return layout.dialect().delimiter();
    }

    CsvKnowledge with(Map<String, ColumnGuess> other) {
        return new CsvKnowledge(other, layout, spellings, currencies, complete, starts);
    }

    CsvKnowledge with(Starts other) {
        return new CsvKnowledge(columns, layout, spellings, currencies, complete, other);
    }
}
