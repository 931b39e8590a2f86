package dev.weir.connectors.csv;

import dev.weir.api.value.Text;
import java.util.regex.Pattern;

/**
 * What a cell looks like at a glance. This only tells names from values, so it is much looser than the reading of types:
 * {@code $1,200} is a number and {@code 3/4/24} a date, however they are read in the end.
 */
enum CellKind {
    /** Empty, a word for null, or only punctuation. It says nothing about its row. */
    NONE("[\\p{Punct}\\p{Pd}\\s]*"),
    TIME("\\d{1,3}(:\\d\\d){1,2}([.,]\\d+)?( ?[ap]m)?"),
    DOTTED_DATE("\\d{1,4}\\.\\d\\d?\\.\\d{1,4}"),
    PERCENTAGE("[-+\u2212]?[\\d.,]+\\h?%"),
    NUMBER("[-+\u2212(]?\\p{Sc}?\\h?-?[.,]?\\d[\\d.,'\u2019\\h]*(e[-+]?\\d+)?\\h?\\p{Sc}?[-)]?"),
    /** Digits with other punctuation or a month's name. Most are dates, but ranges and telephone numbers match too. */
    DATE(
            "(?=.*\\d)([\\d\\p{Punct}\\h]|(?<=\\d)(t\\d|z$)|[ap]m|utc|gmt"
                    + "|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)++"),
    BOOLEAN("true|false"),
    /** An email address, a URL, a UUID or a hash. */
    ADDRESS("[^@\\s]+@[^@\\s]+\\.\\w+|https?://\\S+|(?=.*\\d)[\\p{XDigit}-]{24,}"),
    TEXT("(?s).*");

    private static final int LONGEST_VALUE = 200;

    private final Pattern pattern;

    CellKind(String pattern) {
        this.pattern = Pattern.compile(pattern, Pattern.CASE_INSENSITIVE);
    }

    static CellKind of(String cell) {
        if (cell.length() > LONGEST_VALUE) {
            return TEXT;
        } else if (Readings.isNull(Text.of(cell)) || cell.equalsIgnoreCase("NaN")) {
            return NONE;
        }
        String text = cell.strip();
        for (CellKind kind : values()) {
            if (kind.pattern.matcher(text).matches()) {
                return kind;
            }
        }
        return TEXT;
    }

    boolean isValue() {
        return this != NONE && this != TEXT;
    }

    /** Whether cells of this kind can be added up. A time counts, since it may be a duration. */
    boolean isAmount() {
        return this == NUMBER || this == PERCENTAGE || this == TIME;
    }

    /** Returns a number, percentage or time as a double, read with the given decimal separator, or NaN for any other cell. */
    static double number(String cell, char decimalSeparator) {
        CellKind kind = of(cell);
        if (kind == TIME) {
            String[] parts = cell.strip().split("\\D+", -1);
            return Double.parseDouble(parts[0]) * 60 + Double.parseDouble(parts[1]);
        }
        String digits = cell.replaceAll("[^0-9" + decimalSeparator + "]", "").replace(',', '.');
        if (!kind.isAmount() || !digits.matches("\\d*\\.?\\d+") || cell.matches(".*[eE].*")) {
            return Double.NaN;
        }
        return cell.matches(".*[-\u2212(].*") ? -Double.parseDouble(digits) : Double.parseDouble(digits);
    }
}
