package dev.weir.server;

import dev.weir.metadata.lineage.LineageWindow;
import dev.weir.service.catalog.CatalogJson;
import dev.weir.service.operations.EntityOperations;
import dev.weir.service.operations.ServiceJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The routes of the definitions, the owners and the lineage of entities. An app's definition is its pipeline, which {@link AppRoutes} gives. */
record EntityRoutes(EntityOperations entities) {
    List<Endpoint> routes() {
        List<Endpoint> routes = new ArrayList<>();
        EntityPaths.ALL.stream()
                .filter(path -> !path.equals(EntityPaths.APP))
                .forEach(path -> routes.add(definition(path)));
        EntityPaths.DATA.forEach(path -> routes.addAll(ofData(path)));
        EntityPaths.WITH_LINEAGE.forEach(path -> routes.addAll(lineage(path)));
        return routes;
    }

    private Endpoint definition(String path) {
        return RouteSpec.get(path, "Gives the entity's definition.")
                .to(EntityPaths.asking(path, (entity, request) -> entities.definition(request.caller(), entity)));
    }

    private List<Endpoint> ofData(String path) {
        return List.of(
                RouteSpec.put(path, "Makes or changes the entity from its definition, in JSON or YAML.")
                        .body("Object")
                        .answer("Declared")
                        .to(EntityPaths.asking(
                                path,
                                (entity, request) -> ServiceJson.deployed(
                                        entity, entities.declare(request.caller(), entity, request.definition())))),
                RouteSpec.delete(path, "Removes the entity and its metadata. Its data stays.")
                        .to(EntityPaths.changing(path, (entity, request) -> entities.delete(request.caller(), entity))),
                RouteSpec.get(
                                path + "/owner",
                                "Who may move, redefine or delete it, beside the admins. It is empty if nobody may.")
                        .answer("Owner")
                        .to(EntityPaths.asking(
                                path, (entity, request) -> Map.of("owner", entities.owner(request.caller(), entity)))),
                RouteSpec.put(path + "/owner", "Gives it to a user. Only an admin may.")
                        .body("Owner")
                        .answer("Owner")
                        .to(EntityPaths.asking(
                                path,
                                (entity, request) -> Map.of(
                                        "owner",
                                        entities.setOwner(
                                                request.caller(),
                                                entity,
                                                request.object().only("owner").text("owner"))))));
    }

    private List<Endpoint> lineage(String path) {
        return List.of(
                RouteSpec.get(path + "/lineage", "Gives what runs have read and written, upstream and downstream.")
                        .parameters("start", "end", "maxLevels")
                        .answer("Lineage")
                        .to(EntityPaths.asking(
                                path,
                                (entity, request) -> entities.lineage(request.caller(), entity, window(request))
                                        .json())),
                RouteSpec.get(
                                path + "/lineage/fields/{field}",
                                "Gives the fields that it is computed from, and those computed from it.")
                        .answer("FieldLineage")
                        .to(EntityPaths.asking(
                                path,
                                (entity, request) -> CatalogJson.lineage(
                                        entities.lineage(request.caller(), entity, request.part("field"))))));
    }

    private static LineageWindow window(Request request) {
        return LineageWindow.parse(
                request.parameter("start"),
                request.parameter("end"),
                request.number("maxLevels", LineageWindow.DEFAULT_LEVELS));
    }
}
