package dev.weir.values.io;

import dev.weir.api.io.FileSystems;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Writes one task attempt's files so that they appear only when a committer publishes them. On a file system they wait in a hidden folder. For
 * an object store they are written to the local disk and then uploaded without being completed, so publishing copies nothing.
 */
public final class FileStager {
    private static final String UPLOADS = "uploads";

    private final Path folder;
    private final String attempt;
    private final LocalFiles localFiles;
    private final Configuration configuration;
    private final List<StagedFile.Hidden> written = new ArrayList<>();

    /** Gives paths on the local disk, at which a file may exist already. */
    public interface LocalFiles {
        java.nio.file.Path next() throws IOException;
    }

    /**
     * @param folder a hidden folder on the targets' file system, which all the task attempts share
     * @param attempt the name of this task attempt, with which the names of its staged files start
     */
    public FileStager(Path folder, String attempt, LocalFiles localFiles, Configuration configuration) {
        this.folder = folder;
        this.attempt = attempt;
        this.localFiles = localFiles;
        this.configuration = configuration;
    }

    /** The path to write a file to, if it is to appear at the target. */
    public Path stage(Path target) throws IOException {
        Path staged = new Path(folder, attempt + "-" + written.size());
        if (FileSystems.isObjectStore(target)) {
            java.nio.file.Path local = localFiles.next();
            Files.deleteIfExists(local);
            staged = new Path("file", null, local.toAbsolutePath().toString());
        }
        written.add(new StagedFile.Hidden(staged, target));
        return staged;
    }

    /**
     * Returns the staged files, after uploading those that are meant for an object store. Call it once the files are closed. A file that
     * was never created is left out.
     *
     * @param progress is called now and then during an upload
     */
    public List<StagedFile> finish(Runnable progress) throws IOException {
        List<StagedFile> files = new ArrayList<>();
        for (StagedFile.Hidden file : written) {
            if (!FileSystems.of(file.staged(), configuration).exists(file.staged())) {
                continue;
            } else if (!FileSystems.isObjectStore(file.target())) {
                FileSystems.sync(file.staged());
                files.add(file);
                continue;
            }
            Path note = new Path(new Path(folder, UPLOADS), attempt + "-" + files.size());
            java.nio.file.Path local = FileSystems.toLocal(file.staged());
            files.add(new Uploads(FileSystems.of(file.target(), configuration))
                    .send(
                            local,
                            file.target(),
                            empty -> FileSystems.writeWhole(note, empty.format(), FileSystems.of(note, configuration)),
                            progress));
            // Hadoop's output formats write a checksum file beside each local file.
            Files.deleteIfExists(local.resolveSibling("." + local.getFileName() + ".crc"));
            Files.delete(local);
        }
        return files;
    }

    /** Removes a staging folder, and aborts the uploads that were begun for it and never completed. Published files stay. */
    public static void discard(Path folder, Configuration configuration) throws IOException {
        FileSystem system = FileSystems.of(folder, configuration);
        Path notes = new Path(folder, UPLOADS);
        if (FileSystems.isObjectStore(folder) && system.exists(notes)) {
            for (FileStatus note : system.listStatus(notes)) {
                for (StagedFile upload : StagedFile.parse(
                        FileSystems.readWhole(note.getPath(), system).orElse(""))) {
                    new Uploads(FileSystems.of(upload.target(), configuration)).abort((StagedFile.Upload) upload);
                }
            }
        }
        if (!system.delete(folder, true) && system.exists(folder)) {
            throw new IOException("Cannot delete " + FileSystems.show(folder));
        }
    }
}
