package dev.weir.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Lines of cells in columns. */
final class TextTable {
    private static final int MAX_WIDTH = 60;

    private final int[] widths;
    private final BitSet rightAligned = new BitSet();
    private final List<String[]> rows = new ArrayList<>();

    TextTable(int columns, int... rightAligned) {
        widths = new int[columns];
        IntStream.of(rightAligned).forEach(this.rightAligned::set);
    }

    /** Returns a count with its noun, such as "1 job" or "2 jobs". */
    static String counted(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** Replaces line breaks with spaces, so that a user's text cannot pass for further lines of output. */
    static String oneLine(String text) {
        return text.replaceAll("\\R", " ");
    }

    /** Returns the text on one line, abbreviated to the width of a column. */
    static String cut(String text) {
        return org.apache.commons.lang3.StringUtils.abbreviate(oneLine(text), MAX_WIDTH);
    }

    void row(String... cells) {
        rows.add(cells);
        Arrays.setAll(widths, column -> Math.max(widths[column], Math.min(MAX_WIDTH, cells[column].length())));
    }

    @Override
    public String toString() {
        StringJoiner lines = new StringJoiner("\n");
        for (String[] cells : rows) {
            StringJoiner line = new StringJoiner("  ");
            for (int column = 0; column < cells.length; column++) {
                String padding = " ".repeat(Math.max(0, widths[column] - cells[column].length()));
                line.add(rightAligned.get(column) ? padding + cells[column] : cells[column] + padding);
            }
            lines.add(line.toString().stripTrailing());
        }
        return lines.toString();
    }
}
