package dev.weir.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.event.FieldRef;
import dev.weir.api.io.ConnectionType;
import dev.weir.api.io.Connector;
import dev.weir.api.io.Connects;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import java.util.List;
import java.util.Optional;

/** The {@code write-jdbc} stage. */
public final class WriteJdbc implements Connector<WriteJdbc.Config>, Connects {
    @Stage(
            type = "write-jdbc",
            doc =
                    "Writes a table, and makes it if there is none. Tasks fill a staging table, and one transaction moves its rows once every job has succeeded.",
            example = """
                    url: jdbc:sqlite:shop.db
                    table: customers
                    mode: upsert
                    keys: [id]""")
    public record Config(
            @Property(value = Database.URL, reach = Property.Reach.ANYTHING)
            String url,

            @Property(Database.USER) Optional<String> user,

            @Property(value = Database.PASSWORD, secret = true)
            Optional<String> password,

            @Property("The table. Fields go to the columns of their names.")
            String table,

            @Property(
                    value =
                            "What happens where it exists: `create` fails, `replace` deletes its rows first, and `upsert` updates those with the same keys.",
                    fallback = "create")
            Mode mode,

            @Property(value = "The fields that `upsert` matches by, and a new table's primary key.", mayBeEmpty = true)
            List<Name> keys) {}

    /** What to do if the table already exists. */
    public enum Mode {
        CREATE,
        APPEND,
        REPLACE,
        UPSERT
    }

    @Override
    public Dataset dataset(Config config, SourceContext context) {
        return ReadJdbc.describe(
                Database.of(config.url(), config.user(), config.password(), context.zone()),
                Optional.of(config.table()),
                "table");
    }

    @Override
    public boolean sharesWithReader(String property) {
        return !property.equals("mode") && !property.equals("keys");
    }

    @Override
    public ConnectionType<?> connectionType() {
        return Database.CONNECTION;
    }

    @Override
    public StagePlan plan(Config config, StageContext context) {
        Database database = Database.of(config.url(), config.user(), config.password(), context.zone());
        Schema input = context.input();
        List<FieldRef> keys = config.keys().stream()
                .map(name -> context.field(input, name))
                .distinct()
                .toList();
        if (!keys.stream().allMatch(key -> key.path().isTopLevel())
                || (config.mode() == Mode.UPSERT && keys.isEmpty())) {
            context.error(context.locate("keys"), "needs top-level fields as its `keys`, and some for `upsert`.");
        } else if (config.mode() == Mode.UPSERT && !(database.dialect() instanceof Dialect.Upserting)) {
            context.error(context.locate("mode"), "can upsert only into PostgreSQL, SQLite, MariaDB and MySQL.");
        }
        QualifiedName.problem(config.table(), database.dialect())
                .ifPresent(problem -> context.error(context.locate("table"), problem));
        input.names().stream()
                .filter(name -> name.isEmpty()
                        || name.equalsIgnoreCase(StagingTables.ATTEMPT)
                        || name.getBytes(UTF_8).length > database.dialect().longestName())
                .forEach(name -> context.error(
                        context.locate("table"),
                        "cannot have a column called \"" + name + "\". Put a `rename` stage first."));
        return StagePlan.sink(
                new JdbcSink(
                        database,
                        config.table(),
                        config.mode(),
                        input,
                        keys.stream().map(FieldRef::slot).toList()),
                input);
    }
}
