package dev.weir.store;

import java.io.Serializable;
import java.time.Duration;

/**
 * A table, which is made when it is first opened.
 *
 * @param name lower-case letters
 * @param expiry how long a row lasts after it was last written, or zero for ever
 * @param hexKeys whether keys start with a random hexadecimal digit, so that HBase can spread them over regions from the start
 */
public record TableSpec(String name, Duration expiry, boolean hexKeys) implements Serializable {
    public TableSpec {
        if (!name.matches("[a-z]+")) {
            throw new IllegalArgumentException("A table cannot be called \"" + name + "\"");
        }
    }
}
