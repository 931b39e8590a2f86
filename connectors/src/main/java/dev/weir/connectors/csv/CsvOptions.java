package dev.weir.connectors.csv;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * The options that the user set on a CSV source.
 *
 * @param usualDelimiter the format's default delimiter, for a file in which none is detected
 * @param given a dialect with the escape and the delimiter that the user set, if any
 * @param dateFormat the pattern of a {@link DateFormat}, or empty
 * @param decimalSeparator a point, a comma, or 0 if it is not set
 * @param quotesMarkText whether a column is text if its first value has quotes, as in the CSV that is made from a workbook
 */
public record CsvOptions(
        char usualDelimiter,
        CsvDialect given,
        boolean quotes,
        LineOptions lines,
        List<Text> nullValues,
        String dateFormat,
        char decimalSeparator,
        Map<String, Type> declared,
        boolean quotesMarkText)
        implements Serializable {

    /** Returns the column names from {@code widths} or the declared schema. A file with no header uses them if their number matches. */
    List<String> namesWithoutHeader() {
        return given.widths() == null
                ? List.copyOf(declared.keySet())
                : given.widths().names();
    }

    boolean hasDelimiter() {
        return !given.separator().isEmpty();
    }

    /** Returns the dialect for reading a file with this delimiter. */
    CsvDialect dialect(String separator) {
        return given.separatedBy(separator)
                .inFile(quotes, requireNonNullElse(lines.comment(), ""), requireNonNullElse(lines.skipFooter(), 0L));
    }
}
