package dev.weir.server;

import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.apps.WorkingCopy;
import dev.weir.service.deploy.Bundle;
import dev.weir.service.deploy.Deployer;
import dev.weir.service.deploy.ExportReader;
import dev.weir.service.deploy.Transfers;
import dev.weir.service.operations.AppOperations;
import dev.weir.service.operations.ServiceJson;
import dev.weir.service.operations.Submission;
import dev.weir.service.operations.TransferOperations;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The routes of working copies, and those that copy an app. */
record AppRoutes(AppOperations apps, TransferOperations transfers) {
    List<Endpoint> routes() {
        return List.of(
                RouteSpec.get("apps", "Lists the deployed pipelines by name.")
                        .parameters("after", "limit")
                        .answer("App[]")
                        .to(request -> Reply.each(
                                apps.list(
                                        request.caller(),
                                        request.namespace(),
                                        request.page(request.parameter("after"))),
                                ServiceJson::app)),
                RouteSpec.get("apps/{app}", "The working copy, with an ETag.")
                        .parameters("text")
                        .to(this::get),
                RouteSpec.put("apps/{app}", "Replaces the working copy with a pipeline in JSON or YAML.")
                        .parameters("test", "If-Match", "If-None-Match")
                        .body("Object")
                        .answer("Deployed")
                        .to(this::deploy),
                RouteSpec.delete("apps/{app}", "Removes an app that has no instances, and stops its runs.")
                        .parameters("If-Match")
                        .to(request -> {
                            apps.delete(request.caller(), request.app(), request.precondition());
                            return Reply.DONE;
                        }),
                RouteSpec.get("apps/{app}/status", "How an app stands.")
                        .answer("App")
                        .to(request -> Reply.ok(ServiceJson.app(apps.status(request.caller(), request.app())))),
                RouteSpec.post("apps/{app}/clone", "Makes another app with the same pipeline and golden cases.")
                        .body("NewName")
                        .answer("Deployed")
                        .to(request -> {
                            EntityId copy = EntityId.app(
                                    request.namespace(),
                                    request.object().only("name").text("name"));
                            return deployed(copy, apps.copy(request.caller(), request.app(), copy));
                        }),
                RouteSpec.get(
                                "apps/{app}/export",
                                "The app with its datasets, instances and golden cases, and no secret.")
                        .parameters("version")
                        .answer("Export")
                        .to(request -> Reply.ok(
                                transfers.export(request.caller(), request.app(), request.parameter("version")))),
                RouteSpec.post(
                                "import",
                                "Deploys an export. A clash of names is settled by overwrite, version or new. In another namespace, each dataset that it adds must be in bind or accept.")
                        .parameters("clash", "name", "test")
                        .body("Export")
                        .answer("Deployed")
                        .maxBodyBytes(ExportReader.MAX_BYTES)
                        .to(this::importApp));
    }

    /** Replies with a pipeline as JSON or, with {@code text=true}, as it was written. */
    static Reply pipeline(PipelineText text, Request request) throws IOException {
        return Reply.ok(request.flag("text") ? ServiceJson.written(text) : ServiceJson.pipeline(text));
    }

    static Reply deployed(EntityId app, Deployer.Deployed deployed) {
        return Reply.ok(ServiceJson.deployed(app, deployed.warnings()))
                .with("ETag", deployed.copy().etag());
    }

    /** The author comes with the text, so that an editor never shows one revision's text with another's author. */
    private Reply get(Request request) throws IOException {
        WorkingCopy copy = apps.get(request.caller(), request.app());
        Reply reply = request.flag("text")
                ? Reply.ok(ServiceJson.written(copy.text())
                        .with("author", copy.author())
                        .with("life", copy.life())
                        .with("trusted", copy.trusted()))
                : pipeline(copy.text(), request);
        return reply.with("ETag", copy.etag());
    }

    private Reply deploy(Request request) throws IOException {
        Submission pipeline = new Submission(
                request.namespace(), request.part("app"), request.definition(), Map.of(), request.flag("confined"));
        return deployed(
                request.app(), apps.deploy(request.caller(), pipeline, request.flag("test"), request.precondition()));
    }

    private Reply importApp(Request request) throws IOException {
        ExportReader export = new ExportReader(request.object());
        Bundle bundle = export.bundle();
        String name = request.parameter("name").isEmpty() ? bundle.name() : request.parameter("name");
        return Reply.ok(ServiceJson.imported(transfers.importAs(
                request.caller(),
                EntityId.app(request.namespace(), name),
                bundle,
                export.bindings(),
                Transfers.Clash.parse(request.parameter("clash")),
                request.flag("test"))));
    }
}
