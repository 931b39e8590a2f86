package dev.weir.service.deploy;

import dev.weir.api.io.SourceDefinition;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.file.Recipient;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.plan.Planner;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import dev.weir.etl.validate.Includes;
import dev.weir.etl.validate.PlainSecrets;
import dev.weir.etl.validate.Validator;
import dev.weir.metadata.SystemMetadataUpdater;
import dev.weir.metadata.description.AppDescription;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Privilege;
import dev.weir.service.apps.AppFiles;
import dev.weir.service.apps.AppVersion;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.CaseRunner;
import dev.weir.service.apps.Cases;
import dev.weir.service.apps.Precondition;
import dev.weir.service.apps.RestrictedCases;
import dev.weir.service.apps.WorkingCopy;
import dev.weir.service.catalog.AppDescriptions;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.catalog.Impact;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.schedule.Digests;
import dev.weir.values.Names;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Checks pipelines and makes them working copies, and keeps the catalog and the schedules in step with the apps. */
public record Deployer(
        Apps apps,
        PipelineEnvironment environment,
        Catalogs catalogs,
        AppFiles appFiles,
        CaseRunner caseRunner,
        Digests digests,
        Instances instances,
        SharedOutputs sharedOutputs) {

    /**
     * A pipeline to deploy.
     *
     * @param trusted whether the administrator alone wrote it
     * @param cases the golden cases that replace the app's, or empty to keep the app's
     * @param test whether the cases must pass first
     * @param version the number of the frozen version that has this text, or 0 if there is none
     */
    public record Candidate(
            PipelineText text, boolean trusted, Optional<Map<String, String>> cases, boolean test, long version) {}

    /** The working copy that a deploy stored, and the deploy's warnings. */
    public record Deployed(WorkingCopy copy, List<String> warnings) {}

    private SystemMetadataUpdater catalog() throws IOException {
        return catalogs.get().updater();
    }

    /** A candidate that has passed its checks and may be stored, with what the checks found out about it. */
    record Checked(
            Candidate candidate,
            PipelineText text,
            List<Recipient> recipients,
            AppDescription description,
            List<String> warnings) {}

    public Deployed deploy(EntityId app, Candidate candidate, Precondition precondition, Caller caller)
            throws IOException {
        precondition.check(apps.find(app));
        Deployed deployed = store(app, check(app, candidate), precondition, caller);
        List<String> warnings = new ArrayList<>(deployed.warnings());
        // An edit may lead a template's instances to one output. The warnings show what other pipelines write.
        if (!deployed.copy().instances().isEmpty() && caller.may(Privilege.READ, app.namespace())) {
            warnings.addAll(sharedOutputs.warnings(app, instance -> true));
        }
        return new Deployed(deployed.copy(), warnings);
    }

    /**
     * Validates a candidate. A missing file, parameter, secret or connection is only a warning, and any other error refuses the pipeline.
     */
    Checked check(EntityId app, Candidate candidate) throws IOException {

        PipelineText given = new PipelineText(
                Names.fit(app.name().replace('/', '_')) + (candidate.text().isJson() ? ".json" : ".yaml"),
                candidate.text().text(),
                candidate.text().files());
        List<String> warnings = new ArrayList<>();
        PipelineText text =
                candidate.trusted() ? appFiles.forDeploy(app, given, warnings::add) : given.withFiles(Map.of());
        Problems problems = new Problems(text);
        Problems found = new Problems(text, problems.secrets());
        PlainSecrets.of(text, environment.plugins(app.namespace())).ifPresent(plain -> plain.refuse(problems));
        problems.requireNoErrors();
        Validator validator = environment.validator(app.namespace(), Map.of(), candidate.trusted());
        Optional<PipelineFile> file = PipelineFile.read(Map.of(), validator.configuration(), found);
        if (file.isPresent()) {
            refusePlainSecretsInIncluded(new Includes(file.get(), validator, new Problems(text)), validator);
        }
        Optional<Pipeline> pipeline = file.isEmpty()
                ? Optional.empty()
                : Optional.of(validator.validate(file.get(), found, Validator.Session.NONE));
        problems.addWithLacksAsWarnings(found);
        problems.requireNoErrors();
        candidate.cases().ifPresent(Cases::checked);
        if (candidate.test()) {
            Optional<WorkingCopy> before = apps.find(app);
            caseRunner.requirePass(
                    app.namespace(),
                    text,
                    candidate.cases().isPresent() || before.isEmpty()
                            ? candidate.cases().orElse(Map.of())
                            : apps.cases(app, before.get()),
                    candidate.trusted());
        }
        AppDescription description;
        if (found.count(Problems.Severity.TYPE) == 0) {
            Impact.check(app, pipeline.orElseThrow(), catalogs, problems);
            description = AppDescriptions.of(
                    app,
                    pipeline.get(),
                    new Planner(pipeline.get(), Set.of()).plan(),
                    environment.plugins(app.namespace()));
        } else {
            description = AppDescriptions.outline(app, file.orElseThrow(), environment.plugins(app.namespace()));
        }
        warnings.addAll(problems.warnings());
        return new Checked(candidate, text, file.orElseThrow().recipients(), description, warnings);
    }

    private static void refusePlainSecretsInIncluded(Includes includes, Validator validator) throws IOException {
        for (PipelineText included : includes.texts()) {
            Problems problems = new Problems(included);
            PlainSecrets.of(included, validator.plugins()).ifPresent(plain -> plain.refuse(problems));
            problems.requireNoErrors();
        }
    }

    Deployed store(EntityId app, Checked checked, Precondition precondition, Caller caller) throws IOException {
        Candidate candidate = checked.candidate();
        PipelineText text = checked.text();
        Map<String, String> filesBefore =
                apps.find(app).map(now -> now.text().files()).orElse(Map.of());
        WorkingCopy copy = apps.update(app, present -> {
            precondition.check(present);
            boolean same = present.filter(now -> now.text().equals(text)).isPresent();
            return new WorkingCopy(
                    present.map(WorkingCopy::life).orElseGet(Deployer::unique),
                    unique(),
                    text,
                    caller.name(),
                    candidate.trusted(),
                    candidate.version() == 0 && same ? present.get().version() : candidate.version(),
                    present.map(WorkingCopy::instances).orElse(Map.of()));
        });
        if (candidate.cases().isPresent()) {
            Map<String, String> cases = candidate.trusted()
                    ? RestrictedCases.mark(candidate.cases().get(), environment, app.namespace(), text, Map.of())
                    : candidate.cases().get();
            apps.changeCases(app, copy, present -> cases);
        }
        digests.follow(app, checked.recipients());
        catalog().deployed(checked.description(), Instant.now());
        showVersion(app);
        if (!text.files().equals(filesBefore)) {
            appFiles.deleteUnused(app.namespace(), Instant.now());
        }
        List<String> warnings = new ArrayList<>(checked.warnings());
        warnings.addAll(instances.strayParameters(app, copy));

        return new Deployed(copy, warnings);
    }

    private static String unique() {
        return UUID.randomUUID().toString();
    }

    private void showVersion(EntityId app) throws IOException {
        catalog()
                .annotate(
                        app,
                        "version",
                        apps.find(app)
                                .map(WorkingCopy::version)
                                .filter(number -> number > 0)
                                .map(String::valueOf)
                                .orElse(""));
    }

    public AppVersion freeze(EntityId app, WorkingCopy copy, String comment, Caller caller) throws IOException {
        AppVersion.requireComment(comment);
        Map<String, String> files = copy.trusted() ? appFiles.forVersion(app, copy.text()) : Map.of();
        AppVersion frozen = apps.freeze(app, copy.alsoCarrying(files), comment, caller.name());
        showVersion(app);
        return frozen;
    }

    public Deployed restore(EntityId app, String number, Precondition precondition, Caller caller) throws IOException {
        AppVersion frozen = apps.version(app, number);
        return deploy(
                app,
                new Candidate(
                        frozen.text(),
                        frozen.trusted() && caller.administrator(),
                        Optional.empty(),
                        false,
                        frozen.number()),
                precondition,
                caller);
    }

    /** Clones an app. The clone has the pipeline, its files and the golden cases, but no versions, instances or schedules. */
    public Deployed copy(EntityId app, EntityId copy, Caller caller) throws IOException {
        WorkingCopy original = apps.get(app);
        return deploy(
                copy,
                new Candidate(
                        renamed(original.text(), copy.name()),
                        original.trusted() && caller.administrator(),
                        Optional.of(apps.cases(app, original)),
                        false,
                        0),
                Precondition.absent(copy),
                caller);
    }

    /** Returns the pipeline with its {@code name} replaced, and with its comments and layout unchanged. */
    static PipelineText renamed(PipelineText text, String name) throws IOException {
        return PipelineFile.readMapping("the pipeline", new Problems(text))
                .flatMap(top -> top.get("name"))
                .filter(tree -> tree instanceof Tree.Scalar && !tree.isNull())
                .map(tree -> text.replace(tree.location(), SourceDefinition.literal(name)))
                .orElse(text);
    }
}
