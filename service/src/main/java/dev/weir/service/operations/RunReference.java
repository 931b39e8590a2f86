package dev.weir.service.operations;

import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunStore;
import java.io.IOException;
import java.util.Optional;

/**
 * Names a run.
 *
 * @param app the app that the caller takes it to be a run of, if the caller says so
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
