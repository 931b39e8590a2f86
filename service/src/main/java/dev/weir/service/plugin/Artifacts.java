package dev.weir.service.plugin;

import dev.weir.api.UserException;
import dev.weir.api.plugin.Plugin;
import dev.weir.etl.jar.PluginJar;
import dev.weir.etl.plugins.Plugins;
import dev.weir.metadata.entity.Document;
import dev.weir.service.catalog.AppDescriptions;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.request.Refusal;
import dev.weir.service.store.Rows;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The jars that the administrator has uploaded to a namespace. Of each name, the version that came last is in use. */
public record Artifacts(Rows rows, Jars jars, Catalogs catalogs) {
    public static final int MAX_BYTES = 64 << 20;

    private static final String ARTIFACT = "artifact";
    private static final String PART = "artifact-part";
    private static final int PART_BYTES = 2 << 20;

    /** An uploaded jar, as the store describes it. */
    public record Stored(
            PluginJar.Artifact artifact, String hash, long parts, Instant time, List<String> types, boolean inUse) {}

    private List<String> key(String kind, String namespace, PluginJar.Artifact artifact, String... more) {
        return Stream.concat(Stream.of(kind, namespace, artifact.name(), artifact.version()), Stream.of(more))
                .toList();
    }

    /** Returns the namespace's jars in order of name, with the newest upload of each name first. */
    public List<Stored> all(String namespace) throws IOException {
        List<Rows.Row> found = new ArrayList<>(rows.scan(List.of(ARTIFACT, namespace)));
        found.sort(Comparator.<Rows.Row, String>comparing(row -> row.key().get(2))
                .thenComparingLong(row -> -row.value().number("time")));
        Set<String> names = new HashSet<>();
        List<Stored> all = new ArrayList<>();
        for (Rows.Row row : found) {
            Document value = row.value();
            all.add(new Stored(
                    new PluginJar.Artifact(row.key().get(2), row.key().get(3)),
                    value.get("hash"),
                    value.number("parts"),
                    Instant.ofEpochMilli(value.number("time")),
                    value.get("types"),
                    names.add(row.key().get(2))));
        }
        return all;
    }

    public Plugins plugins(String namespace) throws IOException {
        return pluginsBut(namespace, "");
    }

    private Plugins pluginsBut(String namespace, String name) throws IOException {
        Plugins plugins = new Plugins(List.of());
        for (Stored stored : all(namespace)) {
            if (stored.inUse() && !stored.artifact().name().equals(name)) {
                plugins = plugins.and(jars.load(stored.hash(), () -> read(namespace, stored), stored.artifact()));
            }
        }
        return plugins;
    }

    private byte[] read(String namespace, Stored stored) throws IOException {
        ByteArrayOutputStream jar = new ByteArrayOutputStream();
        for (long part = 0; part < stored.parts(); part++) {
            jar.write(Base64.getDecoder()
                    .decode(rows.get(key(PART, namespace, stored.artifact(), stored.hash(), Long.toString(part)))
                            .orElseThrow(() -> new IOException(stored.artifact() + " has just been deleted"))
                            .text("bytes")));
        }
        return jar.toByteArray();
    }

    /**
     * @return the stage types that the jar provides
     * @throws UserException if the jar has no stage types or functions, or provides one that another plugin already does
     */
    public List<String> put(String namespace, PluginJar.Artifact artifact, byte[] jar) throws IOException {
        String hash = PluginJar.hashOf(jar);
        Plugins own = jars.load(hash, () -> jar, artifact);
        List<String> types = List.copyOf(own.all().keySet());
        if (types.isEmpty() && own.functions().isEmpty()) {
            throw new UserException(
                    "That is not a jar with plugins listed in META-INF/services/" + Plugin.class.getName() + ".");
        }
        jars.installed().and(own);
        pluginsBut(namespace, artifact.name()).and(own);
        requireSame(artifact, rows.get(key(ARTIFACT, namespace, artifact)), hash);
        int parts = 0;
        for (int start = 0; start < jar.length; start += PART_BYTES) {
            String bytes = Base64.getEncoder()
                    .encodeToString(Arrays.copyOfRange(jar, start, Math.min(jar.length, start + PART_BYTES)));
            rows.put(List.of(new Rows.Row(
                    key(PART, namespace, artifact, hash, Integer.toString(parts++)),
                    new Document().with("bytes", bytes))));
        }
        Document row = new Document()
                .with("hash", hash)
                .with("parts", parts)
                .with("time", System.currentTimeMillis())
                .with("types", types);
        rows.update(key(ARTIFACT, namespace, artifact), present -> {
            requireSame(artifact, present, hash);
            return Optional.of(row);
        });
        catalogs.get()
                .updater()
                .uploaded(
                        AppDescriptions.entityOf(namespace, artifact),
                        AppDescriptions.ofArtifact(artifact, types),
                        Instant.now());
        return types;
    }

    private static void requireSame(PluginJar.Artifact artifact, Optional<Document> present, String hash) {
        if (present.filter(row -> !row.text("hash").equals(hash)).isPresent()) {
            throw Refusal.conflict(
                    "There is another jar called " + artifact + ". Give this one a new version, or delete that one.");
        }
    }

    /** Does nothing if there is no such jar. */
    public void delete(String namespace, PluginJar.Artifact artifact) throws IOException {
        rows.delete(List.of(key(ARTIFACT, namespace, artifact)));
        rows.deleteAll(key(PART, namespace, artifact));
    }
}
