package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.history.RunRequest;
import dev.weir.service.runs.Launcher;
import dev.weir.service.schedule.Backfills;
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
final class StartCommand extends ApiCommand implements Callable<Integer> {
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
                ? List.copyOf(environment.service().apps().get(id).instances().keySet())
                : instances.isEmpty() ? List.of("") : instances;
        if (chosen.isEmpty() || (all && !instances.isEmpty())) {
            throw new UserException("--all takes the place of the instances' names, and needs the app to have some.");
        } else if (queue && emr.areGiven()) {
            throw new UserException("--on emr follows the run from here, so it cannot go with --queue.");
        } else if (from.isPresent() || to.isPresent()) {
            return backfill(id, chosen);
        } else if (queue) {
            show(
                    call("POST", "apps", app, "start")
                            .sendJson(Map.of("instances", chosen, "params", parameters.given(), "again", again)),
                    runs -> String.join("\n", runs.findValuesAsText("runId")));
            return 0;
        }
        Launcher launcher = new Launcher(environment.service());
        List<Launcher.Launch> launches = new ArrayList<>();
        for (String instance : chosen) {
            launches.add(launcher.requireConnections(launcher.prepare(
                    id,
                    new Launcher.Order(
                            Caller.local().name(),
                            RunRequest.Trigger.COMMAND,
                            instance,
                            parameters.given(),
                            true,
                            again))));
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

    private int backfill(EntityId id, List<String> chosen) throws IOException {
        if (from.isEmpty() || to.isEmpty() || parameters.at.isPresent() || emr.areGiven()) {
            throw new UserException("--from and --to come together, and without --at or --on emr.");
        }
        int status = 0;
        for (String instance : chosen) {
            if (queue) {
                show(
                        call("POST", "apps", app, "backfills")
                                .sendJson(Map.of(
                                        "from",
                                        from.get().toString(),
                                        "to",
                                        to.get().toString(),
                                        "instance",
                                        instance,
                                        "params",
                                        parameters.given(),
                                        "again",
                                        again)),
                        answer -> answer.get("id").asText());
            } else {
                Launcher.Order order = new Launcher.Order(
                        Caller.local().name(), RunRequest.Trigger.COMMAND, instance, parameters.given(), true, again);
                status = Math.max(
                        status,
                        BackfillsCommand.run(
                                new Backfills(environment.service()).create(id, order, from.get(), to.get(), false),
                                environment,
                                json));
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
