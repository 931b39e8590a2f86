package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.etl.job.NioLocalFileSystem;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.security.Kerberos;
import dev.weir.etl.validate.Datasets;
import dev.weir.etl.validate.Validator;
import dev.weir.preview.run.PreviewManager;
import dev.weir.service.Service;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Namespace;
import dev.weir.service.access.Namespaces;
import dev.weir.values.Suggestions;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** What every command is given. Each part is made when it is first asked for. */
final class Environment implements Closeable {

    private final Console console;
    private final Path home;
    private final GenericOptions options;
    private final Pipes pipes = new Pipes(this);
    private @Nullable Configuration configuration;
    private @Nullable Service service;

    private @Nullable String namespace;

    Environment(Console console, Path home, GenericOptions options) {
        this.console = console;
        this.home = home;
        this.options = options;
    }

    Console console() {
        return console;
    }

    Pipes pipes() {
        return pipes;
    }

    Path home() {
        return home;
    }

    /** Hadoop's options, as the command line gave them. */
    List<String> genericOptions() {
        return options.generic();
    }

    /** Returns the properties that were given with {@code -D}, each as KEY=VALUE. */
    List<String> givenProperties() {
        return options.valuesOf("-D");
    }

    /** The local jars of {@code -libjars} and of the plugins folder. */
    List<Path> libraryJars() throws IOException {
        LibraryJars jars = LibraryJars.of(options.valuesOf("-libjars"), home.resolve("plugins"));
        return Stream.concat(
                        jars.plugins().stream(),
                        jars.shared().stream()
                                .filter(jar -> jar.startsWith("file:"))
                                .map(jar -> Path.of(URI.create(jar))))
                .toList();
    }

    /** The terminal's width, as far as the launcher or the shell tells it. */
    static int width() {
        String columns = System.getProperty("weir.columns", Objects.toString(System.getenv("COLUMNS"), ""));
        return columns.matches("[1-9][0-9]{1,3}") ? Integer.parseInt(columns) : 120;
    }

    /** Whether standard output is a terminal, as far as the launcher tells it. Data that goes anywhere else must stay as it is. */
    static boolean printsToTerminal() {
        return System.getProperty("weir.columns") != null;
    }

    Service service() {
        if (service == null) {
            service = new Service(configuration(), home);
        }
        return service;
    }

    Plugins plugins() throws IOException {
        return service().environment().plugins(namespace());
    }

    /** Returns the caller of a command. Whoever is at the command line has direct access to the store, and so is its administrator. */
    Caller caller() {
        return Caller.local();
    }

    /** What a pipeline file is planned with, in the command's namespace. */
    Validator validator(Map<String, String> parameters) throws IOException {
        return service().environment().validator(namespace(), parameters, true);
    }

    Datasets datasets() throws IOException {
        return service().environment().datasets(namespace());
    }

    /** @throws UserException if the namespace that the command names does not exist */
    String namespace() throws IOException {
        if (namespace == null) {
            String name = configuration().getTrimmed(Resources.NAMESPACE, Namespaces.DEFAULT);
            if (!name.equals(Namespaces.DEFAULT)
                    && service().namespaces().find(caller(), name).isEmpty()) {
                throw new UserException("There is no namespace \"" + name + "\"."
                        + Suggestions.hint(
                                name,
                                service().namespaces().list(caller()).stream()
                                        .map(Namespace::name)
                                        .toList()));
            }
            namespace = name;
        }
        return namespace;
    }

    /** Returns the preview manager, and arranges to close it, which stops its previews, if the process is told to stop. */
    PreviewManager previews() throws IOException {
        Logs.openShared(home, "preview");
        PreviewManager manager = service().previewManager();
        closeAtExit(manager);
        return manager;
    }

    void closeAtExit(Closeable resource) {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> {
                            try {
                                resource.close();
                            } catch (IOException e) {
                                console.message("Could not stop cleanly: " + e.getMessage());
                            }
                        },
                        "weir-stop"));
    }

    /** Hadoop's configuration, from the class path and the command line. */
    synchronized Configuration configuration() {
        if (configuration == null) {
            Configuration made = new org.apache.hadoop.mapred.JobConf();
            NioLocalFileSystem.use(made);
            // A run that is told to stop still has to clear up, while Hadoop's shutdown hook would close its file
            // systems.
            made.setBoolean("fs.automatic.close", false);
            options.applyTo(made, home.resolve("plugins"));
            Kerberos.logIn(made, console::message);
            if (new Resources(made).isLocal()) {
                made.setIfUnset(Resources.SCRATCH, "file:" + home.resolve("scratch"));
            }
            configuration = made;
        }
        return configuration;
    }

    /** Closes the pipes and the service. A failure is ignored, since it does not undo what the command did. */
    @Override
    public void close() {
        org.apache.commons.io.IOUtils.closeQuietly(pipes, service);
    }
}
