package dev.weir.connectors.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.Moments;
import dev.weir.values.convert.Values;
import dev.weir.values.spelling.Amount;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Chooses how each column with a declared type is spelled: in the way that most of the sample's cells fit. */
final class DeclaredSpellings {
    private static final int SEEN_ROWS = 1000;
    private static final List<Reading> NUMBERS = List.of(Reading.POINT, Reading.GROUPED, Reading.COMMA);
    private static final List<Reading> DATES = List.of(
            Reading.PATTERN,
            Reading.ISO,
            Reading.YEAR_FIRST,
            Reading.DAY_FIRST,
            Reading.MONTH_FIRST,
            Reading.MONTH_NAME);

    private final CsvOptions options;
    private final Readings readings;
    private final Map<String, Set<Text>> cells = new HashMap<>();
    private final Map<String, String> currencies = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final ColumnHints hints;

    DeclaredSpellings(CsvOptions options) {
        this.options = options;
        this.readings = new Readings(options, (char) 0);
        this.hints = new ColumnHints(readings);
    }

    /**
     * Collects the cells in a file's first rows that show how a declared column is spelled, which are those not in the standard spelling.
     */
    void sample(ByteWindow window, CsvLayout layout) throws IOException {
        Schema declared = CsvSource.declared(options);
        int[] fields = declared.match(layout.names());
        CsvScanner scanner = new CsvScanner(window, layout.dialect());
        try {
            for (int row = 0; row < SEEN_ROWS && scanner.next(); row++) {
                for (int cell = 0; scanner.count() >= fields.length && cell < fields.length; cell++) {
                    hints.note(
                            layout.names().get(cell),
                            scanner.text(cell),
                            layout.dialect().delimiter());
                    Field field = fields[cell] < 0 ? null : declared.field(fields[cell]);
                    if (field != null && isTelling(scanner.text(cell), field.type())) {
                        cells.computeIfAbsent(field.name(), name -> new LinkedHashSet<>())
                                .add(scanner.text(cell));
                    }
                }
            }
        } catch (UserException e) {
            // The task that reads this row meets the same fault, and reports it with its line number.
        }
    }

    /** The currency of each number column that {@link #choose} was asked about, or empty text if its sample has none. */
    Map<String, String> currencies() {
        return currencies;
    }

    /** Returns the hints that the sampled rows give about every column, declared or not. */
    ColumnHints hints() {
        return hints;
    }

    private boolean isTelling(Text cell, Type type) {
        if (type.isMoment()) {
            return !options.dateFormat().isEmpty()
                    || Moments.moment(cell.bytes(), cell.offset(), cell.offset() + cell.length()) == null;
        }
        for (int i = cell.offset(); type.isNumber() && i < cell.offset() + cell.length(); i++) {
            byte next = cell.bytes()[i];
            if ((next < '0' || next > '9') && next != '-') {
                return true;
            }
        }
        return false;
    }

    /**
     * Chooses how to parse a declared field, or returns null if its type has only the standard spelling. Returns {@link Reading#WHOLE} if
     * the sample shows no decimal separator and the file could use either a point or a comma.
     *
     * @throws UserException if two readings fit equally well
     */
    @Nullable
    Reading choose(String name, Type type, char delimiter) {
        if (!type.isNumber() && !type.isMoment()) {
            return null;
        }
        Set<Text> seen = cells.getOrDefault(name, Set.of());
        boolean commasLikely = delimiter == ';' || hints.sawDecimalCommas() || hints.looksWhole(name);
        if (type.isNumber()) {
            currencies.put(name, onlyCurrency(name, type, seen));
        }
        List<Reading> open = (type.isNumber() ? NUMBERS : DATES)
                .stream()
                        .filter(reading -> (readings.open() & reading.bit()) != 0)
                        .toList();
        Map<Reading, Long> votes = new EnumMap<>(Reading.class);
        open.forEach(reading -> votes.put(
                reading,
                seen.stream().filter(cell -> value(reading, cell, type) != null).count()));
        long most = Collections.max(votes.values());
        List<Reading> best = open.stream()
                .filter(reading -> Objects.equals(votes.get(reading), most))
                .toList();
        if (type.isMoment() && !options.dateFormat().isEmpty()) {
            Reading given = open.stream()
                    .filter(List.of(Reading.PATTERN, Reading.DAY_FIRST, Reading.MONTH_FIRST)::contains)
                    .findFirst()
                    .orElseThrow();
            return most == 0 || best.contains(Reading.ISO) || requireNonNull(votes.get(given)) > 0
                    ? given
                    : best.get(0);
        }
        boolean noSeparator =
                most == 0 || seen.stream().allMatch(cell -> cell.toString().matches("[^.,]*"));
        if (noSeparator && type.isNumber() && commasLikely && options.decimalSeparator() == 0) {
            return Reading.WHOLE;
        }
        Reading chosen = best.get(0);
        Reading rival = type.isNumber() ? Reading.COMMA : Reading.MONTH_FIRST;
        if (best.contains(rival)
                && (chosen == Reading.DAY_FIRST
                        || chosen == Reading.GROUPED
                        || (chosen == Reading.POINT && commasLikely))) {
            for (Text cell : seen) {
                if (!Objects.equals(value(chosen, cell, type), value(rival, cell, type))
                        || (type.isMoment() && most > 0)) {
                    String example = Values.describe(cell);
                    throw new UserException("cannot read \"" + name + "\" as a " + type + ": "
                            + (type.isNumber() ? ColumnGuess.numberDoubt(example) : ColumnGuess.dateDoubt(example)));
                }
            }
        }
        return chosen;
    }

    /**
     * Returns the currency of the sampled cells, or an empty string if they have none. It refuses several currencies, because parsing drops
     * the currency and the amounts would then be added up as if they were in one.
     */
    private static String onlyCurrency(String name, Type type, Set<Text> seen) {
        Map<String, String> examples = new LinkedHashMap<>();
        for (Text cell : seen) {
            Amount amount = Amount.parse(cell.toString());
            if (amount != null && !amount.currency().isEmpty()) {
                examples.putIfAbsent(amount.currency(), Values.describe(cell));
            }
        }
        if (examples.size() > 1) {
            throw new UserException("cannot read \"" + name + "\" as a " + type + ": it has several currencies, as in "
                    + String.join(" and ", examples.values())
                    + ". Declare it a string, and take the currency and the number apart with regexp_extract.");
        }
        return String.join("", examples.keySet());
    }

    private @Nullable Object value(Reading reading, Text cell, Type type) {
        try {
            return Casts.EXACT.cast(readings.readDeclared(reading, cell), type, ZoneOffset.UTC);
        } catch (BadRecordException e) {
            return null;
        }
    }
}
