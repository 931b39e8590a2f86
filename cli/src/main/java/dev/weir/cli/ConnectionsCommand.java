package dev.weir.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.etl.text.PipelineText;
import dev.weir.service.operations.ConnectionOperations;
import dev.weir.service.operations.ServiceJson;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "connections", description = "Lists the named connections, and makes and tests them.")
final class ConnectionsCommand extends ServiceCommand implements Callable<Integer> {
    ConnectionsCommand(Environment environment) {
        super(environment);
    }

    @Override
    public Integer call() throws IOException {
        table(ServiceJson.connections(service().connections().list(caller(), namespace())), "name", "type");
        return 0;
    }

    @Command(name = "put", description = "Makes or replaces a connection from its properties, in YAML or JSON.")
    void put(@Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "FILE") Path file)
            throws IOException {
        show(
                Map.of(
                        "warnings",
                        service()
                                .connections()
                                .put(caller(), namespace(), name, PipelineText.read(file, "connection file"))),
                answer -> "");
    }

    @Command(name = "show", description = "Prints a connection's properties.")
    void print(@Parameters(paramLabel = "NAME") String name) throws IOException {
        show(service().connections().get(caller(), namespace(), name), JsonNode::toPrettyString);
    }

    @Command(name = "test", description = "Connects, and exits 1 if it cannot.")
    int test(@Parameters(paramLabel = "NAME") String name) throws IOException {
        ConnectionOperations.TestResult result = service().connections().test(caller(), namespace(), name);
        show(
                ServiceJson.tested(result),
                answer -> (result.ok() ? "Connected to " : "The test failed: ") + result.message());
        return result.ok() ? 0 : Main.FAILED;
    }

    @Command(name = "delete", description = "Removes a connection. The pipelines that name it can no longer start.")
    void delete(@Parameters(paramLabel = "NAME") String name) throws IOException {
        service().connections().delete(caller(), namespace(), name);
        showDone();
    }
}
