package dev.weir.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.metadata.entity.EntityType;
import dev.weir.metadata.search.SearchPage;
import dev.weir.metadata.search.SearchRequest;
import dev.weir.service.catalog.CatalogJson;
import dev.weir.service.operations.MetadataOperations;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;

/** The routes that look through all of a namespace's entities. */
record SearchRoutes(MetadataOperations metadata) {
    List<Endpoint> routes() {
        return List.of(
                RouteSpec.get("metadata/search", "Searches the catalog. A Link header leads to the next page.")
                        .parameters("query", "target", "details", "limit", "cursor")
                        .answer("SearchResult[]")
                        .to(this::search),
                RouteSpec.get("metadata/keys", "Lists the keys in use.")
                        .parameters("scope")
                        .answer("Texts")
                        .to(request ->
                                Reply.ok(metadata.keys(request.caller(), request.namespace(), request.scopes()))),
                RouteSpec.get("metadata/tags", "Lists the tags in use.")
                        .parameters("scope")
                        .answer("Texts")
                        .to(request ->
                                Reply.ok(metadata.tags(request.caller(), request.namespace(), request.scopes()))));
    }

    private Reply search(Request request) throws IOException {
        String namespace = request.namespace();
        String target = request.parameter("target").isEmpty() ? "all" : request.parameter("target");
        SearchRequest wanted = new SearchRequest(
                namespace,
                request.parameter("query"),
                SearchRequest.target(target),
                request.number("limit", SearchRequest.DEFAULT_LIMIT),
                request.parameter("cursor"));
        SearchPage page = metadata.search(request.caller(), wanted);
        boolean details = request.flag("details");
        Reply reply = Reply.ok(page.hits().stream()
                .map(hit -> details ? CatalogJson.hit(hit) : hit.entity().name())
                .toList());
        return page.next()
                .map(cursor -> reply.with(
                        "Link",
                        "</v3/namespaces/" + namespace + "/metadata/search?query="
                                + URLEncoder.encode(wanted.query(), UTF_8) + "&target="
                                + wanted.target().map(EntityType::toString).orElse("all")
                                + "&limit=" + wanted.limit() + "&details=" + details + "&cursor=" + cursor
                                + ">; rel=\"next\""))
                .orElse(reply);
    }
}
