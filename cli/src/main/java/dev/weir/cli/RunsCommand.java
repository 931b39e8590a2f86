package dev.weir.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunStatus;
import dev.weir.service.operations.HistoryOperations;
import dev.weir.service.operations.Page;
import dev.weir.service.operations.RunReference;
import dev.weir.service.operations.ServiceJson;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "runs", description = "Lists runs, newest first, and shows and stops them.")
final class RunsCommand extends ServiceCommand implements Callable<Integer> {
    private static final int SHOWN = 10;

    @Option(names = "--app", paramLabel = "APP", description = "Only this app's.")
    private Optional<String> app = Optional.empty();

    @Option(names = "--limit", paramLabel = "N", description = "The most to list; 20 by default.")
    private int limit = 20;

    RunsCommand(Environment environment) {
        super(environment);
    }

    @Override
    public Integer call() throws IOException {
        environment.service().clearUpAfterDeadRuns();
        List<RunRecord> runs = app.isPresent()
                ? service().history().list(caller(), app(app.get()), "", Page.first(limit))
                : service().history().list(caller(), namespace(), Page.first(limit));
        table(
                runs.stream().map(RunRecord::summary).toList(),
                "run=/runId",
                "app",
                "instance",
                "status",
                "seconds",
                "read",
                "written",
                "rejected",
                "trigger",
                "user");
        return 0;
    }

    private RunReference reference(String run) throws IOException {
        return new RunReference(namespace(), run, Optional.empty());
    }

    @Command(name = "show", description = "Shows a run's counts, rates, rejects, files and slowest tasks.")
    void print(@Parameters(paramLabel = "RUN") String run) throws IOException {
        service().clearUpAfterDeadRuns();
        show(service().history().report(caller(), reference(run)), RunsCommand::describe);
    }

    private static String describe(JsonNode run) {
        TextTable facts = new TextTable(2);
        Stream.of(
                        "runId",
                        "app",
                        "instance",
                        "version",
                        "status",
                        "attempt",
                        "trigger",
                        "user",
                        "stoppedBy",
                        "params",
                        "started",
                        "seconds")
                .filter(run::has)
                .forEach(key -> facts.row(key, TextTable.oneLine(cell(run.get(key)))));
        run.path("applications")
                .forEach(job ->
                        facts.row("job " + job.get("job"), job.get("link").asText()));
        run.path("measures")
                .properties()
                .forEach(stage -> facts.row("measures of " + stage.getKey(), cell(stage.getValue())));
        run.path("files").properties().forEach(source -> {
            JsonNode files = source.getValue();
            IntStream.range(0, Math.min(SHOWN, files.get("paths").size()))
                    .forEach(i -> facts.row(
                            "read by " + source.getKey(),
                            TextTable.oneLine(files.get("paths").get(i).asText())));
            if (files.get("count").asLong() > SHOWN) {
                facts.row("", "and " + (files.get("count").asLong() - SHOWN) + " more");
            }
        });
        List<JsonNode> stages = run.get("stages").properties().stream()
                .<JsonNode>map(stage -> stage.getValue()
                        .<ObjectNode>deepCopy()
                        .put("stage", stage.getKey())
                        .put("rate", run.path("rates").path(stage.getKey()).asText())
                        .put("rejects", cell(run.path("rejects").path(stage.getKey()))))
                .toList();
        List<JsonNode> tasks = IntStream.range(
                        0, Math.min(SHOWN, run.path("tasks").size()))
                .mapToObj(run.path("tasks")::get)
                .toList();
        return Stream.of(
                        facts.toString(),
                        stages.isEmpty()
                                ? ""
                                : tabulate(stages, "stage", "in", "out", "errors", "per second=/rate", "rejects"),
                        tasks.isEmpty() ? "" : tabulate(tasks, "slowest tasks=/attempt", "job", "ms=/millis"),
                        run.path("failureMessage").asText())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("\n\n"));
    }

    @Command(name = "pipeline", description = "Prints a run's pipeline as it was.")
    void pipeline(@Parameters(paramLabel = "RUN") String run) throws IOException {
        showPipeline(service().history().pipeline(caller(), reference(run)));
    }

    @Command(name = "logs", description = "Prints a run's log.")
    int logs(
            @Parameters(paramLabel = "RUN") String run,
            @Option(
                            names = {"-f", "--follow"},
                            description = "Goes on until the run ends, and exits 1 unless it succeeded.")
                    boolean follow)
            throws IOException, InterruptedException {
        for (String after = ""; ; ) {
            service().clearUpAfterDeadRuns();
            // The status is read before the log, so that no line from before the run's end is missed.
            RunStatus status = service().history().get(caller(), reference(run)).status();
            JsonNode lines =
                    toJson(service().history().log(caller(), reference(run), after, HistoryOperations.LOG_PAGE));
            for (JsonNode line : lines) {
                show(
                        line,
                        each -> String.format(
                                Locale.ROOT,
                                "%s %-5s %s",
                                cell(each.get("time")),
                                each.get("level").asText(),
                                each.get("message").asText().replace("\n", "\n    ")));
                after = line.get("cursor").asText();
            }
            if (lines.isEmpty() && (!follow || status.hasEnded())) {
                return !follow || status == RunStatus.SUCCEEDED ? 0 : Main.FAILED;
            }
            Thread.sleep(lines.isEmpty() ? 500 : 0);
        }
    }

    @Command(name = "stop", description = "Stops a run, whichever process has it.")
    void stop(@Parameters(paramLabel = "RUN") String run) throws IOException {
        show(ServiceJson.brief(service().runs().stop(caller(), reference(run))), answer -> stopped(List.of(answer)));
    }

    @Command(
            name = "abandon",
            description = "Gives up a run that is stuck halfway through its commit, and says what stands of it.")
    void abandon(@Parameters(paramLabel = "RUN") String run) throws IOException {
        environment.service().clearUpAfterDeadRuns();
        environment.console().result(service().runs().abandon(caller(), namespace(), run));
    }

    static String stopped(Iterable<JsonNode> runs) {
        StringJoiner lines = new StringJoiner("\n");
        runs.forEach(run -> lines.add(run.get("runId").asText()
                + (run.get("status").asText().equals("RUNNING")
                        ? " has been told to stop."
                        : " is " + run.get("status").asText() + ".")));
        return lines.toString();
    }
}
