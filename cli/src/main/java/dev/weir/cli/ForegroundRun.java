package dev.weir.cli;

import dev.weir.etl.run.RunReport;
import dev.weir.service.runs.CommandRuns;
import dev.weir.service.runs.OwnedRun;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** Runs a pipeline in this process, shows how it goes, and stops it if the process is told to stop. */
final class ForegroundRun {
    /** How long Ctrl-C waits for the jobs to stop and the staged files to go. */
    private static final int STOP_SECONDS = 120;

    private final Environment environment;
    private final boolean json;
    private final UnaryOperator<String> wording;
    private volatile boolean stopped;

    /** Creates the run to execute. */
    interface Choice {
        OwnedRun from(CommandRuns runs) throws IOException;
    }

    ForegroundRun(Environment environment, boolean json) {
        this(environment, json, UnaryOperator.identity());
    }

    /** @param wording changes the reason for a failure before it is shown */
    ForegroundRun(Environment environment, boolean json, UnaryOperator<String> wording) {
        this.wording = wording;
        this.environment = environment;
        this.json = json;
    }

    boolean wasStopped() {
        return stopped;
    }

    /** Executes the run, and returns the command's exit status. */
    int execute(Choice choice) throws IOException {
        return execute(choice, report -> {});
    }

    /** Receives the run's report. If the process has been told to stop, this is called before it exits. */
    interface Ending {
        void ended(RunReport report) throws IOException;
    }

    static int statusOf(RunReport report) {
        return report.status() == RunReport.Status.SUCCEEDED ? 0 : report.invalid() ? Main.WRONG : Main.FAILED;
    }

    int execute(Choice choice, Ending ending) throws IOException {
        Console console = environment.console();
        Instant started = Instant.now();
        ProgressDisplay display = new ProgressDisplay(console);
        environment.service().openCatalogSoon();
        OwnedRun run = choice.from(environment.service().commandRuns(display));
        Path log = Logs.open(environment.home(), run.id(), run.secrets()::hide);
        CountDownLatch ended = new CountDownLatch(1);
        stopAtExit(
                () -> {
                    stopped = true;
                    run.stop("");
                },
                ended,
                console);
        try {
            RunReport report = run.execute();
            display.clear();
            ending.ended(report);
            environment.pipes().print();
            Console reports = environment.pipes().carriesOutput()
                    ? new Console(console.err(), console.err(), console.terminal())
                    : console;
            if (json) {
                reports.out().println(report.toJson());
            } else if (report.status() == RunReport.Status.SUCCEEDED) {
                reports.result(Reports.table(report, Duration.between(started, Instant.now())));
            }
            if (report.status() != RunReport.Status.SUCCEEDED) {
                console.message(wording.apply(report.failure()) + (report.invalid() ? "" : "\nThe log is " + log));
            }
            return statusOf(report);
        } finally {
            ended.countDown();
        }
    }

    /** If the process is told to stop, stops a run and waits a while for it to end. */
    static void stopAtExit(Runnable stop, CountDownLatch ended, Console console) {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> {
                            stop.run();
                            try {
                                if (!ended.await(STOP_SECONDS, TimeUnit.SECONDS)) {
                                    console.message(
                                            "The jobs did not stop in time. The next run will clear up after this one.");
                                }
                            } catch (InterruptedException e) {
                                Thread.currentThread().interrupt();
                            }
                        },
                        "weir-stop"));
    }
}
