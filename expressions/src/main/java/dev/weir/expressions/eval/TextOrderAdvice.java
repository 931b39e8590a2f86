package dev.weir.expressions.eval;

import dev.weir.values.convert.Values;
import dev.weir.values.spelling.ApparentValue;

/** Builds the error message for a stage that would order text differently from the numbers or dates that the text holds. */
public final class TextOrderAdvice {
    private TextOrderAdvice() {}

    /**
     * @param subject the field or the expression, as a message names it
     * @param evidence what shows that the two orders differ, with the cells
     * @param example one of the cells that stand for values
     */
    public static String message(String subject, String evidence, Object example, ApparentValue value) {
        return subject + " is text that stands for " + plural(value) + ", and " + evidence + ". "
                + remedy(example.toString(), value)
                + " For the order of text, declare it a string, or use cast(... as string).";
    }

    /** Describes two cells whose order as text differs from the order of their values. */
    public static String misplaced(Object earlier, Object later) {
        return "as text " + Values.describe(earlier) + " comes before " + Values.describe(later);
    }

    /** Describes a cell that is not a number or a date, but would be ordered among cells that are. */
    public static String odd(Object cell, Object value) {
        return "unlike " + Values.describe(value) + ", " + Values.describe(cell)
                + " is not one (list it in the `null-values` of a CSV source, or use nullif)";
    }

    private static String plural(ApparentValue value) {
        return switch (value.kind()) {
            case NUMBER -> "numbers";
            case MOMENT -> "dates or times";
            case CLOCK -> "times";
        };
    }

    private static String remedy(String example, ApparentValue value) {
        return switch (value.kind()) {
            case NUMBER -> numberRemedy(example, value.unit());
            case MOMENT ->
                example.matches("[0-9]{4}-[0-9]{2}-[0-9]{2}.*")
                        ? "Declare it a date, a timestamp or a timestamptz in the source's `schema`, or convert it with cast."
                        : "Set `date-format` on a CSV source, or convert it with to_date or to_timestamp.";
            case CLOCK ->
                "Convert it with cast(... as time) or, if it is not spelled like 09:30, with to_timestamp('2000-01-01 ' || ..., PATTERN).";
        };
    }

    private static String numberRemedy(String example, String unit) {
        if (!unit.isEmpty()) {
            return "Convert it with cast(replace(..., '" + unit + "', '') as decimal).";
        }
        return example.matches("[-+]?[0-9.]+")
                ? "Declare it a decimal in the source's `schema`, or convert it with cast(... as decimal)."
                : "Declare it a decimal in the `schema` of a CSV or JSON source, or tidy it with replace and then cast it.";
    }
}
