package dev.weir.service.rest;

import dev.weir.metadata.Catalog;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.Metadata;
import dev.weir.metadata.entity.MetadataRecord;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.metadata.lineage.LineageWindow;
import dev.weir.service.catalog.CatalogJson;
import dev.weir.service.catalog.Entities;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The routes that make, show and delete entities other than apps, and those under each entity. */
final class EntityRoutes {
    /** The path of each kind of entity, whose {@code {names}} are the parts of its id. */
    static final List<String> PATHS = List.of(
            "apps/{app}",
            "apps/{app}/workflows/{program}",
            "apps/{app}/mapreduce/{program}",
            "datasets/{dataset}",
            "streams/{stream}",
            "streams/{stream}/views/{view}",
            ArtifactRoutes.ONE);

    private static final int DEFAULT_HISTORY = 100;

    private final Entities entities;

    EntityRoutes(Entities entities) {
        this.entities = entities;
    }

    private interface Handler<T> {
        T handle(EntityId entity, Request request) throws IOException;
    }

    private interface Edit {
        UnaryOperator<Metadata> of(Request request);
    }

    List<Endpoint> routes() {
        List<Endpoint> routes = new ArrayList<>();
        for (String path : PATHS) {
            Routes at = new Routes(path, routes);
            boolean isProgram = path.endsWith("{program}");
            boolean isApp = path.equals(AppRoutes.APP);
            if (!isApp) {
                at.add("GET", "", (entity, request) -> entities.definition(entity));
            }
            if (isProgram) {
                at.add(
                        "GET",
                        "/runs/{run}/metadata",
                        (entity, request) -> catalog().atRun(entity, request.part("run")).stream()
                                .map(CatalogJson::withPath)
                                .toList());
            } else if (!isApp && !path.equals(ArtifactRoutes.ONE)) {
                at.add("DELETE", "", (entity, request) -> {
                    entities.delete(entity, request.caller());
                    return Map.of();
                });
            }
            if (!isProgram && !isApp && !path.equals(ArtifactRoutes.ONE)) {
                at.add(
                        "PUT",
                        "",
                        (entity, request) -> Map.of(
                                "path",
                                entity.path(),
                                "warnings",
                                entities.declare(entity, request.definition(), request.caller())));
                addOwner(at);
            }
            if (path.equals("datasets/{dataset}") || path.equals("streams/{stream}")) {
                addLineage(at);
            }
            addMetadata(at);
        }
        return routes;
    }

    private Catalog catalog() throws IOException {
        return entities.service().catalogs().get();
    }

    private void addOwner(Routes at) {
        at.add(
                "GET",
                "/owner",
                (entity, request) -> Map.of("owner", catalog().ownership(entity).owner()));
        at.addRoute("PUT", "/owner", (entity, request) -> {
            String owner = request.object().only("owner").text("owner");
            entities.setOwner(entity, owner, request.caller());
            return Reply.ok(Map.of("owner", owner)).auditedAs("given to " + owner);
        });
    }

    private void addLineage(Routes at) {
        at.add(
                "GET",
                "/lineage",
                (entity, request) -> CatalogJson.lineage(
                        catalog()
                                .lineage(
                                        entity,
                                        LineageWindow.parse(
                                                request.parameter("start"),
                                                request.parameter("end"),
                                                request.number("maxLevels", LineageWindow.DEFAULT_LEVELS))),
                        catalog().metadata()));
        at.add(
                "GET",
                "/lineage/fields/{field}",
                (entity, request) -> CatalogJson.lineage(catalog().lineage(entity, request.part("field"))));
    }

    private void addMetadata(Routes at) {
        at.add(
                "GET",
                "/metadata",
                (entity, request) -> records(entity, request).stream()
                        .map(CatalogJson::scope)
                        .toList());
        at.add(
                "GET",
                "/metadata/history",
                (entity, request) -> catalog()
                        .metadata()
                        .history(
                                entity,
                                request.scopes(),
                                request.time("until").orElse(Instant.ofEpochMilli(Long.MAX_VALUE)),
                                request.number("limit", DEFAULT_HISTORY))
                        .stream()
                        .map(CatalogJson::withTime)
                        .toList());
        at.add(
                "GET",
                "/metadata/properties",
                (entity, request) -> merged(entity, request).properties());
        at.add(
                "GET",
                "/metadata/tags",
                (entity, request) -> merged(entity, request).tags());
        at.add(
                "GET",
                "/metadata/properties/{key}",
                (entity, request) -> Optional.ofNullable(
                                merged(entity, request).properties().get(request.part("key")))
                        .map(value -> Map.of(request.part("key"), value))
                        .orElseThrow(() -> new HttpException(404, entity + " has no such property.")));
        at.add("POST", "/metadata/properties", write(request -> adding(new Metadata(request.texts(), Set.of()))));
        at.add("POST", "/metadata/tags", write(request -> adding(new Metadata(Map.of(), request.textList()))));
        at.add("DELETE", "/metadata", write(request -> had -> Metadata.EMPTY));
        at.add("DELETE", "/metadata/properties", write(request -> had -> had.withoutProperties(key -> true)));
        at.add(
                "DELETE",
                "/metadata/properties/{key}",
                write(request -> had -> had.withoutProperties(request.part("key")::equals)));
        at.add("DELETE", "/metadata/tags", write(request -> had -> had.withoutTags(tag -> true)));
        at.add("DELETE", "/metadata/tags/{tag}", write(request -> had -> had.withoutTags(request.part("tag")::equals)));
    }

    private static UnaryOperator<Metadata> adding(Metadata more) {
        return had -> had.with(more);
    }

    private List<MetadataRecord> records(EntityId entity, Request request) throws IOException {
        List<MetadataRecord> records = new ArrayList<>();
        for (MetadataScope scope : request.scopes()) {
            records.add(catalog().metadata().get(entity, scope));
        }
        return records;
    }

    /** The user's scope comes first, and its values win. */
    private Metadata merged(EntityId entity, Request request) throws IOException {
        return records(entity, request).stream()
                .map(MetadataRecord::metadata)
                .reduce(Metadata.EMPTY, (first, second) -> second.with(first));
    }

    private Handler<Object> write(Edit edit) {
        return (entity, request) -> {
            if (!request.scopes().contains(MetadataScope.USER)) {
                throw new HttpException(400, "Only Weir writes the system scope.");
            }
            catalog().metadata().update(entity, edit.of(request));
            return Map.of();
        };
    }

    /** Adds routes under one kind of entity. */
    private record Routes(String path, List<Endpoint> routes) {

        void add(String method, String below, Handler<Object> handler) {
            addRoute(method, below, (entity, request) -> Reply.ok(handler.handle(entity, request)));
        }

        void addRoute(String method, String below, Handler<Reply> handler) {
            routes.add(Endpoint.of(method, path + below, request -> {
                List<String> parts = Stream.of(path.split("/"))
                        .map(part -> part.startsWith("{") ? request.part(part.substring(1, part.length() - 1)) : part)
                        .toList();
                return handler.handle(
                        EntityId.ofPath(request.namespace(), parts).orElseThrow(), request);
            }));
        }
    }
}
