package dev.weir.connectors.csv;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What the user said about a CSV source.
 *
 * @param usualDelimiter the format's own, for a file that shows none
 * @param given the delimiter, if there was one, and the escape
 * @param dateFormat the pattern of a {@link DateFormat}, or empty
 * @param decimalSeparator a point, a comma, or 0
 * @param quotesMarkText whether a column is text if its first value has quotes, as in the CSV that is made of a workbook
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

    /** The names that the columns take where no header names them, if these are as many as they. */
    List<String> namesWithoutHeader() {
        return given.widths() == null
                ? List.copyOf(declared.keySet())
                : given.widths().names();
    }

    boolean hasDelimiter() {
        return !given.separator().isEmpty();
    }

    /** How a file is read if this is its delimiter. */
    CsvDialect dialect(String separator) {
        return given.separatedBy(separator)
                .inFile(quotes, requireNonNullElse(lines.comment(), ""), requireNonNullElse(lines.skipFooter(), 0L));
    }
}
