package dev.weir.service.deploy;
import dev.weir.service.apps.Apps;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.history.RunStore;

import dev.weir.service.apps.AppFiles;
import dev.weir.service.apps.AppVersion;
import dev.weir.service.apps.CaseRunner;
import dev.weir.service.apps.Cases;
import dev.weir.service.apps.Drafts;
import dev.weir.service.apps.Precondition;
import dev.weir.service.apps.RestrictedCases;
import dev.weir.service.apps.Templates;
import dev.weir.service.apps.WorkingCopy;
import dev.weir.api.Names;
import dev.weir.api.UserException;
import dev.weir.api.io.SourceDefinition;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.file.Recipient;
import dev.weir.etl.text.Tree;
import dev.weir.etl.validate.Includes;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.validate.PlainSecrets;
import dev.weir.etl.validate.Validator;
import dev.weir.etl.plan.Planner;
import dev.weir.metadata.SystemMetadataUpdater;
import dev.weir.metadata.description.AppDescription;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.access.Caller;
import dev.weir.service.catalog.AppDescriptions;
import dev.weir.service.catalog.Impact;
import dev.weir.service.history.RunRequest;
import dev.weir.service.runs.Launcher;
import dev.weir.service.schedule.Backfills;
import dev.weir.service.schedule.Digests;
import dev.weir.service.schedule.Schedules;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
/** Deletes apps. */
public record AppRemover(Apps apps, Drafts drafts, AppFiles appFiles, Schedules schedules, Digests digests, Backfills backfills, Launcher launcher, RunStore runs, Catalogs catalogs) {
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