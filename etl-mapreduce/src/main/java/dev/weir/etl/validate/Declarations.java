package dev.weir.etl.validate;

import dev.weir.api.plugin.FieldFlow;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.StageData;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What a plugin declares to the engine while it plans a stage, besides the plan itself. */
final class Declarations {
    /** The input fields that the stage's configuration names. */
    final Set<FieldFlow.Input> named = new LinkedHashSet<>();

    final List<PlannedStage.Reference> references = new ArrayList<>();

    /** The sources that the stage added to its inputs. */
    final List<PlannedStage> added = new ArrayList<>();

    Optional<StageData> data = Optional.empty();

    String address = "";

    /** The names of the run's own values that the plugin asked for. */
    final Set<String> runValues = new TreeSet<>();
}
