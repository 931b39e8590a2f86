package dev.weir.service.catalog;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.SourceDefinition;
import dev.weir.metadata.description.DataSchema;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.EntityType;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.metadata.entity.NoSuchEntityException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns a stream of the catalog into the source that reads it. */
public record StreamDefinitions(Catalogs catalogs) {
    /**
     * Returns the source that reads a stream or a view. See {@link dev.weir.etl.validate.Datasets#stream}. A view has its own format and schema,
     * and uses its stream's connection and topic.
     */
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
            return catalogs.get()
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
