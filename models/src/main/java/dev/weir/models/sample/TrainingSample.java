package dev.weir.models.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.api.codec.ByteReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rows of a sample, in memory. A row has a number for each variable, which for a category is its position in {@link #categories}. */
public final class TrainingSample {
    /** The most categories that one variable may have in the sample. */
    private static final int MAX_CATEGORIES = 250;

    /** The most rows times columns that a model is fitted on, where each category is a column. It bounds the task's memory. */
    private static final int MAX_CELLS = 5_000_000;

    /** The approximate heap that a fit uses for each row, and in {@code CELL_BYTES} for each cell. Most of it is in Tribuo's copies. */
    private static final long ROW_BYTES = 400;

    private static final long CELL_BYTES = 64;

    private final List<Variable> variables;
    private final List<Map<String, Integer>> categories = new ArrayList<>();
    private final List<double[]> rows = new ArrayList<>();

    public TrainingSample(List<Variable> variables) {
        this.variables = variables;
        variables.forEach(variable -> categories.add(new LinkedHashMap<>()));
    }

    /**
     * Adds a row, as the steps of a {@link Sampling} give it.
     *
     * @throws UserException if the sample would be beyond its limits
     */
    public void add(byte[] encoded) {
        requireRoom(rows.size() + 1, variables.size());
        ByteReader reader = ByteReader.of(encoded);
        double[] row = new double[variables.size()];
        for (int i = 0; i < row.length; i++) {
            row[i] = variables.get(i).isCategory()
                    ? positionOf(new String(reader.readChunk(), UTF_8), i)
                    : Double.longBitsToDouble(reader.readFixed(Double.BYTES));
        }
        rows.add(row);
    }

    private int positionOf(String category, int variable) {
        Map<String, Integer> known = categories.get(variable);
        int position = known.computeIfAbsent(category, unused -> known.size());
        if (position >= MAX_CATEGORIES) {
            throw new UserException("\"" + variables.get(variable).name() + "\" has more than " + MAX_CATEGORIES
                    + " different values in the sample, and each would be a category."
                    + " Leave it out, group its values, or cast it to a number.");
        }
        return position;
    }

    /** @throws UserException if a table of this size is too large to fit a model on */
    public static void requireRoom(int rows, int columns) {
        if ((long) rows * columns > MAX_CELLS) {
            throw new UserException("the sample has " + columns
                    + " columns, with one for each category, and a model is fitted on at most " + MAX_CELLS
                    + " rows times columns. Set `sample` to " + MAX_CELLS / columns
                    + " or less, or use fewer features.");
        }
        long heap = Runtime.getRuntime().maxMemory();
        long rowsInHeap = heap * 3 / 4 / (ROW_BYTES + CELL_BYTES * columns);
        if (rows > rowsInHeap) {
            throw new UserException("a heap of " + (heap >> 20) + " MB is too small for its sample. Set `sample` to "
                    + rowsInHeap + " or less, or give the task more memory.");
        }
    }

    public List<Variable> variables() {
        return variables;
    }

    /** A variable's categories, in the order in which the rows first have them. */
    public List<String> categories(int variable) {
        return List.copyOf(categories.get(variable).keySet());
    }

    public List<double[]> rows() {
        return rows;
    }
}
