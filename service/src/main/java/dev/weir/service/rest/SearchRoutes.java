package dev.weir.service.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.metadata.entity.EntityType;
import dev.weir.metadata.search.SearchPage;
import dev.weir.metadata.search.SearchRequest;
import dev.weir.service.catalog.CatalogJson;
import dev.weir.service.catalog.Catalogs;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;

/** The routes that look through all of a namespace's entities. */
record SearchRoutes(Catalogs catalogs) {

    List<Endpoint> routes() {
        return List.of(
                Endpoint.of("GET", "metadata/search", this::search),
                Endpoint.of(
                        "GET",
                        "metadata/keys",
                        request -> Reply.ok(catalogs.get().metadata().keys(request.namespace(), request.scopes()))),
                Endpoint.of(
                        "GET",
                        "metadata/tags",
                        request -> Reply.ok(catalogs.get().metadata().tags(request.namespace(), request.scopes()))));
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
        SearchPage page = catalogs.get().metadata().search(wanted);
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
