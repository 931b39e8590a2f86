package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.preview.golden.GoldenCase;
import dev.weir.preview.run.Deployment;
import dev.weir.preview.run.PreviewManager;
import dev.weir.preview.run.PreviewRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(name = "test", description = "Runs a pipeline's golden cases, or records one.")
final class TestCommand implements Callable<Integer> {
    private final Environment environment;

    @CommandLine.Mixin
    private final PipelineArguments arguments = new PipelineArguments();

    @CommandLine.Mixin
    private final SampleArguments sample = new SampleArguments();

    @CommandLine.Option(
            names = "--record",
            paramLabel = "CASE",
            description =
                    "Saves a preview as a case of that name. The options that choose a sample, and -p, apply to this.")
    private Optional<String> record = Optional.empty();

    @CommandLine.Option(names = "--junit", paramLabel = "FILE", description = "Writes a report for CI.")
    private Optional<Path> junit = Optional.empty();

    TestCommand(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() throws IOException {
        PreviewRequest request = sample.request(arguments, false);
        if (record.isPresent()) {
            return record(GoldenCase.of(arguments.file, record.get()), request);
        } else if (!request.parameters().isEmpty()
                || !request.where().isEmpty()
                || !request.inputs().isEmpty()
                || request.stage().isPresent()
                || request.limit() != PreviewRequest.DEFAULT_LIMIT) {
            throw new UserException(
                    "A case runs with the parameters and the sample that it was recorded with. Give those options with --record.");
        }
        if (junit.filter(file -> !file.toString().endsWith(".xml") || Files.isDirectory(file))
                .isPresent()) {
            throw new UserException(
                    "--junit replaces the file that it names, so that must be a file whose name ends in .xml.");
        }
        List<GoldenCase> cases = GoldenCase.all(arguments.file);
        if (cases.isEmpty()) {
            throw new UserException(arguments.file + " has no cases. Record one with --record NAME.");
        }
        List<JunitReport.Outcome> outcomes = new ArrayList<>();
        try (PreviewManager manager = environment.previews()) {
            for (GoldenCase each : cases) {
                long start = System.nanoTime();
                String failure = each.outcome(
                                manager,
                                environment.namespace(),
                                request.text(),
                                Optional.empty(),
                                environment.console()::message)
                        .failure();
                outcomes.add(
                        new JunitReport.Outcome(each.name(), Duration.ofNanos(System.nanoTime() - start), failure));
                environment
                        .console()
                        .result(each.name()
                                + (failure.isEmpty()
                                        ? ": passed"
                                        : ": FAILED\n" + failure.indent(2).stripTrailing()));
            }
        }
        if (junit.isPresent()) {
            JunitReport.write(junit.get(), arguments.file.toString(), outcomes);
        }
        long failed = outcomes.stream()
                .filter(outcome -> !outcome.failure().isEmpty())
                .count();
        environment
                .console()
                .result(TextTable.counted(cases.size(), "case") + ": " + (cases.size() - failed) + " passed, " + failed
                        + " failed.");
        return failed == 0 ? 0 : Main.FAILED;
    }

    private int record(GoldenCase golden, PreviewRequest request) throws IOException {
        try (PreviewManager manager = environment.previews()) {

            String verb = golden.exists() ? "Replaced" : "Recorded";
            golden.record(manager, environment.namespace(), request, Optional.empty(), environment.console()::message);
            environment
                    .console()
                    .result(verb + " " + golden.folder() + ". It holds real records, so read it before you share it.");
            return 0;
        } catch (UserException | Deployment.Failed e) {
            throw new UserException(e.getMessage() + "\nNo case was recorded.", e);
        }
    }
}
