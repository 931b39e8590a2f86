package dev.weir.server;

import dev.weir.etl.params.Parameters;
import dev.weir.service.access.RequiredAccess;
import dev.weir.service.history.RunRecord;
import dev.weir.service.operations.HistoryOperations;
import dev.weir.service.operations.Page;
import dev.weir.service.operations.RunOperations;
import dev.weir.service.operations.RunSettings;
import dev.weir.service.operations.ServiceJson;
import dev.weir.service.request.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The routes that start runs, stop them and show them. */
record RunRoutes(RunOperations runs, HistoryOperations history) {
    private static final String OF_APP = "apps/{app}/workflows/main/runs";

    List<Endpoint> routes() {
        List<Endpoint> routes = new ArrayList<>(List.of(
                RouteSpec.post(OF_APP, "Queues a run.")
                        .needs(RequiredAccess.EXECUTE)
                        .body("RunRequest")
                        .answer("RunId")
                        .idempotent()
                        .to(this::queue),
                RouteSpec.post("apps/{app}/start", "Queues a run of some instances, or of all.")
                        .needs(RequiredAccess.EXECUTE)
                        .body("StartRequest")
                        .answer("Brief[]")
                        .idempotent()
                        .to(this::queueEach),
                RouteSpec.post("apps/{app}/stop", "Stops the runs of some instances, or all the app's.")
                        .needs(RequiredAccess.EXECUTE)
                        .body("StopRequest")
                        .answer("Brief[]")
                        .to(this::stopEach),
                RouteSpec.get(OF_APP, "Lists runs, newest first.")
                        .parameters("before", "limit", "instance")
                        .answer("Run[]")
                        .to(request -> Reply.each(
                                history.list(
                                        request.caller(), request.app(), request.parameter("instance"), page(request)),
                                RunRecord::summary)),
                RouteSpec.get("runs", "Lists runs, newest first.")
                        .parameters("before", "limit")
                        .answer("Run[]")
                        .to(request -> Reply.each(
                                history.list(request.caller(), request.namespace(), page(request)),
                                RunRecord::summary))));
        Stream.of(OF_APP + "/{run}", "runs/{run}").forEach(path -> routes.addAll(ofOneRun(path)));
        return routes;
    }

    private List<Endpoint> ofOneRun(String path) {
        return List.of(
                RouteSpec.get(path, "A run's report.")
                        .answer("Report")
                        .to(request -> Reply.ok(history.report(request.caller(), request.run()))),
                RouteSpec.get(path + "/logs", "A run's log, after a cursor.")
                        .parameters("after", "limit")
                        .answer("LogLine[]")
                        .to(request -> Reply.ok(history.log(
                                request.caller(),
                                request.run(),
                                request.cursor("after"),
                                request.number("limit", HistoryOperations.LOG_PAGE)))),
                RouteSpec.get(path + "/pipeline", "A run's pipeline as it was.")
                        .parameters("text")
                        .to(request -> AppRoutes.pipeline(history.pipeline(request.caller(), request.run()), request)),
                RouteSpec.post(path + "/stop", "Stops a run.")
                        .needs(RequiredAccess.EXECUTE)
                        .answer("Brief")
                        .to(request -> Reply.ok(ServiceJson.brief(runs.stop(request.caller(), request.run())))));
    }

    private static Page page(Request request) {
        return request.page(request.parameter("before"));
    }

    private static RunSettings settings(JsonObject body) {
        Map<String, String> params = body.texts("params");
        if (body.has("at")) {
            params.put(Parameters.TIME, body.text("at"));
        }
        return new RunSettings(params, body.flag("again"));
    }

    private Reply queue(Request request) throws IOException {
        JsonObject body = request.object().only("params", "instance", "at", "again");
        RunRecord run = runs.queue(request.caller(), request.app(), body.text("instance"), settings(body));
        return Reply.ok(Map.of("runId", run.id()));
    }

    private Reply queueEach(Request request) throws IOException {
        JsonObject body = request.object().only("instances", "params", "at", "again");
        return Reply.ok(ServiceJson.briefs(runs.queueEach(
                request.caller(), request.app(), body.ifGiven("instances").map(body::list), settings(body))));
    }

    private Reply stopEach(Request request) throws IOException {
        JsonObject body = request.object().only("instances");
        return Reply.ok(ServiceJson.briefs(runs.stopEach(
                request.caller(), request.app(), body.ifGiven("instances").map(body::list))));
    }
}
