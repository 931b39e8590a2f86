package dev.weir.api.io;

import java.util.Map;
import java.util.Optional;

/**
 * The data that a source reads or a sink writes.
 *
 * @param namedBy the property whose text, as written, names the dataset if the stage has no {@code dataset} property
 * @param location where the data is. It must not depend on the working directory or contain a secret
 * @param details further facts for the catalog to show, such as {@code format}
 * @param reader a source that reads the data, if there is one. It also gets the properties that {@link Connector#sharesWithReader} selects
 * @param addedTo whether the sink keeps the records that earlier runs wrote there, which may have other fields or types
 */
public record Dataset(
        String namedBy,
        String location,
        Map<String, String> details,
        Optional<SourceDefinition> reader,
        boolean addedTo) {
    public Dataset(String namedBy, String location, Map<String, String> details, Optional<SourceDefinition> reader) {
        this(namedBy, location, details, reader, false);
    }
}
