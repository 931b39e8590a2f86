package dev.weir.etl.validate;

import dev.weir.api.UserException;
import dev.weir.api.io.Connects;
import dev.weir.api.plugin.Plugin;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.graph.OperatorHolder;
import dev.weir.etl.publish.Target;
import dev.weir.etl.text.Tree;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Checks that one stage of a confined pipeline stays within its {@link Confinement}. */
record ConfinementCheck(Confinement confinement, Configuration configuration) {
    /**
     * Fails if a confined stage would reach an external system without a named connection. Call this before the plugin has touched
     * anything. The reach of each property is checked separately, by {@link dev.weir.etl.config.ConfigBinder}.
     */
    static void requireConnection(PlanningContext stage, Plugin<?> plugin) {
        if (plugin instanceof Connects connects
                && connects.reachesSystem(
                        stage.entry().properties().toValues(Tree.Scalar::text).keySet())
                && !Connection.isUsedBy(stage, plugin)
                && Confinement.of(stage.configuration()).isPresent()) {
            throw new UserException("needs a `connection`. Any other way to its system " + Confinement.RESERVED + ".");
        }
    }

    /**
     * Checks the files that the planned operator reads and writes. A listed file may be a link that leads outside the allowed folders, and
     * a plugin may not have declared the reach of its path properties.
     */
    void requireFiles(OperatorHolder stage) throws IOException {
        if (stage.isSource()) {
            confinement.require(stage.asSource().files(), configuration);
        }
        String written = stage.pathWritten();
        if (written != null) {
            // Output is staged beside its destination, so the parent must be allowed too. An allowed folder itself
            // cannot be a destination.
            confinement.require(written, configuration);
            confinement.require(List.of(Target.of(written, configuration).path().getParent()), configuration);
        }
    }
}
