package dev.weir.models.pmml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Source;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.ShippedFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Finds the file of a model by its name in the catalog, and brings it to the driver's disk if it lies elsewhere. */
final class CatalogModel {
    private CatalogModel() {}

    static ShippedFile find(Name dataset, SourceContext context) throws IOException {
        List<Path> files = ((Source) context.readDataset(dataset).operator()).files();
        if (files.size() != 1) {
            throw new UserException("needs a model, and the dataset \"" + dataset.text() + "\" is not one file.");
        }
        Path file = files.get(0);
        if (FileSystems.isLocal(file)) {
            return ShippedFile.of(FileSystems.toLocal(file).toString());
        }
        return ShippedFile.of(
                copy(file, FileSystems.of(file, context.configuration())).toString());
    }

    /**
     * Copies a model to the local disk. A source path always maps to the same copy, so that copies do not pile up and a resumed run finds
     * the model at the same path.
     */
    private static java.nio.file.Path copy(Path file, FileSystem system) throws IOException {
        ModelEvaluator.requireSize(system.getFileStatus(file).getLen());
        java.nio.file.Path folder = privateFolder();
        java.nio.file.Path copy =
                folder.resolve(UUID.nameUUIDFromBytes(file.toString().getBytes(UTF_8)) + ".pmml");
        java.nio.file.Path draft = folder.resolve(UUID.randomUUID() + ".draft");
        try (InputStream in = system.open(file)) {
            Files.copy(in, draft);
            return Files.move(draft, copy, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /**
     * Returns this user's folder for model copies. It fails if another user owns the folder, since that user could change a model in it.
     */
    private static java.nio.file.Path privateFolder() throws IOException {
        java.nio.file.Path folder = java.nio.file.Path.of(
                System.getProperty("java.io.tmpdir"), "weir-models-" + System.getProperty("user.name"));
        Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        java.nio.file.Path own = Files.createTempFile("weir-owner", "");
        try {
            if (!Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
                throw new UserException(
                        "cannot keep its copy of the model in " + folder + ", which is another user's.");
            }
        } finally {
            Files.delete(own);
        }
        return folder;
    }
}
