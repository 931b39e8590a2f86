package dev.weir.service.rest;

import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.file.PipelineText;
import dev.weir.etl.file.Problems;
import dev.weir.etl.file.Tree;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.Service;
import dev.weir.service.access.Privilege;
import dev.weir.service.apps.Bundle;
import dev.weir.service.apps.Deployer;
import dev.weir.service.apps.PipelineDiff;
import dev.weir.service.apps.Templates;
import dev.weir.service.apps.Transfers;
import dev.weir.service.apps.WorkingCopy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The routes of working copies and versions, and those that copy an app. */
record AppRoutes(Service service) {
    static final String APP = "apps/{app}";
    private static final String VERSION = APP + "/versions/{version}";

    List<Endpoint> routes() {
        Deployer deployer = new Deployer(service);
        return List.of(
                Endpoint.of("GET", "apps", this::list),
                Endpoint.of("GET", APP, request -> {
                    WorkingCopy copy = service.apps().get(request.app());
                    // With the text, so that an editor never takes one revision's text for another's author's.
                    Reply reply = request.flag("text")
                            ? Reply.ok(written(copy.text())
                                    .with("author", copy.author()).with("life", copy.life()).with("trusted", copy.trusted())) : pipeline(copy.text(), request);
                    return reply.with("ETag", copy.etag());
                }),
                Endpoint.of(
                        "PUT",
                        APP,
                        request -> deployed(
                                request.app(),
                                deployer.deploy(
                                        request.app(),
                                        new Deployer.Candidate(
                                                request.definition(),
                                                request.isTrusted(),
                                                Optional.empty(),
                                                request.flag("test"),
                                                0),
                                        request.precondition(),
                                        request.caller()))),
                Endpoint.of("DELETE", APP, request -> {
                    request.precondition().check(service.apps().find(request.app()));
                    deployer.delete(request.app(), request.caller());
                    return Reply.DONE;
                }),
                Endpoint.of(
                        "GET",
                        APP + "/status",
                        request -> Reply.ok(status(request.app(), service.apps().get(request.app())))),
                Endpoint.of(
                        "GET",
                        APP + "/versions",
                        request -> Reply.ok(service
                                .apps()
                                .versions(
                                        request.app(),
                                        service.apps().get(request.app()),
                                        request.number("before", 0),
                                        request.limit())
                                .stream()
                                .map(frozen -> new Document()
                                        .with("version", frozen.number())
                                        .with("comment", frozen.comment())
                                        .with("user", frozen.user())
                                        .with("time", frozen.time())
                                        .members())
                                .toList())),
                Endpoint.of("POST", APP + "/versions", this::freeze),
                Endpoint.of(
                        "GET",
                        VERSION,
                        request -> pipeline(
                                service.apps()
                                        .version(request.app(), request.part("version"))
                                        .text(),
                                request)),
                Endpoint.of(
                        "POST",
                        VERSION + "/restore",
                        request -> deployed(
                                request.app(),
                                deployer.restore(
                                        request.app(),
                                        request.part("version"),
                                        request.precondition(),
                                        request.caller()))),
                Endpoint.of(
                        "GET",
                        APP + "/diff",
                        request -> Reply.ok(new PipelineDiff(text(request, "from"), text(request, "to")).toJson())),
                Endpoint.of("POST", APP + "/clone", request -> {
                    request.caller().require(Privilege.READ, request.namespace());
                    EntityId copy = EntityId.app(
                            request.namespace(), request.object().only("name").text("name"));
                    return deployed(copy, deployer.copy(request.app(), copy, request.caller()))
                            .auditedFor(copy);
                }),
                Endpoint.of(
                        "GET",
                        APP + "/export",
                        request -> Reply.ok(new Transfers(service)
                                .export(request.app(), request.parameter("version"), request.caller()))),
                Endpoint.of("POST", "import", this::importBundle).taking(ImportBody.MAX_BYTES));
    }

    /** As JSON or, with {@code text=true}, as it was written. */
    static Reply pipeline(PipelineText text, Request request) throws IOException {
        return Reply.ok(
                request.flag("text")
                        ? written(text)
                        : PipelineFile.readMapping("the pipeline", new Problems(text))
                                .map(Tree::toJson)
                                .orElseThrow());
    }

    private static Document written(PipelineText text) {
        return new Document()
                .with("language", text.isJson() ? "json" : "yaml")
                .with("text", text.text())
                .with("files", text.files());
    }

    static Reply deployed(EntityId app, Deployer.Deployed deployed) {
        return Reply.ok(new Document().with("path", app.path()).with("warnings", deployed.warnings()))
                .with("ETag", deployed.copy().etag());
    }

    private Reply list(Request request) throws IOException {
        List<Map<String, Object>> all = new ArrayList<>();
        for (Map.Entry<String, WorkingCopy> each : service.apps()
                .list(request.namespace(), request.parameter("after"), request.limit())
                .entrySet()) {
            all.add(status(EntityId.app(request.namespace(), each.getKey()), each.getValue()));
        }
        return Reply.ok(all);
    }

    private Map<String, Object> status(EntityId app, WorkingCopy copy) throws IOException {
        Document json = InstanceRoutes.state(service, app, "", app.name())
                .with("author", copy.author())
                .with("instances", copy.instances().size())
                .with("missingConnections", new Templates(service).missingConnections(app, copy.text(), Map.of()));
        return (copy.version() > 0 ? json.with("version", copy.version()) : json).members();
    }

    private Reply freeze(Request request) throws IOException {
        String comment = request.object().only("comment").text("comment");
        WorkingCopy copy = service.apps().get(request.app());
        request.precondition().check(Optional.of(copy));
        long number = new Deployer(service)
                .freeze(request.app(), copy, comment, request.caller())
                .number();
        return Reply.ok(Map.of("version", number)).auditedAs("version " + number);
    }

    private PipelineText text(Request request, String parameter) throws IOException {
        String version = request.parameter(parameter);
        PipelineText text = version.isEmpty()
                ? service.apps().get(request.app()).text()
                : service.apps().version(request.app(), version).text();
        return new PipelineText(
                (version.isEmpty() ? "working-copy" : "version-" + version) + (text.isJson() ? ".json" : ".yaml"),
                text.text(),
                text.files());
    }

    private Reply importBundle(Request request) throws IOException {
        ImportBody body = new ImportBody(request.object());
        Bundle bundle = body.bundle();
        Transfers.Clash clash = request.parameter("clash").isEmpty()
                ? Transfers.Clash.FAIL
                : Stream.of(Transfers.Clash.values())
                        .filter(each -> each.name().equalsIgnoreCase(request.parameter("clash")))
                        .findFirst()
                        .orElseThrow(() -> new HttpException(400, "A clash is settled by overwrite, version or new."));
        Transfers.Imported imported = new Transfers(service)
                .importInto(
                        EntityId.app(
                                request.namespace(),
                                request.parameter("name").isEmpty() ? bundle.name() : request.parameter("name")),
                        bundle,
                        body.bindings(),
                        clash,
                        request.flag("test"),
                        request.caller());
        Document json = new Document()
                .with("name", imported.app().name())
                .with("path", imported.app().path())
                .with("warnings", imported.warnings());
        return Reply.ok(imported.version() > 0 ? json.with("version", imported.version()) : json)
                .auditedFor(imported.app())
                .auditedAs("deployed " + imported.app().name());
    }
}
