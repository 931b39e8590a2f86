package dev.weir.expressions.eval;

import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Looks values up in a long list of constants by binary search, for {@code in}. */
final class ListSearch {
    /** Fewer choices are quicker to compare one by one. */
    private static final int FEWEST_CHOICES = 8;

    private static final int FEWEST_ROWS = 32;

    private ListSearch() {}

    /**
     * Sets the rows' outcomes, unless the choices are few, or are not all constants of the values' kind.
     *
     * @param rows in which no value is null
     * @return whether it did
     */
    static boolean search(Vector values, List<Node> choices, Selection rows, byte[] truths) {
        if (choices.size() < FEWEST_CHOICES || rows.count() < FEWEST_ROWS) {
            return false;
        }
        VectorBuilder constants = new VectorBuilder(choices.size());
        for (int i = 0; i < choices.size(); i++) {
            if (!(choices.get(i) instanceof Node.Constant constant) || constant.value() == null) {
                return false;
            }
            constants.set(i, constant.value());
        }
        Vector list = constants.build();
        Vector flat = Vectors.flat(values, rows, truths.length);
        if (list instanceof LongVector listed && flat instanceof LongVector longs && listed.kind() == longs.kind()) {
            return searchLongs(longs, listed, rows, truths);
        }
        Vector entries = values instanceof DictionaryVector dictionary ? dictionary.entries() : values;
        if (!(list instanceof TextVector && entries instanceof TextVector)) {
            return false;
        }
        Object[] sorted = IntStream.range(0, choices.size())
                .mapToObj(list::content)
                .sorted()
                .toArray();
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.rows()[i];
            truths[row] = Truths.of(Arrays.binarySearch(sorted, values.content(row)) >= 0);
        }
        return true;
    }

    private static boolean searchLongs(LongVector longs, LongVector listed, Selection rows, byte[] truths) {
        int scale = Math.max(longs.scale(), listed.scale());
        long[] values = ScaledLongs.atScale(longs, scale, rows);
        long[] sorted = ScaledLongs.atScale(listed, scale, Selection.first(listed.values().length));
        if (values == null || sorted == null) {
            return false;
        }
        Arrays.sort(sorted);
        int mask = Vectors.mask(values.length);
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.rows()[i];
            truths[row] = Truths.of(Arrays.binarySearch(sorted, values[row & mask]) >= 0);
        }
        return true;
    }
}
