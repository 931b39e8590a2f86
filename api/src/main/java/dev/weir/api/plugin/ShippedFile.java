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
 * @param name the file name under which a task on a cluster finds it. The name includes the hash of the file's bytes
 */
public record ShippedFile(String path, String name) implements Serializable {
    private static final String PREFIX = "weir-";

    /** An operator that needs shipped files. They are sent to the cluster with each job that runs the operator. */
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
     * Returns the path at which this process can read the file: the shipped copy if there is one, or else the original.
     *
     * @throws UserException if the original has changed or disappeared since the stage was planned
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
