package dev.weir.connectors.csv;

import dev.weir.api.schema.Type;

/** One way to read a column's cells. Of those that fit every cell, the first is taken. */
public enum Reading {
    /** First, since a format of digits only reads cells that are numbers too. */
    PATTERN(Type.DATE),
    BOOLEAN(Type.BOOLEAN),
    LONG(Type.LONG),
    WHOLE(Type.decimal(Type.MAX_PRECISION, 0)),
    /** Such as 1 200, which is the same number whichever the decimal separator is. */
    SPACED(Type.LONG),
    POINT(Type.DECIMAL),
    GROUPED(Type.DECIMAL),
    /** Such as 192.168.100.200, which would otherwise pass for a number in groups. */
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

    /** A column of dates is one of timestamps once any cell has a time of day, with a zone if any has an offset. */
    Type type() {
        return type;
    }

    int bit() {
        return 1 << ordinal();
    }
}
