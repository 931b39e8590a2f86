package dev.weir.service.operations;

import dev.weir.metadata.Ownership;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Namespaces;
import dev.weir.service.access.RequiredAccess;
import dev.weir.service.history.Audit;
import dev.weir.service.request.Refusal;
import dev.weir.values.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/** Checks a caller's privileges before an operation, and keeps the audit trail. */
public record Guard(Namespaces namespaces, Audit audit) {
    private static final int MAX_CHARACTERS = 1000;
    private static final String REFUSED = "refused";

    interface Work<T> {
        T run() throws IOException;
    }

    interface Step {
        void run() throws IOException;
    }

    /**
     * Checks access for an operation that changes nothing. The privileges are checked first, so that a stranger cannot learn which
     * namespaces exist.
     *
     * @throws Refusal if the caller lacks the privileges
     * @throws NoSuchEntityException if there is no such namespace
     */
    void require(Caller caller, RequiredAccess access, String namespace) throws IOException {
        access.check(caller, namespace);
        namespaces.get(namespace);
    }

    /** Refuses a change that the caller lacks the privileges for, and enters the refusal in the audit trail. */
    public void admit(Caller caller, AuditedAction action) throws IOException {
        try {
            action.access().check(caller, action.namespace());
        } catch (Refusal e) {
            if (action.namespace().equals(Audit.SERVER)
                    || namespaces.find(action.namespace()).isPresent()) {
                record(caller, action, REFUSED);
            }
            throw e;
        }
    }

    /** Makes a change that has no result. */
    void perform(Caller caller, AuditedAction action, Step step) throws IOException {
        change(caller, action, () -> {
            step.run();
            return true;
        });
    }

    <T> T change(Caller caller, AuditedAction action, Work<T> work) throws IOException {
        return change(caller, action, work, result -> "done");
    }

    /** @param outcome what the audit trail says of the result */
    <T> T change(Caller caller, AuditedAction action, Work<T> work, Function<T, String> outcome) throws IOException {
        return change(caller, action, work, outcome, result -> action.app());
    }

    /** @param app finds, in the result, the app under which the audit trail lists the change */
    <T> T change(
            Caller caller, AuditedAction action, Work<T> work, Function<T, String> outcome, Function<T, String> app)
            throws IOException {
        admit(caller, action);
        if (!action.namespace().equals(Audit.SERVER)) {
            namespaces.get(action.namespace());
        }
        T result;
        try {
            result = work.run();
        } catch (Refusal e) {
            // Some changes need a further privilege, which only the work itself can tell.
            if (e.kind() == Refusal.Kind.FORBIDDEN) {
                record(caller, action, REFUSED);
            }
            throw e;
        } catch (Ownership.NotOwnerException e) {
            record(caller, action, REFUSED);
            throw new Refusal(Refusal.Kind.FORBIDDEN, String.valueOf(e.getMessage()));
        } catch (IOException | UncheckedIOException e) {
            // Work that fails in this way may have made a part of its change.
            try {
                record(caller, action, "failed");
            } catch (IOException unrecorded) {
                e.addSuppressed(unrecorded);
            }
            throw e;
        }
        record(caller, action.concerning(app.apply(result)), outcome.apply(result));
        return result;
    }

    public void record(Caller caller, AuditedAction action, String outcome) throws IOException {
        audit.add(
                action.namespace(),
                Names.isValid(action.app()) ? action.app() : "",
                caller.name(),
                StringUtils.abbreviate(action.name(), MAX_CHARACTERS),
                StringUtils.abbreviate(outcome, MAX_CHARACTERS));
    }
}
