package dev.weir.metadata;

import dev.weir.metadata.description.Access;
import dev.weir.metadata.description.Actor;
import dev.weir.metadata.description.AppDescription;
import dev.weir.metadata.description.DataUse;
import dev.weir.metadata.description.Declaration;
import dev.weir.metadata.description.RunEntry;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.EntityType;
import dev.weir.metadata.entity.Metadata;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.metadata.lineage.DatasetWrites;
import dev.weir.metadata.lineage.LineageStore;
import dev.weir.metadata.rows.Content;
import dev.weir.metadata.rows.MetadataDataset;
import dev.weir.metadata.rows.Version;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps the system scope current as entities are deployed, run, changed and deleted. Each call can be made again after a
 * crash, and one that comes late does not undo a newer one.
 */
public final class SystemMetadataUpdater {
    private static final String CREATED = "created";

    /** The properties of an app that its pipeline does not give. */
    private static final Pattern ANNOTATED = Pattern.compile("version|schedule");

    private final MetadataDataset system;
    private final MetadataDataset user;
    private final LineageStore lineage;
    private final MoveListener moves;

    SystemMetadataUpdater(MetadataDataset system, MetadataDataset user, LineageStore lineage, MoveListener moves) {
        this.moves = moves;
        this.system = system;
        this.user = user;
        this.lineage = lineage;
    }

    /** Records that a jar of plugins was uploaded. */
    public void uploaded(EntityId artifact, Metadata metadata, Instant time) throws IOException {
        system.update(List.of(describe(artifact, time, current -> new Content(0, metadata, List.of(), ""))));
    }

    /** Records that an app was deployed or changed. */
    public void deployed(AppDescription app, Instant time) throws IOException {
        system.update(appChanges(app, time));
        removeOtherPrograms(app, time);
        lineage.setUsage(app.id(), app.data(), time);
    }

    /**
     * Records that a run has published its outputs.
     *
     * @return warnings for the user about datasets whose location differs from the catalog's
     */
    public List<String> ran(RunEntry run) throws IOException {
        AppDescription app = run.app();
        List<String> notes = new ArrayList<>();
        for (DataUse use : app.data()) {
            DatasetRow.moved(system.read(use.entity()).content(), use, run).ifPresent(notes::add);
        }
        lineage.locate(app.data().stream()
                .flatMap(use -> use.description().stream().map(data -> Map.entry(use.entity(), data.location())))
                .toList());
        List<MetadataDataset.Change> changes = appChanges(app, run.ended());
        app.data().stream()
                .filter(use -> use.access() == Access.READ && use.description().isPresent())
                .forEach(use -> changes.add(
                        describe(use.entity(), run.ended(), current -> DatasetRow.afterRead(current, use, run))));
        List<DatasetWrites.Write> writes = new ArrayList<>();
        for (DataUse use : app.data().stream()
                .filter(each -> each.access() == Access.WRITE)
                .toList()) {
            String location = use.location();
            for (EntityId written : withTwins(use.entity(), location)) {
                if (!DatasetRow.mayWrite(
                        system.read(written).content(),
                        use,
                        run.actor(),
                        app.id().name())) {
                    continue;
                }
                changes.add(describe(written, run.ended(), current -> DatasetRow.afterWrite(current, use, run)));
                writes.add(new DatasetWrites.Write(
                        written, app.id().name(), run.id(), run.ended(), run.logicalTime(), location));
            }
        }
        announceMoves(changes, run.actor(), app.id().name());
        system.update(changes);
        for (DatasetWrites.Write write : writes) {
            lineage.writes().add(write);
        }
        removeOtherPrograms(app, run.ended());
        lineage.setUsage(app.id(), app.data(), run.ended());
        lineage.add(run, seen(run));
        return notes;
    }

    /**
     * Tells the listener of each dataset that the changes will move. It runs before the changes, so that a crash cannot leave a move
     * unreported.
     */
    private void announceMoves(List<MetadataDataset.Change> changes, Actor actor, String app) throws IOException {
        for (MetadataDataset.Change change : changes) {
            if (change.entity().type() == EntityType.DATASET) {
                Version current = system.read(change.entity());
                String from = DatasetRow.location(current.content());
                String to = DatasetRow.location(change.edit().apply(current));
                if (current.content().exists() && !from.equals(to)) {
                    moves.moving(change.entity(), from, to, actor, app);
                }
            }
        }
    }

