package dev.weir.metadata;

import dev.weir.metadata.description.RunEntry;
import dev.weir.metadata.entity.Document;
import dev.weir.store.Store;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** The entries of published runs that have not been added to the catalog yet. Each entry is one file in the folder. */
public record PendingRuns(Path folder) {
    private static final String EXTENSION = ".json";

    /** Returns the pending runs of one store. Each store has its own folder, so that an entry is never added to another store's catalog. */
    public static PendingRuns of(Path home, Store store) {
        return new PendingRuns(home.resolve("pending")
                .resolve(DigestUtils.sha256Hex(store.address()).substring(0, 16)));
    }

    /** Saves an entry atomically. */
    public void add(RunEntry run) throws IOException {
        Path draft = Files.createTempFile(Files.createDirectories(folder), ".", ".draft");
        Files.write(draft, run.toDocument().toBytes(), StandardOpenOption.SYNC);
        Files.move(draft, file(run), StandardCopyOption.ATOMIC_MOVE);
    }

    private Path file(RunEntry run) {
        return folder.resolve(run.ended().toEpochMilli() + "-" + run.id() + EXTENSION);
    }

    public boolean has(RunEntry run) {
        return Files.exists(file(run));
    }

    /**
     * Adds each pending entry to the catalog, oldest first, and deletes its file. Other processes may be doing the same concurrently.
     *
     * @return a message for each entry that could not be added. Such entries stay pending and do not block the others
     */
    public List<String> enterInto(Catalog catalog, Consumer<String> notes) {
        List<String> failures = new ArrayList<>();
        File[] files = Objects.requireNonNullElse(
                folder.toFile().listFiles((in, name) -> name.endsWith(EXTENSION)), new File[0]);
        for (File file : Stream.of(files).sorted().toList()) {
            try {
                catalog.updater()
                        .ran(RunEntry.of(Document.parse(Files.readAllBytes(file.toPath()))))
                        .forEach(notes);
                Files.deleteIfExists(file.toPath());
            } catch (IOException | RuntimeException e) {
                if (file.exists()) {
                    failures.add(file + ": "
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
                }
            }
        }
        return failures;
    }
}
