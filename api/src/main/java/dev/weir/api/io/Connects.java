package dev.weir.api.io;

import java.util.Set;

/**
 * A stage type that accepts {@code connection: NAME} in place of some of its properties. A pipeline that is not the administrator's can
 * reach the external system only through such a named connection.
 */
public interface Connects {
    ConnectionType<?> connectionType();

    /**
     * Returns whether a stage that sets these properties contacts the external system. A stage that only uses files needs no connection.
     */
    default boolean reachesSystem(Set<String> properties) {
        return true;
    }
}
