package dev.weir.metadata.rows;

import dev.weir.metadata.entity.Metadata;
import dev.weir.metadata.entity.SchemaField;
import java.util.List;

/**
 * The part of an entity's row that a writer sets.
 *
 * @param life distinguishes the entity from earlier, deleted entities of the same name. It is the sequence number of the system row's
 * version that created the entity, or 0 once the entity is deleted. A user row with another life counts as empty, so one write deletes an
 * entity
 * @param fields the fields of the property {@code schema}, which a search matches instead of that property's text
 * @param attachment a document that is kept with the row and never searched, or empty
 */
public record Content(long life, Metadata metadata, List<SchemaField> fields, String attachment) {
    public static final String NAME = "name";
    public static final String SCHEMA = "schema";

    public static final Content DELETED = new Content(0, Metadata.EMPTY, List.of(), "");

    public boolean exists() {
        return life != 0;
    }
}
