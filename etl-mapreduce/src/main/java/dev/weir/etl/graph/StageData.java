package dev.weir.etl.graph;

import dev.weir.api.io.Dataset;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import java.util.Optional;

/**
 * The dataset that a source reads or a sink writes.
 *
 * @param isNameGiven whether the stage's {@code dataset} gives the name. Otherwise it is made from the path
 * @param description empty where the stage found the dataset by its name, or its plugin says nothing of it
 * @param location where the data lies, or empty if that is not known
 * @param place where the pipeline file names it
 * @param isStream whether the name is that of one of the catalog's streams
 * @param address the location with the values that it hides, which is not to be shown or stored
 */
public record StageData(
        String name,
        boolean isNameGiven,
        Optional<Dataset> description,
        String location,
        Location place,
        boolean isStream,
        String address) {
    /** The same data, as a stage finds it by its name. */
    public StageData foundBy(Name given) {
        return new StageData(given.text(), true, Optional.empty(), location, given.location(), false, address);
    }

    public StageData asStream() {
        return new StageData(name, isNameGiven, description, location, place, true, address);
    }
}
