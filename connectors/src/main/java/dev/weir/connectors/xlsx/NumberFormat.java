package dev.weir.connectors.xlsx;

import dev.weir.api.codec.ByteWriter;
import dev.weir.values.convert.TextWriter;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * What a cell's format says that its number means. A workbook holds dates and times as days since an epoch.
 *
 * @param digits for a code such as {@code 00000}, how many digits it is shown with
 */
record NumberFormat(Kind kind, int digits) {
    static final NumberFormat GENERAL = new NumberFormat(Kind.NUMBER, 0);

    /** The epoch of most workbooks, valid for days from March 1900 on. Workbooks count a 29 February 1900, which did not exist. */
    static final LocalDate EPOCH = LocalDate.of(1899, 12, 30);

    static final long MILLIS_PER_DAY = 86_400_000;
    private static final LocalDate MAC_EPOCH = LocalDate.of(1904, 1, 1);
    private static final int FALSE_LEAP_DAY = 60;
    private static final int DAYS_TO_YEAR_10000 = 2_958_466;

    /** A double holds every number that has no more digits than this. */
    static final int EXACT_DIGITS = 15;

    /** The parts of a format that are shown as they are, or choose a colour or a locale. */
    private static final Pattern LITERALS = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[[^\\]]*]|general");

    enum Kind {
        NUMBER,
        DATE,
        TIME,
        TIMESTAMP
    }

    /** Returns a built-in format, which a workbook refers to by its number in the standard and does not define. */
    static NumberFormat builtIn(int id) {
        boolean isTime = (id >= 18 && id <= 21) || id == 45 || id == 47 || id == 32 || id == 33;
        boolean isDate = (id >= 14 && id <= 17)
                || (id >= 27 && id <= 36)
                || (id >= 50 && id <= 58)
                || (id >= 71 && id <= 74)
                || id == 81;
        return new NumberFormat(id == 22 ? Kind.TIMESTAMP : isTime ? Kind.TIME : isDate ? Kind.DATE : Kind.NUMBER, 0);
    }

    static NumberFormat of(String code) {
        String lower = code.toLowerCase(Locale.ROOT);
        if (lower.matches("0{2,30}")) {
            return new NumberFormat(Kind.NUMBER, lower.length());
        }
        if (lower.matches("(?s).*\\[(h+|m+|s+)].*")) {
            // A duration may be longer than a day, so it stays a number of days.
            return GENERAL;
        }
        String letters = LITERALS.matcher(lower).replaceAll("");
        if (letters.replaceAll("s[.,]0+", "s").matches("(?s).*[0#?].*")) {
            return GENERAL;
        }
        boolean hasTime = letters.contains("h") || letters.contains("s");
        boolean hasDate = letters.contains("y") || letters.contains("d") || (letters.contains("m") && !hasTime);
        return new NumberFormat(
                hasDate ? (hasTime ? Kind.TIMESTAMP : Kind.DATE) : hasTime ? Kind.TIME : Kind.NUMBER, 0);
    }

    /**
     * Writes a cell's stored number as Weir's text for the number, date or time that it stands for.
     *
     * @throws NumberFormatException if the stored text is not a number
     */
    void write(String stored, boolean countsFrom1904, ByteWriter out) {
        if (kind == Kind.NUMBER) {
            String number = number(stored);
            out.writeAscii(
                    digits > number.length() && number.matches("[0-9]+")
                            ? "0".repeat(digits - number.length()) + number
                            : number);
            return;
        }
        long millis = Math.round(Double.parseDouble(stored) * MILLIS_PER_DAY);
        long days = Math.floorDiv(millis, MILLIS_PER_DAY);
        LocalTime time = LocalTime.ofNanoOfDay(Math.floorMod(millis, MILLIS_PER_DAY) * 1_000_000);
        if (days == 0 && (kind == Kind.TIME || !countsFrom1904)) {
            TextWriter.write(time, out);
        } else if (days < 0
                || days >= DAYS_TO_YEAR_10000
                || (days == FALSE_LEAP_DAY && !countsFrom1904)
                || (kind == Kind.TIME && days < FALSE_LEAP_DAY)) {
            out.writeAscii(number(stored));
        } else {
            LocalDate date =
                    countsFrom1904 ? MAC_EPOCH.plusDays(days) : EPOCH.plusDays(days < FALSE_LEAP_DAY ? days + 1 : days);
            TextWriter.write(kind == Kind.DATE && time.equals(LocalTime.MIDNIGHT) ? date : date.atTime(time), out);
        }
    }

    /** Returns the shortest spelling of the same double. Excel stores 1.1 as 1.1000000000000001, and 0.05 as 5.0000000000000003E-2. */
    private static String number(String stored) {
        int others = 0;
        for (int i = 0; i < stored.length(); i++) {
            char next = stored.charAt(i);
            others += (next >= '0' && next <= '9') || (next == '-' && i == 0) ? 0 : next == '.' ? 1 : 2;
        }
        if (others == 0 || (others == 1 && stored.length() <= EXACT_DIGITS + 1)) {
            return stored;
        }
        double value = Double.parseDouble(stored);
        if (!Double.isFinite(value)) {
            throw new NumberFormatException(stored);
        }
        BigDecimal shortest = new BigDecimal(TextWriter.toText(value).toString()).stripTrailingZeros();
        return Math.abs(shortest.scale()) <= 20
                ? shortest.toPlainString()
                : TextWriter.toText(value).toString();
    }
}
