package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.READ;
import static dev.weir.service.access.RequiredAccess.WRITE;

import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.apps.AppVersion;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.Precondition;
import dev.weir.service.apps.WorkingCopy;
import dev.weir.service.deploy.Deployer;
import dev.weir.service.deploy.PipelineDiff;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The operations on the frozen versions of apps. */
public record VersionOperations(Guard guard, Apps apps, Deployer deployer) {
    /** Returns the versions numbered below {@code before}, newest first. If {@code before} is 0, the list starts at the latest version. */
    public List<AppVersion> list(Caller caller, EntityId app, long before, int limit) throws IOException {
        guard.require(caller, READ, app.namespace());
        return apps.versions(app, apps.get(app), before, limit);
    }

    /** @param version empty for the working copy */
    public PipelineText text(Caller caller, EntityId app, String version) throws IOException {
        guard.require(caller, READ, app.namespace());
        return version.isEmpty()
                ? apps.get(app).text()
                : apps.version(app, version).text();
    }

    /** Compares two versions. An empty one stands for the working copy. */
    public PipelineDiff diff(Caller caller, EntityId app, String from, String to) throws IOException {
        return new PipelineDiff(named(text(caller, app, from), from), named(text(caller, app, to), to));
    }

    private static PipelineText named(PipelineText text, String version) {
        return new PipelineText(
                (version.isEmpty() ? "working-copy" : "version-" + version) + (text.isJson() ? ".json" : ".yaml"),
                text.text(),
                text.files());
    }

    public AppVersion freeze(Caller caller, EntityId app, String comment, Precondition precondition)
            throws IOException {
        return guard.change(
                caller,
                AuditedAction.on(app, WRITE, "POST", "/versions"),
                () -> {
                    WorkingCopy copy = apps.get(app);
                    precondition.check(Optional.of(copy));
                    return deployer.freeze(app, copy, comment, caller);
                },
                frozen -> "version " + frozen.number());
    }

    /** Replaces the working copy with a version. */
    public Deployer.Deployed restore(Caller caller, EntityId app, String version, Precondition precondition)
            throws IOException {
        return guard.change(
                caller,
                AuditedAction.on(app, WRITE, "POST", "/versions/" + version + "/restore"),
                () -> deployer.restore(app, version, precondition, caller));
    }
}
