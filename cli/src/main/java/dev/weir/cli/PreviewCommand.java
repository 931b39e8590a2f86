package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import dev.weir.etl.text.PipelineText;
import dev.weir.preview.compare.StageComparison;
import dev.weir.preview.compare.Versions;
import dev.weir.preview.run.Deployment;
import dev.weir.preview.run.PreviewManager;
import dev.weir.preview.run.PreviewRequest;
import dev.weir.preview.run.PreviewResult;
import dev.weir.preview.store.PreviewId;
import dev.weir.preview.store.PreviewStatus;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "preview",
        description = "Shows what each stage does to a sample of real records. It writes no output.")
final class PreviewCommand implements Callable<Integer> {
    private final Environment environment;

    @CommandLine.Mixin
    private final PipelineArguments arguments = new PipelineArguments();

    @CommandLine.Mixin
    private final SampleArguments sample = new SampleArguments();

    @CommandLine.Option(names = "--rows", paramLabel = "N", description = "Records shown for each stage; 5 by default.")
    private int rows = 5;

    @CommandLine.Option(
            names = "--diff",
            paramLabel = "OTHER",
            description = "Runs another version of the pipeline on the same sample, and shows where they first differ.")
    private Optional<Path> other = Optional.empty();

    @CommandLine.Option(
            names = "--on",
            paramLabel = "local|yarn",
            description = "Where its jobs run; local by default. yarn needs -D weir.store=hbase.")
    private String on = "local";

    @CommandLine.Option(names = "--json", description = "Prints all that was captured as one JSON object.")
    private boolean json;

    PreviewCommand(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() throws IOException {
        if (!on.equals("local") && !on.equals("yarn")) {
            throw new UserException("--on is local or yarn, not \"" + on + "\".");
        } else if (rows < 0) {
            throw new UserException("--rows is 0 or more.");
        }
        arguments.read(environment);
        PreviewRequest request = sample.request(arguments, on.equals("yarn"));
        Optional<PipelineText> second =
                other.isEmpty() ? Optional.empty() : Optional.of(PipelineText.read(other.get()));
        try (PreviewManager manager = environment.previews()) {
            return second.isPresent()
                    ? diff(Versions.preview(manager, environment.namespace(), request, second.get()))
                    : show(manager.run(environment.namespace(), manager.deploy(environment.namespace(), request)));
        } catch (Deployment.Failed e) {
            if (json) {
                print(
                        null,
                        new PreviewStatus(PreviewStatus.Status.DEPLOY_FAILED, e.getMessage()),
                        List.of(),
                        "data",
                        Map.of());
            }
            environment.console().message(String.valueOf(e.getMessage()));
            return Main.FAILED;
        }
    }

    private int show(PreviewResult result) {
        if (json) {
            print(
                    result.id(),
                    result.state().status(),
                    result.state().notes(),
                    "data",
                    result.data().toValues());
        } else if (!result.state().stages().isEmpty()) {
            environment.console().result(new PreviewView(result, rows, Environment.width()).toString());
        }
        return tell(result, "");
    }

    /** Prints the preview's notes and any failure, and gives the exit status. */
    private int tell(PreviewResult result, String prefix) {
        result.state().notes().forEach(note -> environment.console().message(prefix + note));
        Optional.ofNullable(result.state().status().failureMessage())
                .ifPresent(failure -> environment.console().message(prefix + failure));
        return result.isCompleted() ? 0 : Main.FAILED;
    }

    private int diff(Versions versions) {
        String first = arguments.file.toString();
        String second = other.orElseThrow().toString();
        int status = Math.max(tell(versions.first(), first + ": "), tell(versions.second(), second + ": "));
        versions.notes().forEach(environment.console()::message);
        if (Stream.of(versions.first(), versions.second())
                .anyMatch(result -> !result.data().truncated().isEmpty() || !result.ranToItsEnd())) {
            environment
                    .console()
                    .message(
                            "The two cannot be compared, since one stopped early or has too many records. Try a lower --limit, or --stage.");
            return Main.FAILED;
        }
        StageComparison comparison = versions.compare();
        if (json) {
            PreviewResult told = versions.first().isCompleted() ? versions.second() : versions.first();
            print(told.id(), told.state().status(), told.state().notes(), "diff", comparison.toValues());
        } else if (status == 0 || !comparison.isSame()) {
            environment
                    .console()
                    .result(
                            comparison.isSame()
                                    ? "Every stage gives the same records on this sample."
                                    : comparison.describe(first, second));
            versions.firstChangeOfFields(first, second).ifPresent(environment.console()::result);
        }
        return status;
    }

    private void print(@Nullable PreviewId id, PreviewStatus status, List<String> notes, String key, Object values) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put("previewId", id == null ? null : Text.of(id.preview()));
        object.put("status", Text.of(status.status().name()));
        object.put("failureMessage", status.failureMessage() == null ? null : Text.lenient(status.failureMessage()));
        object.put("notes", notes.stream().map(Text::lenient).toList());
        object.put(key, values);
        environment.console().out().println(JsonWriter.toText(object));
    }
}
