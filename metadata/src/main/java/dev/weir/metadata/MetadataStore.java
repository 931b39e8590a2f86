package dev.weir.metadata;

import dev.weir.api.UserException;
import dev.weir.api.io.SourceDefinition;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.Metadata;
import dev.weir.metadata.entity.MetadataRecord;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.metadata.entity.SchemaField;
import dev.weir.metadata.rows.Content;
import dev.weir.metadata.rows.InUse;
import dev.weir.metadata.rows.IndexCheck;
import dev.weir.metadata.rows.MetadataDataset;
import dev.weir.metadata.rows.Version;
import dev.weir.metadata.search.Search;
import dev.weir.metadata.search.SearchPage;
import dev.weir.metadata.search.SearchRequest;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads metadata in both scopes, and writes it in the user scope. A method that is given an entity which does not exist throws
 * {@link NoSuchEntityException}.
 */
public final class MetadataStore {
    public static final int MAX_VALUE_CHARACTERS = 10_000;
    private static final int MAX_ENTRIES = 1000;
    private static final int MAX_CHARACTERS = 1_000_000;
    private static final int MAX_KEY_CHARACTERS = 256;

    private final MetadataDataset system;
    private final MetadataDataset user;

    MetadataStore(MetadataDataset system, MetadataDataset user) {
        this.system = system;
        this.user = user;
    }

    private MetadataDataset dataset(MetadataScope scope) {
        return scope == MetadataScope.SYSTEM ? system : user;
    }

    public boolean exists(EntityId entity) throws IOException {
        return system.read(entity).content().exists();
    }

    Version require(EntityId entity) throws IOException {
        Version version = system.read(entity);
        if (!version.content().exists()) {
            throw new NoSuchEntityException(entity);
        }
        return version;
    }

    public MetadataRecord get(EntityId entity, MetadataScope scope) throws IOException {
        Version own = require(entity);
        return record(entity, scope, scope == MetadataScope.SYSTEM ? own : user.read(entity), own);
    }

    /** The fields of a dataset, a stream or a view. */
    public List<SchemaField> fields(EntityId entity) throws IOException {
        return require(entity).content().fields();
    }

    private static MetadataRecord record(EntityId entity, MetadataScope scope, Version version, Version system) {
        return version.content().life() == system.content().life()
                ? new MetadataRecord(
                        entity,
                        scope,
                        Instant.ofEpochMilli(version.time()),
                        version.content().metadata())
                : new MetadataRecord(entity, scope, Instant.ofEpochMilli(system.time()), Metadata.EMPTY);
    }

    /**
     * Changes an entity's user metadata in one step, whoever else is writing it.
     *
     * @param change may be called more than once
     * @throws UserException if the result is past a limit
     */
    public void update(EntityId entity, UnaryOperator<Metadata> change) throws IOException {
        update(Map.of(entity, change));
    }

    /**
     * Changes the user metadata of several entities, with fewer writes than separate calls. Each entity's change is atomic, but the set is
     * not.
     */
    public void update(Map<EntityId, UnaryOperator<Metadata>> changes) throws IOException {
        user.update(changes.entrySet().stream()
                .map(change -> new MetadataDataset.Change(change.getKey(), Instant.now(), current -> {
                    // Read the system row after the user row, so that a write for a deleted entity cannot replace one
                    // for a newer entity of
                    // the same name.
                    long life = require(change.getKey()).content().life();
                    Metadata before =
                            current.content().life() == life ? current.content().metadata() : Metadata.EMPTY;
                    Metadata after = checked(trimmed(before, change.getValue().apply(before)));
                    return after.equals(before) ? current.content() : new Content(life, after, List.of(), "");
                }))
                .toList());
    }

    /** Only what a change adds is trimmed, since trimming the keys that are there could merge two of them. */
    private static Metadata trimmed(Metadata before, Metadata after) {
        Predicate<String> isOld = before.properties()::containsKey;
        Map<String, String> added = new HashMap<>();
        after.withoutProperties(isOld).properties().forEach((key, value) -> added.put(key.strip(), value));
        Set<String> tags = after.tags().stream()
                .map(tag -> before.tags().contains(tag) ? tag : tag.strip())
                .collect(Collectors.toSet());
        return new Metadata(after.withoutProperties(isOld.negate()).properties(), Set.of())
                .with(new Metadata(added, tags));
    }