    /**
     * Returns the dataset's ownership if that forbids the actor to write the dataset at the sink's location, or empty if the write is
     * allowed.
     */
    public Optional<Ownership> refusalOf(DataUse write, Actor actor, String app) throws IOException {
        Content had = system.read(write.entity()).content();
        return DatasetRow.mayWrite(had, write, actor, app) ? Optional.empty() : Optional.of(DatasetRow.ownership(had));
    }

    /** @throws Ownership.NotOwnerException unless the actor may redefine the dataset, the stream or the view */
    public void requireOwner(EntityId entity, Actor actor) throws IOException {
        Content had = system.read(entity).content();
        if (!DatasetRow.mayChange(had, actor, "")) {
            throw new Ownership.NotOwnerException(entity, DatasetRow.ownership(had));
        }
    }

    /** Gives a dataset, a stream or a view to another owner. */
    public void setOwner(EntityId entity, String owner) throws IOException {
        system.update(List.of(new MetadataDataset.Change(entity, Instant.now(), current -> {
            if (!current.content().exists()) {
                throw new NoSuchEntityException(entity);
            }
            return DatasetRow.ownedBy(current.content(), new Ownership(owner, ""));
        })));
    }

    /** Returns the dataset together with every other dataset of its namespace that is currently at the given location. */
    Set<EntityId> withTwins(EntityId dataset, String location) throws IOException {
        Set<EntityId> all = new LinkedHashSet<>(List.of(dataset));
        for (EntityId other : lineage.everAt(dataset.namespace(), location)) {
            if (location.equals(
                    system.read(other).content().metadata().properties().get(DatasetRow.LOCATION))) {
                all.add(other);
            }
        }
        return all;
    }

    /** For each entity of a run, a time at which its metadata was as the run left it. */
    private Map<EntityId, Long> seen(RunEntry run) throws IOException {
        Map<EntityId, Long> times = new LinkedHashMap<>();
        long ended = run.ended().toEpochMilli();
        for (EntityId entity : Stream.of(
                        Stream.of(run.app().id()),
                        run.app().programs().keySet().stream(),
                        run.app().data().stream().map(DataUse::entity))
                .flatMap(each -> each)
                .distinct()
                .toList()) {
            // The entity may have been created by another run that ended a moment after this one.
            boolean existed = system.versions(entity, ended, 1).stream()
                    .anyMatch(version -> version.content().exists());
            times.put(entity, existed ? ended : system.read(entity).time());
        }
        return times;
    }

    /**
     * Records that datasets, streams or views were declared.
     *
     * @throws NoSuchEntityException if a view's stream does not exist
     * @throws Ownership.NotOwnerException if one of the entities belongs to someone else
     */
    public void declared(List<Declaration> declarations, Actor actor, Instant time) throws IOException {
        for (Declaration declaration : declarations) {
            requireParent(declaration.entity());
        }
        lineage.locate(declarations.stream()
                .map(each -> Map.entry(each.entity(), each.data().location()))
                .toList());
        List<MetadataDataset.Change> changes = declarations.stream()
                .map(each -> new MetadataDataset.Change(
                        each.entity(),
                        time,
                        current ->
                                settle(each.entity(), current, DatasetRow.declared(current, each, actor, time), time)))
                .toList();
        announceMoves(changes, actor, "");
        system.update(changes);
        for (Declaration declaration : declarations) {
            try {
                requireParent(declaration.entity());
            } catch (NoSuchEntityException deletedMeanwhile) {
                deleted(declaration.entity());
                throw deletedMeanwhile;
            }
        }
    }

    private void requireParent(EntityId entity) throws IOException {
        if (entity.parent().isPresent()
                && !system.read(entity.parent().get()).content().exists()) {
            throw new NoSuchEntityException(entity.parent().get());
        }
    }

