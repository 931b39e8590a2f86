package dev.weir.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.Service;
import dev.weir.service.access.Caller;
import dev.weir.service.operations.ServiceJson;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;

/** A command that calls operations of the service, and prints their results as text or as JSON. */
abstract class ServiceCommand {
    final Environment environment;

    @CommandLine.Option(
            names = "--json",
            scope = CommandLine.ScopeType.INHERIT,
            description = "Prints JSON, as the REST API does.")
    boolean json;

    ServiceCommand(Environment environment) {
        this.environment = environment;
    }

    Service service() {
        return environment.service();
    }

    Caller caller() {
        return environment.caller();
    }

    String namespace() throws IOException {
        return environment.namespace();
    }

    EntityId app(String name) throws IOException {
        return EntityId.app(namespace(), name);
    }

    /** @param result a JSON node, or plain Java values such as maps, lists and strings */
    static JsonNode toJson(Object result) {
        return result instanceof JsonNode node
                ? node
                : JavaValues.toJsonNode(JsonValues.parse(JsonWriter.toText(JavaValues.fromJava(result))));
    }

    /** Reports an operation that has no result. It prints something only with {@code --json}. */
    void showDone() {
        show(Map.of(), answer -> "");
    }

    /** Prints a pipeline. If the output is not a terminal and {@code --json} is not given, the text is exactly as it was written. */
    void showPipeline(PipelineText text) throws IOException {
        environment.console().verbatim(json ? toJson(ServiceJson.pipeline(text)) + "\n" : text.text());
    }

    /** Prints an answer as JSON if that was asked for, and else as the text that a function makes of it. */
    void show(Object result, Function<JsonNode, String> text) {
        JsonNode answer = toJson(result);
        answer.path("warnings").forEach(warning -> environment.console().message(warning.asText()));
        String shown = json ? answer.toString() : text.apply(answer);
        if (!shown.isEmpty()) {
            environment.console().result(shown);
        }
    }

    /**
     * @param columns the column headings. Each names a JSON member, or is followed by {@code =} and a JSON pointer to the column's
     *     value
     */
    void table(Object rows, String... columns) {
        table(rows, ServiceCommand::cell, columns);
    }

    /** @param cell how a value is shown */
    void table(Object rows, Function<JsonNode, String> cell, String... columns) {
        show(rows, all -> all.isEmpty() ? "There are none." : tabulate(all, cell, columns));
    }

    static String tabulate(Iterable<JsonNode> rows, String... columns) {
        return tabulate(rows, ServiceCommand::cell, columns);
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

    /** Formats a JSON value as a table cell. A time is cut to the second. */
    static String cell(JsonNode value) {
        return value.isObject()
                ? value.properties().stream()
                        .map(each -> each.getKey() + "=" + cell(each.getValue()))
                        .collect(Collectors.joining(" "))
                : value.isArray()
                        ? java.util.stream.StreamSupport.stream(value.spliterator(), false)
                                .map(ServiceCommand::cell)
                                .collect(Collectors.joining(","))
                        : value.asText().replaceFirst("^([0-9-]{10}T[0-9:]{8})\\.[0-9]+Z$", "$1Z");
    }
}
