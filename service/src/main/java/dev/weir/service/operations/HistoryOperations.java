package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.READ;

import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.access.Caller;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.history.RunLog;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunStore;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The operations that show runs. */
public record HistoryOperations(Guard guard, RunStore runs, Catalogs catalogs) {
    /** The most lines of a log that are given at once. */
    public static final int LOG_PAGE = 10_000;

    /** A page of a namespace's runs, newest first. Its cursor is a run's id. */
    public List<RunRecord> list(Caller caller, String namespace, Page page) throws IOException {
        return list(caller, namespace, "", "", page);
    }

    /** @param instance empty for all of the app's runs */
    public List<RunRecord> list(Caller caller, EntityId app, String instance, Page page) throws IOException {
        List<RunRecord> found = list(caller, app.namespace(), app.name(), instance, page);
        if (found.isEmpty()
                && page.cursor().isEmpty()
                && !catalogs.get().metadata().exists(app)) {
            throw new NoSuchEntityException(app);
        }
        return found;
    }

    private List<RunRecord> list(Caller caller, String namespace, String app, String instance, Page page)
            throws IOException {
        guard.require(caller, READ, namespace);
        return runs.list(
                namespace,
                app,
                instance,
                page.cursor().isEmpty() ? Optional.empty() : Optional.of(runs.get(namespace, page.cursor())),
                page.limit());
    }

    public RunRecord get(Caller caller, RunReference run) throws IOException {
        guard.require(caller, READ, run.namespace());
        return run.find(runs);
    }

    /** A run with its counts, rates, rejects, files and slowest tasks. */
    public Map<String, Object> report(Caller caller, RunReference run) throws IOException {
        RunRecord found = get(caller, run);
        Map<String, Object> report = found.report();
        runs.part(found, RunStore.DETAILS).ifPresent(details -> report.putAll(details.members()));
        return report;
    }

    /** @param after the cursor of the last line that the caller has, or empty */
    public List<Map<String, Object>> log(Caller caller, RunReference run, String after, int limit) throws IOException {
        return RunLog.read(runs, get(caller, run), after, Math.min(LOG_PAGE, limit));
    }

    /** The pipeline as it was when it ran. */
    public PipelineText pipeline(Caller caller, RunReference run) throws IOException {
        return runs.pipeline(get(caller, run))
                .orElseThrow(() -> new NoSuchEntityException("The run's file could not be read, and was not kept."));
    }
}
