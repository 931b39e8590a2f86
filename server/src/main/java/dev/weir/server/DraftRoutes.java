package dev.weir.server;

import dev.weir.metadata.entity.Document;
import dev.weir.service.apps.Draft;
import dev.weir.service.operations.DraftOperations;
import dev.weir.service.request.JsonObject;
import java.io.IOException;
import java.util.List;

/** The routes of drafts. */
record DraftRoutes(DraftOperations drafts) {
    List<Endpoint> routes() {
        return List.of(
                RouteSpec.get("drafts", "Lists the drafts.")
                        .parameters("after", "limit")
                        .answer("DraftSummary[]")
                        .to(request -> Reply.each(
                                drafts.list(
                                                request.caller(),
                                                request.namespace(),
                                                request.page(request.parameter("after")))
                                        .entrySet(),
                                each -> describe(each.getKey(), each.getValue()).members())),
                RouteSpec.get("drafts/{app}", "A draft, with its ETag.")
                        .answer("Draft")
                        .to(request -> {
                            Draft draft = drafts.get(request.caller(), request.app());
                            return Reply.ok(describe(request.part("app"), draft).with("text", draft.text()))
                                    .with("ETag", draft.etag());
                        }),
                RouteSpec.put("drafts/{app}", "Saves a pipeline that may be unfinished.")
                        .parameters("confined")
                        .body("DraftText")
                        .to(this::save),
                RouteSpec.delete("drafts/{app}", "Discards a draft.").to(request -> {
                    drafts.delete(request.caller(), request.app(), request.precondition());
                    return Reply.DONE;
                }),
                RouteSpec.post(
                                "drafts/{app}/deploy",
                                "Makes a draft the working copy, unless that has changed since its base.")
                        .answer("Deployed")
                        .to(request -> AppRoutes.deployed(
                                request.app(),
                                drafts.deploy(request.caller(), request.app(), request.precondition()))));
    }

    private Reply save(Request request) throws IOException {
        JsonObject body = request.object().only("pipeline", "base");
        Draft draft =
                drafts.save(request.caller(), request.submission(body), body.text("base"), request.precondition());
        return Reply.DONE.with("ETag", draft.etag());
    }

    private static Document describe(String name, Draft draft) {
        return new Document()
                .with("name", name)
                .with("base", draft.base())
                .with("author", draft.author())
                .with("trusted", draft.trusted())
                .with("time", draft.time());
    }
}
