package dev.weir.api.io;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/**
 * Describes the named connections to one kind of external system: their properties, and how to test one.
 *
 * @param name the name of the connection type, such as {@code jdbc}
 * @param properties the record class that declares a connection's properties. Stages that use the connection have these properties too
 */
public record ConnectionType<C extends Record>(String name, Class<C> properties, Test<C> test) {
    /** Checks that a connection works. */
    public interface Test<C> {
        /**
         * Connects to the system and returns a description of the server that answered, for the user.
         *
         * @throws dev.weir.api.UserException if the system cannot be reached
         */
        String run(C properties, Configuration configuration) throws IOException;
    }
}
