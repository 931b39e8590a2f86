package dev.weir.transforms.query;

import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Selective;
import dev.weir.api.plugin.ShippedFile;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.Steps;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.syntax.QueryParser;
import dev.weir.expressions.syntax.SyntaxException;
import dev.weir.transforms.relational.Lowering;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;

/** The {@code query} stage. */
public final class QueryStage implements Selective<QueryStage.Config> {

    /** The stack size of the planning thread. Planning is recursive, and a query at the size limits needs more than the default stack. */
    private static final long STACK_BYTES = 64 << 20;

    @Stage(
            type = "query",
            inputs = Stage.Inputs.ANY,
            doc = "Runs a SQL query. Each input is a table under its stage's name.",
            example = """
                    from: [orders, customers]
                    sql: |
                      select c.country, sum(o.total) as takings
                      from orders o join customers c on o.customer_id = c.id
                      group by c.country""")
    public record Config(
            @Property("The query. Its parameters are bound as values.")
            Optional<Expression> sql,

            @Property(
                    reach = Property.Reach.LOCAL_FILE,
                    value = "A file on the local disk that holds the query, in the place of `sql`.")
            Optional<String> file,

            @Property(value = "More names for tables, each with the input that it stands for.", mayBeEmpty = true)
            Map<Name, Name> tables,

            @Property(
                    reach = Property.Reach.ANYTHING,
                    value =
                            "Where a name such as `sales.orders` that is no input is looked up, as `read-table` does. By default, the metastore in `hive-site.xml`.")
            Optional<String> metastore,

            @Property("Or a named connection of the type `metastore`.")
            Optional<String> connection) {}

    @Override
    public StagePlan plan(Config config, StageContext context) throws IOException {
        List<ShippedFile> files = config.sql().isEmpty() && config.file().isPresent()
                ? List.of(ShippedFile.of(config.file().get()))
                : List.of();
        Expression text = textOf(config, context);
        FutureTask<StagePlan> planning = new FutureTask<>(() -> plan(text, config, files, context));
        new Thread(null, planning, "weir-query", STACK_BYTES).start();
        try {
            return planning.get();
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted while a query was planned");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException unchecked
                    ? unchecked
                    : new IllegalStateException(e.getCause());
        }
    }

    private static Expression textOf(Config config, StageContext context) throws IOException {
        if (config.sql().isPresent() == config.file().isPresent()) {
            throw new UserException("needs its query in either `sql` or `file`.");
        } else if (config.sql().isPresent()) {
            return config.sql().get();
        }
        Path file = Path.of(config.file().orElseThrow());
        if (Files.size(file) > 4L * QueryParser.MAX_CHARACTERS) {
            throw new UserException(
                    "has a query that is longer than the limit of " + QueryParser.MAX_CHARACTERS + " characters.");
        }
        try {
            String text = Files.readString(file).replaceFirst("^\uFEFF", "");
            return new Expression(
                    text, context.locate("file").naming(file.getFileName().toString(), text));
        } catch (CharacterCodingException e) {
            throw new UserException("cannot read " + file + ", which is not UTF-8 text. Save it as UTF-8.", e);
        }
    }

    private static StagePlan plan(Expression text, Config config, List<ShippedFile> files, StageContext stage)
            throws IOException {
        Map<String, Integer> tables = InputTables.of(config.tables(), stage);
        QueryContext context = new QueryContext(text, stage, tables);
        BoundQuery rows = BoundQuery.unknown();
        try {
            QueryParser.Parsed parsed = QueryParser.parse(text.text());
            InputTables.addFromMetastore(parsed.tables(), config, tables, context);
            rows = new QueryBinder(context).bind(parsed.query(), EnclosingScope.NONE);
            warnOfUnusedInputs(parsed, context);
        } catch (SyntaxException e) {
            stage.error(e.locateIn(text), "cannot read its query: " + e.getMessage());
        }
        Schema schema = VisibleColumns.of("", rows).tables().get(0).schema();
        return new Steps(
                        Lowering.plan(
                                rows.relation(), rows.columns(), schema, context.pool(), stage.locate("sql"), stage),
                        files)
                .plan();
    }

    private static void warnOfUnusedInputs(QueryParser.Parsed parsed, QueryContext context) {
        List<OptionalInt> used = parsed.tables().stream()
                .map(table -> InputTables.find(table.name().text(), context.tables()))
                .toList();
        for (int input = 0;
                input < context.stage().inputPorts().size() && !used.contains(OptionalInt.empty());
                input++) {
            if (!used.contains(OptionalInt.of(input))) {
                context.stage()
                        .warning(
                                context.stage().locate("from"),
                                "does not use \"" + context.stage().inputPorts().get(input)
                                        + "\" in its query, so those records go nowhere.");
            }
        }
    }

    @Override
    public Predicate<Event> mayKeep(Config config, Schema known, StageContext context) {
        String input = context.inputNames().get(0);
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.add(input);
        config.tables().forEach((name, stage) -> names.add(stage.text().equals(input) ? name.text() : input));
        try {
            Expression text = textOf(config, context);
            return new PartitionFilter(QueryParser.parse(text.text()), text, known, context)
                    .mayKeep(table -> names.contains(table.name().text()));
        } catch (SyntaxException | UserException | IOException e) {
            // The error is reported when the stage is planned. Until then, keep every record.
            return event -> true;
        }
    }

    @Override
    public boolean passesRecordsOn() {
        return false;
    }
}
