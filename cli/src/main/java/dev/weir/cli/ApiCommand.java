package dev.weir.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;

/** A command that calls the REST API's routes in its own process, as the administrator. */
abstract class ApiCommand {
    final Environment environment;

    @CommandLine.Option(
            names = "--json",
            scope = CommandLine.ScopeType.INHERIT,
            description = "Prints JSON, as the REST API does.")
    boolean json;

    ApiCommand(Environment environment) {
        this.environment = environment;
    }

    /** A request to a path in the namespace. */
    Client.Request call(String method, String... path) throws IOException {
        return environment.client().inNamespace(method, List.of(path));
    }

    /** Prints an answer as JSON if that was asked for, and else as the text that a function makes of it. */
    void show(JsonNode answer, Function<JsonNode, String> text) {
        answer.path("warnings").forEach(warning -> environment.console().message(warning.asText()));
        String shown = json ? answer.toString() : text.apply(answer);
        if (!shown.isEmpty()) {
            environment.console().result(shown);
        }
    }

    /** @param columns each a heading, then {@code =} and a JSON pointer where the member has another name */
    void table(JsonNode rows, String... columns) {
        table(rows, ApiCommand::cell, columns);
    }

    /** @param cell how a value is shown */
    void table(JsonNode rows, Function<JsonNode, String> cell, String... columns) {
        show(rows, all -> all.isEmpty() ? "There are none." : tabulate(all, cell, columns));
    }

    static String tabulate(Iterable<JsonNode> rows, String... columns) {
        return tabulate(rows, ApiCommand::cell, columns);
    }

    static String tabulate(Iterable<JsonNode> rows, Function<JsonNode, String> cell, String... columns) {
        TextTable table = new TextTable(columns.length);
        table.row(Stream.of(columns).map(column -> column.split("=")[0]).toArray(String[]::new));
        rows.forEach(row -> table.row(Stream.of(columns)
                .map(column -> TextTable.oneLine(
                        cell.apply(row.at(column.contains("=") ? column.split("=")[1] : "/" + column))))
                .toArray(String[]::new)));
        return table.toString();
    }

    /** A time is cut to the second. */
    static String cell(JsonNode value) {
        return value.isObject()
                ? value.properties().stream()
                        .map(each -> each.getKey() + "=" + cell(each.getValue()))
                        .collect(Collectors.joining(" "))
                : value.isArray()
                        ? java.util.stream.StreamSupport.stream(value.spliterator(), false)
                                .map(ApiCommand::cell)
                                .collect(Collectors.joining(","))
                        : value.asText().replaceFirst("^([0-9-]{10}T[0-9:]{8})\\.[0-9]+Z$", "$1Z");
    }
}
