package dev.weir.server;

import dev.weir.metadata.entity.Document;
import dev.weir.service.access.RequiredAccess;
import dev.weir.service.dashboards.ChartAnswer;
import dev.weir.service.dashboards.Dashboard;
import dev.weir.service.dashboards.Dashboards;
import dev.weir.service.dashboards.DateRange;
import dev.weir.service.operations.DashboardOperations;
import dev.weir.service.request.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The routes of dashboards, and of their charts' queries. */
record DashboardRoutes(DashboardOperations dashboards) {
    private static final int MAX_BODY_BYTES = 1 << 20;

    List<Endpoint> routes() {
        return List.of(
                RouteSpec.get("dashboards", "Lists the dashboards.")
                        .parameters("after", "limit")
                        .answer("DashboardSummary[]")
                        .to(request -> Reply.each(
                                dashboards.list(
                                        request.caller(),
                                        request.namespace(),
                                        request.page(request.parameter("after"))),
                                DashboardRoutes::summary)),
                RouteSpec.get("dashboards/{dashboard}", "A dashboard, with its ETag.")
                        .answer("Dashboard")
                        .to(request -> reply(
                                dashboards.get(request.caller(), request.namespace(), request.part("dashboard")))),
                RouteSpec.put("dashboards/{dashboard}", "Makes a dashboard or, with If-Match, replaces it.")
                        .parameters("If-Match")
                        .body("Dashboard")
                        .answer("Dashboard")
                        .maxBodyBytes(MAX_BODY_BYTES)
                        .to(this::put),
                RouteSpec.delete("dashboards/{dashboard}", "Deletes a dashboard.")
                        .parameters("If-Match")
                        .to(request -> {
                            dashboards.delete(
                                    request.caller(), request.namespace(), request.part("dashboard"), etag(request));
                            return Reply.DONE;
                        }),
                RouteSpec.post(
                                "charts/query",
                                "The rows of a chart. While the status is RUNNING, ask again with the ticket.")
                        .needs(RequiredAccess.READ_AND_EXECUTE)
                        .body("ChartQuery")
                        .answer("ChartAnswer")
                        .maxBodyBytes(MAX_BODY_BYTES)
                        .to(this::query));
    }

    private static String etag(Request request) {
        return request.headers().apply("If-Match").strip();
    }

    private static Reply reply(Dashboards.Saved saved) {
        return Reply.ok(saved.toDocument()).with("ETag", saved.etag());
    }

    private static Object summary(Dashboards.Saved saved) {
        return new Document()
                .with("name", saved.name())
                .with("description", saved.dashboard().description())
                .with("charts", saved.dashboard().panels().size())
                .with("author", saved.author())
                .with("time", saved.time())
                .members();
    }

    private Reply put(Request request) throws IOException {
        Dashboard dashboard = DashboardBody.dashboard(request.object());
        return reply(dashboards.put(
                request.caller(), request.namespace(), request.part("dashboard"), dashboard, etag(request)));
    }

    private Reply query(Request request) throws IOException {
        JsonObject body = request.object().only("chart", "range", "zone", "version", "ticket");
        DashboardOperations.ChartRequest wanted = new DashboardOperations.ChartRequest(
                request.namespace(),
                DashboardBody.chart(body.object("chart")),
                DateRange.parse(DashboardBody.range(body), DashboardBody.zone(body), Instant.now()),
                request.flag("confined"));
        ChartAnswer answer = dashboards.query(request.caller(), wanted, body.text("version"), body.text("ticket"));
        if (answer instanceof ChartAnswer.Done done) {
            return Reply.ok(done.result().toDocument().with("status", "DONE").with("cached", done.cached()));
        }
        return Reply.ok(
                answer instanceof ChartAnswer.Running running
                        ? Map.of("status", "RUNNING", "ticket", running.ticket())
                        : Map.of("status", "UNCHANGED"));
    }
}
