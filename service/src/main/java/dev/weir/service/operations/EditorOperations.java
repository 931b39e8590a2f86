package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.MEMBER;
import static dev.weir.service.access.RequiredAccess.READ;
import static dev.weir.service.access.RequiredAccess.READ_AND_EXECUTE;
import static dev.weir.service.access.RequiredAccess.WRITE;

import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.text.Problems;
import dev.weir.etl.validate.Validator;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Namespaces;
import dev.weir.service.apps.AppFiles;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.catalog.Impact;
import dev.weir.service.editing.Review;
import dev.weir.service.editing.UploadedFiles;
import dev.weir.service.editing.Vocabulary;
import dev.weir.service.editing.rename.RenamePlan;
import dev.weir.service.editing.rename.RenamePlanner;
import dev.weir.service.editing.rename.RenameRequest;
import dev.weir.service.environment.PipelineEnvironment;
import java.io.IOException;
import java.util.Optional;

/** The operations that help to write a pipeline. */
public record EditorOperations(
        Guard guard, Namespaces namespaces, PipelineEnvironment environment, Catalogs catalogs, AppFiles appFiles) {
    /** The stage types with their properties, and the functions. */
    public Document vocabulary(Caller caller, String namespace) throws IOException {
        guard.require(caller, MEMBER, namespace);
        return Vocabulary.of(environment.plugins(namespace));
    }

    private Validator validator(Caller caller, Submission pipeline) throws IOException {
        guard.require(caller, READ_AND_EXECUTE, pipeline.namespace());
        return environment.validator(pipeline.namespace(), pipeline.params(), pipeline.isTrusted(caller));
    }

    public Review review(Caller caller, Submission pipeline) throws IOException {
        return Review.of(
                catalogs,
                validator(caller, pipeline),
                pipeline.textWithFiles(caller, appFiles),
                pipeline.app().isEmpty() ? Optional.empty() : Optional.of(pipeline.appId()));
    }

    public RenamePlan planRename(Caller caller, Submission pipeline, RenameRequest rename) throws IOException {
        return new RenamePlanner(validator(caller, pipeline), pipeline.textWithFiles(caller, appFiles), rename).plan();
    }

    /** Keeps a small file for pipelines to read, and gives its path. */
    public String upload(Caller caller, String namespace, String name, byte[] content) throws IOException {
        return guard.change(
                caller,
                AuditedAction.in(namespace, WRITE, "POST uploads/" + name),
                () -> new UploadedFiles(environment, namespaces.get(namespace)).put(name, content, caller),
                path -> path);
    }

    /** Warns if the pipeline would drop or retype a field that other pipelines read. */
    public void checkImpact(Caller caller, EntityId app, Pipeline pipeline, Problems problems) {
        // A command must be able to validate a file with no store, so the namespace is not looked up.
        READ.check(caller, app.namespace());
        Impact.check(app, pipeline, catalogs, problems);
    }
}
