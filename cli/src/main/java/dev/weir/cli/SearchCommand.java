package dev.weir.cli;

import dev.weir.metadata.search.SearchPage;
import dev.weir.metadata.search.SearchRequest;
import dev.weir.service.catalog.CatalogJson;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine;

@CommandLine.Command(
        name = "search",
        description = "Searches the catalog's names, properties, tags and fields.",
        footer = {
            "",
            "Examples: orders, 'owner: data*', tags:pii, 'price: decimal', '\"late flights\"', 'eu OR uk', '*'"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SearchCommand implements Callable<Integer> {
    private static final int SHOWN_MATCHES = 3;

    private final Environment environment;

    @CommandLine.Parameters(paramLabel = "QUERY", arity = "1..*", description = "An entity must match all the words.")
    private List<String> words;

    @CommandLine.Option(
            names = "--target",
            paramLabel = "KIND",
            description = "app, program, dataset, stream, view, artifact or all.")
    private String target = "all";

    @CommandLine.Option(names = "--limit", paramLabel = "N", description = "The most hits to show; 100 by default.")
    private int limit = SearchRequest.DEFAULT_LIMIT;

    @CommandLine.Option(names = "--cursor", paramLabel = "TEXT", description = "Goes on where an earlier page ended.")
    private String cursor = "";

    @CommandLine.Option(names = "--json", description = "Prints the hits as a JSON list.")
    private boolean json;

    SearchCommand(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() throws IOException {
        SearchRequest request = new SearchRequest(
                environment.namespace(), String.join(" ", words), SearchRequest.target(target), limit, cursor);
        SearchPage page = environment.service().metadata().search(environment.caller(), request);
        Console console = environment.console();
        if (json) {
            console.json(page.hits().stream().map(CatalogJson::hit).toList());
        } else if (page.hits().isEmpty()) {
            console.message("Nothing matches.");
        } else {
            TextTable table = new TextTable(2);
            page.hits()
                    .forEach(hit -> table.row(
                            hit.entity().toString(),
                            hit.matches().stream()
                                    .limit(SHOWN_MATCHES)
                                    .map(match -> TextTable.cut(match.key() + ": " + match.value()))
                                    .collect(Collectors.joining("; "))));
            console.result(table.toString());
        }
        page.next().ifPresent(next -> console.message("There are more. Add --cursor " + next + " for the next page."));
        return 0;
    }
}
