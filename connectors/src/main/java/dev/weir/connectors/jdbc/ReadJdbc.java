package dev.weir.connectors.jdbc;

import dev.weir.api.UserException;
import dev.weir.api.io.ConnectionType;
import dev.weir.api.io.Connector;
import dev.weir.api.io.Connects;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.SourceContext;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.values.Suggestions;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The {@code read-jdbc} stage. */
public final class ReadJdbc implements Connector<ReadJdbc.Config>, Connects {
    private static final int MAX_SPLITS = 1000;

    @Stage(
            type = "read-jdbc",
            inputs = Stage.Inputs.NONE,
            doc = "Reads a table or a query's result, in parallel if asked, and only what is new if asked.",
            example = """
                    url: jdbc:postgresql://db/shop
                    user: etl
                    password: ${secret:shop}
                    query: select * from orders where placed < ${run:date}
                    split-by: id""")
    public record Config(
            @Property(value = Database.URL, reach = Property.Reach.ANYTHING)
            String url,

            @Property(Database.USER) Optional<String> user,

            @Property(value = Database.PASSWORD, secret = true)
            Optional<String> password,

            @Property("The table to read.") Optional<String> table,

            @Property("Or a query, whose parameters are bound as values.")
            Optional<Expression> query,

            @Property(
                    value = "Other types for some columns. A row with a value that does not fit is rejected.",
                    mayBeEmpty = true)
            Map<String, Type> schema,

            @Property("A column of numbers, dates or timestamps by whose ranges tasks share the rows.")
            Optional<Name> splitBy,

            @Property(value = "How many tasks, and so connections, share them.", fallback = "4")
            long splits,

            @Property(
                    "A column whose values grow, such as an id or a time of change. Each run reads the rows that no published run has read.")
            Optional<Name> incremental,

            @Property(
                    reach = Property.Reach.FILES,
                    value =
                            "The file that keeps how far the column has been read. It is published with the run's outputs; delete it to read everything again.")
            Optional<String> mark,

            @Property(
                    value =
                            "The columns by which `incremental` knows a row again after an edit. By default they are the table's primary key.",
                    mayBeEmpty = true)
            List<Name> keys,

            @Property(
                    value =
                            "How many of the newest rows `incremental` reads again, to find those that committed late. At most 40,000.",
                    fallback = "10000")
            long overlap) {}

    @Override
    public Dataset dataset(Config config, SourceContext context) {
        Database database = Database.of(config.url(), config.user(), config.password(), context.zone());
        return describe(database, config.table(), config.query().isPresent() ? "query" : "table");
    }

    static Dataset describe(Database database, Optional<String> table, String namedBy) {
        return new Dataset(
                namedBy,
                database.shown() + table.map(name -> "/" + name).orElse(""),
                Map.of("format", "table"),
                Optional.of(
                        new SourceDefinition("read-jdbc", Map.of("url", SourceDefinition.literal(database.url())))));
    }

    /** Excludes the properties of incremental reading, since a dataset is the whole table and not the part that is new to one reader. */
    @Override
    public boolean sharesWithReader(String property) {
        return !Set.of("incremental", "mark", "keys", "overlap").contains(property);
    }

    @Override
    public ConnectionType<?> connectionType() {
        return Database.CONNECTION;
    }

    @Override
    public StagePlan plan(Config config, StageContext stage) throws IOException {
        SourceContext context = (SourceContext) stage;
        Database database = Database.of(config.url(), config.user(), config.password(), context.zone());
        if (config.table().isPresent() == config.query().isPresent()) {
            throw new UserException("needs a `table` or a `query`, and not both.");
        } else if (config.incremental().isPresent() != config.mark().isPresent()) {
            throw new UserException(
                    "needs `incremental` and `mark` together: the column, and a file that keeps how far it has been read.");
        } else if (config.splits() < 1 || config.splits() > MAX_SPLITS) {
            throw new UserException("needs 1 to " + MAX_SPLITS + " as its splits.");
        } else if (config.overlap() < 1 || config.overlap() > Overlap.MOST_ROWS) {
            throw new UserException("needs 1 to " + Overlap.MOST_ROWS + " as its overlap.");
        } else if (!config.keys().isEmpty() && config.incremental().isEmpty()) {
            throw new UserException("uses `keys` only with `incremental`.");
        }
        Optional<String> problem = config.table().flatMap(table -> QualifiedName.problem(table, database.dialect()));
        if (problem.isPresent()) {
            throw new UserException(problem.get());
        }
        Optional<Sql> query = config.query().map(text -> Sql.bind(text, database.dialect(), context));
        return database.with(Session.Purpose.READ, context.configuration(), session -> {
            SourceRows rows = query.isPresent()
                    ? SourceRows.ofQuery(query.get(), session)
                    : SourceRows.ofTable(config.table().orElseThrow(), session);
            JdbcSource.Reading reading = reading(config, rows, context);
            if (config.incremental().isEmpty()) {
                return StagePlan.of(new JdbcSource(rows, reading), reading.schema(), new FieldFlow());
            }
            String column = column(reading.schema(), config.incremental().get());
            Mark mark = Mark.read(config.mark().orElseThrow(), config.table().orElse(""), column, context);
            List<String> key = config.keys().stream()
                    .map(name -> column(reading.schema(), name))
                    .toList();
            if (key.isEmpty()) {
                key = query.isPresent()
                        ? TableKeys.ofQuery(query.get(), column, session)
                        : TableKeys.ofTable(config.table().orElseThrow(), column, session);
            }
            RowIdentity identity =
                    RowIdentity.of(rows, column, reading.schema().names().containsAll(key) ? key : List.of());
            return StagePlan.of(
                    new IncrementalSource(rows, reading, mark, identity, (int) config.overlap()),
                    reading.schema(),
                    new FieldFlow());
        });
    }

    private static JdbcSource.Reading reading(Config config, SourceRows rows, SourceContext context) {
        Schema stored = JdbcColumn.schema(rows.columns());
        Map<String, Type> types = new HashMap<>();
        config.schema()
                .forEach((name, type) -> types.put(column(stored, new Name(name, context.locate("schema"))), type));
        BooleanGuesses booleans = BooleanGuesses.of(rows, types.keySet(), context.learned());
        booleans.guessed().forEach(name -> types.put(name, Type.BOOLEAN));
        Schema schema = stored;
        for (Map.Entry<String, Type> type : types.entrySet()) {
            schema = schema.with(new Field(type.getKey(), type.getValue()));
        }
        Optional<String> splitBy = config.splitBy().map(name -> column(stored, name));
        return new JdbcSource.Reading(
                schema, booleans, splitBy.orElse(""), splitBy.isPresent() ? (int) config.splits() : 1);
    }

    private static String column(Schema stored, Name name) {
        if (stored.find(name.text()) < 0) {
            throw new UserException(
                    "gets no column \"" + name.text() + "\"." + Suggestions.hint(name.text(), stored.names()));
        }
        return stored.field(stored.find(name.text())).name();
    }
}
