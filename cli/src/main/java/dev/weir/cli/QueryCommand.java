package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import dev.weir.etl.driver.Run;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.run.RunIds;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.run.RunOptions;
import dev.weir.etl.run.RunReport;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.validate.Validator;
import dev.weir.preview.inspect.GeneratedPipeline;
import dev.weir.values.convert.JsonValues;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import picocli.CommandLine;

@SuppressWarnings("NullAway.Init") // picocli sets the query.
@CommandLine.Command(
        name = "query",
        description =
                "Runs one SQL query. A table is a dataset's name, a name in a metastore, or a path in single quotes.")
final class QueryCommand implements Callable<Integer> {

    /** The most rows that are shown as a table. All the rows must be held in memory to line up the columns. */
    private static final int MOST_SHOWN = 1000;

    private final Environment environment;

    @CommandLine.Parameters(paramLabel = "SQL", description = "The query.")
    private String sql;

    @CommandLine.Mixin
    private final ParameterArguments arguments = new ParameterArguments();

    @CommandLine.Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "table, the default, csv or jsonl. With --to, any format of write-file.")
    private Optional<String> format = Optional.empty();

    @CommandLine.Option(
            names = "--to",
            paramLabel = "PATH",
            description = "Writes the rows there, as a run that the history keeps.")
    private Optional<String> to = Optional.empty();

    @CommandLine.Option(
            names = "--mode",
            paramLabel = "MODE",
            description = "With --to: fail, the default, replace or append.")
    private Optional<String> mode = Optional.empty();

    @CommandLine.Option(
            names = "--metastore",
            paramLabel = "URI",
            description = "The metastore or the REST catalog in which names are looked up.")
    private Optional<String> metastore = Optional.empty();

    @CommandLine.Option(names = "--connection", paramLabel = "NAME", description = "Or a named connection to it.")
    private Optional<String> connection = Optional.empty();

    QueryCommand(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() throws IOException {
        if (to.isEmpty()
                && (mode.isPresent() || !List.of("table", "csv", "jsonl").contains(format.orElse("table")))) {
            throw new UserException("Without --to, --format is table, csv or jsonl, and there is no --mode.");
        }
        Path folder = Files.createTempDirectory("weir-query");
        Closeable removal = () -> FileUtils.deleteQuietly(folder.toFile());
        environment.closeAtExit(removal);
        try (removal) {
            Path file = Files.writeString(folder.resolve("query.sql"), sql);
            return to.isPresent() ? write(file, to.get()) : show(file);
        }
    }

    private TableNames tableNames() {
        return new TableNames(environment, metastore, connection);
    }

    private int write(Path file, String path) throws IOException {
        Map<String, String> sink = new HashMap<>(Map.of("path", path));
        format.ifPresent(name -> sink.put("format", name));
        mode.ifPresent(name -> sink.put("mode", name));
        PipelineText text = QueryPipeline.of(sql, file, arguments.values(), sink, tableNames());
        // Running the same query twice may well be meant to append twice, so the check for a repeated append is turned
        // off.
        RunOptions options = RunOptions.of(arguments.given(), true);
        return new ForegroundRun(environment, false, QueryCommand::worded)
                .execute(runs -> runs.ofFile(environment.namespace(), text, arguments.given(), options, ""));
    }

    private static String worded(String failure) {
        return GeneratedPipeline.withoutPlaces(failure, QueryPipeline.NAME)
                .replace(": stage \"query\" ", ": the query ")
                .replace("the query cannot read its query", "cannot read the query")
                .replaceAll("(?m)give the sink (a )?`mode.*$", "add --mode replace, or for a folder --mode append.")
                .replaceAll(
                        "(?m)^To keep going, send rejects .*",
                        "To keep going past bad records, run the query in a pipeline with an `errors:` block.");
    }

    /**
     * Runs the query and prints its rows. They go to a scratch folder that the tasks can reach, and are shown only once the run has
     * succeeded.
     */
    private int show(Path file) throws IOException {
        Instant now = Instant.now();
        String id = RunIds.at(now);
        Validator validator = environment.validator(arguments.given());
        org.apache.hadoop.fs.Path folder = new Resources(validator.configuration()).scratch("query-" + id);
        org.apache.hadoop.fs.Path rows =
                new org.apache.hadoop.fs.Path(folder, format.equals(Optional.of("csv")) ? "rows.csv" : "rows.jsonl");
        FileSystem system = FileSystems.of(folder, validator.configuration());
        system.mkdirs(folder, new FsPermission((short) 0700));
        ProgressDisplay display = new ProgressDisplay(environment.console());
        AtomicReference<Schema> schema = new AtomicReference<>(Schema.EMPTY);
        Run run = new Run(
                id,
                now,
                QueryPipeline.of(sql, file, arguments.values(), Map.of("path", rows.toString()), tableNames()),
                validator,
                new Secrets(),
                new RunListener() {
                    @Override
                    public void note(String message) {
                        display.note(worded(message));
                    }

                    @Override
                    public void progress(List<JobProgress> jobs) {
                        display.progress(jobs);
                    }

                    @Override
                    public void planned(Pipeline pipeline, Plan plan) {
                        schema.set(pipeline.stages()
                                .get(pipeline.stages().size() - 1)
                                .shownSchema());
                    }
                });
        CountDownLatch ended = new CountDownLatch(1);
        ForegroundRun.stopAtExit(run::kill, ended, environment.console());
        try {
            RunReport report = run.execute();
            display.clear();
            if (report.status() != RunReport.Status.SUCCEEDED) {
                environment.console().message(worded(report.failure()));
                return report.invalid() ? Main.WRONG : Main.FAILED;
            }
            try (InputStream in = system.open(rows)) {
                print(
                        in,
                        requireNonNull(schema.get()),
                        requireNonNull(report.stages().get("result")).out());
            }
            return 0;
        } finally {
            system.delete(folder, true);
            ended.countDown();
        }
    }

    private void print(InputStream in, Schema schema, long count) throws IOException {
        Console console = environment.console();
        BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
        if (format.orElse("table").equals("table")) {
            RecordTable table = new RecordTable(schema);
            lines.lines()
                    .limit(MOST_SHOWN)
                    .forEach(line -> table.add((Map<?, ?>) requireNonNull(JsonValues.parse(Text.of(line)))));
            console.result(table.toString());
            if (count > MOST_SHOWN) {
                console.message("These are the first " + MOST_SHOWN + " of " + count
                        + " rows. --format csv, --format jsonl and --to give them all.");
            }
        } else if (Environment.printsToTerminal()) {
            lines.lines().forEach(console::result);
        } else {
            in.transferTo(console.out());
        }
    }
}
