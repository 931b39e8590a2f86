package dev.weir.service.deploy;

import dev.weir.api.UserException;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.apps.AppFiles;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.Instance;
import dev.weir.service.apps.Templates;
import dev.weir.service.apps.WorkingCopy;
import dev.weir.service.history.RunStore;
import dev.weir.service.runs.Launcher;
import dev.weir.service.schedule.Schedules;
import dev.weir.values.Names;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Makes and deletes the instances of templates. */
public record Instances(
        Apps apps, Templates templates, AppFiles appFiles, Schedules schedules, Launcher launcher, RunStore runs) {
    /** A warning for each instance or schedule that sets a parameter which the working copy no longer has. */
    List<String> strayParameters(EntityId app, WorkingCopy copy) throws IOException {
        Map<String, Map<String, String>> given = new LinkedHashMap<>();
        copy.instances().forEach((name, instance) -> given.put("The instance \"" + name + "\"", instance.params()));
        schedules
                .of(app)
                .forEach((instance, schedule) -> given.put(
                        "The schedule" + (instance.isEmpty() ? "" : " of \"" + instance + "\""), schedule.params()));
        Set<String> declared = Templates.defaults(copy.text()).keySet();
        return given.entrySet().stream()
                .flatMap(each -> each.getValue().keySet().stream()
                        .filter(name -> !declared.contains(name))
                        .map(name -> each.getKey() + " sets \"" + name
                                + "\", which the pipeline no longer declares, so its runs will fail."))
                .toList();
    }

    public void put(EntityId app, String name, Map<String, String> params, Caller caller) throws IOException {
        if (!Names.isValid(name)) {
            throw new UserException("An instance's name is " + Names.RULE + ".");
        }
        WorkingCopy copy = apps.get(app);
        Instance instance = new Instance(templates.checked(app, copy, params), caller.administrator(), caller.name());
        Map<String, String> files = copy.trusted() && instance.trusted()
                ? appFiles.forInstance(app, copy.text(), instance.params())
                : Map.of();
        apps.setInstance(app, name, Optional.of(instance), files);
    }

    /** Deletes an instance and its schedule, and stops its runs. */
    public void delete(EntityId app, String name, Caller caller) throws IOException {
        apps.setInstance(app, name, Optional.empty(), Map.of());
        schedules.remove(app, name);
        runs.noteDeleted(app, name);
        launcher.stop(app, request -> request.instance().equals(name), true, caller.name());
    }
}
