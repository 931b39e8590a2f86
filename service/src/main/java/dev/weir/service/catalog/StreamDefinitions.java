package dev.weir.service.catalog;

import static java.util.Objects.requireNonNull;
import dev.weir.api.UserException;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.Property;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.etl.config.ConfigBinder;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import dev.weir.etl.validate.DeclaredSource;
import dev.weir.etl.validate.Validator;
import dev.weir.etl.security.Identity;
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
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
/** Turns a stream of the catalog into the source that reads it. */
public record StreamDefinitions(Catalogs catalogs) {
/** See {@link Datasets#stream}. A view has its own format and schema, and uses its stream's connection and topic. */
    public SourceDefinition reader(String namespace, String stream, Optional<String> view) throws IOException {
        Map<String, String> way = system(new EntityId(namespace, EntityType.STREAM, List.of(stream)));
        Map<String, String> spelling =
                view.isEmpty() ? way : system(new EntityId(namespace, EntityType.VIEW, List.of(stream, view.get())));
        if (!way.containsKey("connection")) {
            throw UserException.lacking("names the stream \"" + stream + "\", whose definition has no `connection`.");
        }
        Map<String, Object> properties = new HashMap<>(Map.of(
                "connection",
                SourceDefinition.literal(way.get("connection")),
                "topic",
                SourceDefinition.literal(way.getOrDefault("topic", stream)),
                "schema",
                SourceDefinition.declaration(new DataSchema(spelling.getOrDefault("schema", ""), List.of())
                        .parse()
                        .fields())));
        Stream.of("format", "avro-schema", "undeclared")
                .filter(spelling::containsKey)
                .forEach(key -> properties.put(key, SourceDefinition.literal(requireNonNull(spelling.get(key)))));
        return new SourceDefinition("read-kafka", properties);
    }

    private Map<String, String> system(EntityId entity) throws IOException {
        try {
            return catalogs
                    .get()
                    .metadata()
                    .get(entity, MetadataScope.SYSTEM)
                    .metadata()
                    .properties();
        } catch (NoSuchEntityException e) {
            throw UserException.lacking(
                    "names " + entity + ", which the catalog lacks. `weir metadata put` defines one.", e);
        }
    }

    }