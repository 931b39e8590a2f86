package dev.weir.connectors.csv;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Moments;
import dev.weir.values.convert.Values;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The type inference state of one column: what the cells seen so far say about it. Guesses only widen, and merge in any order to the same
 * result.
 *
 * @param readings a bit for each {@link Reading} that fits every value
 * @param example a value that explains the verdict in messages, or empty if there was no value or the first was text
 * @param sawNullWord whether a cell such as {@code NA} was seen, which is text if the column has no other values
 * @param momentType the narrowest of date, timestamp and timestamptz that holds the dates so far
 * @param besideDecimalCommas whether another column has decimal commas, so that 1.200 may be twelve hundred
 * @param looksWhole whether the column's own first rows suggest that a point separates thousands
 */
record ColumnGuess(
        int readings,
        String example,
        boolean sawNullWord,
        Type momentType,
        boolean besideDecimalCommas,
        boolean looksWhole)
        implements Serializable {
    static final ColumnGuess NOTHING = new ColumnGuess(-1, "", false, Type.DATE, false, false);
    static final ColumnGuess TEXT = new ColumnGuess(0, "", false, Type.DATE, false, false);

    /**
     * The type that a guess leads to, and how the column's cells are parsed.
     *
     * @param reading null for text, and for a column with no values
     * @param doubt the explanation for the user if the column stays text because it is ambiguous, or else empty
     */
    record Verdict(@Nullable Reading reading, Type type, String doubt) {
        boolean sameAs(Verdict other) {
            return reading == other.reading && type.equals(other.type) && doubt.isEmpty() == other.doubt.isEmpty();
        }
    }

    ColumnGuess observe(Text cell, Readings ways) {
        if (Readings.isNull(cell)) {
            return new ColumnGuess(readings, example, true, momentType, besideDecimalCommas, looksWhole);
        }
        int fitting = 0;
        Type moments = momentType;
        for (Reading reading : Reading.values()) {
            Object value = (readings & ways.open() & reading.bit()) == 0 ? null : ways.read(reading, cell);
            fitting |= value == null ? 0 : reading.bit();
            moments = Moments.isMoment(value) ? wider(moments, Values.typeOf(value)) : moments;
        }
        // A whole number is the same under every numeric reading, so it is a poor example of an ambiguity.
        boolean better =
                example.isEmpty() || fitting == 0 || (fits(Reading.WHOLE) && (fitting & Reading.WHOLE.bit()) == 0);
        boolean textFromTheStart = fitting == 0 && example.isEmpty();
        return new ColumnGuess(
                fitting,
                better && !textFromTheStart ? Values.describe(cell) : example,
                sawNullWord,
                moments,
                besideDecimalCommas,
                looksWhole);
    }

    ColumnGuess merge(ColumnGuess other) {
        boolean better = example.isEmpty()
                || (other.isText() && !isText())
                || (fits(Reading.WHOLE) && !other.fits(Reading.WHOLE));
        return new ColumnGuess(
                readings & other.readings,
                better ? other.example : example,
                sawNullWord || other.sawNullWord,
                wider(momentType, other.momentType),
                besideDecimalCommas || other.besideDecimalCommas,
                looksWhole || other.looksWhole);
    }

    private static Type wider(Type first, Type second) {
        return first.common(second).orElseThrow();
    }

    /** Returns a copy of this guess for a file that is known to use decimal commas. */
    ColumnGuess withDecimalCommasBeside() {
        return new ColumnGuess(readings, example, sawNullWord, momentType, true, looksWhole);
    }

    ColumnGuess lookingWhole() {
        return new ColumnGuess(readings, example, sawNullWord, momentType, besideDecimalCommas, true);
    }

    ColumnGuess withExample(String cell) {
        return new ColumnGuess(readings, cell, sawNullWord, momentType, besideDecimalCommas, looksWhole);
    }

    /** Returns the guesses of a file's columns, all marked with {@code besideDecimalCommas} if any column uses decimal commas. */
    static List<ColumnGuess> besideEachOther(Collection<ColumnGuess> columns) {
        boolean commas = columns.stream().anyMatch(column -> column.besideDecimalCommas || column.needsDecimalComma());
        return columns.stream()
                .map(column -> commas ? column.withDecimalCommasBeside() : column)
                .toList();
    }

    /** Whether the cells are numbers only if a comma is their decimal separator. */
    private boolean needsDecimalComma() {
        return fits(Reading.COMMA) && !fits(Reading.GROUPED) && !fits(Reading.WHOLE) && !fits(Reading.ADDRESS);
    }

    private boolean fits(Reading reading) {
        return (readings & reading.bit()) != 0;
    }

    /** Whether no further cell could change the verdict. */
    boolean isText() {
        return readings == 0;
    }

    /** @param delimiter the source's delimiter. If it is a semicolon, decimal commas are as likely as decimal points */
    Verdict verdict(char delimiter, CsvOptions options) {
        if (example.isEmpty() || isText()) {
            return new Verdict(null, sawNullWord || isText() ? Type.STRING : Type.NULL, "");
        }
        Reading reading = Reading.values()[Integer.numberOfTrailingZeros(readings)];
        if (reading == Reading.DAY_FIRST && fits(Reading.MONTH_FIRST)) {
            return new Verdict(null, Type.STRING, dateDoubt(example));
        }
        boolean twoWays = fits(Reading.COMMA)
                && (reading == Reading.GROUPED
                        || (reading == Reading.POINT && (delimiter == ';' || besideDecimalCommas || looksWhole)));
        if (twoWays) {
            return new Verdict(null, Type.STRING, numberDoubt(example));
        } else if (reading == Reading.ADDRESS) {
            return new Verdict(null, Type.STRING, "");
        } else if (reading == Reading.COMMA && delimiter == ',' && options.decimalSeparator() == 0) {
            return new Verdict(
                    null,
                    Type.STRING,
                    example
                            + " may be a number with a decimal comma or a list. Set `decimal-separator: \",\"` on the source, or declare the field a string.");
        }
        return new Verdict(reading, reading.type().equals(Type.DATE) ? momentType : reading.type(), "");
    }

    static String dateDoubt(String example) {
        return example
                + " may have the day first (dd/MM/yyyy) or the month first (MM/dd/yyyy). Set `date-format` on the source to one of those.";
    }

    static String numberDoubt(String example) {
        return "the mark in " + example
                + " may be a decimal separator or a thousands separator. Set `decimal-separator` on the source to \".\" or \",\".";
    }
}
