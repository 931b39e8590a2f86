package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.etl.jar.PluginJar;
import dev.weir.service.operations.ServiceJson;
import dev.weir.service.plugin.Artifacts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "plugin", description = "Lists the uploaded plugins, and starts, uploads and deletes one.")
final class PluginCommand extends ServiceCommand implements Callable<Integer> {
    PluginCommand(Environment environment) {
        super(environment);
    }

    @Override
    public Integer call() throws IOException {
        table(
                service().artifacts().list(caller(), namespace()).stream()
                        .map(ServiceJson::artifact)
                        .toList(),
                "name",
                "version",
                "in use=/inUse",
                "time",
                "plugins");
        return 0;
    }

    @Command(name = "new", description = "Makes a Maven project with a stage type of that name and its tests.")
    void create(@Parameters(paramLabel = "NAME") String name) throws IOException {
        if (environment.service().environment().plugins().find(name) != null) {
            throw new UserException("There is a stage type called " + name + " already.");
        }
        new PluginProject(name).writeTo(Path.of(name));
        environment
                .console()
                .result("Made " + name + ". To test and install it:\n  cd " + name
                        + " && mvn package && weir plugin upload target/" + name + "-0.1.0.jar");
    }

    @Command(name = "upload", description = "Stores a jar in the namespace, for every process that shares the store.")
    void upload(@Parameters(paramLabel = "JAR") Path jar) throws IOException {
        if (!Files.isRegularFile(jar)) {
            throw new UserException("There is no jar at " + jar + ".");
        }
        PluginJar.Artifact artifact = PluginJar.Artifact.of(jar);
        if (Files.size(jar) > Artifacts.MAX_BYTES) {
            throw new UserException(jar + " is larger than the limit of " + (Artifacts.MAX_BYTES >> 20)
                    + " MB. Put it in the plugins folder instead.");
        }
        List<String> types = service().artifacts().upload(caller(), namespace(), artifact, Files.readAllBytes(jar));
        show(
                ServiceJson.uploaded(namespace(), artifact, types),
                answer -> "Uploaded " + artifact + ", with " + cell(answer.get("plugins")) + ".");
    }

    @Command(name = "delete", description = "Removes an uploaded jar. The version before it is then in use.")
    void delete(@Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "VERSION") String version)
            throws IOException {
        service().artifacts().delete(caller(), namespace(), new PluginJar.Artifact(name, version));
        showDone();
    }
}
