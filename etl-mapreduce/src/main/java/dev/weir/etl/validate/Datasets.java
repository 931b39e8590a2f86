package dev.weir.etl.validate;

import dev.weir.api.UserException;
import dev.weir.api.io.ConnectionType;
import dev.weir.api.io.SourceDefinition;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds what a pipeline takes from its namespace: datasets, connections and the files of deployed pipelines. */
@FunctionalInterface
public interface Datasets {
    /** The implementation for a pipeline that runs without a catalog. It finds nothing. */
    Datasets NONE = name -> {
        throw new UserException("names the dataset \"" + name + "\", but there is no catalog here.");
    };

    /**
     * Returns the source that reads the named dataset.
     *
     * @throws UserException if there is no such source. The message is shown after the words "stage NAME"
     */
    SourceDefinition find(String name) throws IOException;

    /**
     * Returns the folders that a user-defined dataset is confined to, whoever reads it, or empty if it is not confined. Call it only for a
     * dataset that {@link #find} has found.
     */
    default Optional<List<URI>> folders(String dataset) throws IOException {
        return Optional.empty();
    }

    /**
     * Returns the source that reads a stream, or one of its views.
     *
     * @throws UserException if there is no such stream or view. The message is shown after the words "stage NAME"
     */
    default SourceDefinition stream(String name, Optional<String> view) throws IOException {
        throw UserException.lacking("names the stream \"" + name + "\", but there is no catalog here.");
    }

    /**
     * Returns a connection's properties, as a pipeline file would hold them.
     *
     * @param type the name of the connection's {@link ConnectionType}
     * @throws UserException if there is no connection of that name and type. The message is shown after the words "stage NAME"
     */
    default Map<String, Object> connection(String name, String type) throws IOException {
        throw UserException.lacking("names the connection \"" + name + "\", but there are no connections here.");
    }

    /**
     * A copy on this machine of a file that a deployed pipeline carries, or nothing if the store does not have the file.
     *
     * @param path the file's path as the pipeline gives it, from which the copy takes its name
     */
    default Optional<Path> storedFile(String sha256, String path) throws IOException {
        return Optional.empty();
    }
}
