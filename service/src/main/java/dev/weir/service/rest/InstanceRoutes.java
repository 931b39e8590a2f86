package dev.weir.service.rest;

import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.Service;
import dev.weir.service.access.Privilege;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.Instance;
import dev.weir.service.apps.SharedOutputs;
import dev.weir.service.apps.Templates;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunRequest;
import dev.weir.service.runs.Launcher;
import dev.weir.service.schedule.Schedule;
import dev.weir.service.schedule.Schedules;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The routes of a template's instances, and of schedules. */
record InstanceRoutes(Service service) {
    private static final String INSTANCE = AppRoutes.APP + "/instances/{instance}";

    List<Endpoint> routes() {
        Apps apps = service.apps();
        Templates templates = new Templates(service);
        List<Endpoint> routes = new ArrayList<>(List.of(
                Endpoint.of(
                        "GET",
                        AppRoutes.APP + "/template",
                        request -> Reply.ok(Map.of(
                                "params",
                                Templates.defaults(apps.get(request.app()).text())))),
                Endpoint.of("GET", AppRoutes.APP + "/instances", request -> {
                    List<Map<String, Object>> all = new ArrayList<>();
                    for (Map.Entry<String, Instance> each :
                            apps.get(request.app()).instances().entrySet()) {
                        all.add(describe(request.app(), each.getKey(), each.getValue()));
                    }
                    return Reply.ok(all);
                }),
                Endpoint.of(
                        "GET",
                        INSTANCE,
                        request -> Reply.ok(describe(
                                request.app(),
                                instance(request),
                                apps.get(request.app()).instance(instance(request))))),
                Endpoint.of("PUT", INSTANCE, request -> {
                    templates.putInstance(
                            request.app(),
                            instance(request),
                            request.object().only("params").texts("params"),
                            request.caller());
                    // The warnings show what other pipelines write.
                    List<String> warnings = request.caller().may(Privilege.READ, request.namespace())
                            ? new SharedOutputs(service).warnings(request.app(), instance(request)::equals)
                            : List.of();
                    return warnings.isEmpty() ? Reply.DONE : Reply.ok(Map.of("warnings", warnings));
                }),
                Endpoint.of("DELETE", INSTANCE, request -> {
                    templates.deleteInstance(request.app(), instance(request), request.caller());
                    return Reply.DONE;
                })));
        for (String owner : List.of(AppRoutes.APP, INSTANCE)) {
            routes.add(Endpoint.of("GET", owner + "/schedule", request -> Reply.ok(find(request))));
            routes.add(Endpoint.of("PUT", owner + "/schedule", RequiredAccess.EXECUTE, this::setSchedule));
            routes.add(Endpoint.of("DELETE", owner + "/schedule", RequiredAccess.EXECUTE, this::unschedule));
        }
        return routes;
    }

    private static String instance(Request request) {
        return request.path().getOrDefault("instance", "");
    }

    /** How an app or an instance stands: by its newest run, or {@code IDLE} if it has had none. */
    static Document state(Service service, EntityId app, String instance, String name) throws IOException {
        Optional<RunRecord> last = service.runs().last(app, instance);
        Document json = new Document()
                .with("name", name)
                .with("state", last.map(run -> run.status().name()).orElse("IDLE"));
        last.ifPresent(run -> json.with("lastRun", run.summary()));
        new Schedules(service).find(app, instance).ifPresent(schedule -> json.with("schedule", schedule));
        return json;
    }

    private Map<String, Object> describe(EntityId app, String name, Instance instance) throws IOException {
        return state(service, app, name, name).with("params", instance.params()).members();
    }

    private Map<String, Object> find(Request request) throws IOException {
        return new Schedules(service)
                .find(request.app(), instance(request))
                .orElseThrow(() -> new HttpException(404, "It has no schedule."));
    }

    private Reply setSchedule(Request request) throws IOException {
        Body body = request.object()
                .only("cron", "zone", "every", "datasets", "all", "files", "catchUp", "deadline", "params");
        Schedule schedule = new Schedule(
                body.text("cron"),
                body.text("zone"),
                body.text("every"),
                body.list("datasets"),
                body.flag("all"),
                body.text("files"),
                body.flag("catchUp"),
                body.text("deadline"),
                body.texts("params"));
        List<String> warnings =
                new Schedules(service).put(request.app(), instance(request), schedule, request.caller());
        Document json = new Document(find(request));
        return Reply.ok(warnings.isEmpty() ? json : json.with("warnings", warnings))
                .auditedAs(schedule.toString().strip());
    }

    /** One that has gone already may still have a run to stop. */
    private Reply unschedule(Request request) throws IOException {
        service.apps().get(request.app());
        new Schedules(service).remove(request.app(), instance(request));
        return RunRoutes.listed(new Launcher(service)
                .stop(
                        request.app(),
                        run -> run.trigger() == RunRequest.Trigger.SCHEDULE
                                && run.instance().equals(instance(request)),
                        request.flag("stop"),
                        request.caller().name()));
    }
}
