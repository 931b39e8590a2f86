package dev.weir.connectors.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.value.Text;
import dev.weir.values.convert.Moments;
import dev.weir.values.spelling.Amount;
import dev.weir.values.spelling.NumberSpellings;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses cells with each {@link Reading} that a source's options allow. */
final class Readings {
    /** The length beyond which a cell is not tried as a number or a date, so that long text is ruled out cheaply. */
    private static final int LONGEST = 80;

    private static final Set<String> NULL_WORDS = Set.of("", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "\\N");

    private final int open;
    private final boolean plainNumbers;
    private final boolean pointsInDoubt;
    private final boolean formatGiven;
    private final @Nullable DateFormat pattern;

    /**
     * @param otherDelimiter the file's delimiter if it differs from that of the source's first file, or else 0. Such a file probably comes
     *     from another program, so its spelling of numbers and dates is neither applied to the other files nor inferred from them.
     */
    Readings(CsvOptions options, char otherDelimiter) {
        plainNumbers = otherDelimiter != 0 && options.decimalSeparator() == 0;
        pointsInDoubt = plainNumbers && otherDelimiter == ';';
        String format = options.dateFormat();
        int closed = options.decimalSeparator() == '.'
                ? Reading.COMMA.bit()
                : options.decimalSeparator() == ','
                        ? Reading.POINT.bit() | Reading.GROUPED.bit() | Reading.DOUBLE.bit()
                        : 0;
        DateFormat given = format.isEmpty() ? null : DateFormat.of(format);
        formatGiven = given != null;
        boolean dayFirst = given != null && given.startsWith(DateFormat.DAY_MONTH_YEAR);
        boolean monthFirst = given != null && given.startsWith(DateFormat.MONTH_DAY_YEAR);
        // A format that only settles the order of day and month also reads other separators, and a time of day after
        // it.
        pattern = given != null && (dayFirst || monthFirst) && given.isOnlyADate() ? null : given;
        closed |= pattern == null ? Reading.PATTERN.bit() : 0;
        closed |= format.isEmpty() || dayFirst ? 0 : Reading.DAY_FIRST.bit();
        closed |= format.isEmpty() || monthFirst ? 0 : Reading.MONTH_FIRST.bit();
        closed |= format.isEmpty() && otherDelimiter != 0 ? Reading.DAY_FIRST.bit() | Reading.MONTH_FIRST.bit() : 0;
        closed |= options.decimalSeparator() == 0 ? 0 : Reading.ADDRESS.bit();
        open = ~closed & ((1 << Reading.values().length) - 1);
    }

    /** The readings that the options allow, as bits. */
    int open() {
        return open;
    }

    /** Whether a cell is null in a column that is not text. */
    static boolean isNull(Text cell) {
        return cell.length() <= LONGEST && NULL_WORDS.contains(cell.toString().strip());
    }

    /** Whether a point in this file's numbers may be a thousands separator, whatever it means in the source's other files. */
    boolean doubtsPoints() {
        return pointsInDoubt;
    }

    /** Whether the cell is a number, such as 1.200, that is ambiguous in this file. */
    boolean isInDoubt(Text cell) {
        return pointsInDoubt && isInDoubt(plainNumber(cell));
    }

    private boolean isInDoubt(String number) {
        return pointsInDoubt && number.matches("-?[1-9][0-9]{0,2}\\.[0-9]{3}");
    }

    private static String plainNumber(Text cell) {
        Amount amount = cell.length() > LONGEST ? null : Amount.parse(cell.toString());
        return amount == null ? stripped(cell) : amount.number();
    }

    private static String stripped(Text cell) {
        return NumberSpellings.tidy(cell.toString());
    }

    /** Parses a cell of a guessed column with the given reading, or returns null if it does not fit. */
    @Nullable
    Object read(Reading reading, Text cell) {
        if (cell.length() > LONGEST) {
            return null;
        }
        String text = stripped(cell);
        Object value = read(reading, text, cell);
        boolean mayBeCode = reading == Reading.YEAR_FIRST
                || (!formatGiven && (reading == Reading.DAY_FIRST || reading == Reading.MONTH_FIRST));
        return value != null && mayBeCode && !DateSpellings.isLikely(text, value) ? null : value;
    }

    /**
     * Parses a cell of a declared column with the given reading, or returns null if it does not fit. The cell cannot be a version or an
     * account number, so a date may have any year, and a number may be written as an {@link Amount}.
     */
    @Nullable
    Object readDeclared(Reading reading, Text cell) {
        if (cell.length() > LONGEST) {
            return null;
        }
        Object value = read(reading, stripped(cell), cell);
        return value == null && reading.type().isNumber() ? read(reading, plainNumber(cell), cell) : value;
    }

    private @Nullable Object read(Reading reading, String text, Text cell) {
        if ((open & reading.bit()) == 0 || isInDoubt(text)) {
            return null;
        }
        return switch (reading) {
            case BOOLEAN ->
                text.equalsIgnoreCase("true") ? Boolean.TRUE : text.equalsIgnoreCase("false") ? Boolean.FALSE : null;
            case LONG -> NumberSpellings.whole(text) instanceof Long whole ? whole : null;
            case WHOLE -> NumberSpellings.whole(text);
            case SPACED -> NumberSpellings.spaced(text) instanceof Long whole ? whole : null;
            case POINT -> NumberSpellings.point(text);
            case GROUPED -> plainNumbers ? NumberSpellings.point(text) : NumberSpellings.grouped(text);
            case ADDRESS -> NumberSpellings.isAddress(text) ? cell : null;
            case COMMA -> plainNumbers ? NumberSpellings.whole(text) : NumberSpellings.comma(text);
            case DOUBLE -> NumberSpellings.floating(text);
            case PATTERN -> pattern == null ? null : pattern.read(text);
            case YEAR_FIRST -> DateSpellings.yearFirst(text);
            case DAY_FIRST -> DateSpellings.dayFirst(text);
            case MONTH_FIRST -> DateSpellings.monthFirst(text);
            case MONTH_NAME -> DateSpellings.named(text);
            case ISO, ZONED, TIME -> iso(reading, text.getBytes(UTF_8));
        };
    }

    /** Parses an ISO date, timestamp or time, or returns null. A time needs seconds, since 12:30 could be a duration or a score. */
    private static @Nullable Object iso(Reading reading, byte[] bytes) {
        if (reading == Reading.TIME) {
            return bytes.length > "12:30".length() ? Moments.time(bytes, 0, bytes.length) : null;
        }
        Object moment = Moments.moment(bytes, 0, bytes.length);
        return (moment instanceof Instant) == (reading == Reading.ZONED) ? moment : null;
    }
}
