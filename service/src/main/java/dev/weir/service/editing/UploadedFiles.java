package dev.weir.service.editing;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.security.Identity;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Namespace;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.request.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Keeps the small files that people bring to a pipeline. It never replaces one. */
public record UploadedFiles(PipelineEnvironment environment, Namespace namespace) {
    /** The allowed file names. They exclude any name that a source would skip, or take for a glob, a parameter or a partition. */
    private static final String NAME = "[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} ()._-]{0,59}";

    private static final int MAX_NAMESAKES = 100;

    /** Stores a file and returns its path. If a different file has that name, the new one is numbered, as in {@code 2-rides.csv}. */
    public String put(String name, byte[] content, Caller caller) throws IOException {
        if (!name.matches(NAME)) {
            throw new UserException(
                    "A file's name is at most 60 letters, digits, spaces and ()._- and starts with a letter or a digit.");
        }
        return Identity.of(environment.configuration(namespace.name(), true))
                .run(() -> put(folder(caller), name, content));
    }

    private String put(Path folder, String name, byte[] content) throws IOException {
        FileSystem system = FileSystems.of(folder, environment.configuration());
        for (int number = 1; number <= MAX_NAMESAKES; number++) {
            Path file = FileSystems.child(folder, (number == 1 ? "" : number + "-") + name);
            if (system.exists(file) ? holds(system, file, content) : create(system, file, content)) {
                boolean plain = FileSystems.isLocal(file)
                        && FileSystem.getDefaultUri(environment.configuration())
                                .getScheme()
                                .equals("file");
                return plain ? FileSystems.toLocal(file).toString() : file.toString();
            }
        }
        throw Refusal.conflict(MAX_NAMESAKES + " other files are called " + name + ". Rename it.");
    }

    private Path folder(Caller caller) throws IOException {
        if (namespace.folders().isEmpty()) {
            caller.requireAdministrator();
            return new Path(
                    "file",
                    null,
                    environment
                            .home()
                            .toAbsolutePath()
                            .resolve("uploads")
                            .resolve(namespace.name())
                            .toString());
        }
        Path folder = new Path(new Path(namespace.folders().get(0)), "uploads");
        new Confinement(namespace.folders()).require(List.of(folder), environment.configuration());
        return folder;
    }

    private static boolean holds(FileSystem system, Path file, byte[] content) throws IOException {
        if (!system.getFileStatus(file).isFile()) {
            return false;
        }
        try (InputStream in = system.open(file)) {
            return Arrays.equals(in.readNBytes(content.length + 1), content);
        }
    }

    /** Creates the file atomically. Returns false if another writer created it first. */
    private static boolean create(FileSystem system, Path file, byte[] content) throws IOException {
        Path hidden = new Path(file.getParent(), ".upload-" + UUID.randomUUID());
        try {
            try (OutputStream out = system.create(hidden, false)) {
                out.write(content);
            }
            if (!FileSystems.isLocal(file)) {
                return system.rename(hidden, file);
            }
            // A local rename would replace what it finds.
            Files.createLink(FileSystems.toLocal(file), FileSystems.toLocal(hidden));
            return true;
        } catch (java.nio.file.FileAlreadyExistsException e) {
            return false;
        } finally {
            system.delete(hidden, false);
        }
    }
}
