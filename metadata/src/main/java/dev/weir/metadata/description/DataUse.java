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
 * @param description empty where the stage found the data by its name, or says nothing of it
 * @param used the top-level fields that the pipeline needs of a source
 * @param origins for each field of a sink, those of the sources that it is computed from
 */
public record DataUse(
        String stage,
        EntityId entity,
        Access access,
        DataSchema schema,
        Optional<Dataset> description,
        Set<String> used,
        Map<String, Set<FieldId>> origins) {

    /** Where the stage has the data, or empty if it does not say. */
    public String location() {
        return description.map(Dataset::location).orElse("");
    }

    /** The same use, with more for the catalog to show of the data. */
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
