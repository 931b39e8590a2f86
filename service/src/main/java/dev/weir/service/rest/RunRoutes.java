package dev.weir.service.rest;

import dev.weir.etl.file.Parameters;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.Service;
import dev.weir.service.history.RunLog;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunRequest;
import dev.weir.service.history.RunStore;
import dev.weir.service.runs.Launcher;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The routes that start runs, stop them and show them. */
record RunRoutes(Service service) {
    private static final String RUNS = AppRoutes.APP + "/workflows/main/runs";
    private static final int LOG_PAGE = 10_000;

    List<Endpoint> routes() {
        List<Endpoint> routes = new ArrayList<>(List.of(
                Endpoint.of("POST", RUNS, RequiredAccess.EXECUTE, this::start)
                        .idempotent(service.runs().rows()),
                Endpoint.of("POST", AppRoutes.APP + "/start", RequiredAccess.EXECUTE, this::startSeveral)
                        .idempotent(service.runs().rows()),
                Endpoint.of("POST", AppRoutes.APP + "/stop", RequiredAccess.EXECUTE, this::stopSeveral)));
        for (String runs : List.of(RUNS, "runs")) {
            routes.add(Endpoint.of("GET", runs, this::list));
            routes.add(Endpoint.of("GET", runs + "/{run}", this::report));
            routes.add(Endpoint.of(
                    "GET",
                    runs + "/{run}/logs",
                    request -> Reply.ok(RunLog.read(
                            service.runs(),
                            run(request),
                            request.cursor("after"),
                            Math.min(LOG_PAGE, request.number("limit", LOG_PAGE))))));
            routes.add(Endpoint.of(
                    "GET",
                    runs + "/{run}/pipeline",
                    request -> AppRoutes.pipeline(
                            service.runs()
                                    .pipeline(run(request))
                                    .orElseThrow(() -> new HttpException(
                                            404, "The run's file could not be read, and was not kept.")),
                            request)));
            routes.add(Endpoint.of("POST", runs + "/{run}/stop", RequiredAccess.EXECUTE, request -> {
                RunRecord run = service.runs()
                        .update(run(request), now -> now.stop(request.caller().name()));
                return Reply.ok(brief(run)).auditedFor(run.request().app());
            }));
        }
        return routes;
    }

    private RunRecord run(Request request) throws IOException {
        RunRecord run = service.runs().get(request.namespace(), request.part("run"));
        if (request.path().containsKey("app") && !run.request().app().equals(request.app())) {
            throw new HttpException(404, "That is a run of another app.");
        }
        return run;
    }

    private static Launcher.Order order(Request request, Body body, String instance) {
        Map<String, String> params = body.texts("params");
        if (body.has("at")) {
            params.put(Parameters.TIME, body.text("at"));
        }
        return new Launcher.Order(
                request.caller().name(),
                RunRequest.Trigger.REQUEST,
                instance,
                params,
                request.caller().administrator(),
                body.flag("again"));
    }

    /** What one who may start a run, and may not read, is told of it. */
    private static Map<String, Object> brief(RunRecord run) {
        Document json = new Document().with("runId", run.id()).with("status", run.status());
        return (run.request().instance().isEmpty()
                        ? json
                        : json.with("instance", run.request().instance()))
                .members();
    }

    private Reply start(Request request) throws IOException {
        Body body = request.object().only("params", "instance", "at", "again");
        RunRecord run = new Launcher(service)
                .start(request.app(), List.of(order(request, body, body.text("instance"))))
                .get(0);
        return Reply.ok(Map.of("runId", run.id())).auditedAs(run.id());
    }

    private Reply startSeveral(Request request) throws IOException {
        Body body = request.object().only("instances", "params", "at", "again");
        Collection<String> instances = body.has("instances")
                ? body.list("instances")
                : service.apps().get(request.app()).instances().keySet();
        if (instances.isEmpty()) {
            throw new HttpException(400, "There are no instances to start.");
        }
        return listed(new Launcher(service)
                .start(
                        request.app(),
                        instances.stream()
                                .map(instance -> order(request, body, instance))
                                .toList()));
    }

    private Reply stopSeveral(Request request) throws IOException {
        Body body = request.object().only("instances");
        List<String> instances = body.list("instances");
        if (!instances.isEmpty()) {
            instances.forEach(service.apps().get(request.app())::instance);
        }
        return listed(new Launcher(service)
                .stop(
                        request.app(),
                        run -> !body.has("instances") || instances.contains(run.instance()),
                        true,
                        request.caller().name()));
    }

    static Reply listed(List<RunRecord> runs) {
        Reply reply = Reply.ok(runs.stream().map(RunRoutes::brief).toList());
        return runs.isEmpty()
                ? reply
                : reply.auditedAs(runs.stream().map(RunRecord::id).collect(Collectors.joining(", ")));
    }

    private Reply list(Request request) throws IOException {
        boolean ofApp = request.path().containsKey("app");
        String before = request.parameter("before");
        List<RunRecord> runs = service.runs()
                .list(
                        request.namespace(),
                        ofApp ? request.app().name() : "",
                        ofApp ? request.parameter("instance") : "",
                        before.isEmpty()
                                ? Optional.empty()
                                : Optional.of(service.runs().get(request.namespace(), before)),
                        request.limit());
        if (runs.isEmpty()
                && ofApp
                && before.isEmpty()
                && !service.catalogs().get().metadata().exists(request.app())) {
            throw new NoSuchEntityException(request.app());
        }
        return Reply.ok(runs.stream().map(RunRecord::summary).toList());
    }

    private Reply report(Request request) throws IOException {
        RunRecord run = run(request);
        Map<String, Object> json = run.report();
        service.runs().part(run, RunStore.DETAILS).ifPresent(details -> json.putAll(details.members()));
        return Reply.ok(json);
    }
}
