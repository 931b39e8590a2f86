package dev.weir.metadata;

import dev.weir.api.io.SourceDefinition;
import dev.weir.metadata.description.FieldId;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.MetadataRecord;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.metadata.entity.SchemaField;
import dev.weir.metadata.lineage.Aliases;
import dev.weir.metadata.lineage.Breakage;
import dev.weir.metadata.lineage.DatasetGraph;
import dev.weir.metadata.lineage.DatasetLineage;
import dev.weir.metadata.lineage.DatasetWrites;
import dev.weir.metadata.lineage.FieldLineage;
import dev.weir.metadata.lineage.LineageStore;
import dev.weir.metadata.lineage.LineageWindow;
import dev.weir.metadata.rows.MetadataDataset;
import dev.weir.store.Table;
import dev.weir.store.TableSpec;
import dev.weir.values.Suggestions;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The catalog's tables in one store, and what reads and writes them. Many threads and processes can use it at once. */
public final class Catalog implements Closeable {
    /** The catalog's tables: the entities, index and history of the system scope, the same three for the user scope, and then lineage. */
    public static final List<TableSpec> TABLES = Stream.of(
                    "system", "systemindex", "systemhistory", "user", "userindex", "userhistory", "lineage")
            .map(name -> new TableSpec(name, Duration.ZERO, false))
            .toList();

    private final List<Table> tables;
    private final MetadataStore metadata;
    private final SystemMetadataUpdater updater;
    private final LineageStore lineage;

    /** @param tables the open tables, in the order of {@link #TABLES}. Closing the catalog closes them */
    public Catalog(List<Table> tables) {
        this(tables, (dataset, from, to, actor, app) -> {});
    }

    public Catalog(List<Table> tables, MoveListener moves) {
        this.tables = tables;
        MetadataDataset system = new MetadataDataset(MetadataScope.SYSTEM, tables.get(0), tables.get(1), tables.get(2));
        MetadataDataset user = new MetadataDataset(MetadataScope.USER, tables.get(3), tables.get(4), tables.get(5));
        this.lineage = new LineageStore(tables.get(6));
        this.metadata = new MetadataStore(system, user);
        this.updater = new SystemMetadataUpdater(system, user, lineage, moves);
    }

    public MetadataStore metadata() {
        return metadata;
    }

    public SystemMetadataUpdater updater() {
        return updater;
    }

    public DatasetWrites writes() {
        return lineage.writes();
    }

    /** The source that reads an entity, if it has one. */
    public Optional<SourceDefinition> definition(EntityId entity) throws IOException {
        return DatasetRow.definition(metadata.require(entity).content());
    }

    /** See {@link MetadataStore#formerDefinition}. */
    public Optional<SourceDefinition> formerDefinition(EntityId dataset, EntityId app, String run) throws IOException {
        Long seen = lineage.seenBy(app, run).get(dataset);
        return seen == null ? Optional.empty() : metadata.formerDefinition(dataset, run, Instant.ofEpochMilli(seen));
    }

    public Ownership ownership(EntityId entity) throws IOException {
        return DatasetRow.ownership(metadata.require(entity).content());
    }

    /** Returns the upstream and downstream lineage of a dataset or a stream: what the runs that lead to it and from it read and wrote. */
    public DatasetGraph lineage(EntityId data, LineageWindow window) throws IOException {
        metadata.require(data);
        return new DatasetLineage(lineage, window, aliases(data)).around(data);
    }

    private Aliases aliases(EntityId start) {
        return new Aliases(start, data -> {
            String location = metadata.exists(data)
                    ? metadata.get(data, MetadataScope.SYSTEM)
                            .metadata()
                            .properties()
                            .getOrDefault(DatasetRow.LOCATION, "")
                    : "";
            return updater.withTwins(data, location);
        });
    }

    /**
     * Returns the lineage of one top-level field of a dataset.
     *
     * @throws NoSuchEntityException if the dataset does not exist, or if neither its schema nor its lineage has the field
     */
    public FieldLineage lineage(EntityId data, String field) throws IOException {
        List<String> names = metadata.fields(data).stream()
                .map(each -> each.path().get(0))
                .distinct()
                .toList();
        FieldLineage found = FieldLineage.of(lineage, aliases(data), new FieldId(data, field));
        if (!names.contains(field)
                && found.incoming().isEmpty()
                && found.outgoing().isEmpty()) {
            throw new NoSuchEntityException(data + " has no field \"" + field + "\"." + Suggestions.hint(field, names));
        }
        return found;
    }

    /** The metadata of a run's app, programs and data, as it was when the run ended. */
    public List<MetadataRecord> atRun(EntityId program, String runId) throws IOException {
        Map<EntityId, Long> seen = lineage.seenBy(program.parent().orElseThrow(), runId);
        if (!seen.containsKey(program)) {
            throw new NoSuchEntityException("The catalog has no run \"" + runId + "\" of " + program + ".");
        }
        List<MetadataRecord> records = new ArrayList<>();
        for (Map.Entry<EntityId, Long> entity : seen.entrySet()) {
            records.addAll(metadata.at(entity.getKey(), entity.getValue()));
        }
        return records;
    }

    /**
     * Returns the fields that other apps read and that would be dropped or change type if this app wrote the dataset with the given fields.
     */
    public List<Breakage> impact(EntityId app, EntityId dataset, String location, List<SchemaField> written)
            throws IOException {
        Set<Breakage> found = new LinkedHashSet<>();
        for (EntityId name : updater.withTwins(dataset, location)) {
            List<SchemaField> present = metadata.exists(name) ? metadata.fields(name) : List.of();
            lineage.readers(name)
                    .forEach((reader, read) -> found.addAll(
                            reader.equals(app.name()) ? List.of() : Breakage.between(reader, read, present, written)));
        }
        return List.copyOf(found);
    }

    @Override
    public void close() throws IOException {
        org.apache.commons.io.IOUtils.close(tables.toArray(Table[]::new));
    }
}
