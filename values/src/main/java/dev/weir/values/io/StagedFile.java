package dev.weir.values.io;

import dev.weir.api.io.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A file that a {@link FileStager} has written, and that no reader sees until it is published. */
public sealed interface StagedFile {
    /** Returns the path at which the file will be published. */
    Path target();

    /** Serialises this staged file as one line of text, without a line end, which {@link #parse} reads. */
    String format();

    /** A file in a hidden folder, which a rename publishes. */
    record Hidden(Path staged, Path target) implements StagedFile {
        @Override
        public String format() {
            return String.join(
                    " ", "rename", target.toUri().toString(), staged.toUri().toString());
        }

        private void publish(FileSystem system) throws IOException {
            if (system.exists(staged)) {
                system.mkdirs(target.getParent());
                FileSystems.move(staged, target, system);
                FileSystems.sync(target.getParent());
            } else if (!system.exists(target)) {
                throw new FileNotFoundException(FileSystems.show(staged) + " has gone");
            }
        }
    }

    /**
     * A multipart upload to an object store, which is published by completing it.
     *
     * @param started when the upload began, in milliseconds since 1970
     * @param handle Hadoop's handle of the upload, in base64
     * @param parts Hadoop's handle of each part, in base64
     */
    record Upload(Path target, long length, long started, String handle, List<String> parts) implements StagedFile {
        @Override
        public String format() {
            return String.join(
                    " ",
                    "upload",
                    target.toUri().toString(),
                    Long.toString(length),
                    Long.toString(started),
                    handle,
                    String.join(" ", parts));
        }
    }

    static String format(List<? extends StagedFile> files) {
        return files.stream().map(file -> file.format() + "\n").collect(Collectors.joining());
    }

    static List<StagedFile> parse(String text) {
        return text.lines()
                .map(line -> line.split(" "))
                .<StagedFile>map(words -> words[0].equals("rename")
                        ? new Hidden(new Path(URI.create(words[2])), new Path(URI.create(words[1])))
                        : new Upload(
                                new Path(URI.create(words[1])),
                                Long.parseLong(words[2]),
                                Long.parseLong(words[3]),
                                words[4],
                                List.of(words).subList(5, words.length)))
                .toList();
    }

    /** Publishes the files. Files that an earlier call has already published are skipped. */
    static void publish(List<StagedFile> files, Configuration configuration) throws IOException {
        Map<FileSystem, List<Upload>> uploads = new LinkedHashMap<>();
        for (StagedFile file : files) {
            FileSystem system = FileSystems.of(file.target(), configuration);
            if (file instanceof Upload upload) {
                uploads.computeIfAbsent(system, unused -> new ArrayList<>()).add(upload);
            } else {
                ((Hidden) file).publish(system);
            }
        }
        for (Map.Entry<FileSystem, List<Upload>> store : uploads.entrySet()) {
            new Uploads(store.getKey()).complete(store.getValue());
        }
    }
}
