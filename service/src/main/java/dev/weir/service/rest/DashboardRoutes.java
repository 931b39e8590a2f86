package dev.weir.service.rest;

import dev.weir.metadata.entity.Document;
import dev.weir.service.dashboards.ChartAnswer;
import dev.weir.service.dashboards.ChartQueries;
import dev.weir.service.dashboards.ChartQuery;
import dev.weir.service.dashboards.Dashboards;
import dev.weir.service.dashboards.DateRange;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The routes of dashboards, and of their charts' queries. */
record DashboardRoutes(Dashboards dashboards, ChartQueries charts) {
    private static final String ONE = "dashboards/{dashboard}";
    private static final int MAX_BODY_BYTES = 1 << 20;

    List<Endpoint> routes() {
        return List.of(
                Endpoint.of("GET", "dashboards", this::list),
                Endpoint.of(
                        "GET", ONE, request -> reply(dashboards.get(request.namespace(), request.part("dashboard")))),
                Endpoint.of("PUT", ONE, this::put).taking(MAX_BODY_BYTES),
                Endpoint.of("DELETE", ONE, request -> {
                    dashboards.delete(request.namespace(), request.part("dashboard"), etag(request));
                    return Reply.DONE;
                }),
                Endpoint.of("POST", "charts/query", RequiredAccess.READ_AND_EXECUTE, this::query)
                        .taking(MAX_BODY_BYTES));
    }

    private static String etag(Request request) {
        return request.headers().apply("If-Match").strip();
    }

    private static Reply reply(Dashboards.Saved saved) {
        return Reply.ok(saved.toDocument()).with("ETag", saved.etag());
    }

    private Reply list(Request request) throws IOException {
        return Reply.ok(dashboards.list(request.namespace(), request.parameter("after"), request.limit()).stream()
                .map(saved -> new Document()
                        .with("name", saved.name())
                        .with("description", saved.dashboard().description())
                        .with("charts", saved.dashboard().panels().size())
                        .with("author", saved.author())
                        .with("time", saved.time())
                        .members())
                .toList());
    }

    private Reply put(Request request) throws IOException {
        return reply(dashboards.put(
                request.namespace(),
                request.part("dashboard"),
                DashboardBody.dashboard(request.object()),
                etag(request),
                request.caller().name()));
    }

    private Reply query(Request request) throws IOException {
        Body body = request.object().only("chart", "range", "zone", "version", "ticket");
        ChartQuery query = new ChartQuery(
                request.namespace(),
                request.caller().name(),
                request.isTrusted(),
                DashboardBody.chart(body.object("chart")),
                DateRange.parse(DashboardBody.range(body), DashboardBody.zone(body), Instant.now()));
        ChartAnswer answer = charts.ask(query, body.text("version"), body.text("ticket"));
        if (answer instanceof ChartAnswer.Done done) {
            return Reply.ok(done.result().toDocument().with("status", "DONE").with("cached", done.cached()));
        }
        return Reply.ok(
                answer instanceof ChartAnswer.Running running
                        ? Map.of("status", "RUNNING", "ticket", running.ticket())
                        : Map.of("status", "UNCHANGED"));
    }
}
