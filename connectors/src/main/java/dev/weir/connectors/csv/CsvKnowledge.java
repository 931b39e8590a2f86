package dev.weir.connectors.csv;

import dev.weir.connectors.input.FileSplit;
import java.io.Serializable;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What a run knows of a CSV source, from its sample and from the jobs whose guesses failed.
 *
 * @param columns the guess for every column, in the order in which the files name them; a declared column's guess stays empty
 * @param layout the layout of the first file
 * @param spellings how each declared number or date column is parsed
 * @param currencies the one currency that each declared number column may have, or an empty string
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
     * Records whether each split starts inside a quoted cell.
     *
     * @param splitBytes the split size in use when a split was found to start inside quotes, which later rounds keep; 0 before that
     * @param states the state at the start of each split, by {@link #key}; empty until a {@link QuoteProbe} job has found them
     */
    record Starts(long splitBytes, Map<String, QuoteState> states) implements Serializable {
        static final Starts GUESSED = new Starts(0, Map.of());

        static String key(FileSplit split) {
            return split.start() + " " + split.file().id();
        }

        /** Whether the next job should only find each split's quote state, and read no records. */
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
