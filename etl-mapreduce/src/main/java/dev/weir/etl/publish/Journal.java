package dev.weir.etl.publish;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * A run's intent to publish its file outputs. A copy is kept beside each destination. The first destination's copy is written last and
 * removed last. While that copy exists the run is committed, and any run that finds a copy finishes publishing all the destinations.
 */
record Journal(String runId, List<Entry> entries) {
    private static final String HEADING = "weir journal 1";

    /** One destination, and the mode in which it is published. */
    record Entry(Target target, FileSink.Mode mode) {}

    static Optional<Journal> read(RunFolder folder, Path file, Configuration configuration) throws IOException {
        List<String> lines = folder.target().read(file).orElse("").lines().toList();
        if (lines.isEmpty()) {
            return Optional.empty();
        } else if (!lines.get(0).equals(HEADING)) {
            throw new UserException(FileSystems.show(file)
                    + " is the journal of a later version of Weir. Run that version to finish it.");
        }
        List<Entry> entries = new ArrayList<>();
        for (String line : lines.subList(1, lines.size())) {
            String[] parts = line.split(" ");
            entries.add(new Entry(
                    Target.at(new Path(URI.create(parts[1])), configuration), FileSink.Mode.valueOf(parts[0])));
        }
        return Optional.of(new Journal(folder.path().getName(), entries));
    }

    private List<RunFolder> lastToFirst() {
        List<RunFolder> folders = new ArrayList<>(
                entries.stream().map(entry -> entry.target().folderOf(runId)).toList());
        Collections.reverse(folders);
        return folders;
    }

    void commit() throws IOException {
        write(RunFolder::journal);
        withdraw();
    }

    /** Deletes the pending copies of the journal. They are not needed once the journal is committed, since any run may then finish it. */
    private void withdraw() throws IOException {
        for (RunFolder folder : lastToFirst()) {
            folder.target().delete(folder.pending());
        }
    }

    /** Writes a pending copy of the journal beside each destination, which keeps other runs from removing the staged output. */
    void announce() throws IOException {
        write(RunFolder::pending);
    }

    private void write(Function<RunFolder, Path> name) throws IOException {
        String text = HEADING + "\n"
                + entries.stream()
                        .map(entry -> entry.mode() + " "
                                + entry.target().path().toUri().toString() + "\n")
                        .collect(Collectors.joining());
        for (RunFolder folder : lastToFirst()) {
            Path file = name.apply(folder);
            if (!folder.target().system().exists(file)) {
                folder.target().writeWhole(file, text);
            }
            FileSystems.sync(file);
            FileSystems.sync(folder.path());
        }
    }

    boolean isCommitted() throws IOException {
        Target first = entries.get(0).target();
        return first.system().exists(first.folderOf(runId).journal());
    }

    void publish() throws IOException {
        for (Entry entry : entries) {
            entry.target().folderOf(runId).publish(entry.mode());
        }
    }

    void remove(Configuration configuration, Consumer<String> notes) throws IOException {
        for (RunFolder folder : lastToFirst()) {
            folder.remove(configuration, notes);
        }
    }
}
