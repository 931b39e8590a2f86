package dev.weir.preview.golden;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Secrets;
import dev.weir.preview.compare.StageRecords;
import dev.weir.preview.run.PreviewRequest;
import dev.weir.preview.sample.Sample;
import dev.weir.preview.sample.Sampler;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import java.io.File;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a case. {@code case.json} has the format's version, the parameters, the sources' schemas and the stages' types; {@code input}
 * has each source's sample, and {@code expected} each stage's records, as JSON Lines.
 */
record CaseFiles(Path folder) {
    private static final long VERSION = 1;
    static final String MANIFEST = "case.json";
    static final List<String> PARTS = List.of("input", "expected", MANIFEST);
    private static final String RECORDS = ".jsonl";
    private static final String REJECTS = ".rejects.jsonl";

    private Path file(String part, String stage, String suffix) {
        return folder.resolve(part).resolve(URLEncoder.encode(stage, UTF_8).replace("*", "%2A") + suffix);
    }

    void writeExpected(Map<String, StageRecords> stages) throws IOException {
        for (Map.Entry<String, StageRecords> stage : stages.entrySet()) {
            write(file("expected", stage.getKey(), RECORDS), stage.getValue().records());
            if (!stage.getValue().rejects().isEmpty()) {
                write(
                        file("expected", stage.getKey(), REJECTS),
                        stage.getValue().rejects());
            }
        }
        Map<Object, Object> manifest = new LinkedHashMap<>(manifest());
        Map<String, String> types = new LinkedHashMap<>();
        stages.forEach((name, stage) -> types.put(name, stage.type()));
        manifest.put("types", types);
        manifest.put(
                "ordered",
                stages.entrySet().stream()
                        .filter(stage -> stage.getValue().ordered())
                        .map(Map.Entry::getKey)
                        .toList());
        writeManifest(manifest);
    }

    private Map<?, ?> manifest() throws IOException {
        Path file = folder.resolve(MANIFEST);
        return object(Files.readString(file), file.toString());
    }

    private void writeManifest(Map<?, ?> manifest) throws IOException {
        Files.writeString(
                folder.resolve(MANIFEST),
                JavaValues.toJsonNode(JavaValues.fromJava(manifest)).toPrettyString() + "\n");
    }

    /** Returns each stage's type by stage name, in the order in which the stages ran. It is empty for a case that Weir 0.1 recorded. */
    Map<String, String> readTypes() throws IOException {
        Map<String, String> types = new LinkedHashMap<>();
        if (manifest().get("types") instanceof Map<?, ?> recorded) {
            recorded.forEach((name, type) -> types.put(name.toString(), String.valueOf(type)));
        }
        return types;
    }

