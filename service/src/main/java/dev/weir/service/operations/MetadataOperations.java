package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.ADMINISTRATOR;
import static dev.weir.service.access.RequiredAccess.READ;
import static dev.weir.service.access.RequiredAccess.WRITE;

import dev.weir.metadata.Catalog;
import dev.weir.metadata.MetadataStore;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.Metadata;
import dev.weir.metadata.entity.MetadataRecord;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.metadata.rows.IndexCheck;
import dev.weir.metadata.search.SearchPage;
import dev.weir.metadata.search.SearchRequest;
import dev.weir.service.access.Caller;
import dev.weir.service.catalog.Catalogs;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The operations on the properties and the tags of entities, and the search through them. Only the user scope can be changed. */
public record MetadataOperations(Guard guard, Catalogs catalogs) {
    private Catalog reading(Caller caller, String namespace) throws IOException {
        guard.require(caller, READ, namespace);
        return catalogs.get();
    }

    /** Returns the entity's metadata in each of the given scopes. */
    public List<MetadataRecord> get(Caller caller, EntityId entity, List<MetadataScope> scopes) throws IOException {
        MetadataStore store = reading(caller, entity.namespace()).metadata();
        List<MetadataRecord> records = new ArrayList<>();
        for (MetadataScope scope : scopes) {
            records.add(store.get(entity, scope));
        }
        return records;
    }

    /** Returns the metadata of the given scopes merged into one. Where two have the same property, the user's value wins. */
    public Metadata merged(Caller caller, EntityId entity, List<MetadataScope> scopes) throws IOException {
        return get(caller, entity, scopes).stream()
                .map(MetadataRecord::metadata)
                .reduce(Metadata.EMPTY, (first, second) -> second.with(first));
    }

    /** Returns the history of an entity's metadata, newest first. */
    public List<MetadataRecord> history(
            Caller caller, EntityId entity, List<MetadataScope> scopes, Optional<Instant> until, int limit)
            throws IOException {
        return reading(caller, entity.namespace())
                .metadata()
                .history(entity, scopes, until.orElse(Instant.ofEpochMilli(Long.MAX_VALUE)), limit);
    }

    /** The metadata of a run's app, programs and data, as it was then. */
    public List<MetadataRecord> atRun(Caller caller, EntityId program, String run) throws IOException {
        return reading(caller, program.namespace()).atRun(program, run);
    }

    public SearchPage search(Caller caller, SearchRequest request) throws IOException {
        return reading(caller, request.namespace()).metadata().search(request);
    }

    /** The keys that are in use. */
    public Set<String> keys(Caller caller, String namespace, List<MetadataScope> scopes) throws IOException {
        return reading(caller, namespace).metadata().keys(namespace, scopes);
    }

    /** The tags that are in use. */
    public Set<String> tags(Caller caller, String namespace, List<MetadataScope> scopes) throws IOException {
        return reading(caller, namespace).metadata().tags(namespace, scopes);
    }

    private void update(Caller caller, EntityId entity, String verb, String part, UnaryOperator<Metadata> change)
            throws IOException {
        guard.perform(
                caller,
                AuditedAction.on(entity, WRITE, verb, "/metadata" + part),
                () -> catalogs.get().metadata().update(entity, change));
    }

    public void setProperties(Caller caller, EntityId entity, Map<String, String> properties) throws IOException {
        Metadata more = new Metadata(properties, Set.of());
        update(caller, entity, "POST", "/properties", had -> had.with(more));
    }

    public void addTags(Caller caller, EntityId entity, Set<String> tags) throws IOException {
        Metadata more = new Metadata(Map.of(), tags);
        update(caller, entity, "POST", "/tags", had -> had.with(more));
    }

    public void removeProperty(Caller caller, EntityId entity, String key) throws IOException {
        update(caller, entity, "DELETE", "/properties/" + key, had -> had.withoutProperties(key::equals));
    }

    public void removeTag(Caller caller, EntityId entity, String tag) throws IOException {
        update(caller, entity, "DELETE", "/tags/" + tag, had -> had.withoutTags(tag::equals));
    }

    public void clearProperties(Caller caller, EntityId entity) throws IOException {
        update(caller, entity, "DELETE", "/properties", had -> had.withoutProperties(key -> true));
    }

    public void clearTags(Caller caller, EntityId entity) throws IOException {
        update(caller, entity, "DELETE", "/tags", had -> had.withoutTags(tag -> true));
    }

    public void clear(Caller caller, EntityId entity) throws IOException {
        update(caller, entity, "DELETE", "", had -> Metadata.EMPTY);
    }

    /** Compares the search index with the entities of every namespace. */
    public List<IndexCheck.Result> checkIndex(Caller caller) throws IOException {
        caller.requireAdministrator();
        return catalogs.get().metadata().check(false);
    }

    /** Adds the rows that the search index lacks, and removes those that nothing needs. */
    public List<IndexCheck.Result> repairIndex(Caller caller) throws IOException {
        return guard.change(
                caller,
                AuditedAction.onServer(ADMINISTRATOR, "POST metadata/repair"),
                () -> catalogs.get().metadata().check(true));
    }
}
