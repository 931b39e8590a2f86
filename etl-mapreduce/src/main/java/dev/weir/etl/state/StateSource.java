package dev.weir.etl.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Source;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.TaskContext;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link StateSink} wrote, a split for each file. */
record StateSource(List<Part> parts) implements Source {
    private static final int BATCH = 4096;

    record Part(URI file, long bytes) implements Split {}

    /**
     * @throws UserException if the stored state has another layout than the stage now has
     */
    static StateSource of(String stage, Path folder, String layout, Configuration configuration) throws IOException {
        FileSystem system = FileSystems.of(folder, configuration);
        List<Part> parts = !system.exists(folder)
                ? List.of()
                : Stream.of(system.listStatus(folder, file -> file.getName().startsWith("part-")))
                        .sorted()
                        .map(file -> new Part(file.getPath().toUri(), file.getLen()))
                        .toList();
        if (!parts.isEmpty()) {
            try (Reader first = new Reader(parts.get(0), EventMetadata.at(Instant.EPOCH), configuration)) {
                String kept = first.layout();
                if (!kept.equals(layout)) {
                    throw new UserException(
                            "Stage \"" + stage + "\" has changed since its state was kept.\n  was: " + kept
                                    + "\n  now: " + layout + "\nChange it back, or remove " + FileSystems.show(folder)
                                    + " to start it from the next batch. To read the stream again, remove the folder above that.");
                }
            }
        }
        return new StateSource(parts);
    }

    @Override
    public long bytes() {
        return parts.stream().mapToLong(Part::bytes).sum();
    }

    @Override
    public List<Path> files() {
        return parts.stream().map(part -> new Path(part.file())).toList();
    }

    @Override
    public List<Split> splits(long splitBytes, Configuration configuration) {
        return List.copyOf(parts);
    }

    @Override
    public SplitReader open(Split split, TaskContext task, Configuration configuration) throws IOException {
        return new Reader((Part) split, task.metadata(), configuration);
    }

    private static final class Reader implements SplitReader {
        private final Part part;
        private final EventMetadata metadata;
        private final CRC32C sum = new CRC32C();
        private final DataInputStream in;
        private long read;

        Reader(Part part, EventMetadata metadata, Configuration configuration) throws IOException {
            this.part = part;
            this.metadata = metadata;
            Path file = new Path(part.file());
            this.in = new DataInputStream(new CheckedInputStream(
                    new BufferedInputStream(FileSystems.of(file, configuration).open(file)), sum));
        }

        private UserException damaged() {
            return new UserException("The state in " + file() + " is damaged, or is that of a later version of Weir.");
        }

        /** Returns the file's next entry, or null at the end of the file. */
        private byte @Nullable [] next() throws IOException {
            try {
                int length = in.readInt();
                read += Integer.BYTES + (long) length;
                if (length == -1 && sum.getValue() == in.readLong()) {
                    return null;
                } else if (length < 0 || read > part.bytes()) {
                    throw damaged();
                }
                return in.readNBytes(length);
            } catch (EOFException e) {
                throw damaged();
            }
        }

        String layout() throws IOException {
            byte[] layout = Arrays.equals(next(), StateSink.HEADING.getBytes(UTF_8)) ? next() : null;
            if (layout == null) {
                throw damaged();
            }
            return new String(layout, UTF_8);
        }

        @Override
        public boolean read(Output output) throws IOException {
            if (read == 0) {
                layout();
            }
            for (int i = 0; i < BATCH; i++) {
                byte[] entry = next();
                if (entry == null) {
                    return false;
                }
                output.emit(new Event(KeptState.ENTRIES.shape(), new Object[] {entry}, metadata));
            }
            return true;
        }

        @Override
        public long bytesRead() {
            return read;
        }

        @Override
        public String file() {
            return FileSystems.show(new Path(part.file()));
        }

        @Override
        public long offset() {
            return read;
        }

        @Override
        public Serializable finding() {
            return true;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
