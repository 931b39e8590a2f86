package dev.weir.service.deploy;

import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.entity.Document;
import dev.weir.service.store.StoredFiles;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * An app as it is exported: one JSON object, with no secret in it.
 *
 * @param text the pipeline, with the hash of each file that it carries
 * @param contents the bytes of those files by their paths, except for any that were too large to carry
 * @param datasets the definitions, with their schemas, of the named datasets that it reads
 * @param instances each instance's parameters, by instance name
 * @param cases the files of its golden cases, in the form of {@link dev.weir.preview.golden.GoldenCase#pack}
 */
public record Bundle(
        String name,
        PipelineText text,
        Map<String, byte[]> contents,
        Map<String, Object> datasets,
        Map<String, Map<String, String>> instances,
        Map<String, String> cases) {
    /** The member that says what the object is, and holds the version of its format. */
    public static final String FORMAT_KEY = "weirExport";

    public static final long FORMAT = 1;
    public static final long FORMAT_WITH_FILES = 2;

    /** @param origin describes where the export comes from. An import reads only its {@code namespace} */
    public Map<String, Object> toJson(Map<String, Object> origin) {
        Map<String, Object> files = new TreeMap<>();
        text.files().forEach((path, sha256) -> {
            Document file = new Document().with("sha256", sha256);
            Optional.ofNullable(contents.get(path))
                    .ifPresent(content -> file.with("base64", StoredFiles.encode(content)));
            files.put(path, file.members());
        });
        // Weir 0.1 would ignore the files and run whatever its own disk holds, so it is given a format that it refuses.
        return new Document()
                .with(FORMAT_KEY, files.isEmpty() ? FORMAT : FORMAT_WITH_FILES)
                .with("name", name)
                .with("origin", origin)
                .with("language", text.isJson() ? "json" : "yaml")
                .with("pipeline", text.text())
                .with("datasets", datasets)
                .with("instances", instances)
                .with("cases", cases)
                .with("files", files)
                .members();
    }
}
