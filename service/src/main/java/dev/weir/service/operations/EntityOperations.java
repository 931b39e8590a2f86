package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.READ;
import static dev.weir.service.access.RequiredAccess.WRITE;

import dev.weir.api.UserException;
import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.Catalog;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.lineage.DatasetGraph;
import dev.weir.metadata.lineage.FieldLineage;
import dev.weir.metadata.lineage.LineageWindow;
import dev.weir.service.access.Caller;
import dev.weir.service.catalog.CatalogJson;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.entities.Entities;
import java.io.IOException;
import java.util.List;

/** The operations on the definitions, the owners and the lineage of the catalog's entities. */
public record EntityOperations(Guard guard, Entities entities, Catalogs catalogs) {
    private Catalog reading(Caller caller, EntityId entity) throws IOException {
        guard.require(caller, READ, entity.namespace());
        return catalogs.get();
    }

    /** Refuses anything but a dataset, a stream or a view. Apps, programs and artifacts have their own operations, and no owner. */
    private static EntityId requireData(EntityId entity) {
        if (!Entities.isData(entity)) {
            throw new UserException("That can be done only for a dataset, a stream or a view.");
        }
        return entity;
    }

    /** Returns the definition of a dataset's source as JSON values or, for any other entity, its system properties. */
    public Object definition(Caller caller, EntityId entity) throws IOException {
        guard.require(caller, READ, entity.namespace());
        return entities.definition(entity);
    }

    /** Makes or changes a dataset, a stream or a view, and gives the warnings. */
    public List<String> declare(Caller caller, EntityId entity, PipelineText definition) throws IOException {
        return guard.change(
                caller, AuditedAction.on(entity, WRITE, "PUT", ""), () -> entities.declare(entity, definition, caller));
    }

    /** Removes an entity with its metadata, and never its data. */
    public void delete(Caller caller, EntityId entity) throws IOException {
        guard.perform(
                caller,
                AuditedAction.on(entity, WRITE, "DELETE", ""),
                () -> entities.delete(requireData(entity), caller));
    }

    /** The owner's name, or empty if it has none. */
    public String owner(Caller caller, EntityId entity) throws IOException {
        return reading(caller, entity).ownership(requireData(entity)).owner();
    }

    public String setOwner(Caller caller, EntityId entity, String owner) throws IOException {
        return guard.change(
                caller,
                AuditedAction.on(entity, WRITE, "PUT", "/owner"),
                () -> {
                    entities.setOwner(requireData(entity), owner, caller);
                    return owner;
                },
                given -> "given to " + given);
    }

    /** A graph of lineage, and the same as JSON with what the catalog says of each of its entities. */
    public record Lineage(DatasetGraph graph, Object json) {}

    public Lineage lineage(Caller caller, EntityId data, LineageWindow window) throws IOException {
        Catalog catalog = reading(caller, data);
        DatasetGraph graph = catalog.lineage(data, window);
        return new Lineage(graph, CatalogJson.lineage(graph, catalog.metadata()));
    }

    public FieldLineage lineage(Caller caller, EntityId data, String field) throws IOException {
        return reading(caller, data).lineage(data, field);
    }
}
