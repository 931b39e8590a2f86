package dev.weir.server;

import dev.weir.service.operations.ServiceJson;
import dev.weir.service.operations.VersionOperations;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The routes of frozen versions. */
record VersionRoutes(VersionOperations versions) {
    List<Endpoint> routes() {
        return List.of(
                RouteSpec.get("apps/{app}/versions", "Lists the versions, newest first.")
                        .parameters("before", "limit")
                        .answer("Version[]")
                        .to(request -> Reply.each(
                                versions.list(
                                        request.caller(),
                                        request.app(),
                                        request.number("before", 0),
                                        request.page("").limit()),
                                ServiceJson::version)),
                RouteSpec.post("apps/{app}/versions", "Freezes the working copy.")
                        .parameters("If-Match")
                        .body("Comment")
                        .answer("VersionNumber")
                        .to(this::freeze),
                RouteSpec.get("apps/{app}/versions/{version}", "A version's pipeline.")
                        .parameters("text")
                        .to(request -> AppRoutes.pipeline(
                                versions.text(request.caller(), request.app(), request.part("version")), request)),
                RouteSpec.post("apps/{app}/versions/{version}/restore", "Replaces the working copy with a version.")
                        .parameters("If-Match")
                        .answer("Deployed")
                        .to(request -> AppRoutes.deployed(
                                request.app(),
                                versions.restore(
                                        request.caller(),
                                        request.app(),
                                        request.part("version"),
                                        request.precondition()))),
                RouteSpec.get("apps/{app}/diff", "Compares two versions. One that is left out is the working copy.")
                        .parameters("from", "to")
                        .answer("Diff")
                        .to(request -> Reply.ok(versions.diff(
                                        request.caller(),
                                        request.app(),
                                        request.parameter("from"),
                                        request.parameter("to"))
                                .toJson())));
    }

    private Reply freeze(Request request) throws IOException {
        String comment = request.object().only("comment").text("comment");
        return Reply.ok(Map.of(
                "version",
                versions.freeze(request.caller(), request.app(), comment, request.precondition())
                        .number()));
    }
}
