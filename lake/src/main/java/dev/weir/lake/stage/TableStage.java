package dev.weir.lake.stage;

import dev.weir.api.io.ConnectionType;
import dev.weir.api.io.Connector;
import dev.weir.api.io.Connects;
import java.util.Set;

/** What the stages that read and write a table have in common: how they log in to a metastore, and when they reach one. */
interface TableStage<C extends Record> extends Connector<C>, Connects {
    @Override
    default boolean sharesWithReader(String property) {
        return TableAddress.isLoginProperty(property);
    }

    @Override
    default ConnectionType<?> connectionType() {
        return CatalogLogin.CONNECTION;
    }

    @Override
    default boolean reachesSystem(Set<String> properties) {
        return properties.contains("table");
    }
}
