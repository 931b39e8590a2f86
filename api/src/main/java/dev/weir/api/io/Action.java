package dev.weir.api.io;

import dev.weir.api.plugin.Operator;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/**
 * The operator for an entry in a pipeline's {@code after} list. It runs in the driver once the outputs are published, and never in a
 * preview.
 */
public non-sealed interface Action extends Operator {
    /** Does the work. If it throws, the run fails with its outputs published, and the later actions do not run. */
    void run(Configuration configuration) throws IOException;
}
