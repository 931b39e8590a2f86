package dev.weir.service.dashboards;

import dev.weir.api.UserException;
import dev.weir.api.io.Marked;
import dev.weir.api.io.SourceDefinition;
import dev.weir.etl.driver.ReadOnlyRun;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.validate.Validator;
import dev.weir.metadata.entity.EntityId;
import dev.weir.preview.run.PreviewManager;
import dev.weir.service.catalog.Catalogs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * Plans a chart's pipeline within its viewer's bounds. That happens for every request, before the cache is asked, so nobody gets a
 * result of data that they could not have read themselves.
 *
 * @param scratch the local folder for the jobs' files
 * @param concurrency how many queries share the heap
 */
record ChartPlanner(ChartQueries.Validators validators, Catalogs catalogs, Path scratch, int concurrency) {
    /** The source types whose splits are known to change whenever their data does. A plugin's source makes no such promise. */
    private static final Set<String> WATCHED_TYPES = Set.of("read-file", "read-table");

    /** A query that is ready to run on the files that it has listed. */
    record Planned(ChartPipeline pipeline, ReadOnlyRun run, Secrets secrets, Optional<String> version) {}

    /** The validator for a query that starts now. Like a preview, the query runs in this process even on a cluster. */
    Validator validator(ChartQuery query) throws IOException {
        Validator viewers =
                validators.of(query.namespace(), Parameters.withTime(Map.of(), Instant.now()), query.trusted());
        Configuration local = new Configuration(viewers.configuration());
        local.set(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME);
        local.set(Resources.SCRATCH, "file:" + scratch);
        local.setInt(Resources.RUNS_IN_PROCESS, concurrency);
        local.unset(MRJobConfig.MR_JOB_END_NOTIFICATION_URL);
        return new Validator(viewers.parameters(), viewers.plugins(), viewers.datasets(), local);
    }

    /** @throws UserException if the query is wrong, or its data is out of the viewer's reach */
    Planned plan(ChartQuery query, String sql, Validator validator) throws IOException {
        ChartPipeline pipeline = new ChartPipeline(query.chart(), sql, query.range());
        // The catalog is read before the files are listed. If a write comes in between, no later request computes the
        // same version.
        Optional<List<String>> definitions = definitions(query, pipeline, validator);
        Secrets secrets = new Secrets();
        ReadOnlyRun run = new ReadOnlyRun(
                // With this prefix, the cleanup of previews also removes what a killed server leaves of the query.
                PreviewManager.SCRATCH_PREFIX + "chart-" + UUID.randomUUID(),
                pipeline.text(),
                new Validator(
                        validator.parameters(),
                        validator.plugins().and(new Plugins(List.of(new RowCollector(secrets)))),
                        validator.datasets(),
                        validator.configuration()),
                secrets,
                pipeline::describe);
        if (run.pipeline().sources().stream().anyMatch(source -> source.operator() instanceof Marked)) {
            throw new UserException(
                    "A dataset of this chart is defined with a mark or a state, so it gives only its new rows. Define one without.");
        }
        return new Planned(
                pipeline,
                run,
                secrets,
                definitions.isEmpty()
                        ? Optional.empty()
                        : DataVersion.of(run.pipeline(), query.range().zone(), definitions.get()));
    }

    /** Returns the query and the catalog's definitions of its datasets, or empty if changes to one of the datasets cannot be detected. */
    private Optional<List<String>> definitions(ChartQuery query, ChartPipeline pipeline, Validator validator)
            throws IOException {
        List<String> definitions = new ArrayList<>(List.of(
                query.namespace(),
                query.chart().toString(),
                pipeline.text().text(),
                Boolean.toString(pipeline.ignoresRange())));
        boolean areWatched = true;
        for (String dataset : pipeline.datasets()) {
            SourceDefinition source = find(dataset, validator);
            areWatched &= WATCHED_TYPES.contains(source.type());
            // The number of the last write tells two writes apart where a file system's clock is too coarse to.
            definitions.add(
                    source + " " + catalogs.get().writes().lastNumber(EntityId.dataset(query.namespace(), dataset)));
        }
        return areWatched ? Optional.of(definitions) : Optional.empty();
    }

    private static SourceDefinition find(String dataset, Validator validator) throws IOException {
        try {
            return validator.datasets().find(dataset);
        } catch (UserException e) {
            throw new UserException("The chart " + e.reason(), e);
        }
    }
}
