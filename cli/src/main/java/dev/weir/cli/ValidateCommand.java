package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.plan.Planner;
import dev.weir.etl.security.Identity;
import dev.weir.etl.state.KeptState;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(name = "validate", description = "Reports every problem in a pipeline, without running it.")
final class ValidateCommand implements Callable<Integer> {
    private final Environment environment;

    @CommandLine.Mixin
    private final PipelineArguments arguments = new PipelineArguments();

    ValidateCommand(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() throws IOException {
        environment.service().openCatalogSoon();
        Pipeline pipeline = arguments.validate(environment, true);
        try {
            Identity.of(pipeline.configuration()).run(() -> KeptState.attachTo(pipeline));
        } catch (UserException e) {
            environment.console().message("warning: a run would be refused. " + e.reason());
        }
        int jobs = new Planner(pipeline, Set.of()).plan().jobs().size();
        environment
                .console()
                .result(arguments.file + " is valid: "
                        + TextTable.counted(pipeline.stages().size(), "stage") + " in " + TextTable.counted(jobs, "job")
                        + ".");
        return 0;
    }
}
