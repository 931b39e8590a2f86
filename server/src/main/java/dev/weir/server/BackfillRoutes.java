package dev.weir.server;

import dev.weir.api.UserException;
import dev.weir.service.access.RequiredAccess;
import dev.weir.service.operations.BackfillOperations;
import dev.weir.service.operations.RunSettings;
import dev.weir.service.request.JsonObject;
import dev.weir.service.schedule.Backfill;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/** The routes that run an app for a range of days, and show how each day went. */
record BackfillRoutes(BackfillOperations backfills) {
    List<Endpoint> routes() {
        return List.of(
                RouteSpec.post("apps/{app}/backfills", "Queues a run for each day from one to another, in order.")
                        .needs(RequiredAccess.EXECUTE)
                        .body("Backfill")
                        .answer("BackfillId")
                        .idempotent()
                        .to(this::create),
                RouteSpec.get("apps/{app}/backfills", "The backfills, the newest first.")
                        .answer("Backfill[]")
                        .to(request -> Reply.ok(backfills.list(request.caller(), request.app()))),
                RouteSpec.get("apps/{app}/backfills/{backfill}", "A backfill, with the state of each day.")
                        .answer("Backfill")
                        .to(request -> Reply.ok(
                                backfills.describe(request.caller(), request.app(), request.part("backfill")))),
                RouteSpec.post(
                                "apps/{app}/backfills/{backfill}/retry",
                                "Queues the days that failed, were stopped or still wait.")
                        .needs(RequiredAccess.EXECUTE)
                        .answer("BackfillId")
                        .to(request -> brief(backfills.retry(
                                request.caller(),
                                request.app(),
                                request.part("backfill"),
                                BackfillOperations.Runner.SERVER))),
                RouteSpec.post(
                                "apps/{app}/backfills/{backfill}/stop",
                                "Stops its run, and leaves its other days waiting.")
                        .needs(RequiredAccess.EXECUTE)
                        .answer("BackfillId")
                        .to(request ->
                                brief(backfills.stop(request.caller(), request.app(), request.part("backfill")))));
    }

    /** Returns only the backfill's id, since the caller may be allowed to start runs but not to read them. */
    private static Reply brief(Backfill backfill) {
        return Reply.ok(Map.of("id", backfill.id()));
    }

    private Reply create(Request request) throws IOException {
        JsonObject body = request.object().only("from", "to", "instance", "params", "again");
        BackfillOperations.Range range =
                new BackfillOperations.Range(body.text("instance"), day(body, "from"), day(body, "to"));
        return brief(backfills.create(
                request.caller(),
                request.app(),
                range,
                new RunSettings(body.texts("params"), body.flag("again")),
                BackfillOperations.Runner.SERVER));
    }

    private static LocalDate day(JsonObject body, String name) {
        try {
            return LocalDate.parse(body.text(name));
        } catch (DateTimeException e) {
            throw new UserException("\"" + name + "\" needs a day, such as 2024-05-01.", e);
        }
    }
}