    Map<String, StageRecords> readExpected() throws IOException {
        Map<String, String> types = readTypes();
        List<?> ordered = manifest().get("ordered") instanceof List<?> names ? names : List.of();
        Map<String, StageRecords> expected = new LinkedHashMap<>();
        try (Stream<Path> files = Files.list(folder.resolve("expected"))) {
            for (String name : files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(RECORDS) && !name.endsWith(REJECTS))
                    .sorted()
                    .toList()) {
                String stage = java.net.URLDecoder.decode(name.substring(0, name.length() - RECORDS.length()), UTF_8);
                expected.put(
                        stage,
                        new StageRecords(
                                read(file("expected", stage, RECORDS)).stream()
                                        .map(JsonWriter::toText)
                                        .toList(),
                                read(file("expected", stage, REJECTS)).stream()
                                        .map(JsonWriter::toText)
                                        .toList(),
                                ordered.contains(Text.of(stage)),
                                types.getOrDefault(stage, "")));
            }
        }
        return expected;
    }

    void writeInput(PreviewRequest request, Map<String, Sample> samples, Secrets secrets) throws IOException {
        Map<String, Object> sources = new TreeMap<>();
        for (Map.Entry<String, Sample> source : samples.entrySet()) {
            Sample sample = source.getValue();
            sources.put(
                    source.getKey(),
                    new TreeMap<>(
                            Map.of("extent", sample.schema().extent(), "fields", TypeFormat.write(sample.schema()))));
            write(
                    file("input", source.getKey(), RECORDS),
                    sample.events().stream()
                            .map(event -> JsonWriter.toText(event.toMap()))
                            .toList());
            List<Text> rejects = sample.entries().stream()
                    .filter(Sample.Rejected.class::isInstance)
                    .map(Sample.Rejected.class::cast)
                    .map(reject -> json(new TreeMap<>(Map.of(
                            "code",
                            reject.code(),
                            "message",
                            Text.lenient(secrets.hide(reject.message())),
                            "record",
                            reject.raw(),
                            "file",
                            secrets.hide(reject.file().replaceAll(".*/", "")),
                            "offset",
                            reject.offset()))))
                    .toList();
            if (!rejects.isEmpty()) {
                write(file("input", source.getKey(), REJECTS), rejects);
            }
        }
        Map<String, Object> manifest = new LinkedHashMap<>();
        manifest.put("version", VERSION);
        manifest.put("started", request.started());
        manifest.put("params", request.parameters());
        manifest.put("supplied", new TreeSet<>(request.inputs().keySet()));
        request.stage().ifPresent(stage -> manifest.put("stage", stage));
        manifest.put("sources", sources);
        writeManifest(manifest);
    }

    /** The text of all the samples. */
    String readInput() throws IOException {
        StringBuilder text = new StringBuilder();
        for (File file : Objects.requireNonNullElse(
                folder.resolve("input").toFile().listFiles((in, name) -> name.endsWith(RECORDS)), new File[0])) {
            text.append(Files.readString(file.toPath()));
        }
        return text.toString();
    }

    private static Text json(Object value) {
        return JsonWriter.toText(JavaValues.fromJava(value));
    }

    private static void write(Path file, List<Text> lines) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, lines.stream().map(line -> line + "\n").collect(Collectors.joining()));
    }

    /** Reads the JSON objects in a file, one for each line. A missing file gives an empty list. */
    private static List<Map<?, ?>> read(Path file) throws IOException {
        List<Map<?, ?>> objects = new ArrayList<>();
        List<String> lines = Files.exists(file)
                ? Files.readString(file).replaceFirst("^\uFEFF", "").lines().toList()
                : List.of();
        for (int line = 0; line < lines.size(); line++) {
            if (!lines.get(line).isBlank()) {
                objects.add(object(lines.get(line), file + " line " + (line + 1)));
            }
        }
        return objects;
    }

    private static Map<?, ?> object(String json, String place) {
        try {
            if (JsonValues.parse(Text.of(json)) instanceof Map<?, ?> object) {
                return object;
            }
            throw new UserException(place + " is not a JSON object.");
        } catch (BadRecordException e) {
            throw new UserException(place + ": " + e.reason() + ".", e);
        }
    }

    /** The request that runs a pipeline on the samples. */
    PreviewRequest request(PipelineText pipeline) throws IOException {
        Path file = folder.resolve(MANIFEST);
        if (!Files.exists(file) || !Objects.equals(manifest().get("version"), VERSION)) {
            throw new UserException(file + " is missing, or is of a later version of Weir.");
        }
        try {
            Map<?, ?> manifest = manifest();
            Instant started = Instant.parse(String.valueOf(manifest.get("started")));
            Map<String, String> parameters = new LinkedHashMap<>();
            part(manifest, "params").forEach((name, value) -> parameters.put(name.toString(), String.valueOf(value)));
            Map<String, Sample> samples = new HashMap<>();
            for (Object source : part(manifest, "sources").keySet()) {
                samples.put(
                        source.toString(),
                        sample(
                                source.toString(),
                                part(part(manifest, "sources"), source.toString()),
                                EventMetadata.at(started)));
            }
            Map<String, String> supplied = ((List<?>) requireNonNull(manifest.get("supplied")))
                    .stream().collect(Collectors.toMap(Object::toString, stage -> ""));
            return new PreviewRequest(
                    pipeline,
                    parameters,
                    Sampler.MAX_LIMIT,
                    Map.of(),
                    Optional.ofNullable(manifest.get("stage")).map(Object::toString),
                    supplied,
                    samples,
                    Set.of(),
                    false,
                    started);
        } catch (ClassCastException | NullPointerException | IllegalArgumentException | DateTimeException e) {
            throw new UserException(file + " is not as Weir wrote it. Record the case again.", e);
        }
    }

    private static Map<?, ?> part(Map<?, ?> object, String key) {
        return (Map<?, ?>) requireNonNull(object.get(key));
    }

    private Sample sample(String source, Map<?, ?> description, EventMetadata metadata) throws IOException {
        Schema stored = TypeFormat.read(
                part(description, "fields"), Schema.Extent.valueOf(String.valueOf(description.get("extent"))));
        // A case does not record which types the user declared, so all are treated as declared, and its text fields
        // sort as text.
        Schema schema = stored.declaring(stored.names());
        Path file = file("input", source, RECORDS);
        List<Sample.Entry> entries = new ArrayList<>();
        for (Map<?, ?> record : read(file)) {
            @Nullable Object[] slots = new Object[schema.size()];
            Arrays.fill(slots, RawJson.ABSENT);
            record.forEach((name, value) -> {
                int slot = schema.indexOf(name.toString());
                try {
                    slots[slot] = Casts.EXACT.cast(value, schema.field(slot).type(), ZoneOffset.UTC);
                } catch (BadRecordException | IndexOutOfBoundsException e) {
                    throw new UserException(
                            file + ": \"" + name + "\" of record " + (entries.size() + 1)
                                    + " does not fit the fields in " + MANIFEST + ".",
                            e);
                }
            });
            entries.add(new Sample.Read(new Event(schema.shape(), slots, metadata), "", 0));
        }
        for (Map<?, ?> reject : read(file("input", source, REJECTS))) {
            entries.add(new Sample.Rejected(
                    String.valueOf(reject.get("code")),
                    String.valueOf(reject.get("message")),
                    (Text) requireNonNull(reject.get("record")),
                    String.valueOf(reject.get("file")),
                    (Long) requireNonNull(reject.get("offset"))));
        }
        return new Sample(schema, entries, false);
    }
}
