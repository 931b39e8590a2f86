package dev.weir.service;

import dev.weir.api.io.Datasets;
import dev.weir.api.io.SourceDefinition;
import dev.weir.etl.file.Parameters;
import dev.weir.etl.graph.Plugins;
import dev.weir.etl.graph.Validator;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.security.Identity;
import dev.weir.metadata.entity.EntityId;
import dev.weir.preview.run.PreviewManager;
import dev.weir.service.access.Connections;
import dev.weir.service.access.Namespace;
import dev.weir.service.access.Namespaces;
import dev.weir.service.access.Users;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.StoredFiles;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.catalog.Entities;
import dev.weir.service.dashboards.ChartQueries;
import dev.weir.service.dashboards.Dashboards;
import dev.weir.service.history.Audit;
import dev.weir.service.history.Retention;
import dev.weir.service.history.RunStore;
import dev.weir.service.plugin.Artifacts;
import dev.weir.service.plugin.Jars;
import dev.weir.service.store.Rows;
import dev.weir.service.store.Tables;
import dev.weir.tables.Store;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** All that a process knows of one store. Nothing is opened until it is used. */
public final class Service implements Closeable {
    private final Configuration configuration;
    private final Path home;
    private final Tables tables;
    private final Catalogs catalogs;
    private volatile boolean serving;
    private @Nullable Plugins plugins;
    private @Nullable PreviewManager previews;
    private @Nullable ChartQueries charts;

    /**
     * @param home where Weir keeps its own files
     * @throws UserException if the configuration names no store
     */
    public Service(Configuration configuration, Path home) {
        this(configuration, home, PreviewManager.store(configuration, home));
    }

    /** @param store that of its definitions, its history and its catalog */
    public Service(Configuration configuration, Path home, Store store) {
        this.configuration = configuration;
        this.home = home;
        this.tables = new Tables(store, configuration);
        this.catalogs = new Catalogs(configuration, home, store, new Audit(tables.history()));
    }

    public Configuration configuration() {
        return configuration;
    }

    /** From now on, a namespace's pipelines act as its {@code runAs} user. A command's act as whoever gave it. */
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
                        || namespaces().find(namespace).isEmpty())) {
            return configuration;
        }
        Namespace found = namespaces().get(namespace);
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

    public Path home() {
        return home;
    }

    /** Those of the process. */
    public synchronized Plugins plugins() {
        if (plugins == null) {
            plugins = new Jars(configuration, home).installed();
        }
        return plugins;
    }

    /** With those that were uploaded to a namespace. */
    public Plugins plugins(String namespace) {
        return plugins().orElse(new Artifacts(this, namespace)::plugins);
    }

    public synchronized PreviewManager previews() throws IOException {
        if (previews == null) {
            previews = new PreviewManager(configuration, namespace -> validator(namespace, Map.of(), true), home);
        }
        return previews;
    }

    public Catalogs catalogs() {
        return catalogs;
    }

    public Apps apps() {
        return new Apps(definitions());
    }

    public Dashboards dashboards() {
        return new Dashboards(definitions());
    }

    public synchronized ChartQueries charts() {
        if (charts == null) {
            charts = new ChartQueries(configuration, home, this::validator, catalogs);
        }
        return charts;
    }

    public StoredFiles storedFiles(String namespace) {
        return new StoredFiles(definitions(), namespace, home.resolve("files").resolve(namespace));
    }

    /** The rows of schedules. */
    public Rows definitions() {
        return tables.definitions();
    }

    public Namespaces namespaces() {
        return new Namespaces(definitions(), configuration);
    }

    public Users users() {
        return new Users(definitions());
    }

    public Connections connections() {
        return new Connections(definitions(), namespace -> validator(namespace, Map.of(), true));
    }

    public RunStore runs() {
        return new RunStore(tables.history());
    }

    public Audit audit() {
        return new Audit(tables.history());
    }

    public Retention retention() {
        return new Retention(namespaces(), runs(), audit());
    }

    /** How the pipelines of a namespace find its datasets and its connections. */
    public Datasets datasets(String namespace) {
        return new Datasets() {
            @Override
            public SourceDefinition find(String name) throws IOException {
                return catalogs.datasets(namespace).find(name);
            }

            @Override
            public Optional<List<URI>> folders(String dataset) throws IOException {
                return catalogs.get()
                                .ownership(EntityId.dataset(namespace, dataset))
                                .isUsers()
                        ? Optional.of(namespaces().get(namespace).folders())
                        : Optional.empty();
            }

            @Override
            public SourceDefinition stream(String name, Optional<String> view) throws IOException {
                return new Entities(Service.this).reader(namespace, name, view);
            }

            @Override
            public Map<String, Object> connection(String name, String type) throws IOException {
                return connections().forStage(namespace, name, type);
            }

            @Override
            public Optional<Path> storedFile(String sha256, String path) throws IOException {
                return storedFiles(namespace).localCopy(sha256, path);
            }
        };
    }

    /** @param trusted whether the pipeline and its parameters are all the administrator's */
    public Validator validator(String namespace, Map<String, String> parameters, boolean trusted) throws IOException {
        return new Validator(parameters, plugins(namespace), datasets(namespace), configuration(namespace, trusted));
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(charts, previews, catalogs, tables);
    }
}
