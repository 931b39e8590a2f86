package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.READ;
import static dev.weir.service.access.RequiredAccess.WRITE;

import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Privilege;
import dev.weir.service.apps.Draft;
import dev.weir.service.apps.Drafts;
import dev.weir.service.apps.Precondition;
import dev.weir.service.deploy.Deployer;
import dev.weir.service.deploy.DraftDeployer;
import java.io.IOException;
import java.util.Map;

/** The operations on drafts, which are pipelines that are saved and not deployed. */
public record DraftOperations(Guard guard, Drafts drafts, DraftDeployer deployer) {
    private static AuditedAction action(String verb, EntityId app, String below) {
        return AuditedAction.in(app.namespace(), WRITE, verb + " drafts/" + app.name() + below)
                .concerning(app.name());
    }

    /** A page of a namespace's drafts, by name. */
    public Map<String, Draft> list(Caller caller, String namespace, Page page) throws IOException {
        guard.require(caller, READ, namespace);
        return drafts.list(namespace, page.cursor(), page.limit());
    }

    public Draft get(Caller caller, EntityId app) throws IOException {
        guard.require(caller, READ, app.namespace());
        return drafts.get(app);
    }

    /** @param base the {@code ETag} of the working copy that the text was made from, or empty */
    public Draft save(Caller caller, Submission pipeline, String base, Precondition precondition) throws IOException {
        EntityId app = pipeline.appId();
        return guard.change(
                caller,
                action("PUT", app, ""),
                () -> drafts.put(app, pipeline.text().text(), base, pipeline.isTrusted(caller), precondition, caller));
    }

    public void delete(Caller caller, EntityId app, Precondition precondition) throws IOException {
        guard.perform(caller, action("DELETE", app, ""), () -> drafts.delete(app, precondition));
    }

    public Deployer.Deployed deploy(Caller caller, EntityId app, Precondition precondition) throws IOException {
        return guard.change(caller, action("POST", app, "/deploy"), () -> {
            caller.require(Privilege.READ, app.namespace());
            return deployer.deploy(app, precondition, caller);
        });
    }
}