    private static Metadata checked(Metadata metadata) {
        long characters = 0;
        for (String key : Stream.concat(metadata.properties().keySet().stream(), metadata.tags().stream())
                .toList()) {
            if (key.isEmpty() || length(key) > MAX_KEY_CHARACTERS) {
                throw new UserException("A key or a tag has 1 to " + MAX_KEY_CHARACTERS + " characters.");
            }
        }
        for (String value : metadata.properties().values()) {
            characters += length(value);
            if (length(value) > MAX_VALUE_CHARACTERS) {
                throw new UserException("A value has at most " + MAX_VALUE_CHARACTERS + " characters.");
            }
        }
        if (metadata.properties().size() > MAX_ENTRIES
                || metadata.tags().size() > MAX_ENTRIES
                || characters > MAX_CHARACTERS) {
            throw new UserException("An entity has at most " + MAX_ENTRIES + " tags and as many properties, with "
                    + MAX_CHARACTERS + " characters in their values.");
        }
        return metadata;
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    /** Returns up to {@code limit} versions of the entity's metadata since the entity was created, newest first. */
    public List<MetadataRecord> history(EntityId entity, Collection<MetadataScope> scopes, int limit)
            throws IOException {
        return history(entity, scopes, Instant.ofEpochMilli(Long.MAX_VALUE), limit);
    }

    /** Returns up to {@code limit} versions of the entity's metadata that are no later than {@code until}, newest first. */
    public List<MetadataRecord> history(EntityId entity, Collection<MetadataScope> scopes, Instant until, int limit)
            throws IOException {
        if (limit < 1 || limit > MAX_ENTRIES) {
            throw new UserException("The limit of a history is from 1 to " + MAX_ENTRIES + ".");
        }
        Version own = require(entity);
        List<MetadataRecord> records = new ArrayList<>();
        for (MetadataScope scope : scopes) {
            dataset(scope).versions(entity, until.toEpochMilli(), limit).stream()
                    .filter(version -> version.content().life() == own.content().life())
                    .map(version -> record(entity, scope, version, own))
                    .distinct()
                    .forEach(records::add);
        }
        return records.stream()
                .sorted(Comparator.comparing(MetadataRecord::time).reversed())
                .limit(limit)
                .toList();
    }

    /** Both scopes as they were at a time, or nothing if the entity did not exist then. */
    List<MetadataRecord> at(EntityId entity, long time) throws IOException {
        List<MetadataRecord> records = new ArrayList<>();
        for (Version own : system.versions(entity, time, 1)) {
            for (Version users : own.content().exists() ? user.versions(entity, time, 1) : List.<Version>of()) {
                records.add(record(entity, MetadataScope.USER, users, own));
                records.add(record(entity, MetadataScope.SYSTEM, own, own));
            }
        }
        return records;
    }

    /**
     * Returns the source that reads what a run wrote, for a dataset that has since moved to another location. The result is empty if the
     * dataset has not moved, or if that run did not write it. It is also empty if the dataset now has another owner, because the current
     * owner decides which restrictions apply to a definition.
     */
    public Optional<SourceDefinition> formerDefinition(EntityId dataset, String run, Instant ended) throws IOException {
        Content present = require(dataset).content();
        for (Version version : system.versions(dataset, ended.toEpochMilli(), 1)) {
            Content former = version.content();
            if (run.equals(former.metadata().properties().get("last-run"))
                    && !DatasetRow.location(former).equals(DatasetRow.location(present))
                    && DatasetRow.ownership(former)
                            .owner()
                            .equals(DatasetRow.ownership(present).owner())) {
                return DatasetRow.definition(former);
            }
        }
        return Optional.empty();
    }

    /** @throws UserException if the query is wrong */
    public SearchPage search(SearchRequest request) throws IOException {
        return new Search(system, user).run(request);
    }

    /** The keys that a namespace's entities have. */
    public Set<String> keys(String namespace, Collection<MetadataScope> scopes) throws IOException {
        Set<String> keys = new TreeSet<>();
        for (MetadataScope scope : scopes) {
            keys.addAll(inUse(scope).keys(namespace));
        }
        return keys;
    }

    /** The tags that a namespace's entities have. */
    public Set<String> tags(String namespace, Collection<MetadataScope> scopes) throws IOException {
        Set<String> tags = new TreeSet<>();
        for (MetadataScope scope : scopes) {
            tags.addAll(inUse(scope).tags(namespace));
        }
        return tags;
    }

    private InUse inUse(MetadataScope scope) {
        return new InUse(
                dataset(scope),
                entity -> record(entity, scope, dataset(scope).read(entity), system.read(entity))
                        .metadata());
    }

    /** Compares each scope's index with its entities. */
    public List<IndexCheck.Result> check(boolean repair) throws IOException {
        return List.of(IndexCheck.run(user, repair), IndexCheck.run(system, repair));
    }
}
