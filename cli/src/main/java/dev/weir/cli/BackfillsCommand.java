package dev.weir.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.service.access.Caller;
import dev.weir.service.operations.BackfillOperations;
import dev.weir.service.runs.Launcher;
import dev.weir.service.runs.OwnedRun;
import dev.weir.service.schedule.Backfill;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "backfills",
        description = "Shows the backfills that `weir start --from` has made, and runs their failed days again.")
final class BackfillsCommand extends ServiceCommand {
    BackfillsCommand(Environment environment) {
        super(environment);
    }

    @Command(name = "list", description = "Lists an app's backfills, the newest first.")
    void list(@Parameters(paramLabel = "APP") String app) throws IOException {
        environment.service().clearUpAfterDeadRuns();
        JsonNode all = toJson(service().backfills().list(caller(), app(app)));
        if (!json) {
            all.forEach(backfill -> ((ObjectNode) backfill).put("days", tally(backfill)));
        }
        table(all, "id", "instance", "from", "to", "days");
    }

    private static String tally(JsonNode backfill) {
        return backfill.findValuesAsText("status").stream()
                .collect(Collectors.groupingBy(
                        status -> status.toLowerCase(Locale.ROOT), TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(each -> each.getValue() + " " + each.getKey())
                .collect(Collectors.joining(", "));
    }

    @Command(name = "show", description = "Shows how each day went.")
    void print(@Parameters(paramLabel = "APP") String app, @Parameters(paramLabel = "BACKFILL") String id)
            throws IOException {
        environment.service().clearUpAfterDeadRuns();
        show(
                service().backfills().describe(caller(), app(app), id),
                backfill -> tabulate(backfill.get("days"), "day", "status", "run=/runId"));
    }

    @Command(
            name = "retry",
            description =
                    "Runs the days that failed, were stopped or still wait: here and now, or with --queue on a server.")
    int retry(
            @Parameters(paramLabel = "APP") String app,
            @Parameters(paramLabel = "BACKFILL") String id,
            @Option(names = "--queue", description = "Leaves the runs to a server.") boolean queue)
            throws IOException {
        environment.service().clearUpAfterDeadRuns();
        Backfill backfill = service()
                .backfills()
                .retry(
                        caller(),
                        app(app),
                        id,
                        queue ? BackfillOperations.Runner.SERVER : BackfillOperations.Runner.COMMAND);
        if (queue) {
            show(Map.of("id", id), answer -> id);
            return 0;
        }
        return run(backfill, environment, json);
    }

    @Command(name = "stop", description = "Stops a backfill that a server runs. Its other days go on waiting.")
    void stop(@Parameters(paramLabel = "APP") String app, @Parameters(paramLabel = "BACKFILL") String id)
            throws IOException {
        show(Map.of("id", service().backfills().stop(caller(), app(app), id).id()), answer -> "");
    }

    /** Runs the waiting days in this process, and gives the exit status. */
    static int run(Backfill backfill, Environment environment, boolean json) throws IOException {
        BackfillOperations backfills = environment.service().backfills();
        Caller caller = environment.caller();
        ForegroundRun foreground = new ForegroundRun(environment, json);
        boolean hasFailed = false;
        for (Backfill now = backfill;
                now.nextDay().isPresent() && !foreground.wasStopped();
                now = backfills.get(caller, backfill.app(), backfill.id())) {
            LocalDate day = now.nextDay().get();
            environment.console().message("Running " + day + ".");
            Launcher.Launch launch = backfills.prepareDay(caller, now, day);
            hasFailed |= foreground.execute(runs -> {
                        OwnedRun run = runs.ofApp(launch);
                        backfills.startedDay(caller, backfill, day, run.id());
                        return run;
                    })
                    != 0;
        }
        JsonNode state = toJson(backfills.describe(caller, backfill.app(), backfill.id()));
        environment
                .console()
                .message("Backfill " + backfill.id() + ": " + tally(state) + "."
                        + (hasFailed
                                ? " To run the failed and waiting days: weir backfills retry "
                                        + backfill.app().name() + " " + backfill.id()
                                : ""));
        return hasFailed ? Main.FAILED : 0;
    }
}
