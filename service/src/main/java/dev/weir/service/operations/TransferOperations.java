package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.READ;
import static dev.weir.service.access.RequiredAccess.WRITE;

import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.deploy.Bindings;
import dev.weir.service.deploy.Bundle;
import dev.weir.service.deploy.Transfers;
import java.io.IOException;
import java.util.Map;

/** The operations that carry an app from one namespace or store to another. */
public record TransferOperations(Guard guard, Transfers transfers) {
    /** @param version empty for the working copy */
    public Map<String, Object> export(Caller caller, EntityId app, String version) throws IOException {
        guard.require(caller, READ, app.namespace());
        return transfers.export(app, version, caller);
    }

    /** @param test whether the golden cases must pass first */
    public Transfers.Imported importAs(
            Caller caller, EntityId app, Bundle bundle, Bindings bindings, Transfers.Clash clash, boolean test)
            throws IOException {
        return guard.change(
                caller,
                AuditedAction.in(app.namespace(), WRITE, "POST import"),
                () -> {
                    CaseOperations.requireMayTest(caller, app.namespace(), test);
                    return transfers.importInto(app, bundle, bindings, clash, test, caller);
                },
                imported -> "deployed " + imported.app().name(),
                imported -> imported.app().name());
    }
}
