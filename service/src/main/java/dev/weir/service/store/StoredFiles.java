package dev.weir.service.store;

import dev.weir.api.plugin.ShippedFile;
import dev.weir.metadata.entity.Document;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * The contents of the files that a namespace's deployed pipelines carry. Each is stored once, under its SHA-256 hash.
 *
 * <pre>
 * file, namespace, hash               its size, the number of its parts, and when it was last stored. It is written after the parts
 * file-part, namespace, hash, number  up to 1 MB of it, in base64
 * </pre>
 *
 * @param cache the folder in which this machine keeps the copies that its runs read
 */
public record StoredFiles(Rows rows, String namespace, Path cache) {
    private static final String FILE = "file";
    private static final String PART = "file-part";
    private static final int PART_BYTES = 1 << 20;

    /** A deploy stores its files before the row that lists them, so a file that is this new may yet be needed. */
    private static final Duration GRACE = Duration.ofHours(1);

    private List<String> key(String sha256) {
        return List.of(FILE, namespace, sha256);
    }

    private List<String> partKey(String sha256, int number) {
        return List.of(PART, namespace, sha256, String.valueOf(number));
    }

    /** The bytes in base64, in parts that are short enough for a row and for a JSON string. */
    public static List<String> encode(byte[] content) {
        List<String> parts = new ArrayList<>();
        for (int start = 0; start < content.length; start += PART_BYTES) {
            parts.add(Base64.getEncoder()
                    .encodeToString(Arrays.copyOfRange(content, start, Math.min(content.length, start + PART_BYTES))));
        }
        return parts;
    }

    /** @throws IllegalArgumentException if a part is not base64 */
    public static byte[] decode(List<String> parts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        parts.forEach(part -> content.writeBytes(Base64.getDecoder().decode(part)));
        return content.toByteArray();
    }

    /** Stores a file, and gives its hash. */
    public String put(byte[] content) throws IOException {
        String sha256 = DigestUtils.sha256Hex(content);
        List<String> parts = encode(content);
        for (int number = 0; number < parts.size(); number++) {
            rows.put(List.of(new Rows.Row(partKey(sha256, number), new Document().with("base64", parts.get(number)))));
        }
        rows.put(List.of(new Rows.Row(
                key(sha256),
                new Document()
                        .with("parts", parts.size())
                        .with("bytes", content.length)
                        .with("time", Instant.now().toEpochMilli()))));
        return sha256;
    }

    /** Returns the file's size in bytes, or 0 if it is not stored. */
    public long size(String sha256) throws IOException {
        return rows.get(key(sha256)).map(file -> file.number("bytes")).orElse(0L);
    }

    public Optional<byte[]> get(String sha256) throws IOException {
        Optional<Document> file = rows.get(key(sha256));
        if (file.isEmpty()) {
            return Optional.empty();
        }
        List<String> parts = new ArrayList<>();
        for (int number = 0; number < file.get().number("parts"); number++) {
            rows.get(partKey(sha256, number)).ifPresent(part -> parts.add(part.text("base64")));
        }
        byte[] content = decode(parts);
        if (!DigestUtils.sha256Hex(content).equals(sha256)) {
            throw new IOException("The stored file is damaged. Deploy the pipeline again.");
        }
        return Optional.of(content);
    }

    /** See {@link dev.weir.etl.validate.Datasets#storedFile}. A copy that someone has changed or removed is made again. */
    public Optional<Path> localCopy(String sha256, String path) throws IOException {
        // Messages and tracebacks show the copy's name, so it keeps the plain characters of the original's.
        String name = StringUtils.right(path.replaceAll(".*/", "").replaceAll("[^\\w.-]|^\\.|^$", "_"), 100);
        Path copy = cache.resolve(sha256).resolve(name).toAbsolutePath();
        if (Files.isRegularFile(copy)
                && ShippedFile.of(copy.toString()).sha256().equals(sha256)) {
            return Optional.of(copy);
        }
        Optional<byte[]> content = get(sha256);
        if (content.isEmpty()) {
            return Optional.empty();
        }
        Path draft = Files.createTempFile(Files.createDirectories(cache.resolve(sha256)), ".", ".draft");
        return Optional.of(Files.move(Files.write(draft, content.get()), copy, StandardCopyOption.ATOMIC_MOVE));
    }

    /** Returns the hashes of the files that were stored so long ago that the deploy which stored them must have ended. */
    public List<String> settled(Instant now) throws IOException {
        return rows.scan(List.of(FILE, namespace)).stream()
                .filter(row -> row.value().number("time") < now.minus(GRACE).toEpochMilli())
                .map(row -> row.key().get(2))
                .toList();
    }

    public void delete(String sha256) throws IOException {
        rows.delete(List.of(key(sha256)));
        rows.deleteAll(List.of(PART, namespace, sha256));
        FileUtils.deleteDirectory(cache.resolve(sha256).toFile());
    }
}
