package dev.weir.service;

import dev.weir.etl.run.RunListener;
import dev.weir.etl.run.RunReport;
import dev.weir.preview.run.PreviewManager;
import dev.weir.service.background.BackgroundTasks;
import dev.weir.service.dashboards.Dashboards;
import dev.weir.service.deploy.DraftDeployer;
import dev.weir.service.entities.RecordPreviews;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.operations.AppOperations;
import dev.weir.service.operations.ArtifactOperations;
import dev.weir.service.operations.BackfillOperations;
import dev.weir.service.operations.CaseOperations;
import dev.weir.service.operations.ConnectionOperations;
import dev.weir.service.operations.DashboardOperations;
import dev.weir.service.operations.DraftOperations;
import dev.weir.service.operations.EditorOperations;
import dev.weir.service.operations.EntityOperations;
import dev.weir.service.operations.Guard;
import dev.weir.service.operations.HistoryOperations;
import dev.weir.service.operations.InstanceOperations;
import dev.weir.service.operations.MetadataOperations;
import dev.weir.service.operations.NamespaceOperations;
import dev.weir.service.operations.PreviewOperations;
import dev.weir.service.operations.RunOperations;
import dev.weir.service.operations.ScheduleOperations;
import dev.weir.service.operations.TransferOperations;
import dev.weir.service.operations.UserOperations;
import dev.weir.service.operations.VersionOperations;
import dev.weir.service.runs.CommandRuns;
import dev.weir.service.runs.Dispatcher;
import dev.weir.service.runs.StuckRuns;
import dev.weir.service.store.Rows;
import dev.weir.service.store.Tables;
import dev.weir.store.Store;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;

/** The operations on one store, for the command line and the server to call. Nothing is opened until it is used. */
public final class Service implements Closeable {
    private final Components parts;

    /**
     * @param home where Weir keeps its own files
     * @throws UserException if the configuration names no store
     */
    public Service(Configuration configuration, Path home) {
        this(configuration, home, Tables.storeOf(configuration, home));
    }

    /** @param store the store of the definitions, the history and the catalog */
    public Service(Configuration configuration, Path home, Store store) {
        this.parts = new Components(configuration, home, store);
    }

    public Guard guard() {
        return new Guard(parts.namespaces(), parts.audit());
    }

    public NamespaceOperations namespaces() {
        return new NamespaceOperations(guard(), parts.namespaces(), parts.audit());
    }

    public UserOperations users() {
        return new UserOperations(guard(), parts.users());
    }

    public ConnectionOperations connections() {
        return new ConnectionOperations(guard(), environment().connections());
    }

    public AppOperations apps() {
        return new AppOperations(
                guard(),
                parts.apps(),
                parts.deployer(),
                parts.remover(),
                parts.templates(),
                parts.runs(),
                parts.schedules());
    }

    public VersionOperations versions() {
        return new VersionOperations(guard(), parts.apps(), parts.deployer());
    }

    public TransferOperations transfers() {
        return new TransferOperations(guard(), parts.transfers());
    }

    public InstanceOperations instances() {
        return new InstanceOperations(
                guard(), parts.apps(), parts.instances(), parts.sharedOutputs(), parts.runs(), parts.schedules());
    }

    public ScheduleOperations schedules() {
        return new ScheduleOperations(guard(), parts.apps(), parts.schedules(), parts.launcher());
    }

    public RunOperations runs() {
        return new RunOperations(
                guard(), parts.apps(), parts.launcher(), parts.runs(), new StuckRuns(parts.runs(), environment()));
    }

    public HistoryOperations history() {
        return new HistoryOperations(guard(), parts.runs(), parts.catalogs());
    }

    public BackfillOperations backfills() {
        return new BackfillOperations(guard(), parts.apps(), parts.backfills());
    }

    public DraftOperations drafts() {
        return new DraftOperations(
                guard(), parts.drafts(), new DraftDeployer(parts.drafts(), parts.apps(), parts.deployer()));
    }

    public CaseOperations cases() {
        return new CaseOperations(guard(), parts.cases(), parts.appFiles());
    }

    public EditorOperations editor() {
        return new EditorOperations(guard(), parts.namespaces(), environment(), parts.catalogs(), parts.appFiles());
    }

    public PreviewOperations previews() {
        return new PreviewOperations(
                guard(),
                environment(),
                parts.previews(),
                new RecordPreviews(parts.catalogs(), parts.runs(), environment(), parts.previews()),
                parts.appFiles(),
                parts.runs());
    }

    public DashboardOperations dashboards() {
        return new DashboardOperations(guard(), new Dashboards(parts.definitions()), parts.charts());
    }

    public ArtifactOperations artifacts() {
        return new ArtifactOperations(guard(), parts.artifacts(), parts.entities());
    }

    public EntityOperations entities() {
        return new EntityOperations(guard(), parts.entities(), parts.catalogs());
    }

    public MetadataOperations metadata() {
        return new MetadataOperations(guard(), parts.catalogs());
    }

    /** Returns the environment in which a command plans a pipeline file. */
    public PipelineEnvironment environment() {
        return parts.environment();
    }

    /** Returns the manager with which a command previews a pipeline file. */
    public PreviewManager previewManager() throws IOException {
        return parts.previews().get();
    }

    /** Makes the runs that a command does in its own process. */
    public CommandRuns commandRuns(RunListener watcher) {
        return new CommandRuns(parts.reporting(), environment(), parts.audit(), parts.retention(), watcher);
    }

    /** Starts to open the catalog on another thread, for a caller that has other work first. */
    public void openCatalogSoon() {
        parts.catalogs().openSoon();
    }

    /** Cleans up after the runs whose process has died, except for work that needs a server. A server does this in the background. */
    public void clearUpAfterDeadRuns() throws IOException {
        parts.abandonedRuns().sweepInPassing();
    }

    /** The table in which a server keeps its answers to requests that may be sent again. */
    public Rows answeredRequests() {
        return parts.runs().rows();
    }

    /**
     * Makes this the service of a server. It opens the store now, so that a server which cannot use it does not start.
     *
     * @param ended is called with the report of each run that this server executes
     * @return the server's background work, which has not been started
     */
    public BackgroundTasks serve(Consumer<RunReport> ended) throws IOException {
        environment().serve();
        openCatalogSoon();
        parts.namespaces().names();
        previewManager();
        return new BackgroundTasks(
                new Dispatcher(parts.reporting(), environment(), parts.ticker()::datasetsFor, ended),
                new BackgroundTasks.Timers(
                        parts.ticker(), parts.backfills(), parts.fileWatch(), parts.deadlines(), parts.digests()),
                parts.retention(),
                parts.abandonedRuns());
    }

    /** The parts beneath the operations, for tests. They check no privileges and keep no audit trail. */
    public Components components() {
        return parts;
    }

    @Override
    public void close() throws IOException {
        parts.close();
    }
}
