package dev.weir.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.UserException;
import dev.weir.etl.config.Durations;
import dev.weir.lake.iceberg.IcebergTable;
import dev.weir.lake.stage.TableFinder;
import dev.weir.lake.table.LakeTable;
import dev.weir.lake.table.Locations;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "table",
        description =
                "Shows a table, and looks after an Iceberg one. TABLE is its path, its name in a metastore, or its dataset's name.")
final class TableCommand extends ServiceCommand {
    private static final ObjectMapper JSON = new ObjectMapper();

    @Option(
            names = "--metastore",
            scope = CommandLine.ScopeType.INHERIT,
            paramLabel = "URI",
            description = "The metastore or the REST catalog that has the table.")
    private Optional<String> metastore = Optional.empty();

    @Option(
            names = "--connection",
            scope = CommandLine.ScopeType.INHERIT,
            paramLabel = "NAME",
            description = "Or a named connection to it.")
    private Optional<String> connection = Optional.empty();

    TableCommand(Environment environment) {
        super(environment);
    }

    private interface Work {
        void run(LakeTable table) throws IOException;
    }

    /** Finds a table and does some work on it. A table's error messages are worded to follow a subject, so "Weir" is put before them. */
    private void with(String name, Work work) throws IOException {
        try {
            work.run(new TableFinder(environment.configuration(), Locations.Guard.NONE)
                    .find(new TableNames(environment, metastore, connection).addressOf(name)));
        } catch (UserException e) {
            throw new UserException("Weir " + e.reason(), e);
        }
    }

    private static IcebergTable iceberg(LakeTable table) {
        if (table instanceof IcebergTable iceberg) {
            return iceberg;
        }
        throw new UserException("can do that only for an Iceberg table.");
    }

    private void say(String done) {
        show(JSON.createObjectNode().put("message", done), answer -> done);
    }

    @Command(name = "show", description = "Shows a table's kind, place, partitioning and columns.")
    void describe(@Parameters(paramLabel = "TABLE") String name) throws IOException {
        with(name, table -> {
            LakeTable.Description description = table.describe();
            ObjectNode answer = JSON.valueToTree(description.facts());
            TextTable facts = new TextTable(2);
            answer.properties().forEach(fact -> facts.row(fact.getKey(), TextTable.oneLine(cell(fact.getValue()))));
            ArrayNode columns = answer.putArray("columns");
            description
                    .columns()
                    .forEach(column -> columns.addObject()
                            .put("name", column.name())
                            .put("type", column.type().toString())
                            .put("required", column.required()));
            show(answer, unused -> facts + "\n\n" + tabulate(columns, "column=/name", "type", "required"));
        });
    }

    /** Times keep their fractions, so that each one finds its own snapshot in an {@code as-of}. */
    @Command(name = "history", description = "Lists a table's snapshots, the oldest first.")
    void history(@Parameters(paramLabel = "TABLE") String name) throws IOException {
        with(
                name,
                table -> table(
                        JSON.valueToTree(iceberg(table).history()),
                        JsonNode::asText,
                        "snapshot",
                        "time",
                        "operation",
                        "added",
                        "removed",
                        "run",
                        "state"));
    }

    @Command(
            name = "compact",
            description = "Writes small files, and those with deleted rows, anew as few large ones. No row changes.")
    void compact(@Parameters(paramLabel = "TABLE") String name) throws IOException {
        with(name, table -> say(iceberg(table).compact()));
    }

    @Command(name = "expire", description = "Removes old snapshots, and the files that only they use.")
    void expire(
            @Parameters(paramLabel = "TABLE") String name,
            @Option(
                            names = "--older-than",
                            paramLabel = "TIME",
                            defaultValue = "7d",
                            description = "Only those older than this; 7d by default.")
                    String olderThan,
            @Option(
                            names = "--keep",
                            paramLabel = "N",
                            defaultValue = "1",
                            description = "How many of the latest stay however old they are; 1 by default.")
                    int kept)
            throws IOException {
        Duration age = Durations.parse(olderThan)
                .orElseThrow(() -> new UserException("--older-than needs " + Durations.RULE + "."));
        if (kept < 1) {
            throw new UserException("--keep needs 1 or more.");
        }
        with(name, table -> say(iceberg(table).expire(age, kept)));
    }

    @Command(name = "rollback", description = "Makes an earlier snapshot the current one.")
    void rollBack(
            @Parameters(paramLabel = "TABLE") String name,
            @Option(
                            names = {"--to", "--snapshot"},
                            required = true,
                            paramLabel = "SNAPSHOT",
                            description = "Its id, from `weir table history`.")
                    long snapshot)
            throws IOException {
        with(name, table -> say(iceberg(table).rollBack(snapshot)));
    }
}
