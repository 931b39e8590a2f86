package dev.weir.api.io;

import dev.weir.api.plugin.Plugin;
import java.io.IOException;

/**
 * A source or sink plugin that can describe the data it reads or writes. The catalog then shows the data's location, and other pipelines
 * can read it by name.
 */
public interface Connector<C extends Record> extends Plugin<C> {
    /** Describes the data, which need not exist yet. It is called in the driver, before {@link #plan}. */
    Dataset dataset(C configuration, SourceContext context) throws IOException;

    /**
     * Returns whether this property of the stage is copied, as the user wrote it, to the {@link Dataset#reader}. A
     * {@link dev.weir.api.plugin.Property#secret} property is kept only as a reference to a secret.
     */
    boolean sharesWithReader(String property);
}
