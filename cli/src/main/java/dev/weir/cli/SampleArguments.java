package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.etl.text.PipelineText;
import dev.weir.preview.run.PreviewRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine;

/** The options that choose a preview's records. */
final class SampleArguments {
    @CommandLine.Option(
            names = "--limit",
            paramLabel = "N",
            description = "Records sampled from each source; 100 by default, at most 10,000.")
    int limit = PreviewRequest.DEFAULT_LIMIT;

    @CommandLine.Option(
            names = "--where",
            paramLabel = "STAGE=CONDITION",
            description = "Samples the records of that source that meet the condition.")
    Map<String, String> where = new LinkedHashMap<>();

    @CommandLine.Option(names = "--stage", paramLabel = "NAME", description = "Runs only that stage and what feeds it.")
    Optional<String> stage = Optional.empty();

    @CommandLine.Option(
            names = "--input",
            paramLabel = "STAGE=FILE",
            description = "Replaces what that stage would read, or be fed, with a local file's records.")
    Map<String, Path> inputs = new LinkedHashMap<>();

    PreviewRequest request(PipelineArguments pipeline, boolean onCluster) throws IOException {
        Map<String, String> files = new LinkedHashMap<>();
        inputs.forEach((name, file) -> {
            if (!Files.exists(file)) {
                throw new UserException("--input names " + file + ", which does not exist.");
            }
            files.put(name, "file:" + file.toAbsolutePath());
        });
        return new PreviewRequest(
                PipelineText.read(pipeline.file),
                pipeline.given(),
                limit,
                where,
                stage,
                files,
                Map.of(),
                Set.of(),
                onCluster,
                Instant.now().truncatedTo(ChronoUnit.MILLIS));
    }
}
