package dev.weir.cli;

import dev.weir.api.io.FileSystems;
import dev.weir.api.io.SourceDefinition;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.validate.Datasets;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine;

@SuppressWarnings("NullAway.Init") // picocli sets the folder.
@CommandLine.Command(
        name = "emr-step",
        hidden = true,
        description =
                "What `--on emr` has a cluster run. It runs the pipeline in a folder on S3, and leaves the report there.")
final class EmrStepCommand implements Callable<Integer> {
    private final Environment environment;

    @CommandLine.Parameters(paramLabel = "FOLDER")
    private String location;

    EmrStepCommand(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() throws IOException {
        Path folder = new Path(location);
        FileSystem system = FileSystems.of(folder, environment.configuration());
        EmrBundle bundle = EmrBundle.JSON.readValue(
                FileSystems.readWhole(new Path(folder, EmrBundle.FILE), system)
                        .orElseThrow(() -> new FileNotFoundException(location)),
                EmrBundle.class);
        java.nio.file.Path copies = Files.createDirectories(environment.home().resolve("emr"));
        List<String> options = new ArrayList<>(environment.genericOptions());
        // Each step has a working directory of its own, and must still be able to finish what the one before it left.
        options.addAll(List.of("-D", Resources.WORKING_DIRECTORY + "=emr"));
        bundle.properties().forEach(property -> options.addAll(List.of("-D", property)));
        for (String jar : bundle.jars()) {
            options.addAll(List.of(
                    "-libjars",
                    download(EmrBundle.fileOf(jar, folder).suffix(".jar"), copies.resolve(jar + ".jar"), system)
                            .toString()));
        }
        try (Environment own =
                new Environment(environment.console(), environment.home(), new GenericOptions(options, List.of()))) {
            PipelineText text = new PipelineText(bundle.name(), bundle.text(), bundle.files());
            String namespace = own.configuration().getTrimmed(Resources.NAMESPACE, "default");
            Datasets shipped = datasetsOf(
                    bundle,
                    (sha256, name) -> download(
                            EmrBundle.fileOf(sha256, folder),
                            copies.resolve(sha256).resolve(new File(name).getName()),
                            system));
            Instant started = Instant.now();
            return new ForegroundRun(own, false)
                    .execute(
                            runs -> runs.ofFile(
                                    namespace,
                                    text,
                                    bundle.parameters(),
                                    bundle.options(),
                                    bundle.resumed(),
                                    Optional.of(shipped)),
                            report -> FileSystems.writeWhole(
                                    new Path(folder, EmrBundle.REPORT),
                                    EmrBundle.JSON.writeValueAsString(new EmrBundle.Report(
                                            Reports.table(report, Duration.between(started, Instant.now())),
                                            report.toJson(),
                                            report.failure(),
                                            ForegroundRun.statusOf(report))),
                                    system));
        }
    }

    private static java.nio.file.Path download(Path file, java.nio.file.Path copy, FileSystem system)
            throws IOException {
        if (!Files.exists(copy)) {
            java.nio.file.Path draft = Files.createTempFile(Files.createDirectories(copy.getParent()), "draft", "");
            try (InputStream in = system.open(file)) {
                Files.copy(in, draft, StandardCopyOption.REPLACE_EXISTING);
            }
            Files.move(draft, copy, StandardCopyOption.ATOMIC_MOVE);
        }
        return copy;
    }

    private interface Downloads {
        java.nio.file.Path get(String sha256, String name) throws IOException;
    }

    private static Datasets datasetsOf(EmrBundle bundle, Downloads downloads) {
        return new Datasets() {
            @Override
            public SourceDefinition find(String name) throws IOException {
                SourceDefinition source = bundle.datasets().get(name);
                return source == null ? Datasets.NONE.find(name) : source;
            }

            @Override
            public Map<String, Object> connection(String name, String type) throws IOException {
                Map<String, Object> properties = bundle.connections().get(name);
                return properties == null ? Datasets.NONE.connection(name, type) : properties;
            }

            @Override
            public Optional<java.nio.file.Path> storedFile(String sha256, String path) throws IOException {
                return Optional.of(downloads.get(sha256, path));
            }
        };
    }
}
