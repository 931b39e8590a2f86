package dev.weir.etl.graph;

import dev.weir.api.io.Dataset;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import java.util.Optional;

/**
 * The dataset that a source reads or a sink writes.
 *
 * @param isNameGiven whether the stage's {@code dataset} property gives the name. Otherwise the name is derived from the path
 * @param description the plugin's description of the dataset. It is empty if the stage looked the dataset up by name, or the plugin gives
 *     none
 * @param location where the data is stored, with secrets hidden, or an empty string if that is not known
 * @param place where the pipeline file names the dataset
 * @param isStream whether the name is that of one of the catalog's streams
 * @param address the location with its secrets in plain text. It must not be shown or stored
 */
public record StageData(
        String name,
        boolean isNameGiven,
        Optional<Dataset> description,
        String location,
        Location place,
        boolean isStream,
        String address) {
    /** Returns a copy for a stage that looked this dataset up by the given name. */
    public StageData foundBy(Name given) {
        return new StageData(given.text(), true, Optional.empty(), location, given.location(), false, address);
    }

    public StageData asStream() {
        return new StageData(name, isNameGiven, description, location, place, true, address);
    }
}
