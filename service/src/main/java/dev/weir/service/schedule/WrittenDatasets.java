package dev.weir.service.schedule;

import dev.weir.api.UserException;
import dev.weir.api.io.SourceDefinition;
import dev.weir.etl.validate.Datasets;
import dev.weir.metadata.MetadataStore;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.metadata.lineage.DatasetWrites;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds datasets for a run that writes have started. A dataset such as {@code out/${run:date}.csv} moves with each write, and
 * the run must read the data of its own writes, whatever has been written since.
 *
 * @param current finds everything as it is now
 * @param writes the writes that started the run
 */
record WrittenDatasets(Datasets current, MetadataStore metadata, List<DatasetWrites.Write> writes) implements Datasets {
    @Override
    public SourceDefinition find(String name) throws IOException {
        SourceDefinition present = current.find(name);
        for (DatasetWrites.Write write : writes) {
            // The writer's other datasets are read as it left them too.
            EntityId dataset = EntityId.dataset(write.dataset().namespace(), name);
            Optional<SourceDefinition> former = metadata.formerDefinition(dataset, write.run(), write.ended());
            if (former.isPresent()) {
                return former.get();
            } else if (dataset.equals(write.dataset()) && !write.location().equals(locationOf(dataset))) {
                throw new UserException("names the dataset \"" + name + "\", which the run " + write.run()
                        + " wrote at " + write.location()
                        + ". The catalog has the dataset elsewhere, and cannot say how to read that write. Run the writer again for "
                        + write.logicalTime() + ".");
            }
        }
        return present;
    }

    private String locationOf(EntityId dataset) throws IOException {
        return metadata.get(dataset, MetadataScope.SYSTEM)
                .metadata()
                .properties()
                .getOrDefault("location", "");
    }

    @Override
    public Optional<List<URI>> folders(String dataset) throws IOException {
        return current.folders(dataset);
    }

    @Override
    public SourceDefinition stream(String name, Optional<String> view) throws IOException {
        return current.stream(name, view);
    }

    @Override
    public Map<String, Object> connection(String name, String type) throws IOException {
        return current.connection(name, type);
    }

    @Override
    public Optional<Path> storedFile(String sha256, String path) throws IOException {
        return current.storedFile(sha256, path);
    }
}
