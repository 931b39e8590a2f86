package dev.weir.service.apps;

import dev.weir.api.UserException;
import dev.weir.etl.text.PipelineText;
import dev.weir.preview.golden.CaseOutcome;
import dev.weir.preview.golden.GoldenCase;
import dev.weir.preview.run.Deployment;
import dev.weir.preview.run.PreviewManager;
import dev.weir.preview.run.PreviewRequest;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.environment.SharedPreviewManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;

/** Records and runs golden cases whose files are texts, as {@link GoldenCase#pack} gives them. */
public record CaseRunner(PipelineEnvironment environment, SharedPreviewManager previews) {
    private interface Work<T> {
        T beside(Path pipeline) throws IOException;
    }

    private <T> T inScratch(Work<T> work) throws IOException {
        Path folder = Files.createTempDirectory(
                Files.createDirectories(environment.home().resolve("scratch")), PreviewManager.SCRATCH_PREFIX);
        try {
            return work.beside(folder.resolve("pipeline.yaml"));
        } finally {
            FileUtils.deleteDirectory(folder.toFile());
        }
    }

    /** @throws UserException if the preview does not complete */
    Map<String, String> record(String namespace, String name, PreviewRequest request, boolean trusted)
            throws IOException {
        return inScratch(file -> {
            GoldenCase golden = GoldenCase.of(file, name);
            try {
                golden.record(previews.get(), namespace, request, environment.bounds(namespace, trusted), note -> {});
            } catch (Deployment.Failed e) {
                throw new UserException(String.valueOf(e.getMessage()), e);
            }
            return GoldenCase.pack(file);
        });
    }

    /** Runs the golden cases against a pipeline, and returns their outcomes by case name. */
    Map<String, CaseOutcome> run(String namespace, PipelineText pipeline, Map<String, String> cases, boolean trusted)
            throws IOException {
        return inScratch(file -> {
            GoldenCase.unpack(RestrictedCases.unmarked(cases), file);
            Map<String, CaseOutcome> outcomes = new LinkedHashMap<>();
            for (GoldenCase each : GoldenCase.all(file)) {
                CaseOutcome outcome = each.outcome(
                        previews.get(), namespace, pipeline, environment.bounds(namespace, trusted), note -> {});
                outcomes.put(
                        each.name(),
                        outcome.passed() || trusted || !RestrictedCases.has(cases, each.name())
                                ? new CaseOutcome(
                                        outcome.failure().replace(file.getParent() + "/", ""), outcome.comparison())
                                : CaseOutcome.failed(
                                        "The case does not pass. It holds records that only the administrator's pipelines can read, so the reason is not shown."));
            }
            return outcomes;
        });
    }

    /** @throws UserException if there are no golden cases, or one of them fails */
    public void requirePass(String namespace, PipelineText pipeline, Map<String, String> cases, boolean trusted)
            throws IOException {
        String failures = run(namespace, pipeline, cases, trusted).entrySet().stream()
                .filter(each -> !each.getValue().passed())
                .map(each ->
                        each.getKey() + ": FAILED\n" + each.getValue().failure().indent(2))
                .collect(Collectors.joining());
        if (cases.isEmpty()) {
            throw new UserException(
                    "The pipeline has no golden cases to pass, so it was not deployed. Record one with `weir test FILE --record NAME`.");
        } else if (!failures.isEmpty()) {
            throw new UserException(failures + "The pipeline was not deployed.");
        }
    }
}
