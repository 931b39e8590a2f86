package dev.weir.service.runs;

import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.publish.Owner;
import dev.weir.etl.run.RunIds;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.run.RunOptions;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.validate.Datasets;
import dev.weir.etl.validate.PlainSecrets;
import dev.weir.etl.validate.Validator;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.history.Audit;
import dev.weir.service.history.Retention;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunRequest;
import dev.weir.values.Names;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Makes the runs that a command runs in its own process. They go ahead whether or not the store can be reached. */
public record CommandRuns(
        RunReporting reporting,
        PipelineEnvironment environment,
        Audit audit,
        Retention retention,
        RunListener watcher) {
    /** How many expired runs and audit events each run deletes, so that old history does not pile up where no server runs. */
    private static final int TRIMMED = 20;

    /**
     * Creates a run of a pipeline file, which the history lists under the pipeline's name.
     *
     * @param resumed the id of the run to resume, whose parameters and logical time are then used, or empty
     */
    public OwnedRun ofFile(
            String namespace, PipelineText text, Map<String, String> given, RunOptions options, String resumed)
            throws IOException {
        return ofFile(namespace, text, given, options, resumed, Optional.empty());
    }

    /** @param shipped takes the place of the namespace's datasets, connections and files, for a run that has come from another machine */
    public OwnedRun ofFile(
            String namespace,
            PipelineText text,
            Map<String, String> given,
            RunOptions options,
            String resumed,
            Optional<Datasets> shipped)
            throws IOException {
        Map<String, String> params = resumed.isEmpty() ? Parameters.withTime(given, Instant.now()) : given;
        Validator usual = environment.validator(namespace, params, true);
        OwnedRun.Work work = OwnedRun.Work.of(
                text,
                new Validator(params, usual.plugins(), shipped.orElse(usual.datasets()), usual.configuration()),
                new Secrets());
        String name = work.file().map(PipelineFile::name).filter(Names::isValid).orElseGet(text::stem);
        return of(
                        new RunRequest(
                                EntityId.app(namespace, name),
                                "",
                                params,
                                0,
                                Caller.local().name(),
                                RunRequest.Trigger.FILE,
                                true,
                                Caller.local().actorIn(namespace),
                                options),
                        work)
                .resuming(resumed);
    }

    /** A run of a deployed pipeline. */
    public OwnedRun ofApp(Launcher.Launch launch) throws IOException {
        RunRequest request = launch.request();
        return of(
                request,
                OwnedRun.Work.of(
                        launch.text(),
                        environment.validator(request.app().namespace(), request.params(), request.trusted()),
                        new Secrets()));
    }

    private OwnedRun of(RunRequest request, OwnedRun.Work work) throws IOException {
        Optional<PlainSecrets> plain =
                PlainSecrets.of(work.text(), work.validator().plugins());
        plain.ifPresent(each -> each.hideIn(work.secrets(), request.params()));

        Instant now = Instant.now();
        RunRecord run = RunRecord.pending(RunIds.at(now), request.hiding(work.secrets()), now);
        String owner = UUID.randomUUID().toString();
        run.claim(owner, Owner.process(), now.plus(reporting.leaseLength()));
        return new OwnedRun(reporting, run, owner, work, watcher, () -> {
            reporting.runs().create(run, plain.map(PlainSecrets::removed));
            audit.add(
                    run.namespace(),
                    request.app().name(),
                    request.user(),
                    "RUN " + request.app().path(),
                    run.id());
            retention.trim(run.namespace(), TRIMMED);
        });
    }
}
