package dev.weir.connectors.csv;

import dev.weir.api.convert.Values;
import dev.weir.api.value.Text;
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
 * What the first rows show that a {@link ColumnGuess} misses, since it sees one column and stops at the first cell of
 * text: whether the file writes decimal commas, and which cell spoils a column of numbers or dates from its first row.
 */
final class ColumnHints {
    private static final int FIRST_CELLS = 16;

    private final Readings readings;
    private final Map<String, Commas> commas = new HashMap<>();
    private final Map<String, Set<Shape>> shapes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private boolean sawFraction;
    private final Map<String, Set<Text>> firstCells = new HashMap<>();

    /** What a column's cells with a comma say about the decimal separator. Of two findings, the later one here holds. */
    private enum Commas {
        /** As in 1,200. */
        EITHER,
        /** As in 12,75 or 1.234,50 €. */
        DECIMAL,
        /** As in 1,234.50, a list or a sentence. */
        OTHER
    }

    /** What a cell says about the meaning of a point. */
    private enum Shape {
        /** As 35: a whole number that is too small for a thousands separator. Zero is left out, since it often stands for no value. */
        SMALL,
        /** As 1.200. */
        GROUPED,
        /** As 12.5 or 0.250. */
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
        // A file that is separated by commas has decimal points, and one with semicolons is in doubt in any case.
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

    /** Whether any column has decimal commas, be it declared, guessed, or text such as 12,75 €. */
    boolean sawDecimalCommas() {
        return commas.containsValue(Commas.DECIMAL);
    }

    /**
     * Whether a point in this column may separate thousands. It may if the column has numbers like 35, and no others but ones like 1.200,
     * unless some cell in any column is plainly a fraction.
     */
    boolean looksWhole(String column) {
        Set<Shape> own = shapes.getOrDefault(column, Set.of());
        return own.contains(Shape.SMALL) && !own.contains(Shape.OTHER) && !sawFraction;
    }

    /** Such as $9.50 or 12%. */
    private static boolean isFormattedNumber(Text cell) {
        ApparentValue value = ApparentValue.of(cell.toString());
        return value != null && value.kind() == ApparentValue.Kind.NUMBER;
    }

    /** The guess for a column, with what these rows add to it. */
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
