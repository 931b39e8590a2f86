package dev.weir.service.rest;

import dev.weir.etl.jar.PluginJar;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.Service;
import dev.weir.service.catalog.AppDescriptions;
import dev.weir.service.catalog.Entities;
import dev.weir.service.plugin.Artifacts;
import java.util.List;

/** The routes of uploaded plugins. A plugin is code, so only the administrator changes them. */
record ArtifactRoutes(Service service) {
    static final String ONE = "artifacts/{artifact}/versions/{version}";

    List<Endpoint> routes() {
        return List.of(
                Endpoint.of(
                        "GET",
                        "artifacts",
                        request -> Reply.ok(artifacts(request).all().stream()
                                .map(stored -> new Document()
                                        .with("name", stored.artifact().name())
                                        .with("version", stored.artifact().version())
                                        .with("time", stored.time())
                                        .with(
                                                "inUse",
                                                stored.inUse()
                                                        && stored.types().stream()
                                                                .allMatch(type -> service.plugins()
                                                                                .find(type)
                                                                        == null))
                                        .with("plugins", stored.types())
                                        .members())
                                .toList())),
                Endpoint.of(
                                "PUT",
                                ONE,
                                RequiredAccess.ADMINISTRATOR,
                                request -> Reply.ok(new Document()
                                        .with("path", entity(request).path())
                                        .with("plugins", artifacts(request).put(artifact(request), request.body()))))
                        .taking(Artifacts.MAX_BYTES),
                Endpoint.of("DELETE", ONE, RequiredAccess.ADMINISTRATOR, request -> {
                    artifacts(request).delete(artifact(request));
                    new Entities(service).delete(entity(request), request.caller());
                    return Reply.DONE;
                }));
    }

    private Artifacts artifacts(Request request) {
        return new Artifacts(service, request.namespace());
    }

    private static PluginJar.Artifact artifact(Request request) {
        return new PluginJar.Artifact(request.part("artifact"), request.part("version"));
    }

    private static EntityId entity(Request request) {
        return AppDescriptions.entityOf(request.namespace(), artifact(request));
    }
}
