package dev.weir.service.operations;

import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunStore;
import java.io.IOException;
import java.util.Optional;

/**
 * Identifies a run.
 *
 * @param app the app that the run must belong to, or empty if the caller did not name one
 */
public record RunReference(String namespace, String id, Optional<EntityId> app) {
    RunRecord find(RunStore runs) throws IOException {
        RunRecord run = runs.get(namespace, id);
        if (app.isPresent() && !run.request().app().equals(app.get())) {
            throw new NoSuchEntityException("That is a run of another app.");
        }
        return run;
    }
}
