package dev.weir.connectors.csv;

import dev.weir.api.plugin.StageContext;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a file's bytes are cut into rows and cells.
 *
 * @param separator the whole delimiter, or empty while it has yet to be recognised
 * @param quotes whether cells are quoted as in RFC 4180, or a quote is a character like any other
 * @param escape the character that takes the special meaning from the next one, or 0
 * @param padded whether spaces follow each delimiter and are no part of the cells
 * @param comment what a comment line starts with, or empty
 * @param footerLines how many lines at the end are not rows
 * @param widths what cuts the cells in the place of the delimiter, or null
 */
public record CsvDialect(
        String separator,
        boolean quotes,
        char escape,
        boolean padded,
        String comment,
        long footerLines,
        @Nullable FixedWidths widths)
        implements Serializable {
    private static final int LONGEST_DELIMITER = 16;

    /** The dialect of RFC 4180, with any delimiter. */
    static CsvDialect of(String separator) {
        return new CsvDialect(separator, true, '\0', false, "", 0, null);
    }

    public static CsvDialect of(FixedWidths widths) {
        return new CsvDialect(",", false, '\0', false, "", 0, widths);
    }

    /** The dialect that a stage's {@code delimiter} and {@code escape} describe. A fault in them is reported to the context. */
    public static CsvDialect of(Optional<String> delimiter, Optional<String> escape, StageContext context) {
        String separator = delimiter.map(CsvDialect::withTabs).orElse("");
        if (delimiter.isPresent() && !isDelimiter(separator)) {
            context.error(
                    context.locate("delimiter"),
                    "needs 1 to " + LONGEST_DELIMITER + " characters as its delimiter, with no quote or line end.");
            separator = ",";
        }
        // A quote that escapes a quote is the rule of RFC 4180, which always holds.
        String mark = escape.filter(given -> !given.equals("\"")).orElse("");
        if (!mark.isEmpty() && (!mark.matches("[\\p{Punct}&&[^,;|]]") || separator.contains(mark))) {
            context.error(
                    context.locate("escape"),
                    "needs one punctuation mark as its escape, such as '\\', and one that is no delimiter.");
            mark = "";
        }
        return new CsvDialect(separator, true, mark.isEmpty() ? '\0' : mark.charAt(0), false, "", 0, null);
    }

    /** The one character that a sink's {@code delimiter} property means. */
    public static char writtenDelimiter(String given, StageContext context) {
        String text = withTabs(given);
        if (text.length() != 1 || text.charAt(0) > 127 || !isDelimiter(text)) {
            context.error(
                    context.locate("delimiter"),
                    "needs one ASCII character as its delimiter, other than a quote or a line end.");
            return ',';
        }
        return text.charAt(0);
    }

    private static String withTabs(String given) {
        return given.equals("tab") ? "\t" : given.replace("\\t", "\t");
    }

    static boolean isDelimiter(String text) {
        return text.matches("[^\"\r\n\0]{1," + LONGEST_DELIMITER + "}");
    }

    /** The delimiter's first character, which hints at how the file spells its numbers. */
    char delimiter() {
        return separator.charAt(0);
    }

    /** Whether the delimiter is one byte and nothing is escaped, which is what the fast scan needs. */
    boolean isSimple() {
        return separator.length() == 1 && delimiter() < 128 && escape == 0;
    }

    CsvDialect separatedBy(String other) {
        return new CsvDialect(other, quotes, escape, padded, comment, footerLines, widths);
    }

    CsvDialect withPadding() {
        return new CsvDialect(separator, quotes, escape, true, comment, footerLines, widths);
    }

    /** This dialect with the rules that only a whole file has. */
    CsvDialect inFile(boolean quoted, String commentStart, long footer) {
        return new CsvDialect(separator, quoted, escape, padded, commentStart, footer, widths);
    }
}
