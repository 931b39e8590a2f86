package dev.weir.connectors.csv;

import dev.weir.api.value.Text;
import dev.weir.values.convert.Values;
import dev.weir.values.spelling.ApparentValue;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Collects evidence from the first rows that a {@link ColumnGuess} misses, since a guess sees one column and stops at the first cell of
 * text. It finds whether the file uses decimal commas, and which cell makes a column of mostly numbers or dates text.
 */
final class ColumnHints {
    private static final int FIRST_CELLS = 16;

    private final Readings readings;
    private final Map<String, Commas> commas = new HashMap<>();
    private final Map<String, Set<Shape>> shapes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private boolean sawFraction;
    private final Map<String, Set<Text>> firstCells = new HashMap<>();

    /** What a column's cells with a comma say about the decimal separator. If cells disagree, the constant declared later wins. */
    private enum Commas {
        /** The comma may separate decimals or thousands, as in 1,200. */
        EITHER,
        /** The comma is a decimal separator, as in 12,75 or 1.234,50 €. */
        DECIMAL,
        /** The comma is not a decimal separator, as in 1,234.50, a list or a sentence. */
        OTHER
    }

    /** What a cell says about the meaning of a point. */
    private enum Shape {
        /**
         * A whole number, such as 35, that is too small for a thousands separator. Zero is left out, since it often stands for no value.
         */
        SMALL,
        /** A number whose points may separate thousands, such as 1.200. */
        GROUPED,
        /** A number whose point must be a decimal point, such as 12.5 or 0.250. */
        FRACTION,
        OTHER;

        private static final Pattern NUMBER =
                Pattern.compile("-?(?:([1-9][0-9]{0,2})((?:\\.[0-9]{3})+)?|[0-9]*\\.[0-9]+)");

        static Shape of(Text cell) {
            Matcher number = NUMBER.matcher(cell.toString().strip());
            if (!number.matches()) {
                return OTHER;
            }
            return number.group(1) == null ? FRACTION : number.group(2) == null ? SMALL : GROUPED;
        }
    }

    ColumnHints(Readings readings) {
        this.readings = readings;
    }

    void note(String column, Text cell, char delimiter) {
        // A comma-separated file has decimal points, and a semicolon-separated one is treated as ambiguous anyway.
        if (delimiter != ','
                && delimiter != ';'
                && !Readings.isNull(cell)
                && !cell.toString().equals("0")) {
            Shape shape = Shape.of(cell);
            shapes.computeIfAbsent(column, name -> EnumSet.noneOf(Shape.class)).add(shape);
            sawFraction |= shape == Shape.FRACTION;
        }
        Set<Text> first = firstCells.computeIfAbsent(column, name -> new LinkedHashSet<>());
        if (first.size() < FIRST_CELLS && !first.contains(cell) && !Readings.isNull(cell)) {
            first.add(cell.compact());
        }
        if (commas.get(column) != Commas.OTHER && cell.toString().contains(",")) {
            Commas found = readings.readDeclared(Reading.COMMA, cell) == null
                    ? Commas.OTHER
                    : readings.readDeclared(Reading.GROUPED, cell) == null ? Commas.DECIMAL : Commas.EITHER;
            commas.merge(column, found, BinaryOperator.maxBy(Comparator.naturalOrder()));
        }
    }

    /** Whether any column has decimal commas. Declared columns and text such as 12,75 € count too. */
    boolean sawDecimalCommas() {
        return commas.containsValue(Commas.DECIMAL);
    }

    /**
     * Whether a point in this column may separate thousands. It may if the column has small whole numbers like 35, all its other cells look
     * like 1.200, and no cell in any column is clearly a fraction.
     */
    boolean looksWhole(String column) {
        Set<Shape> own = shapes.getOrDefault(column, Set.of());
        return own.contains(Shape.SMALL) && !own.contains(Shape.OTHER) && !sawFraction;
    }

    /** Whether the cell is a number with formatting, such as $9.50 or 12%. */
    private static boolean isFormattedNumber(Text cell) {
        ApparentValue value = ApparentValue.of(cell.toString());
        return value != null && value.kind() == ApparentValue.Kind.NUMBER;
    }

    /** Returns the column's guess with these hints added to it. */
    ColumnGuess addTo(String column, ColumnGuess guess) {
        ColumnGuess known = sawDecimalCommas()
                ? guess.withDecimalCommasBeside()
                : looksWhole(column) ? guess.lookingWhole() : guess;
        if (!guess.isText() || !guess.example().isEmpty()) {
            return known;
        }
        Set<Text> first = firstCells.getOrDefault(column, Set.of());
        List<Text> odd = first.stream()
                .filter(cell -> ColumnGuess.NOTHING.observe(cell, readings).isText())
                .toList();
        long words = odd.stream().filter(cell -> !isFormattedNumber(cell)).count();
        boolean mostlyValues = !odd.isEmpty() && words * 2 < first.size();
        return mostlyValues ? known.withExample(Values.describe(odd.get(0))) : known;
    }
}
