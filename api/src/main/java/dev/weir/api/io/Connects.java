package dev.weir.api.io;

import java.util.Set;

/**
 * A stage that takes {@code connection: NAME} in place of some of its properties. A pipeline that is not the
 * administrator's can use it in no other way.
 */
public interface Connects {
    ConnectionType<?> connectionType();

    /** Whether a stage with these properties reaches the system. One that only uses files needs no connection. */
    default boolean reachesSystem(Set<String> properties) {
        return true;
    }
}
