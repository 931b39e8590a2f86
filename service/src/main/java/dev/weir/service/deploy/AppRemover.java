package dev.weir.service.deploy;

import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.access.Caller;
import dev.weir.service.apps.AppFiles;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.Drafts;
import dev.weir.service.apps.Precondition;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.history.RunRequest;
import dev.weir.service.history.RunStore;
import dev.weir.service.runs.Launcher;
import dev.weir.service.schedule.Backfills;
import dev.weir.service.schedule.Digests;
import dev.weir.service.schedule.Schedules;
import java.io.IOException;
import java.time.Instant;
import java.util.List;

/** Deletes apps. */
public record AppRemover(
        Apps apps,
        Drafts drafts,
        AppFiles appFiles,
        Schedules schedules,
        Digests digests,
        Backfills backfills,
        Launcher launcher,
        RunStore runs,
        Catalogs catalogs) {
    /** Deletes an app with its draft, versions, cases, schedule and metadata, and stops its runs. Its history and its data stay. */
    public void delete(EntityId app, Caller caller) throws IOException {
        if (!apps.delete(app) && !catalogs.get().metadata().exists(app)) {
            throw new NoSuchEntityException(app);
        }
        drafts.delete(app, Precondition.NONE);
        schedules.remove(app, "");
        runs.noteDeleted(app, "");
        digests.follow(app, List.of());
        backfills.deleteAll(app);
        launcher.stop(app, request -> request.trigger() != RunRequest.Trigger.FILE, true, caller.name());
        catalogs.get().updater().deleted(app);
        appFiles.deleteUnused(app.namespace(), Instant.now());
    }
}