    /** Removes an entity, after its programs or views. Lineage keeps the runs that there were. */
    public void deleted(EntityId entity) throws IOException {
        Instant now = Instant.now();
        remove(system.children(entity), now, Long.MAX_VALUE);
        if (entity.type() == EntityType.APP) {
            lineage.setUsage(entity, List.of(), now);
        }
        remove(List.of(entity), now, Long.MAX_VALUE);
    }

    private void remove(List<EntityId> entities, Instant time, long unlessChangedAfter) throws IOException {
        system.update(entities.stream()
                .map(entity -> new MetadataDataset.Change(
                        entity,
                        time,
                        current -> current.time() > unlessChangedAfter ? current.content() : Content.DELETED))
                .toList());
        // The write above has deleted the entities. This one only frees their rows in the user scope.
        user.update(entities.stream()
                .map(entity -> new MetadataDataset.Change(
                        entity,
                        time,
                        current -> current.content().life()
                                        == system.read(entity).content().life()
                                ? current.content()
                                : Content.DELETED))
                .toList());
    }

    private void removeOtherPrograms(AppDescription app, Instant time) throws IOException {
        if (system.read(app.id()).time() <= time.toEpochMilli()) {
            remove(
                    system.children(app.id()).stream()
                            .filter(program -> !app.programs().containsKey(program))
                            .toList(),
                    time,
                    time.toEpochMilli());
        }
    }

    private List<MetadataDataset.Change> appChanges(AppDescription app, Instant time) throws IOException {
        Map<EntityId, Metadata> entities = new LinkedHashMap<>(app.artifacts());
        if (system.read(app.id()).time() <= time.toEpochMilli()) {
            entities.put(app.id(), app.metadata());
            entities.putAll(app.programs());
        }
        List<MetadataDataset.Change> changes = new ArrayList<>();
        entities.forEach((entity, metadata) -> changes.add(describe(
                entity,
                time,
                current -> current.time() > time.toEpochMilli()
                        ? current.content()
                        : new Content(0, annotations(entity, current).with(metadata), List.of(), ""))));
        return changes;
    }

    private static Metadata annotations(EntityId entity, Version current) {
        return entity.type() == EntityType.APP
                ? current.content()
                        .metadata()
                        .withoutTags(tag -> true)
                        .withoutProperties(ANNOTATED.asMatchPredicate().negate())
                : Metadata.EMPTY;
    }

    /** Sets an app's {@code version} or {@code schedule}, which its runs leave as it is. The empty text removes it. */
    public void annotate(EntityId app, String key, String value) throws IOException {
        system.update(List.of(new MetadataDataset.Change(app, Instant.now(), current -> {
            Content had = current.content();
            Metadata wanted = had.metadata()
                    .withoutProperties(key::equals)
                    .with(new Metadata(value.isEmpty() ? Map.of() : Map.of(key, value), Set.of()));
            return had.exists() ? new Content(had.life(), wanted, had.fields(), had.attachment()) : had;
        })));
    }

    /**
     * Returns a change that applies the edit, unless the entity was deleted after the given time. A late update thus cannot recreate it.
     */
    private static MetadataDataset.Change describe(EntityId entity, Instant time, MetadataDataset.Edit edit) {
        return new MetadataDataset.Change(
                entity,
                time,
                current -> !current.content().exists() && current.time() > time.toEpochMilli()
                        ? current.content()
                        : settle(entity, current, edit.apply(current), time));
    }

    /** Adds what every entity has: its {@link Content#life}, its name and its creation time. */
    private static Content settle(EntityId entity, Version current, Content wanted, Instant time) {
        Content had = current.content();
        String name = entity.type() == EntityType.ARTIFACT ? entity.parts().get(0) : entity.name();
        String created = had.metadata()
                .properties()
                .getOrDefault(CREATED, time.truncatedTo(ChronoUnit.SECONDS).toString());
        return new Content(
                had.exists() ? had.life() : current.sequence() + 1,
                wanted.metadata().with(new Metadata(Map.of(Content.NAME, name, CREATED, created), Set.of())),
                wanted.fields(),
                wanted.attachment());
    }
}
