package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.UserException;
import dev.weir.service.apps.AppVersion;
import dev.weir.service.apps.Precondition;
import dev.weir.service.deploy.Bindings;
import dev.weir.service.deploy.Bundle;
import dev.weir.service.deploy.Deployer;
import dev.weir.service.deploy.ExportReader;
import dev.weir.service.deploy.Transfers;
import dev.weir.service.operations.AppOperations;
import dev.weir.service.operations.Page;
import dev.weir.service.operations.ServiceJson;
import dev.weir.service.request.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "apps", description = "Lists the deployed pipelines, and versions, copies and deletes them.")
final class AppsCommand extends ServiceCommand implements Callable<Integer> {

    AppsCommand(Environment environment) {
        super(environment);
    }

    static String deployed(JsonNode answer) {
        return "Deployed " + java.net.URLDecoder.decode(answer.path("path").asText(), UTF_8)
                + (answer.has("version") ? " as version " + answer.get("version") : "") + ".";
    }

    @Override
    public Integer call() throws IOException {
        environment.service().clearUpAfterDeadRuns();
        List<AppOperations.AppStatus> all = new ArrayList<>();
        List<AppOperations.AppStatus> page;
        do {
            page = service()
                    .apps()
                    .list(
                            caller(),
                            namespace(),
                            new Page(
                                    all.isEmpty() ? "" : all.get(all.size() - 1).name(), Page.MAX_LIMIT));
            all.addAll(page);
        } while (page.size() == Page.MAX_LIMIT);
        table(
                all.stream().map(ServiceJson::app).toList(),
                "name",
                "version",
                "state",
                "last run=/lastRun/created",
                "next run=/schedule/next",
                "instances",
                "missing connections=/missingConnections");
        return 0;
    }

    @Command(name = "show", description = "Prints an app's working copy, or one of its versions.")
    void print(
            @Parameters(paramLabel = "APP") String app,
            @Parameters(paramLabel = "VERSION", arity = "0..1") Optional<String> version)
            throws IOException {
        showPipeline(service().versions().text(caller(), app(app), version.orElse("")));
    }

    @Command(name = "freeze", description = "Makes the working copy a version.")
    void freeze(
            @Parameters(paramLabel = "APP") String app,
            @Option(
                            names = {"-m", "--comment"},
                            paramLabel = "TEXT",
                            defaultValue = "",
                            description = "What has changed.")
                    String comment)
            throws IOException {
        long number = service()
                .versions()
                .freeze(caller(), app(app), comment, Precondition.NONE)
                .number();
        show(Map.of("version", number), answer -> "Froze version " + number + ".");
    }

    @Command(name = "versions", description = "Lists an app's newest 1,000 versions.")
    void versions(@Parameters(paramLabel = "APP") String app) throws IOException {
        List<AppVersion> versions = service().versions().list(caller(), app(app), 0, Page.MAX_LIMIT);
        table(versions.stream().map(ServiceJson::version).toList(), "version", "time", "user", "comment");
    }

    @Command(name = "restore", description = "Replaces the working copy with a version.")
    void restore(@Parameters(paramLabel = "APP") String app, @Parameters(paramLabel = "VERSION") String version)
            throws IOException {
        Deployer.Deployed deployed = service().versions().restore(caller(), app(app), version, Precondition.NONE);
        show(
                ServiceJson.deployed(app(app), deployed.warnings()),
                answer -> "The working copy is version " + version + ".");
    }

    @Command(name = "diff", description = "Compares a version with another, or with the working copy.")
    void diff(
            @Parameters(paramLabel = "APP") String app,
            @Parameters(paramLabel = "FROM") String from,
            @Parameters(paramLabel = "TO", arity = "0..1", defaultValue = "") String to)
            throws IOException {
        show(
                service().versions().diff(caller(), app(app), from, to).toJson(),
                answer -> answer.get("diff").asText());
    }

    @Command(name = "clone", description = "Makes another app with the same pipeline, files and golden cases.")
    void copy(@Parameters(paramLabel = "APP") String app, @Parameters(paramLabel = "NAME") String name)
            throws IOException {
        Deployer.Deployed deployed = service().apps().copy(caller(), app(app), app(name));
        show(ServiceJson.deployed(app(name), deployed.warnings()), AppsCommand::deployed);
    }

    @Command(
            name = "export",
            description =
                    "Prints an app with its scripts, models, datasets, instances and golden cases, and no secret.")
    void export(
            @Parameters(paramLabel = "APP") String app,
            @Parameters(paramLabel = "VERSION", arity = "0..1", defaultValue = "") String version)
            throws IOException {
        environment
                .console()
                .verbatim(toJson(service().transfers().export(caller(), app(app), version))
                                .toPrettyString() + "\n");
    }

    @Command(name = "import", description = "Deploys an app that was exported.")
    void importFile(
            @Parameters(paramLabel = "FILE") Path file,
            @Option(names = "--name", paramLabel = "APP", defaultValue = "", description = "Another name for it.")
                    String name,
            @Option(
                            names = "--clash",
                            paramLabel = "WHAT",
                            defaultValue = "",
                            description = "Where the name is taken: overwrite, version or new.")
                    String clash,
            @Option(
                            names = "--bind",
                            paramLabel = "DATASET=PATH",
                            description = "Has one of the export's datasets read this path instead. May be repeated.")
                    @Nullable
                    Map<String, String> bind,
            @Option(
                            names = "--accept",
                            paramLabel = "DATASET",
                            description =
                                    "Has one of the export's datasets read what it did in the namespace that it came from. May be repeated.")
                    @Nullable
                    List<String> accept,
            @Option(names = "--test", description = "Deploys only if the golden cases pass.") boolean test)
            throws IOException {
        if (!Files.isRegularFile(file) || Files.size(file) > ExportReader.MAX_BYTES) {
            throw new UserException("There is no exported pipeline at " + file + ".");
        }
        ExportReader export = new ExportReader(readExport(file));
        Bundle bundle = export.bundle();
        Bindings bindings = bind == null && accept == null
                ? export.bindings()
                : new Bindings(
                        export.bindings().origin(),
                        Objects.requireNonNullElse(bind, Map.of()),
                        Set.copyOf(Objects.requireNonNullElse(accept, List.of())));
        Transfers.Imported imported = service()
                .transfers()
                .importAs(
                        caller(),
                        app(name.isEmpty() ? bundle.name() : name),
                        bundle,
                        bindings,
                        Transfers.Clash.parse(clash),
                        test);
        show(ServiceJson.imported(imported), AppsCommand::deployed);
    }

    private static JsonObject readExport(Path file) throws IOException {
        try {
            return JsonObject.parse(Files.readAllBytes(file));
        } catch (UserException e) {
            throw new UserException(
                    file
                            + " is not a JSON object, as `weir apps export` prints. To deploy a pipeline file, use `weir deploy`.",
                    e);
        }
    }

    @Command(
            name = "delete",
            description =
                    "Removes an app with its versions and its schedule, and stops its runs. Its history and its data stay.")
    void delete(@Parameters(paramLabel = "APP") String app) throws IOException {
        service().apps().delete(caller(), app(app), Precondition.NONE);
        showDone();
    }
}
