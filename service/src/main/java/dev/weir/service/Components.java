package dev.weir.service;

import dev.weir.service.access.Namespaces;
import dev.weir.service.access.Users;
import dev.weir.service.apps.AppFiles;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.CaseRunner;
import dev.weir.service.apps.Cases;
import dev.weir.service.apps.Drafts;
import dev.weir.service.apps.Templates;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.dashboards.ChartQueries;
import dev.weir.service.deploy.AppRemover;
import dev.weir.service.deploy.Deployer;
import dev.weir.service.deploy.Instances;
import dev.weir.service.deploy.SharedOutputs;
import dev.weir.service.deploy.Transfers;
import dev.weir.service.entities.Entities;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.environment.SharedPreviewManager;
import dev.weir.service.history.Audit;
import dev.weir.service.history.Retention;
import dev.weir.service.history.RunStore;
import dev.weir.service.notify.Notifier;
import dev.weir.service.plugin.Artifacts;
import dev.weir.service.plugin.Jars;
import dev.weir.service.runs.AbandonedRuns;
import dev.weir.service.runs.Launcher;
import dev.weir.service.runs.RunReporting;
import dev.weir.service.schedule.Backfills;
import dev.weir.service.schedule.Deadlines;
import dev.weir.service.schedule.Digests;
import dev.weir.service.schedule.FileWatch;
import dev.weir.service.schedule.ScheduleTicker;
import dev.weir.service.schedule.Schedules;
import dev.weir.service.store.Rows;
import dev.weir.service.store.Tables;
import dev.weir.store.Store;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Builds each part of the service from the parts that it needs. This is the only class that knows them all, and no part knows this class.
 * The parts that hold state are made once. The others are made when they are asked for, so that a command loads only what it uses.
 */
public final class Components implements Closeable {
    private final Configuration configuration;
    private final Tables tables;
    private final Catalogs catalogs;
    private final Artifacts artifacts;
    private final PipelineEnvironment environment;
    private final SharedPreviewManager previews;
    private @Nullable ChartQueries charts;

    Components(Configuration configuration, Path home, Store store) {
        this.configuration = configuration;
        this.tables = new Tables(store, configuration);
        this.catalogs = new Catalogs(configuration, home, store, audit());
        this.artifacts = new Artifacts(definitions(), new Jars(configuration, home), catalogs);
        this.environment =
                new PipelineEnvironment(configuration, home, definitions(), namespaces(), catalogs, artifacts);
        this.previews = new SharedPreviewManager(environment);
    }

    public Rows definitions() {
        return tables.definitions();
    }

    public Catalogs catalogs() {
        return catalogs;
    }

    public RunStore runs() {
        return new RunStore(tables.history());
    }

    public Retention retention() {
        return new Retention(namespaces(), runs(), audit());
    }

    public AppFiles appFiles() {
        return new AppFiles(apps(), runs(), environment);
    }

    public AbandonedRuns abandonedRuns() {
        return new AbandonedRuns(reporting(), environment);
    }

    public ScheduleTicker ticker() {
        return new ScheduleTicker(definitions(), schedules(), launcher(), runs(), catalogs, environment);
    }

    Artifacts artifacts() {
        return artifacts;
    }

    PipelineEnvironment environment() {
        return environment;
    }

    SharedPreviewManager previews() {
        return previews;
    }

    Audit audit() {
        return new Audit(tables.history());
    }

    Namespaces namespaces() {
        return new Namespaces(definitions(), configuration);
    }

    Users users() {
        return new Users(definitions());
    }

    Entities entities() {
        return new Entities(catalogs, users(), environment);
    }

    Apps apps() {
        return new Apps(definitions());
    }

    Drafts drafts() {
        return new Drafts(definitions(), environment);
    }

    Templates templates() {
        return new Templates(environment);
    }

    CaseRunner caseRunner() {
        return new CaseRunner(environment, previews);
    }

    Cases cases() {
        return new Cases(apps(), drafts(), templates(), caseRunner(), environment);
    }

    Notifier notifier() {
        return new Notifier(configuration, environment.connections());
    }

    RunReporting reporting() {
        return new RunReporting(runs(), catalogs, notifier(), configuration);
    }

    Launcher launcher() {
        return new Launcher(apps(), templates(), namespaces(), users(), runs());
    }

    FileWatch fileWatch() {
        return new FileWatch(definitions(), launcher(), environment);
    }

    Schedules schedules() {
        return new Schedules(definitions(), apps(), templates(), launcher(), catalogs, environment, fileWatch());
    }

    Backfills backfills() {
        return new Backfills(definitions(), apps(), templates(), launcher(), runs());
    }

    Digests digests() {
        return new Digests(definitions(), apps(), runs(), environment);
    }

    Deadlines deadlines() {
        return new Deadlines(definitions(), launcher(), runs(), environment, notifier());
    }

    Instances instances() {
        return new Instances(apps(), templates(), appFiles(), schedules(), launcher(), runs());
    }

    SharedOutputs sharedOutputs() {
        return new SharedOutputs(apps(), templates(), environment);
    }

    Deployer deployer() {
        return new Deployer(
                apps(), environment, catalogs, appFiles(), caseRunner(), digests(), instances(), sharedOutputs());
    }

    AppRemover remover() {
        return new AppRemover(
                apps(), drafts(), appFiles(), schedules(), digests(), backfills(), launcher(), runs(), catalogs);
    }

    Transfers transfers() {
        return new Transfers(
                apps(), deployer(), instances(), templates(), sharedOutputs(), entities(), catalogs, environment);
    }

    synchronized ChartQueries charts() {
        if (charts == null) {
            charts = new ChartQueries(configuration, environment.home(), environment::validator, catalogs);
        }
        return charts;
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(charts, previews, catalogs, tables);
    }
}
