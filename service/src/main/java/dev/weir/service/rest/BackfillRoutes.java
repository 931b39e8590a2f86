package dev.weir.service.rest;

import dev.weir.api.UserException;
import dev.weir.service.Service;
import dev.weir.service.history.RunRequest;
import dev.weir.service.runs.Launcher;
import dev.weir.service.schedule.Backfill;
import dev.weir.service.schedule.Backfills;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The routes that run an app for a range of days, and show how each day went. */
record BackfillRoutes(Service service) {
    private static final String ALL = AppRoutes.APP + "/backfills";
    private static final String ONE = ALL + "/{backfill}";

    List<Endpoint> routes() {
        Backfills backfills = new Backfills(service);
        return List.of(
                Endpoint.of("POST", ALL, RequiredAccess.EXECUTE, this::create)
                        .idempotent(service.runs().rows()),
                Endpoint.of("GET", ALL, request -> {
                    service.apps().get(request.app());
                    List<Map<String, Object>> all = new ArrayList<>();
                    for (Backfill backfill : backfills.list(request.app())) {
                        all.add(backfills.describe(backfill));
                    }
                    return Reply.ok(all);
                }),
                Endpoint.of("GET", ONE, request -> Reply.ok(backfills.describe(find(request)))),
                Endpoint.of(
                        "POST",
                        ONE + "/retry",
                        RequiredAccess.EXECUTE,
                        request -> brief(backfills.retry(find(request), true))),
                Endpoint.of(
                        "POST",
                        ONE + "/stop",
                        RequiredAccess.EXECUTE,
                        request -> brief(
                                backfills.stop(find(request), request.caller().name()))));
    }

    private Backfill find(Request request) throws IOException {
        return new Backfills(service).get(request.app(), request.part("backfill"));
    }

    /** What one who may start runs, and may not read, is told. */
    private static Reply brief(Backfill backfill) {
        return Reply.ok(Map.of("id", backfill.id())).auditedAs(backfill.id());
    }

    private Reply create(Request request) throws IOException {
        Body body = request.object().only("from", "to", "instance", "params", "again");
        Launcher.Order order = new Launcher.Order(
                request.caller().name(),
                RunRequest.Trigger.REQUEST,
                body.text("instance"),
                body.texts("params"),
                request.caller().administrator(),
                body.flag("again"));
        return brief(new Backfills(service).create(request.app(), order, day(body, "from"), day(body, "to"), true));
    }

    private static LocalDate day(Body body, String name) {
        try {
            return LocalDate.parse(body.text(name));
        } catch (DateTimeException e) {
            throw new UserException("\"" + name + "\" needs a day, such as 2024-05-01.", e);
        }
    }
}
