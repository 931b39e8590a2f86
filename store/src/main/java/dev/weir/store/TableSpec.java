package dev.weir.store;

import java.io.Serializable;
import java.time.Duration;

/**
 * Describes a table, which is created when it is first opened.
 *
 * @param name the table's name, in lower-case letters only
 * @param expiry how long a row lasts after it was last written, or zero if rows never expire
 * @param hexKeys whether keys start with a random hexadecimal digit, so that HBase can spread them over regions from the start
 */
public record TableSpec(String name, Duration expiry, boolean hexKeys) implements Serializable {
    public TableSpec {
        if (!name.matches("[a-z]+")) {
            throw new IllegalArgumentException("A table cannot be called \"" + name + "\"");
        }
    }
}
