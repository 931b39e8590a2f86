package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.UserException;
import dev.weir.etl.text.PipelineText;
import dev.weir.service.operations.ServiceJson;
import dev.weir.service.request.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "instances",
        description = "Makes and lists the instances of a template, which is any deployed pipeline with parameters.")
final class InstancesCommand extends ServiceCommand {
    InstancesCommand(Environment environment) {
        super(environment);
    }

    @Command(name = "list", description = "Lists a template's instances, with their states.")
    void list(@Parameters(paramLabel = "APP") String app) throws IOException {
        environment.service().clearUpAfterDeadRuns();
        table(
                service().instances().list(caller(), app(app)).stream()
                        .map(ServiceJson::instance)
                        .toList(),
                "name",
                "state",
                "last run=/lastRun/created",
                "next run=/schedule/next",
                "params");
    }

    @Command(name = "template", description = "Prints the parameters with their defaults, to fill in for `put --file`.")
    void template(@Parameters(paramLabel = "APP") String app) throws IOException {
        show(Map.of("params", service().instances().defaults(caller(), app(app))), JsonNode::toPrettyString);
    }

    @Command(name = "put", description = "Makes or replaces an instance.")
    void put(
            @Parameters(paramLabel = "APP") String app,
            @Parameters(paramLabel = "NAME") String name,
            @Option(
                            names = {"-p", "--param"},
                            paramLabel = "NAME=VALUE",
                            description = "Sets a parameter.")
                    @Nullable
                    Map<String, String> params,
            @Option(
                            names = "--file",
                            paramLabel = "FILE",
                            description = "Or takes them from a template that has been filled in.")
                    Optional<Path> file)
            throws IOException {
        if (file.isPresent() && params != null) {
            throw new UserException("Give the parameters with -p or with --file, and not both.");
        }
        Map<String, String> given = file.isPresent()
                ? JsonObject.parse(PipelineText.read(file.get(), "file of parameters")
                                .text()
                                .getBytes(UTF_8))
                        .only("params")
                        .texts("params")
                : Objects.requireNonNullElse(params, Map.of());
        show(ServiceJson.anyWarnings(service().instances().put(caller(), app(app), name, given)), answer -> "");
    }

    @Command(name = "delete", description = "Removes an instance with its schedule, and stops its runs.")
    void delete(@Parameters(paramLabel = "APP") String app, @Parameters(paramLabel = "NAME") String name)
            throws IOException {
        service().instances().delete(caller(), app(app), name);
        showDone();
    }
}
