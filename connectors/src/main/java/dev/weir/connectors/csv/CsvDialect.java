package dev.weir.connectors.csv;

import dev.weir.api.plugin.StageContext;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rules by which a file's bytes are split into rows and cells.
 *
 * @param separator the whole delimiter, or empty if it has yet to be detected
 * @param quotes true if cells are quoted as in RFC 4180, false if a quote is an ordinary character
 * @param escape the character that takes the special meaning from the next one, or 0
 * @param padded whether spaces follow each delimiter and are not part of the cells
 * @param comment what a comment line starts with, or empty
 * @param footerLines how many lines at the end are not rows
 * @param widths the column widths of a fixed-width file, or null for a delimited file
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
        // A doubled quote is always read as one quote, as in RFC 4180, so a quote as the escape needs no setting.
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

    /** Returns this dialect with the settings that apply only to files: quoting, the comment prefix and the number of footer lines. */
    CsvDialect inFile(boolean quoted, String commentStart, long footer) {
        return new CsvDialect(separator, quoted, escape, padded, commentStart, footer, widths);
    }
}
