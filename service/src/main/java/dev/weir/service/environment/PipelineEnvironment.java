package dev.weir.service.environment;

import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.security.Identity;
import dev.weir.etl.validate.Datasets;
import dev.weir.etl.validate.Validator;
import dev.weir.service.access.Connections;
import dev.weir.service.access.Namespace;
import dev.weir.service.access.Namespaces;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.plugin.Artifacts;
import dev.weir.service.store.Rows;
import dev.weir.service.store.StoredFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/**
 * Supplies the configuration, plugins, datasets and connections that each namespace's pipelines are planned with. It reads the store only
 * for what a pipeline asks for.
 */
public final class PipelineEnvironment {
    private final Configuration configuration;
    private final Path home;
    private final Rows rows;
    private final Namespaces namespaces;
    private final Catalogs catalogs;
    private final Artifacts artifacts;
    private volatile boolean serving;

    /**
     * @param home where Weir keeps its own files
     * @param rows the table that holds connections and stored files
     */
    public PipelineEnvironment(
            Configuration configuration,
            Path home,
            Rows rows,
            Namespaces namespaces,
            Catalogs catalogs,
            Artifacts artifacts) {
        this.configuration = configuration;
        this.home = home;
        this.rows = rows;
        this.namespaces = namespaces;
        this.catalogs = catalogs;
        this.artifacts = artifacts;
    }

    /** The configuration of this process. */
    public Configuration configuration() {
        return configuration;
    }

    /** From now on, a namespace's pipelines act as its {@code runAs} user. Until then they act as whoever started the process. */
    public void serve() {
        serving = true;
    }

    /** The configuration that a pipeline is planned with. */
    public Configuration configuration(String namespace, boolean trusted) throws IOException {
        // A command in the default namespace must be able to run a file with no store.
        // A step on EMR has a store of its own, which lacks the namespace.
        if (trusted
                && !serving
                && (namespace.equals(Namespaces.DEFAULT)
                        || namespaces.find(namespace).isEmpty())) {
            return configuration;
        }
        Namespace found = namespaces.get(namespace);
        Configuration own = found.bounds(trusted)
                .map(bounds -> bounds.applyTo(configuration))
                .orElseGet(() -> new Configuration(configuration));
        own.set(Resources.NAMESPACE, namespace);
        found.params().forEach((name, value) -> own.set(Parameters.DEFAULT_PREFIX + name, value));
        if (serving && !found.runAs().isEmpty()) {
            own.set(Identity.RUN_AS, found.runAs());
        }
        return own;
    }

    /** The folders that a pipeline must stay in, unless it is trusted. */
    public Optional<Confinement> bounds(String namespace, boolean trusted) throws IOException {
        return namespaces.get(namespace).bounds(trusted);
    }

    public Path home() {
        return home;
    }

    /** The plugins of this process: the built-in ones, and those of its installed jars. */
    public Plugins plugins() {
        return artifacts.jars().installed();
    }

    /** The plugins of this process, and those that were uploaded to a namespace. */
    public Plugins plugins(String namespace) {
        return plugins().orElse(() -> artifacts.plugins(namespace));
    }

    public StoredFiles storedFiles(String namespace) {
        return new StoredFiles(rows, namespace, home.resolve("files").resolve(namespace));
    }

    public Connections connections() {
        return new Connections(rows, namespace -> validator(namespace, Map.of(), true));
    }

    /** How the pipelines of a namespace find its datasets, its connections and its stored files. */
    public Datasets datasets(String namespace) {
        return new NamespaceDatasets(namespace, namespaces, catalogs, connections(), storedFiles(namespace));
    }

    /** @param trusted whether the pipeline and its parameters all come from the administrator */
    public Validator validator(String namespace, Map<String, String> parameters, boolean trusted) throws IOException {
        return new Validator(parameters, plugins(namespace), datasets(namespace), configuration(namespace, trusted));
    }
}
