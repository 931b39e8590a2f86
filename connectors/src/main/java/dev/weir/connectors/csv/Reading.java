package dev.weir.connectors.csv;

import dev.weir.api.schema.Type;

/** One way to parse a column's cells. Of the readings that fit every cell, the one declared first is used. */
public enum Reading {
    /** The user's {@code date-format}. It comes first, since a format of digits only matches cells that are valid numbers too. */
    PATTERN(Type.DATE),
    BOOLEAN(Type.BOOLEAN),
    LONG(Type.LONG),
    WHOLE(Type.decimal(Type.MAX_PRECISION, 0)),
    /** A whole number with spaces between thousands, such as 1 200, which is the same whichever the decimal separator is. */
    SPACED(Type.LONG),
    POINT(Type.DECIMAL),
    GROUPED(Type.DECIMAL),
    /** An IP address such as 192.168.100.200, which would otherwise pass for a number with thousands separators. */
    ADDRESS(Type.STRING),
    COMMA(Type.DECIMAL),
    DOUBLE(Type.DOUBLE),
    ISO(Type.DATE),
    YEAR_FIRST(Type.DATE),
    DAY_FIRST(Type.DATE),
    MONTH_FIRST(Type.DATE),
    MONTH_NAME(Type.DATE),
    ZONED(Type.TIMESTAMPTZ),
    TIME(Type.TIME);

    private final Type type;

    Reading(Type type) {
        this.type = type;
    }

    /**
     * Returns the narrowest type of this reading. Dates widen to timestamps if any cell has a time, and to timestamptz if any has an
     * offset.
     */
    Type type() {
        return type;
    }

    int bit() {
        return 1 << ordinal();
    }
}
