package dev.weir.service.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.EntityType;
import dev.weir.service.access.RequiredAccess;
import dev.weir.service.history.Audit;
import java.net.URLDecoder;

/**
 * A change that a caller asks for, as the audit trail lists it.
 *
 * @param namespace {@link Audit#SERVER} for a change to users or to namespaces
 * @param app the app that it concerns, or empty
 * @param name a verb and what it is done to, such as {@code PUT apps/late}. The name belongs to the operation, whichever adapter calls it
 */
public record AuditedAction(RequiredAccess access, String namespace, String app, String name) {
    static AuditedAction onServer(RequiredAccess access, String name) {
        return in(Audit.SERVER, access, name);
    }

    static AuditedAction in(String namespace, RequiredAccess access, String name) {
        return new AuditedAction(access, namespace, "", name);
    }

    /** @param below the rest of the path after the entity's own, which may be empty */
    static AuditedAction on(EntityId entity, RequiredAccess access, String verb, String below) {
        boolean isOfApp = entity.type() == EntityType.APP || entity.type() == EntityType.PROGRAM;
        return new AuditedAction(
                access,
                entity.namespace(),
                isOfApp ? entity.parts().get(0) : "",
                verb + " " + URLDecoder.decode(entity.path().replace("+", "%2B"), UTF_8) + below);
    }

    AuditedAction concerning(String otherApp) {
        return new AuditedAction(access, namespace, otherApp, name);
    }
}
