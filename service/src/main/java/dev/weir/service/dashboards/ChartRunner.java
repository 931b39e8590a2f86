package dev.weir.service.dashboards;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.schema.Field;
import dev.weir.api.value.Text;
import dev.weir.etl.driver.ReadOnlyRun;
import dev.weir.etl.security.Identity;
import dev.weir.etl.validate.Validator;
import dev.weir.service.dashboards.ChartPlanner.Planned;
import dev.weir.values.convert.JsonValues;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Returns a chart's rows from the cache if its data is unchanged, and otherwise from the engine, a few queries at a time. */
final class ChartRunner {
    /** A run that publishes takes a file away for a moment, so a missing input is looked for again after this pause. */
    private static final Duration PAUSE = Duration.ofMillis(50);

    private static final int MAX_PAUSES = 6;

    private final ChartPlanner planner;
    private final ResultCache cache;
    private final Semaphore turns;

    ChartRunner(ChartPlanner planner, ChartLimits limits) {
        this.planner = planner;
        this.cache = new ResultCache(limits.cacheBytes());
        this.turns = new Semaphore(limits.concurrency(), true);
    }

    /**
     * @param known the version of the result that the viewer has, or empty
     * @throws UserException if the query is wrong, has failed, or was stopped
     */
    ChartAnswer answer(ChartQuery query, String known, AtomicBoolean stopped) throws IOException {
        Validator validator = planner.validator(query);
        return Identity.of(validator.configuration()).run(() -> {
            try {
                return new Attempts(query, validator, stopped).answer(known);
            } catch (InterruptedException e) {
                throw new InterruptedIOException("Interrupted while a chart's query ran");
            }
        });
    }

    /** The work on one query, which starts over if its data is written meanwhile. */
    private final class Attempts {
        private final ChartQuery query;
        private final Validator validator;
        private final AtomicBoolean stopped;

        Attempts(ChartQuery query, Validator validator, AtomicBoolean stopped) {
            this.query = query;
            this.validator = validator;
            this.stopped = stopped;
        }

        ChartAnswer answer(String known) throws IOException, InterruptedException {
            String sql = ChartSql.of(query.chart());
            Planned planned = plan(sql);
            if (planned.version().equals(Optional.of(known))) {
                return new ChartAnswer.Unchanged();
            }
            Optional<ChartResult> cached = planned.version().flatMap(cache::get);
            if (cached.isPresent()) {
                return new ChartAnswer.Done(cached.get(), true);
            }
            boolean waits = !turns.tryAcquire(0, TimeUnit.SECONDS);
            if (waits) {
                turns.acquire();
            }
            try {
                // During the wait the data may have been written, or another viewer may have run the same query.
                return run(waits ? plan(sql) : planned);
            } finally {
                turns.release();
            }
        }

        private Planned plan(String sql) throws IOException, InterruptedException {
            for (int pauses = 0; ; pauses++) {
                if (stopped.get()) {
                    throw new UserException("The query was stopped.");
                }
                try {
                    return planner.plan(query, sql, validator);
                } catch (UserException e) {
                    if (!e.isLack() || pauses == MAX_PAUSES) {
                        throw e;
                    }
                } catch (FileNotFoundException | NoSuchFileException e) {
                    if (pauses == MAX_PAUSES) {
                        throw e;
                    }
                }
                Thread.sleep(PAUSE.toMillis());
            }
        }

        private ChartAnswer run(Planned first) throws IOException, InterruptedException {
            for (Planned planned = first; ; ) {
                Optional<ChartResult> cached = planned.version().flatMap(cache::get);
                if (cached.isPresent()) {
                    return new ChartAnswer.Done(cached.get(), true);
                }
                try {
                    ChartResult result = drawable(planned);
                    result.version().ifPresent(version -> cache.put(version, result));
                    return new ChartAnswer.Done(result, false);
                } catch (UserException | IOException e) {
                    Planned next = plan(planned.pipeline().sql());
                    if (next.version().equals(planned.version())) {
                        throw new UserException(
                                ChartPipeline.reword(planned.secrets().hide(String.valueOf(e.getMessage()))), e);
                    }
                    planned = next;
                }
            }
        }

        private ChartResult drawable(Planned planned) throws IOException, InterruptedException {
            Chart chart = query.chart();
            ChartResult result = execute(planned, planned.version(), false);
            ChartShape.checkColumns(chart, result.columns());
            if (chart.kind() == Chart.Kind.SCATTER && chart.sql().isEmpty() && result.total() > chart.maxRows()) {
                result = execute(plan(ChartSql.grid(chart, result.columns())), planned.version(), true);
            }
            ChartShape.checkRows(chart, result);
            return result;
        }

        private ChartResult execute(Planned planned, Optional<String> version, boolean isGrid) throws IOException {
            ReadOnlyRun.Result ran = planned.run().execute(stopped);
            List<Field> columns = ran.pipeline().stages().stream()
                    .filter(stage -> stage.name().equals(ChartPipeline.RESULT))
                    .findFirst()
                    .orElseThrow()
                    .shownSchema()
                    .fields();
            return new ChartResult(
                    version,
                    Instant.now().truncatedTo(ChronoUnit.MILLIS),
                    ChartSql.of(query.chart()),
                    columns,
                    rowsOf(ran, ChartPipeline.RESULT, query.chart().maxRows()),
                    countOf(ran, ChartPipeline.RESULT),
                    new ChartResult.Layout(ChartShape.hasSeries(query.chart(), columns), isGrid),
                    countOf(ran, ChartPipeline.REJECTS),
                    rowsOf(ran, ChartPipeline.REJECTS, ChartPipeline.REJECTS_SHOWN).stream()
                            .map(row -> String.valueOf(JsonValues.parse(Text.of(row.get(0)))))
                            .toList(),
                    ran.warnings().stream()
                            .map(warning ->
                                    ChartPipeline.reword(planned.secrets().hide(warning)))
                            .toList(),
                    planned.pipeline().ignoresRange());
        }
    }

    private static List<List<String>> rowsOf(ReadOnlyRun.Result ran, String sink, int limit) {
        return RowCollector.rows(requireNonNull(ran.messages().get(sink)), limit);
    }

    private static long countOf(ReadOnlyRun.Result ran, String sink) {
        return requireNonNull(ran.counts().get(sink)).in();
    }
}
