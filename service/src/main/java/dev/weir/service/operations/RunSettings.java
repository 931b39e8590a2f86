package dev.weir.service.operations;

import dev.weir.service.access.Caller;
import dev.weir.service.history.RunRequest;
import dev.weir.service.runs.Launcher;
import java.util.Map;

/**
 * What a caller chooses for a run of an app.
 *
 * @param params the parameters that override the instance's, which may include the run's logical time
 * @param again see {@link dev.weir.etl.run.RunOptions#again}
 */
public record RunSettings(Map<String, String> params, boolean again) {
    Launcher.Order orderFor(Caller caller, RunRequest.Trigger trigger, String instance) {
        return new Launcher.Order(caller.name(), trigger, instance, params, caller.administrator(), again);
    }
}
