package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.ADMINISTRATOR;
import static dev.weir.service.access.RequiredAccess.READ;

import dev.weir.etl.jar.PluginJar;
import dev.weir.etl.plugins.Plugins;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.catalog.AppDescriptions;
import dev.weir.service.entities.Entities;
import dev.weir.service.plugin.Artifacts;
import java.io.IOException;
import java.util.List;

/** The operations on uploaded plugins. A plugin is code, so only the administrator changes them. */
public record ArtifactOperations(Guard guard, Artifacts artifacts, Entities entities) {
    /** Lists the uploaded jars by name, newest first. A jar is not in use if an installed plugin provides one of its stage types. */
    public List<Artifacts.Stored> list(Caller caller, String namespace) throws IOException {
        guard.require(caller, READ, namespace);
        Plugins installed = artifacts.jars().installed();
        return artifacts.all(namespace).stream()
                .map(jar -> new Artifacts.Stored(
                        jar.artifact(),
                        jar.hash(),
                        jar.parts(),
                        jar.time(),
                        jar.types(),
                        jar.inUse() && jar.types().stream().allMatch(type -> installed.find(type) == null)))
                .toList();
    }

    /** Stores a jar, and gives its stage types. */
    public List<String> upload(Caller caller, String namespace, PluginJar.Artifact artifact, byte[] jar)
            throws IOException {
        return guard.change(
                caller,
                AuditedAction.on(AppDescriptions.entityOf(namespace, artifact), ADMINISTRATOR, "PUT", ""),
                () -> artifacts.put(namespace, artifact, jar));
    }

    public void delete(Caller caller, String namespace, PluginJar.Artifact artifact) throws IOException {
        EntityId entity = AppDescriptions.entityOf(namespace, artifact);
        guard.perform(caller, AuditedAction.on(entity, ADMINISTRATOR, "DELETE", ""), () -> {
            artifacts.delete(namespace, artifact);
            entities.delete(entity, caller);
        });
    }
}
