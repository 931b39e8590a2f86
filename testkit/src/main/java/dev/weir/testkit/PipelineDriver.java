package dev.weir.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.PreviewEmitter;
import dev.weir.api.value.Text;
import dev.weir.etl.driver.Run;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.job.InlineJobs;
import dev.weir.etl.job.NioLocalFileSystem;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.run.RunIds;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.run.RunOptions;
import dev.weir.etl.run.RunReport;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.validate.Validator;
import dev.weir.metadata.Catalog;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.preview.run.Deployment;
import dev.weir.preview.run.PreviewRequest;
import dev.weir.preview.run.PreviewResult;
import dev.weir.preview.sample.Sampler;
import dev.weir.service.Service;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonValues;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;

/**
 * Runs and previews whole pipelines in a folder of its own, with a store of its own, and with the plugins on the test's
 * class path. In a pipeline, {@code ${folder}} is that folder. Closing the driver removes it.
 */
public final class PipelineDriver implements Closeable {
    private static final String NAMESPACE = "default";

    private final Path root = Files.createTempDirectory("weir-test");
    private final Service service;

    /** What a preview showed of each stage. */
    public record Previewed(PreviewResult result) {
        /**
         * Returns the values that were captured under a key, such as a stage's name, and a property such as {@link PreviewEmitter#OUTPUT}.
         */
        public List<JsonNode> get(String key, String property) {
            return result.data().get(key, property).stream()
                    .map(capture -> JavaValues.toJsonNode(capture.value()))
                    .toList();
        }

        public List<JsonNode> output(String stage) {
            return get(stage, PreviewEmitter.OUTPUT);
        }

        public List<JsonNode> rejects(String stage) {
            return get(stage, PreviewEmitter.ERRORS);
        }
    }

    public PipelineDriver() throws IOException {
        Configuration configuration = new Configuration();
        NioLocalFileSystem.use(configuration);
        configuration.set(Resources.SCRATCH, root.resolve("scratch").toUri().toString());
        configuration.setClass(InlineJobs.KEY, MrUnitJobs.class, InlineJobs.class);
        service = new Service(configuration, root.resolve("home"));
    }

    /** Hadoop's and Weir's properties, for the runs from now on. */
    public Configuration configuration() {
        return service.environment().configuration();
    }

    /** Returns the stage types that the driver's pipelines can use. */
    public Plugins plugins() {
        return service.environment().plugins();
    }

    /** Returns the path of a file in the driver's folder. */
    public Path file(String name) throws IOException {
        return Files.createDirectories(root.resolve("files")).resolve(name);
    }

    public PipelineDriver withFile(String name, String... lines) throws IOException {
        Files.createDirectories(file(name).getParent());
        Files.write(file(name), List.of(lines));
        return this;
    }

    /** Reads the records of a JSON Lines file in the driver's folder. */
    public List<JsonNode> read(String name) throws IOException {
        return Files.readAllLines(file(name)).stream().map(PipelineDriver::json).toList();
    }

    /** Parses JSON, and keeps every digit of a number as it is written. */
    static JsonNode json(String text) {
        return JavaValues.toJsonNode(JsonValues.parse(Text.of(text)));
    }

    private PipelineText text(String yaml) throws IOException {
        return new PipelineText("pipeline.yaml", yaml.replace("${folder}", file("").toString()));
    }

    /** Runs a pipeline as {@code weir run} would: its outputs are published, and the run is recorded in the catalog. */
    public RunReport run(String yaml) throws IOException {
        return succeeded(service.commandRuns(new RunListener() {})
                .ofFile(NAMESPACE, text(yaml), Map.of(), RunOptions.NONE, "")
                .execute());
    }

    /** Runs a pipeline like {@link #run}, but records nothing in the history or the catalog, which is quicker. */
    RunReport runUnrecorded(String yaml) throws IOException {
        Instant now = Instant.now();
        return succeeded(new Run(
                        RunIds.at(now),
                        now,
                        text(yaml),
                        service.environment().validator(NAMESPACE, Map.of(), true),
                        new Secrets(),
                        new RunListener() {})
                .execute());
    }

    /** Plans a pipeline without running it. The result has only the stages that could be planned. */
    Pipeline plan(String yaml) throws IOException {
        return service.environment()
                .validator(NAMESPACE, Map.of(), true)
                .validate(new Problems(text(yaml)), Validator.Session.NONE);
    }

    private static RunReport succeeded(RunReport report) {
        if (report.status() != RunReport.Status.SUCCEEDED) {
            throw new AssertionError(report.failure());
        }
        return report;
    }

    /** Previews a pipeline on up to 10,000 records of each source. A reject that no stage handles does not fail the preview. */
    public Previewed preview(String yaml) throws IOException {
        PreviewRequest request = new PreviewRequest(
                text(yaml),
                Map.of(),
                Sampler.MAX_LIMIT,
                Map.of(),
                Optional.empty(),
                Map.of(),
                Map.of(),
                Set.of(),
                false,
                Instant.now());
        try {
            PreviewResult result = service.previewManager()
                    .run(NAMESPACE, service.previewManager().deploy(NAMESPACE, request));
            if (!result.ranToItsEnd()) {
                throw new AssertionError(result.state().status().failureMessage());
            }
            return new Previewed(result);
        } catch (Deployment.Failed e) {
            throw new AssertionError(e.getMessage(), e);
        }
    }

    /** The catalog that its runs fill: metadata, search and lineage. */
    public Catalog catalog() throws IOException {
        return service.components().catalogs().get();
    }

    /** What Weir knows of a dataset, such as its {@code schema}. */
    public Map<String, String> systemMetadata(String dataset) throws IOException {
        return catalog()
                .metadata()
                .get(EntityId.dataset(NAMESPACE, dataset), MetadataScope.SYSTEM)
                .metadata()
                .properties();
    }

    /** The fields, each as {@code dataset.field}, that a dataset's field is computed from. */
    public List<String> origins(String dataset, String field) throws IOException {
        return catalog().lineage(EntityId.dataset(NAMESPACE, dataset), field).origins().stream()
                .map(origin -> origin.data().name() + "." + origin.field())
                .sorted()
                .toList();
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(service, () -> FileUtils.deleteDirectory(root.toFile()));
    }
}
