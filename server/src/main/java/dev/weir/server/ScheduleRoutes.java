package dev.weir.server;

import dev.weir.service.access.RequiredAccess;
import dev.weir.service.operations.ScheduleOperations;
import dev.weir.service.operations.ServiceJson;
import dev.weir.service.request.JsonObject;
import dev.weir.service.schedule.Schedule;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** The routes of the schedules of apps and of instances. */
record ScheduleRoutes(ScheduleOperations schedules) {
    List<Endpoint> routes() {
        return Stream.of("apps/{app}/schedule", "apps/{app}/instances/{instance}/schedule")
                .flatMap(this::routes)
                .toList();
    }

    private Stream<Endpoint> routes(String path) {
        return Stream.of(
                RouteSpec.get(path, "The schedule.")
                        .answer("Schedule")
                        .to(request -> Reply.ok(schedules.get(request.caller(), request.app(), request.instance()))),
                RouteSpec.put(path, "Sets the schedule, by one of cron, every, datasets and files.")
                        .needs(RequiredAccess.EXECUTE)
                        .body("Schedule")
                        .answer("Schedule")
                        .to(this::set),
                RouteSpec.delete(
                                path,
                                "Removes the schedule, cancels its run if that waits, and can stop it if it runs.")
                        .needs(RequiredAccess.EXECUTE)
                        .parameters("stop")
                        .answer("Brief[]")
                        .to(request -> Reply.ok(ServiceJson.briefs(schedules.delete(
                                request.caller(), request.app(), request.instance(), request.flag("stop"))))));
    }

    private Reply set(Request request) throws IOException {
        JsonObject body = request.object()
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
        return Reply.ok(schedules.set(request.caller(), request.app(), request.instance(), schedule));
    }
}
