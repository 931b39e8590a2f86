package dev.weir.cli;

import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.validate.Includes;
import dev.weir.metadata.entity.EntityId;
import dev.weir.preview.golden.GoldenCase;
import dev.weir.service.apps.AppVersion;
import dev.weir.service.apps.Precondition;
import dev.weir.service.deploy.Bindings;
import dev.weir.service.deploy.Bundle;
import dev.weir.service.deploy.Transfers;
import dev.weir.service.operations.ServiceJson;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "deploy",
        description = "Makes a pipeline file, with its scripts, models and golden cases, an app's working copy.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DeployCommand extends ServiceCommand implements Callable<Integer> {
    @CommandLine.Parameters(paramLabel = "FILE", description = "The pipeline, in YAML or JSON.")
    private Path file;

    @CommandLine.Option(names = "--name", paramLabel = "APP", description = "The app; by default the pipeline's name.")
    private Optional<String> name = Optional.empty();

    @CommandLine.Option(names = "--test", description = "Deploys only if the golden cases pass.")
    private boolean test;

    @CommandLine.Option(
            names = {"-m", "--comment"},
            paramLabel = "TEXT",
            description = "Freezes it as a version, with this comment.")
    private Optional<String> comment = Optional.empty();

    DeployCommand(Environment environment) {
        super(environment);
    }

    @Override
    public Integer call() throws IOException {
        comment.ifPresent(AppVersion::requireComment);
        PipelineText text = PipelineText.read(file);
        environment
                .configuration()
                .set(Includes.FOLDER, String.valueOf(file.toAbsolutePath().getParent()));
        String own = PipelineFile.read(Map.of(), environment.configuration(), new Problems(text))
                .map(PipelineFile::name)
                .orElseGet(text::stem);
        EntityId app = app(name.orElse(own));
        Bundle bundle = new Bundle(own, text, Map.of(), Map.of(), Map.of(), GoldenCase.pack(file));
        Transfers.Imported imported = service()
                .transfers()
                .importAs(caller(), app, bundle, new Bindings("", Map.of(), Set.of()), Transfers.Clash.OVERWRITE, test);
        long version = comment.isPresent()
                ? service()
                        .versions()
                        .freeze(caller(), app, comment.get(), Precondition.NONE)
                        .number()
                : imported.version();
        show(ServiceJson.imported(new Transfers.Imported(app, version, imported.warnings())), AppsCommand::deployed);
        return 0;
    }
}
