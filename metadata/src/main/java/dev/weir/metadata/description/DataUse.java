package dev.weir.metadata.description;

import dev.weir.api.io.Dataset;
import dev.weir.api.io.SourceDefinition;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.SchemaField;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * What one source reads or one sink writes.
 *
 * @param description the stage's description of the data. It is empty if the stage found the data by name or does not describe it
 * @param used the top-level fields that the pipeline needs from a source
 * @param origins for each field of a sink, the source fields that it is computed from
 */
public record DataUse(
        String stage,
        EntityId entity,
        Access access,
        DataSchema schema,
        Optional<Dataset> description,
        Set<String> used,
        Map<String, Set<FieldId>> origins) {

    /** Returns the location at which the stage reads or writes the data, or the empty string if the stage does not describe the data. */
    public String location() {
        return description.map(Dataset::location).orElse("");
    }

    /** Returns a copy with more details for the catalog to show. A detail that is already present keeps its value. */
    public DataUse withDetails(Map<String, ?> more) {
        Optional<Dataset> detailed = description.map(data -> {
            Map<String, String> details = new TreeMap<>(data.details());
            more.forEach((key, value) -> details.putIfAbsent(key, value.toString()));
            return new Dataset(data.namedBy(), data.location(), details, data.reader(), data.addedTo());
        });
        return new DataUse(stage, entity, access, schema, detailed, used, origins);
    }

    Document toDocument() {
        Document json = new Document()
                .with("stage", stage)
                .with("entity", entity.key())
                .with("access", access.name())
                .with("schema", schema.text())
                .with("fields", SchemaField.toJson(schema.fields()))
                .with("used", used)
                .with("origins", FieldId.toJson(origins));
        description.ifPresent(data -> json.with("namedBy", data.namedBy())
                .with("location", data.location())
                .with("details", data.details())
                .with("addedTo", data.addedTo() ? 1 : 0));
        description
                .flatMap(Dataset::reader)
                .ifPresent(reader -> json.with("type", reader.type()).with("properties", reader.properties()));
        return json;
    }

    static DataUse of(String namespace, Document json) {
        Optional<SourceDefinition> reader = json.has("type")
                ? Optional.of(new SourceDefinition(json.get("type"), json.get("properties")))
                : Optional.empty();
        return new DataUse(
                json.get("stage"),
                EntityId.ofKey(namespace, json.get("entity")),
                Access.valueOf(json.get("access")),
                new DataSchema(json.get("schema"), SchemaField.fromJson(json.get("fields"))),
                json.has("location")
                        ? Optional.of(new Dataset(
                                json.get("namedBy"),
                                json.get("location"),
                                json.get("details"),
                                reader,
                                json.get("addedTo").equals(1L)))
                        : Optional.empty(),
                new LinkedHashSet<>(json.<List<String>>get("used")),
                FieldId.fromJson(namespace, json.get("origins")));
    }
}
