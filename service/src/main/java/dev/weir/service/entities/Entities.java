package dev.weir.service.entities;

import dev.weir.api.UserException;
import dev.weir.api.io.Dataset;
import dev.weir.api.plugin.Property;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.etl.config.ConfigBinder;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.security.Identity;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import dev.weir.etl.validate.DeclaredSource;
import dev.weir.etl.validate.Validator;
import dev.weir.metadata.MetadataStore;
import dev.weir.metadata.Ownership;
import dev.weir.metadata.description.Actor;
import dev.weir.metadata.description.DataSchema;
import dev.weir.metadata.description.Declaration;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.EntityType;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Privilege;
import dev.weir.service.access.Users;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.environment.PipelineEnvironment;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes, shows and deletes the entities other than apps. A definition that is wrong is a {@link UserException}.
 */
public record Entities(Catalogs catalogs, Users users, PipelineEnvironment environment) {
    private static final String DESCRIPTION = "description";

    /** The definition of a stream or a view. */
    record Records(
            @Property("How each record is spelled, such as jsonl, csv or text.")
            String format,

            @Property(value = "Each field's type.", mayBeEmpty = true)
            Map<String, Type> schema,

            @Property("The connection that reaches the stream.")
            Optional<String> connection,

            @Property("The stream's name there.") Optional<String> topic,

            @Property("For Avro, the schema that its records were written with.")
            Optional<String> avroSchema,

            @Property("For JSON, what a field that the schema lacks does: reject or ignore.")
            Optional<String> undeclared) {}

    /**
     * Makes or changes a dataset, a stream or a view.
     *
     * @return the warnings
     * @throws Ownership.NotOwnerException if the entity belongs to someone else
     */
    public List<String> declare(EntityId entity, PipelineText text, Caller caller) throws IOException {
        if (!isData(entity)) {
            throw new UserException(
                    "A program comes with the app that has it, and an artifact with `weir plugin upload`.");
        }
        Problems problems = new Problems(text);
        catalogs.get()
                .updater()
                .declared(
                        List.of(declaration(
                                entity,
                                environment.validator(entity.namespace(), Map.of(), caller.administrator()),
                                problems)),
                        caller.actorIn(entity.namespace()),
                        Instant.now());
        return problems.warnings();
    }

    private Declaration declaration(EntityId entity, Validator validator, Problems problems) throws IOException {
        Optional<Tree.Mapping> read = PipelineFile.readMapping("a definition", problems);
        problems.requireNoErrors();
        Tree.Mapping properties = read.orElseThrow().without(List.of(DESCRIPTION));
        String description = read.get()
                .get(DESCRIPTION)
                .filter(tree -> !tree.isNull())
                .map(tree -> {
                    if (tree instanceof Tree.Scalar scalar
                            && scalar.text().length() <= MetadataStore.MAX_VALUE_CHARACTERS) {
                        return scalar.text();
                    }
                    throw new UserException("A description is a text of at most " + MetadataStore.MAX_VALUE_CHARACTERS
                            + " characters.");
                })
                .orElse("");
        if (entity.type() == EntityType.DATASET) {
            Optional<DeclaredSource> source = Identity.of(validator.configuration())
                    .run(() -> DeclaredSource.read(entity.name(), properties, validator, problems));
            problems.requireNoErrors();
            return new Declaration(
                    entity,
                    description,
                    source.orElseThrow().dataset(),
                    DataSchema.of(source.get().schema()));
        }
        Optional<Records> records = new ConfigBinder(
                        "the " + entity.type(), Parameters.none(validator.configuration(), problems), problems)
                .bind(Records.class, properties);
        problems.requireNoErrors();
        Map<String, String> details =
                new HashMap<>(Map.of("format", records.orElseThrow().format()));
        records.get().connection().ifPresent(name -> details.put("connection", name));
        records.get().topic().ifPresent(name -> details.put("topic", name));
        records.get().avroSchema().ifPresent(text -> details.put("avro-schema", text));
        records.get().undeclared().ifPresent(text -> details.put("undeclared", text));
        return new Declaration(
                entity,
                description,
                new Dataset("", "", details, Optional.empty()),
                DataSchema.of(Schema.of(records.get().schema())));
    }

    /** Returns the definition of a dataset's source as JSON values or, for any other entity, its system properties. */
    public Object definition(EntityId entity) throws IOException {
        Map<String, String> properties = catalogs.get()
                .metadata()
                .get(entity, MetadataScope.SYSTEM)
                .metadata()
                .properties();

        return catalogs.get()
                .definition(entity)
                .<Object>map(source -> {
                    Map<String, Object> json = new LinkedHashMap<>(Map.of("type", source.type()));
                    json.putAll(source.properties());
                    Optional.ofNullable(properties.get(DESCRIPTION)).ifPresent(text -> json.put(DESCRIPTION, text));
                    return json;
                })
                .orElse(properties);
    }

    /** Removes an entity with its metadata, and never its data. */
    public void delete(EntityId entity, Caller caller) throws IOException {
        if (!catalogs.get().metadata().exists(entity)) {
            throw new NoSuchEntityException(entity);
        }
        catalogs.get().updater().requireOwner(entity, caller.actorIn(entity.namespace()));
        catalogs.get().updater().deleted(entity);
    }

    /**
     * Changes an entity's owner. Only the administrator can make the administrator the owner, since that lifts the confinement of a user's
     * definition.
     */
    public void setOwner(EntityId entity, String owner, Caller caller) throws IOException {
        caller.require(Privilege.ADMIN, entity.namespace());
        if (owner.equals(Actor.ADMINISTRATOR)) {
            caller.requireAdministrator();
        } else if (users.find(owner).isEmpty()) {
            throw new UserException("An owner is a user or \"administrator\", and there is no user \"" + owner + "\".");
        }
        catalogs.get().updater().setOwner(entity, owner);
    }

    /** Whether the entity is a dataset, a stream or a view. Only those are defined and owned by users. */
    public static boolean isData(EntityId entity) {
        return List.of(EntityType.DATASET, EntityType.STREAM, EntityType.VIEW).contains(entity.type());
    }
}
