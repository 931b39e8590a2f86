package dev.weir.server;

import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.Metadata;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.service.catalog.CatalogJson;
import dev.weir.service.operations.MetadataOperations;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The routes of the properties and the tags of each kind of entity. */
record MetadataRoutes(MetadataOperations metadata) {
    private static final int DEFAULT_HISTORY = 100;

    List<Endpoint> routes() {
        List<Endpoint> routes = new ArrayList<>();
        for (String path : EntityPaths.ALL) {
            routes.addAll(queries(path));
            routes.addAll(changes(path));
        }
        EntityPaths.PROGRAMS.forEach(path ->
                routes.add(RouteSpec.get(path + "/runs/{run}/metadata", "Gives the metadata as it was at a run.")
                        .answer("Metadata[]")
                        .to(EntityPaths.asking(path, this::atRun))));
        return routes;
    }

    private List<Endpoint> queries(String path) {
        return List.of(
                RouteSpec.get(path + "/metadata", "Gives each scope.")
                        .parameters("scope")
                        .answer("Metadata[]")
                        .to(EntityPaths.asking(path, this::scopes)),
                RouteSpec.get(path + "/metadata/history", "Gives the versions, newest first.")
                        .parameters("scope", "until", "limit")
                        .answer("Metadata[]")
                        .to(EntityPaths.asking(path, this::history)),
                RouteSpec.get(path + "/metadata/properties", "Gives the properties. The user's value wins.")
                        .parameters("scope")
                        .answer("Properties")
                        .to(EntityPaths.asking(
                                path,
                                (entity, request) -> merged(entity, request).properties())),
                RouteSpec.get(path + "/metadata/tags", "Gives the tags.")
                        .parameters("scope")
                        .answer("Texts")
                        .to(EntityPaths.asking(
                                path,
                                (entity, request) -> merged(entity, request).tags())),
                RouteSpec.get(path + "/metadata/properties/{key}", "Gives one property.")
                        .parameters("scope")
                        .answer("Properties")
                        .to(EntityPaths.asking(path, this::property)));
    }

    private List<Endpoint> changes(String path) {
        return List.of(
                RouteSpec.post(path + "/metadata/properties", "Sets user properties.")
                        .body("Properties")
                        .to(ofUserScope(
                                path,
                                (entity, request) ->
                                        metadata.setProperties(request.caller(), entity, request.texts()))),
                RouteSpec.post(path + "/metadata/tags", "Adds user tags.")
                        .body("Texts")
                        .to(ofUserScope(
                                path,
                                (entity, request) -> metadata.addTags(request.caller(), entity, request.textList()))),
                RouteSpec.delete(path + "/metadata", "Removes all user metadata.")
                        .to(ofUserScope(path, (entity, request) -> metadata.clear(request.caller(), entity))),
                RouteSpec.delete(path + "/metadata/properties", "Removes all user properties.")
                        .to(ofUserScope(path, (entity, request) -> metadata.clearProperties(request.caller(), entity))),
                RouteSpec.delete(path + "/metadata/properties/{key}", "Removes a user property.")
                        .to(ofUserScope(
                                path,
                                (entity, request) ->
                                        metadata.removeProperty(request.caller(), entity, request.part("key")))),
                RouteSpec.delete(path + "/metadata/tags", "Removes all user tags.")
                        .to(ofUserScope(path, (entity, request) -> metadata.clearTags(request.caller(), entity))),
                RouteSpec.delete(path + "/metadata/tags/{tag}", "Removes a user tag.")
                        .to(ofUserScope(
                                path,
                                (entity, request) ->
                                        metadata.removeTag(request.caller(), entity, request.part("tag")))));
    }

    private static Endpoint.Handler ofUserScope(String path, EntityPaths.Change change) {
        return EntityPaths.changing(path, (entity, request) -> {
            if (!request.scopes().contains(MetadataScope.USER)) {
                throw new HttpException(400, "Only Weir writes the system scope.");
            }
            change.make(entity, request);
        });
    }

    private Object scopes(EntityId entity, Request request) throws IOException {
        return metadata.get(request.caller(), entity, request.scopes()).stream()
                .map(CatalogJson::scope)
                .toList();
    }

    private Object history(EntityId entity, Request request) throws IOException {
        return metadata
                .history(
                        request.caller(),
                        entity,
                        request.scopes(),
                        request.time("until"),
                        request.number("limit", DEFAULT_HISTORY))
                .stream()
                .map(CatalogJson::withTime)
                .toList();
    }

    private Object atRun(EntityId program, Request request) throws IOException {
        return metadata.atRun(request.caller(), program, request.part("run")).stream()
                .map(CatalogJson::withPath)
                .toList();
    }

    private Metadata merged(EntityId entity, Request request) throws IOException {
        return metadata.merged(request.caller(), entity, request.scopes());
    }

    private Object property(EntityId entity, Request request) throws IOException {
        String key = request.part("key");
        return Optional.ofNullable(merged(entity, request).properties().get(key))
                .map(value -> Map.of(key, value))
                .orElseThrow(() -> new HttpException(404, entity + " has no such property."));
    }
}
