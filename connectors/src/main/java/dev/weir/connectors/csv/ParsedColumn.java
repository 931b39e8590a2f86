package dev.weir.connectors.csv;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteRange;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.Moments;
import java.time.ZoneId;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Reads one column's cells for {@code parse-csv}. If its type is not declared, every cell may widen its guess. */
final class ParsedColumn {
    private static final int MOST_REPEATS = 4096;

    private final @Nullable Field declared;
    private final CsvOptions options;
    private final Readings readings;
    private final ZoneId zone;
    private final CellDictionary repeats;
    private final ColumnGuess.Verdict known;

    /** The {@link PlainNumbers#form}s that the guess has already observed. Another number of such a form cannot change it. */
    private final BitSet forms = new BitSet();

    /** The fast parser for plain numbers, or null unless the column holds integers, or decimals with a decimal point. */
    private @Nullable PlainNumbers numbers;

    private ColumnGuess guess;
    private ColumnGuess.Verdict verdict;
    private boolean hasChanged;

    /** @param columns the number of columns in a row, which limits the size of this column's dictionary */
    ParsedColumn(
            @Nullable Field declared,
            ColumnGuess guess,
            CsvOptions options,
            Readings readings,
            ZoneId zone,
            int columns) {
        this.declared = declared;
        this.options = options;
        this.readings = readings;
        this.zone = zone;
        this.repeats = new CellDictionary(MOST_REPEATS, columns);
        this.guess = guess;
        this.known = guess.verdict(options.usualDelimiter(), options);
        this.verdict = known;
        this.numbers = numbers();
    }

    private @Nullable PlainNumbers numbers() {
        if (declared != null) {
            return declared.type().isExact() ? new PlainNumbers(declared.type(), false) : null;
        }
        return verdict.reading() == Reading.LONG || verdict.reading() == Reading.POINT
                ? new PlainNumbers(verdict.type(), false)
                : null;
    }

    boolean isDeclared() {
        return declared != null;
    }

    ColumnGuess guess() {
        return guess;
    }

    /** Whether the column's type or reading has at any point differed from the planned one. */
    boolean hasChanged() {
        return hasChanged;
    }

    /** @throws BadRecordException if the cell does not fit a declared type */
    void read(CsvScanner line, int cell, VectorBuilder values, int row) {
        byte[] bytes = line.bytes();
        int start = line.start(cell);
        int end = line.end(cell);
        if (start == end) {
            values.setNull(row);
        } else if (declared == null ? guess.isText() : declared.type().is(Type.Kind.STRING)) {
            values.set(row, line.text(cell));
        } else if (numbers == null
                || !isFamiliar(numbers, bytes, start, end)
                || !numbers.set(values, row, bytes, start, end)) {
            values.set(row, readAnySpelling(line, cell));
        }
    }

    /** Whether a plain number cannot change the guess, so it may take the fast path. If not, the caller must pass it to the guess. */
    private boolean isFamiliar(PlainNumbers plain, byte[] bytes, int start, int end) {
        if (declared != null) {
            return true;
        }
        int form = plain.form(bytes, start, end);
        if (form >= 0 && !forms.get(form)) {
            forms.set(form);
            return false;
        }
        return form >= 0;
    }

    private @Nullable Object readAnySpelling(CsvScanner line, int cell) {
        long bounds = ByteRange.of(line.start(cell), line.end(cell));
        int entry = repeats.find(line.bytes(), bounds);
        if (entry != CellDictionary.UNKNOWN) {
            return repeats.value(entry);
        }
        Text text = line.text(cell);
        Object value = declared == null ? readGuessed(text) : ParseCsv.declared(text, declared, zone);
        repeats.add(line.bytes(), bounds, value);
        return value;
    }

    private @Nullable Object readGuessed(Text text) {
        ColumnGuess after = text.length() == 0 ? guess : guess.observe(text, readings);
        if (!after.equals(guess)) {
            guess = after;
            verdict = after.verdict(options.usualDelimiter(), options);
            hasChanged |= !verdict.sameAs(known);
            numbers = numbers();
        }
        Reading reading = verdict.reading();
        if (reading == null) {
            return verdict.type().is(Type.Kind.NULL) ? null : text;
        }
        Object value = text.length() == 0 || Readings.isNull(text) ? null : readings.read(reading, text);
        return value != null && verdict.type().is(Type.Kind.TIMESTAMP) ? Moments.local(value, zone) : value;
    }
}
