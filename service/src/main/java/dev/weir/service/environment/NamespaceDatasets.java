package dev.weir.service.environment;

import dev.weir.api.io.SourceDefinition;
import dev.weir.etl.validate.Datasets;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Connections;
import dev.weir.service.access.Namespaces;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.catalog.StreamDefinitions;
import dev.weir.service.store.StoredFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Looks up what a pipeline names, in one namespace. */
record NamespaceDatasets(
        String namespace, Namespaces namespaces, Catalogs catalogs, Connections connections, StoredFiles files)
        implements Datasets {
    @Override
    public SourceDefinition find(String name) throws IOException {
        return catalogs.datasets(namespace).find(name);
    }

    @Override
    public Optional<List<URI>> folders(String dataset) throws IOException {
        return catalogs.get().ownership(EntityId.dataset(namespace, dataset)).isUsers()
                ? Optional.of(namespaces.get(namespace).folders())
                : Optional.empty();
    }

    @Override
    public SourceDefinition stream(String name, Optional<String> view) throws IOException {
        return new StreamDefinitions(catalogs).reader(namespace, name, view);
    }

    @Override
    public Map<String, Object> connection(String name, String type) throws IOException {
        return connections.forStage(namespace, name, type);
    }

    @Override
    public Optional<Path> storedFile(String sha256, String path) throws IOException {
        return files.localCopy(sha256, path);
    }
}
