package dev.weir.api.plugin;

import dev.weir.api.UserException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/**
 * A file on the driver's disk that a stage's tasks need, such as a model.
 *
 * @param name what a task on a cluster finds it as. It holds the hash of its bytes
 */
public record ShippedFile(String path, String name) implements Serializable {
    private static final String PREFIX = "weir-";

    /** An operator that has some. They go to the cluster with each job that runs it. */
    public interface Holder {
        List<ShippedFile> shipped();
    }

    /** @throws UserException if there is no such file */
    public static ShippedFile of(String path) throws IOException {
        Path file = Path.of(path).toAbsolutePath();
        if (!Files.isRegularFile(file)) {
            throw UserException.lacking(
                    "finds no file at " + file + ". It is read from the local disk, as the pipeline is.");
        }
        try (DigestInputStream in =
                new DigestInputStream(Files.newInputStream(file), MessageDigest.getInstance("SHA-256"))) {
            in.transferTo(OutputStream.nullOutputStream());
            return new ShippedFile(
                    file.toString(),
                    PREFIX + HexFormat.of().formatHex(in.getMessageDigest().digest()));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java has SHA-256", e);
        }
    }

    /** The SHA-256 hash of its bytes, in hexadecimal. */
    public String sha256() {
        return name.substring(PREFIX.length());
    }

    /**
     * Where this process finds it.
     *
     * @throws UserException if it is no longer what was planned with
     */
    public Path local() throws IOException {
        if (Files.exists(Path.of(name))) {
            return Path.of(name).toAbsolutePath();
        } else if (!of(path).equals(this)) {
            throw UserException.lacking(path + " has changed during the run. Run again.");
        }
        return Path.of(path);
    }
}
