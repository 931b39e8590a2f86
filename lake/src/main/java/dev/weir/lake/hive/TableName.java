package dev.weir.lake.hive;

import dev.weir.api.UserException;
import java.util.Locale;

/** A table's name in a Hive metastore, which keeps names in lower case. */
public record TableName(String database, String table) {
    public static TableName parse(String name) {
        if (!name.matches("(\\w+\\.)?\\w+")) {
            throw new UserException(
                    "needs a table's name such as sales.orders, of letters, digits and underscores, and not \"" + name
                            + "\".");
        }
        String[] parts = name.toLowerCase(Locale.ROOT).split("\\.");
        return new TableName(parts.length == 1 ? "default" : parts[0], parts[parts.length - 1]);
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}
