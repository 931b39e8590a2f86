package dev.weir.connectors.csv;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about which lines of a file are data. A component is null if its property was left out. The file is
 * then checked for the lines that the property would deal with.
 *
 * @param comment what a comment line starts with, or empty text if the user said that there are no comments
 * @param checked false if the user vouches for the file, so that no line is doubted
 */
public record LineOptions(
        @Nullable Boolean header,
        @Nullable Long skipRows,
        @Nullable Long skipAfterHeader,
        @Nullable Long skipFooter,
        @Nullable String comment,
        @Nullable Rows repeatedHeader,
        Rows blankRows,
        boolean checked)
        implements Serializable {
    /** The options of a source that sets none. */
    public static final LineOptions DEFAULTS = new LineOptions(null, null, null, null, null, null, Rows.SKIP, true);

    /** Whether rows of some kind, such as blank rows or repeated headers, are skipped or kept. */
    public enum Rows {
        SKIP,
        KEEP
    }

    boolean hasHeader() {
        return header == null || header;
    }

    /** Whether to check the lines next to those that a property skips. A positive count may be too low, so only 0 turns the check off. */
    boolean checksBeside(@Nullable Long skipped) {
        return checked && (skipped == null || skipped > 0);
    }

    /** Returns the setting, for a message, with which the user declares that a line next to the skipped ones is data. */
    static String keeping(String property, @Nullable Long skipped) {
        return skipped == null ? "`" + property + ": 0`" : "`check-lines: false`";
    }
}
