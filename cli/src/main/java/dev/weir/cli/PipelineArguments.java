package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.validate.Validator;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.editing.Advice;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine;

/** The arguments that name a pipeline. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PipelineArguments extends RunArguments {
    @CommandLine.Parameters(paramLabel = "FILE", description = "The pipeline, in YAML or JSON.")
    Path file;

    /** The pipeline's text. If it reads standard input or writes standard output, those are made ready. */
    PipelineText read(Environment environment) throws IOException {
        PipelineText text = PipelineText.read(file);
        environment.pipes().prepare(text, given());
        return text;
    }

    /**
     * Validates by a sample, and shows any warnings.
     *
     * @param withImpact whether to warn of the fields that other pipelines would miss, and to give advice
     * @throws UserException with every problem, if there is one
     */
    Pipeline validate(Environment environment, boolean withImpact) throws IOException {
        Problems problems = new Problems(read(environment));
        Pipeline pipeline = environment.validator(given()).validate(problems, Validator.Session.NONE);
        long errors = problems.count(Problems.Severity.TYPE);
        if (errors > 0) {
            throw new UserException(
                    problems.show(Problems.Severity.TYPE) + "\n" + TextTable.counted(errors, "problem") + ".");
        } else if (withImpact) {
            environment
                    .service()
                    .editor()
                    .checkImpact(
                            environment.caller(),
                            EntityId.app(environment.namespace(), pipeline.name()),
                            pipeline,
                            problems);
            new Advice(
                            environment
                                    .validator(given())
                                    .read(new Problems(problems.text()))
                                    .orElseThrow(),
                            pipeline,
                            problems)
                    .add();
        }
        if (problems.count(Problems.Severity.ADVICE) > 0) {
            environment.console().message(problems.show(Problems.Severity.TYPE));
        }
        return pipeline;
    }
}
