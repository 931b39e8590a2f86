package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.etl.run.RunOptions;
import dev.weir.etl.text.PipelineText;
import dev.weir.service.runs.Batches;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(name = "run", description = "Runs a pipeline.")
final class RunCommand implements Callable<Integer> {

    static final String AGAIN = "Appends even if a run with the same parameters, time and input has appended already.";

    private final Environment environment;

    @CommandLine.Mixin
    private final PipelineArguments arguments = new PipelineArguments();

    @CommandLine.Option(names = "--json", description = "Prints the run's report as one JSON object.")
    private boolean json;

    @CommandLine.Option(
            names = "--from",
            paramLabel = "DAY",
            description = "Runs once for each day from this one, and stops at a failure.")
    private Optional<LocalDate> from = Optional.empty();

    @CommandLine.Option(names = "--to", paramLabel = "DAY", description = "The last of those days.")
    private Optional<LocalDate> to = Optional.empty();

    @CommandLine.Option(
            names = "--keep-rejects",
            description =
                    "With --from, goes on with a backfill: the first day too adds to the rejects of the days before.")
    private boolean keepRejects;

    @CommandLine.Option(names = "--again", description = AGAIN)
    private boolean again;

    @CommandLine.Option(
            names = "--resume",
            paramLabel = "RUN",
            description = "Goes on from where that run failed, with its parameters and its time.")
    private String resumed = "";

    @CommandLine.Option(
            names = "--batches",
            paramLabel = "N",
            description = "Ends a pipeline that has a trigger after so many batches.")
    private Optional<Long> batches = Optional.empty();

    @CommandLine.Mixin
    private final EmrArguments emr = new EmrArguments();

    RunCommand(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() throws IOException {
        PipelineText text = arguments.read(environment);
        if (batches.filter(count -> count < 1).isPresent()) {
            throw new UserException("--batches needs 1 or more.");
        }
        if (batches.isPresent()) {
            environment.configuration().setLong(Batches.MOST, batches.get());
        }
        if (from.isEmpty() && to.isEmpty() && !keepRejects) {
            return run(text, RunOptions.of(arguments.given(), again));
        } else if (from.isEmpty()
                || to.isEmpty()
                || arguments.at.isPresent()
                || !resumed.isEmpty()
                || from.get().isAfter(to.get())) {
            throw new UserException(
                    "--from and --to come together, the earlier day first, and without --at or --resume. --keep-rejects needs them.");
        }
        for (LocalDate day = from.get(); !day.isAfter(to.get()); day = day.plusDays(1)) {
            environment.console().message("Running " + day + ".");
            arguments.at = Optional.of(day.toString());
            boolean follows = keepRejects || day.isAfter(from.get());
            int status =
                    run(text, new RunOptions(true, again, follows ? Optional.of(day.minusDays(1)) : Optional.empty()));
            if (status != 0) {
                environment
                        .console()
                        .message("To go on from that day: --from " + day + " --to " + to.get()
                                + (follows ? " --keep-rejects" : ""));
                return day.equals(from.get()) ? status : Main.FAILED;
            }
        }
        return 0;
    }

    private int run(PipelineText text, RunOptions options) throws IOException {
        if (emr.areGiven()) {
            return emr.runner(environment, json).execute(text, arguments.given(), options, resumed);
        }
        return new ForegroundRun(environment, json)
                .execute(runs -> runs.ofFile(environment.namespace(), text, arguments.given(), options, resumed));
    }
}
