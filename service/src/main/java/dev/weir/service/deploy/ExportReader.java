package dev.weir.service.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.etl.text.PipelineText;
import dev.weir.service.apps.AppFiles;
import dev.weir.service.request.JsonObject;
import dev.weir.service.request.Refusal;
import dev.weir.service.store.StoredFiles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;

/** Reads an export, with any {@code bind} and {@code accept} that the caller has added to it. */
public record ExportReader(JsonObject body) {
    /** The largest size of an export. It leaves room for an app's files in base64, beside its pipeline, cases and instances. */
    public static final int MAX_BYTES = 2 * AppFiles.MAX_BYTES;

    public Bundle bundle() {
        if (!(body.json().get(Bundle.FORMAT_KEY) instanceof Long format
                && (format == Bundle.FORMAT || format == Bundle.FORMAT_WITH_FILES))) {
            throw new UserException("That is not an exported pipeline, or a later version of Weir exported it.");
        } else if (body.text("pipeline").getBytes(UTF_8).length > PipelineText.MAX_BYTES) {
            throw new Refusal(Refusal.Kind.TOO_LARGE, "The pipeline is larger than the limit of 1 MB.");
        }
        Map<String, Object> datasets = new LinkedHashMap<>();
        body.object("datasets")
                .keys()
                .forEach(name ->
                        datasets.put(name, body.object("datasets").object(name).json()));
        Map<String, Map<String, String>> instances = new LinkedHashMap<>();
        body.object("instances")
                .keys()
                .forEach(name -> instances.put(name, body.object("instances").texts(name)));
        Map<String, String> hashes = new TreeMap<>();
        Map<String, byte[]> contents = new TreeMap<>();
        for (String path : body.object("files").keys()) {
            JsonObject file = body.object("files").object(path);
            if (!file.text("sha256").matches("[0-9a-f]{64}")) {
                throw damaged(path);
            }
            hashes.put(path, file.text("sha256"));
            if (file.has("base64")) {
                contents.put(path, content(path, file));
            }
        }
        if (contents.values().stream().mapToLong(content -> content.length).sum() > AppFiles.MAX_BYTES) {
            throw new Refusal(
                    Refusal.Kind.TOO_LARGE, "An app carries at most " + (AppFiles.MAX_BYTES >> 20) + " MB of files.");
        }
        String name = body.text("language").equals("json") ? "pipeline.json" : "pipeline.yaml";
        return new Bundle(
                body.text("name"),
                new PipelineText(name, body.text("pipeline"), hashes),
                contents,
                datasets,
                instances,
                body.texts("cases"));
    }

    private static byte[] content(String path, JsonObject file) {
        try {
            if (file.json().get("base64") instanceof List<?> parts) {
                byte[] content =
                        StoredFiles.decode(parts.stream().map(String::valueOf).toList());
                if (DigestUtils.sha256Hex(content).equals(file.text("sha256"))) {
                    return content;
                }
            }
        } catch (IllegalArgumentException notBase64) {
            throw damaged(path);
        }
        throw damaged(path);
    }

    private static UserException damaged(String path) {
        return new UserException("The export's copy of " + path + " does not match its hash. Export the app again.");
    }

    public Bindings bindings() {
        return new Bindings(
                body.object("origin").text("namespace"), body.texts("bind"), Set.copyOf(body.list("accept")));
    }
}
