package dev.weir.service.rest;

import dev.weir.etl.graph.Port;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.preview.compare.StageComparison;
import dev.weir.preview.golden.CaseOutcome;
import dev.weir.service.Service;
import dev.weir.service.access.Privilege;
import dev.weir.service.apps.Cases;
import dev.weir.service.apps.Draft;
import dev.weir.service.apps.Drafts;
import dev.weir.service.editing.Review;
import dev.weir.service.editing.UploadedFiles;
import dev.weir.service.editing.Vocabulary;
import dev.weir.service.editing.rename.RenamePlanner;
import dev.weir.service.editing.rename.RenameRequest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The routes for writing a pipeline: its vocabulary, checks, drafts, golden cases and uploads. */
record EditorRoutes(Service service) {
    private static final String DRAFT = "drafts/{app}";
    private static final String CASES = AppRoutes.APP + "/cases";

    List<Endpoint> routes() {
        Drafts drafts = new Drafts(service);
        return List.of(
                Endpoint.of(
                        "GET",
                        "plugins",
                        RequiredAccess.MEMBER,
                        request -> Reply.ok(Vocabulary.of(service.plugins(request.namespace())))),
                Endpoint.of("POST", "validate", RequiredAccess.READ_AND_EXECUTE, this::validate),
                Endpoint.of("POST", "rename-field", RequiredAccess.READ_AND_EXECUTE, this::planRename),
                Endpoint.of(
                        "GET",
                        "drafts",
                        request ->
                                Reply.ok(drafts
                                        .list(request.namespace(), request.parameter("after"), request.limit())
                                        .entrySet()
                                        .stream()
                                        .map(each -> describe(each.getKey(), each.getValue())
                                                .members())
                                        .toList())),
                Endpoint.of("GET", DRAFT, request -> {
                    Draft draft = drafts.get(request.app());
                    return Reply.ok(describe(request.app().name(), draft).with("text", draft.text()))
                            .with("ETag", draft.etag());
                }),
                Endpoint.of("PUT", DRAFT, request -> {
                    Body body = request.object().only("pipeline", "base");
                    return Reply.DONE.with(
                            "ETag",
                            drafts.put(
                                            request.app(),
                                            body.pipeline().text(),
                                            body.text("base"),
                                            request.isTrusted(),
                                            request.precondition(),
                                            request.caller())
                                    .etag());
                }),
                Endpoint.of("DELETE", DRAFT, request -> {
                    drafts.delete(request.app(), request.precondition());
                    return Reply.DONE;
                }),
                Endpoint.of("POST", DRAFT + "/deploy", request -> {
                    request.caller().require(Privilege.READ, request.namespace());
                    return AppRoutes.deployed(
                            request.app(), drafts.deploy(request.app(), request.precondition(), request.caller()));
                }),
                Endpoint.of("GET", CASES, request -> Reply.ok(cases(request).names())),
                Endpoint.of("PUT", CASES + "/{case}", request -> {
                    RequiredAccess.READ_AND_EXECUTE.check(request.caller(), request.namespace());
                    Body body = request.object().only("pipeline", "params", "limit", "where", "stage");
                    cases(request)
                            .record(
                                    request.part("case"),
                                    new PreviewBody(body).request(request.pipeline(body, service), Map.of()),
                                    request.isTrusted());
                    return Reply.DONE;
                }),
                Endpoint.of("DELETE", CASES + "/{case}", request -> {
                    cases(request).delete(request.part("case"));
                    return Reply.DONE;
                }),
                Endpoint.of(
                        "POST",
                        AppRoutes.APP + "/test",
                        RequiredAccess.READ_AND_EXECUTE,
                        request -> Reply.ok(cases(request)
                                .run(request.pipeline(request.object().only("pipeline"), service), request.isTrusted())
                                .entrySet()
                                .stream()
                                .map(each -> describe(each.getKey(), each.getValue()))
                                .toList())),
                Endpoint.of("POST", "uploads/{file}", request -> {
                    String path = new UploadedFiles(
                                    service, service.namespaces().get(request.namespace()))
                            .put(request.part("file"), request.body(), request.caller());
                    return Reply.ok(Map.of("path", path)).auditedAs(path);
                }));
    }

    private Cases cases(Request request) {
        return new Cases(service, request.app());
    }

    private static Document describe(String name, Draft draft) {
        return new Document()
                .with("name", name)
                .with("base", draft.base())
                .with("author", draft.author())
                .with("trusted", draft.trusted())
                .with("time", draft.time());
    }

    private static Map<String, Object> describe(String name, CaseOutcome outcome) {
        Document json = new Document().with("name", name).with("failure", outcome.failure());
        outcome.comparison()
                .ifPresent(comparison -> json.with(
                        "parts",
                        comparison.parts("the case", "this run").stream()
                                .map(StageComparison.Part::toValues)
                                .toList()));
        return json.members();
    }

    private Reply planRename(Request request) throws IOException {
        Body body = request.object().only("pipeline", "params", "app", "port", "readers", "field", "to");
        if (body.text("to").isEmpty()) {
            throw new HttpException(400, "The body needs \"to\": the field's new name.");
        }
        return Reply.ok(new RenamePlanner(
                        service.validator(request.namespace(), body.texts("params"), request.isTrusted()),
                        request.pipeline(body, service),
                        new RenameRequest(
                                Port.parse(body.text("port")),
                                body.list("readers"),
                                body.text("field"),
                                body.text("to")))
                .plan()
                .toJson());
    }

    private Reply validate(Request request) throws IOException {
        Body body = request.object().only("pipeline", "params", "app");
        return Reply.ok(Review.of(
                        service,
                        service.validator(request.namespace(), body.texts("params"), request.isTrusted()),
                        request.pipeline(body, service),
                        body.has("app")
                                ? Optional.of(EntityId.app(request.namespace(), body.text("app")))
                                : Optional.empty())
                .toJson());
    }
}
