package dev.weir.service.editing;

import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.validate.PlainSecrets;
import dev.weir.etl.validate.Validator;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.catalog.Impact;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A pipeline that is being written: what is wrong with it, and as much of it as can be planned.
 *
 * @param stages the planned stages, each after the stages that feed it
 * @param deployable whether it has no mistake. It may still lack a file or a parameter
 */
public record Review(List<Problems.Finding> problems, List<PlannedStage> stages, boolean deployable) {
    /**
     * Reviews a pipeline. An output that nothing reads is only a warning here, since it is where the next stage will go.
     *
     * @param app the app that the pipeline is to be deployed as, if known. It is used to warn of what would break in other pipelines
     */
    public static Review of(Catalogs catalogs, Validator validator, PipelineText text, Optional<EntityId> app)
            throws IOException {
        Problems problems = new Problems(text);
        Optional<PipelineFile> file = validator.read(problems);
        if (file.isEmpty()) {
            return new Review(problems.findings(), List.of(), false);
        }
        Pipeline pipeline = validator.validate(file.get(), problems, new Validator.Session() {
            @Override
            public Optional<Problems.Severity> unreadOutput() {
                return Optional.of(Problems.Severity.WARNING);
            }
        });
        if (app.isPresent() && problems.count(Problems.Severity.TYPE) == 0) {
            Impact.check(app.get(), pipeline, catalogs, problems);
        }
        PlainSecrets.of(text, validator.plugins()).ifPresent(plain -> plain.refuse(problems));
        new Advice(file.get(), pipeline, problems).add();
        return new Review(problems.findings(), pipeline.stages(), !problems.hasMistakes());
    }

    public Document toJson() {
        return new Document()
                .with("deployable", deployable)
                .with("problems", problems.stream().map(Review::describe).toList())
                .with("stages", stages.stream().map(Review::describe).toList());
    }

    private static Map<String, Object> describe(Problems.Finding problem) {
        Document json = new Document()
                .with(
                        "severity",
                        switch (problem.severity()) {
                            case ERROR, TYPE -> "error";
                            case UNSEEN, WARNING -> "warning";
                            case ADVICE -> "advice";
                        })
                .with("message", problem.message())
                .with("line", problem.place().line())
                .with("column", problem.place().column())
                .with("start", problem.place().index())
                .with("length", problem.location().length());
        if (!problem.location().skipped().isEmpty()) {
            json.with(
                    "within",
                    new Document()
                            .with("value", problem.location().index())
                            .with("offset", problem.location().skipped().length() - 1)
                            .members());
        }
        problem.missingField()
                .ifPresent(path -> json.with(
                        "missing",
                        new Document()
                                .with("field", path)
                                .with("value", problem.location().index())
                                .with(
                                        "offset",
                                        Math.max(0, problem.location().skipped().length() - 1))
                                .members()));
        return json.members();
    }

    private static Map<String, Object> describe(PlannedStage stage) {
        return new Document()
                .with("name", stage.name())
                .with("ports", stage.plan().ports())
                .with("rejects", stage.plan().flow().rejects())
                .with("fields", fields(stage.plan().schema()))
                .with(
                        "inputs",
                        stage.inputSchemas().stream().map(Review::fields).toList())
                .members();
    }

    private static List<Map<String, Object>> fields(Schema schema) {
        return schema.fields().stream()
                .map(field -> {
                    Document json = new Document()
                            .with("name", field.name())
                            .with("type", field.type().toString());
                    return (field.type().is(Type.Kind.RECORD)
                                    ? json.with("fields", fields(field.type().members()))
                                    : json)
                            .members();
                })
                .toList();
    }
}
