package dev.weir.lake.table;

import dev.weir.api.io.Effect;

/** What {@code write-table} does where the table exists. */
public enum WriteMode {
    FAIL,
    APPEND,
    REPLACE,
    REPLACE_PARTITIONS,
    MERGE;

    public Effect effect() {
        return switch (this) {
            case FAIL -> Effect.ONCE;
            case APPEND -> Effect.ADDS;
            case REPLACE, REPLACE_PARTITIONS -> Effect.REPLACES;
            case MERGE -> Effect.UPDATES;
        };
    }

    /** Returns the message for a table that already exists in the mode {@code fail}. It is worded to follow "stage NAME". */
    public static String alreadyExists(String table) {
        return "finds that the table " + table
                + " already exists. To write there anyway, give the sink a `mode`: append, replace, replace-partitions or merge.";
    }
}
