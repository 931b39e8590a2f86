package dev.weir.etl.validate;

import dev.weir.api.UserException;
import dev.weir.api.io.Connects;
import dev.weir.api.io.Source;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.Plugin;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.publish.Target;
import dev.weir.etl.text.Tree;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Holds one stage of a confined pipeline to its {@link Confinement}. */
record ConfinementCheck(Confinement confinement, Configuration configuration) {
    /** Before the plugin has touched anything. {@link ConfigBinder} checks each property's reach. */
    static void requireConnection(PlanningContext stage, Plugin<?> plugin) {
        if (plugin instanceof Connects connects
                && connects.reachesSystem(
                        stage.entry().properties().toValues(Tree.Scalar::text).keySet())
                && !Connection.isUsedBy(stage, plugin)
                && Confinement.of(stage.configuration()).isPresent()) {
            throw new UserException("needs a `connection`. Any other way to its system " + Confinement.RESERVED + ".");
        }
    }

    /** What a listing found may be a link that leads outside, and a plugin may not have marked its paths. */
    void requireFiles(Operator operator) throws IOException {
        if (operator instanceof Source source) {
            confinement.require(source.files(), configuration);
        }
        String written = PlannedStage.pathWrittenBy(operator);
        if (written != null) {
            // It is staged beside its destination, so a whole folder of the namespace cannot be one.
            confinement.require(written, configuration);
            confinement.require(List.of(Target.of(written, configuration).path().getParent()), configuration);
        }
    }
}
