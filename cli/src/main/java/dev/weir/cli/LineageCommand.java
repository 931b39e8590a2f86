package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.EntityType;
import dev.weir.metadata.lineage.DatasetGraph;
import dev.weir.metadata.lineage.FieldLineage;
import dev.weir.metadata.lineage.LineageWindow;
import dev.weir.service.catalog.CatalogJson;
import dev.weir.service.operations.EntityOperations;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "lineage",
        description = "Shows where a dataset or one of its fields comes from, and what is made from it.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class LineageCommand implements Callable<Integer> {
    private final Environment environment;

    @CommandLine.Parameters(paramLabel = "DATASET", description = "Its name, or streams/NAME.")
    private String dataset;

    @CommandLine.Option(
            names = "--field",
            paramLabel = "NAME",
            description = "Follows one field, as the pipelines last ran.")
    private Optional<String> field = Optional.empty();

    @CommandLine.Option(
            names = "--start",
            paramLabel = "TIME",
            description = "Only runs from then on: seconds since 1970, or such as now-7d.")
    private String start = "";

    @CommandLine.Option(names = "--end", paramLabel = "TIME", description = "Only runs up to then.")
    private String end = "";

    @CommandLine.Option(names = "--levels", paramLabel = "N", description = "How many pipelines away; 10 by default.")
    private Optional<Integer> levels = Optional.empty();

    @CommandLine.Option(names = "--mermaid", description = "Prints a Mermaid flowchart.")
    private boolean mermaid;

    @CommandLine.Option(names = "--json", description = "Prints JSON, as the REST API does.")
    private boolean json;

    LineageCommand(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() throws IOException {
        EntityId data = MetadataCommand.entity(environment.namespace(), dataset);
        if (data.type() != EntityType.DATASET && data.type() != EntityType.STREAM) {
            throw new UserException("Lineage starts from a dataset or a stream.");
        } else if (json && mermaid) {
            throw new UserException("Choose --json or --mermaid.");
        } else if (field.isPresent() && (levels.isPresent() || !start.isEmpty() || !end.isEmpty())) {
            throw new UserException(
                    "A field's lineage is always whole and current, so it takes no --start, --end or --levels.");
        }
        LineageWindow window = LineageWindow.parse(start, end, levels.orElse(LineageWindow.DEFAULT_LEVELS));
        EntityOperations entities = environment.service().entities();
        if (field.isPresent()) {
            FieldLineage lineage = entities.lineage(environment.caller(), data, field.get());
            print(CatalogJson.lineage(lineage), LineageGraph.of(lineage));
        } else {
            EntityOperations.Lineage lineage = entities.lineage(environment.caller(), data, window);
            DatasetGraph graph = lineage.graph();
            print(lineage.json(), LineageGraph.of(data, graph));
            if (graph.truncated()) {
                environment
                        .console()
                        .message("There are more pipelines past these " + window.levels()
                                + " levels. --levels shows more.");
            }
        }
        return 0;
    }

    private void print(Object asJson, LineageGraph graph) {
        if (json) {
            environment.console().json(asJson);
        } else {
            environment.console().result(mermaid ? graph.mermaid() : graph.trees());
        }
    }
}
