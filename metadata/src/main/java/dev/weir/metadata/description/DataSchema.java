package dev.weir.metadata.description;

import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.metadata.entity.SchemaField;
import java.util.List;

/** A schema in two forms: as text for people to read, and as a list of its fields at every depth. */
public record DataSchema(String text, List<SchemaField> fields) {
    public static DataSchema of(Schema schema) {
        return new DataSchema(schema.toString(), SchemaField.of(schema));
    }

    public Schema parse() {
        return Type.parse("record<" + text + ">").members();
    }
}
