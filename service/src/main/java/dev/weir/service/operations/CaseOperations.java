package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.READ;
import static dev.weir.service.access.RequiredAccess.READ_AND_EXECUTE;
import static dev.weir.service.access.RequiredAccess.WRITE;

import dev.weir.metadata.entity.EntityId;
import dev.weir.preview.golden.CaseOutcome;
import dev.weir.preview.run.PreviewRequest;
import dev.weir.service.access.Caller;
import dev.weir.service.apps.AppFiles;
import dev.weir.service.apps.Cases;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The operations on an app's golden cases. */
public record CaseOperations(Guard guard, Cases cases, AppFiles appFiles) {
    public List<String> list(Caller caller, EntityId app) throws IOException {
        guard.require(caller, READ, app.namespace());
        return cases.names(app);
    }

    /** Previews a pipeline, and stores the result as a golden case of its app. */
    public void record(Caller caller, String name, Submission pipeline, PreviewOptions options) throws IOException {
        guard.perform(caller, AuditedAction.on(pipeline.appId(), WRITE, "PUT", "/cases/" + name), () -> {
            READ_AND_EXECUTE.check(caller, pipeline.namespace());
            PreviewRequest request =
                    options.request(pipeline.textWithFiles(caller, appFiles), pipeline.params(), Map.of());
            cases.record(pipeline.appId(), name, request, pipeline.isTrusted(caller));
        });
    }

    public void delete(Caller caller, EntityId app, String name) throws IOException {
        guard.perform(caller, AuditedAction.on(app, WRITE, "DELETE", "/cases/" + name), () -> cases.delete(app, name));
    }

    /** Runs the app's golden cases against a pipeline, and returns their outcomes by case name. */
    public Map<String, CaseOutcome> run(Caller caller, Submission pipeline) throws IOException {
        guard.require(caller, READ_AND_EXECUTE, pipeline.namespace());
        return cases.run(pipeline.appId(), pipeline.textWithFiles(caller, appFiles), pipeline.isTrusted(caller));
    }

    /** A deploy that tests first runs the cases, and a failure shows their records. It therefore needs the privileges that running them does. */
    static void requireMayTest(Caller caller, String namespace, boolean test) {
        if (test) {
            READ_AND_EXECUTE.check(caller, namespace);
        }
    }
}
