package dev.weir.connectors.file;

import dev.weir.api.io.Dataset;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.SourceContext;
import dev.weir.api.io.SourceDefinition;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/** Describes files for the catalog. */
final class FileDatasets {
    private FileDatasets() {}

    /** @param more the properties besides the path and the format that {@code read-file} needs to read the files */
    static Dataset describe(
            String path, Optional<Format> format, Map<String, Object> more, boolean adds, SourceContext context)
            throws IOException {
        if (path.equals(StandardStreams.PATH)) {
            return new Dataset("", context.inputs().isEmpty() ? "stdin" : "stdout", Map.of(), Optional.empty(), false);
        }
        Path whole = FileSystems.qualify(path, context.configuration());
        String location = whole.toString();
        Map<String, String> details =
                format.map(known -> Map.of("format", known.toString())).orElse(Map.of());
        Map<String, Object> reader = new LinkedHashMap<>(Map.of("path", SourceDefinition.literal(location)));
        reader.putAll(details);
        reader.putAll(more);
        return new Dataset(
                "path",
                location,
                details,
                Optional.of(new SourceDefinition("read-file", reader)),
                adds && FileSystems.of(whole, context.configuration()).exists(whole));
    }
}
