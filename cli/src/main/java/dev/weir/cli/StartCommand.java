package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.operations.BackfillOperations;
import dev.weir.service.operations.RunSettings;
import dev.weir.service.operations.ServiceJson;
import dev.weir.service.runs.Launcher;
import dev.weir.service.schedule.Backfill;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "start",
        description = "Runs a deployed pipeline: here and now, or with --queue on a server.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class StartCommand extends ServiceCommand implements Callable<Integer> {
    @CommandLine.Parameters(index = "0", paramLabel = "APP")
    private String app;

    @CommandLine.Parameters(index = "1..*", paramLabel = "INSTANCE", description = "Those of its instances to run.")
    private List<String> instances = new ArrayList<>();

    @CommandLine.Option(names = "--all", description = "Runs all its instances.")
    private boolean all;

    @CommandLine.Option(names = "--queue", description = "Leaves the runs to a server, and prints their ids.")
    private boolean queue;

    @CommandLine.Option(names = "--again", description = RunCommand.AGAIN)
    private boolean again;

    @CommandLine.Option(
            names = "--from",
            paramLabel = "DAY",
            description = "Backfills: runs once for each day from this one, in order.")
    private Optional<LocalDate> from = Optional.empty();

    @CommandLine.Option(names = "--to", paramLabel = "DAY", description = "The last of those days.")
    private Optional<LocalDate> to = Optional.empty();

    @CommandLine.Mixin
    private final RunArguments parameters = new RunArguments();

    @CommandLine.Mixin
    private final EmrArguments emr = new EmrArguments();

    StartCommand(Environment environment) {
        super(environment);
    }

    @Override
    public Integer call() throws IOException {
        EntityId id = EntityId.app(environment.namespace(), app);
        List<String> chosen = all
                ? List.copyOf(service().apps().get(caller(), id).instances().keySet())
                : instances.isEmpty() ? List.of("") : instances;
        if (chosen.isEmpty() || (all && !instances.isEmpty())) {
            throw new UserException("--all takes the place of the instances' names, and needs the app to have some.");
        } else if (queue && emr.areGiven()) {
            throw new UserException("--on emr follows the run from here, so it cannot go with --queue.");
        } else if (from.isPresent() || to.isPresent()) {
            return backfill(id, chosen);
        } else if (queue) {
            show(
                    ServiceJson.briefs(service().runs().queueEach(caller(), id, Optional.of(chosen), settings())),
                    runs -> String.join("\n", runs.findValuesAsText("runId")));
            return 0;
        }

        List<Launcher.Launch> launches = new ArrayList<>();
        for (String instance : chosen) {
            launches.add(service().runs().prepare(caller(), id, instance, settings()));
        }
        Set<Integer> statuses = new HashSet<>();
        ForegroundRun foreground = new ForegroundRun(environment, json);
        for (Launcher.Launch launch : launches) {
            if (launches.size() > 1) {
                environment.console().message("Running " + launch.request().instance() + ".");
            }
            statuses.add(emr.areGiven() ? onEmr(launch) : foreground.execute(runs -> runs.ofApp(launch)));
            if (foreground.wasStopped()) {
                break;
            }
        }
        return statuses.size() == 1 ? statuses.iterator().next() : Main.FAILED;
    }

    private RunSettings settings() throws IOException {
        return new RunSettings(parameters.given(), again);
    }

    private int backfill(EntityId id, List<String> chosen) throws IOException {
        if (from.isEmpty() || to.isEmpty() || parameters.at.isPresent() || emr.areGiven()) {
            throw new UserException("--from and --to come together, and without --at or --on emr.");
        }
        int status = 0;
        for (String instance : chosen) {
            Backfill backfill = service()
                    .backfills()
                    .create(
                            caller(),
                            id,
                            new BackfillOperations.Range(instance, from.get(), to.get()),
                            settings(),
                            queue ? BackfillOperations.Runner.SERVER : BackfillOperations.Runner.COMMAND);
            if (queue) {
                show(Map.of("id", backfill.id()), answer -> backfill.id());
            } else {
                status = Math.max(status, BackfillsCommand.run(backfill, environment, json));
            }
        }
        return status;
    }

    private int onEmr(Launcher.Launch launch) throws IOException {
        if (!launch.request().trusted()) {
            throw new UserException(
                    "The app " + app
                            + " is a user's, and on EMR nothing would keep it inside its namespace's folders. Deploy it as the administrator.");
        }
        return emr.runner(environment, json)
                .execute(
                        launch.text(),
                        launch.request().params(),
                        launch.request().options(),
                        "");
    }
}
