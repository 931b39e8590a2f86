package dev.weir.server;

import dev.weir.etl.jar.PluginJar;
import dev.weir.service.access.RequiredAccess;
import dev.weir.service.operations.ArtifactOperations;
import dev.weir.service.operations.ServiceJson;
import dev.weir.service.plugin.Artifacts;
import java.io.IOException;
import java.util.List;

/** The routes of uploaded plugins. */
record ArtifactRoutes(ArtifactOperations artifacts) {
    List<Endpoint> routes() {
        return List.of(
                RouteSpec.get("artifacts", "Lists the uploaded jars of plugins.")
                        .answer("Object[]")
                        .to(request -> Reply.each(
                                artifacts.list(request.caller(), request.namespace()), ServiceJson::artifact)),
                RouteSpec.put(EntityPaths.ARTIFACT, "Stores the body as a jar of plugins.")
                        .needs(RequiredAccess.ADMINISTRATOR)
                        .body("Bytes")
                        .maxBodyBytes(Artifacts.MAX_BYTES)
                        .to(this::upload),
                RouteSpec.delete(EntityPaths.ARTIFACT, "Removes a jar. The version before it is then in use.")
                        .needs(RequiredAccess.ADMINISTRATOR)
                        .to(request -> {
                            artifacts.delete(request.caller(), request.namespace(), artifact(request));
                            return Reply.DONE;
                        }));
    }

    private Reply upload(Request request) throws IOException {
        List<String> types = artifacts.upload(request.caller(), request.namespace(), artifact(request), request.body());
        return Reply.ok(ServiceJson.uploaded(request.namespace(), artifact(request), types));
    }

    private static PluginJar.Artifact artifact(Request request) {
        return new PluginJar.Artifact(request.part("artifact"), request.part("version"));
    }
}
