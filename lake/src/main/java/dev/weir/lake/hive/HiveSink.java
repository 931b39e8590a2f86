package dev.weir.lake.hive;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.Authenticated;
import dev.weir.api.io.CommitMessage;
import dev.weir.api.io.Committer;
import dev.weir.api.io.Effect;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Receipts;
import dev.weir.api.io.Sink;
import dev.weir.api.plugin.Guessing;
import dev.weir.api.plugin.TaskContext;
import dev.weir.lake.table.Locations;
import dev.weir.lake.table.WriteMode;
import dev.weir.values.io.FileStager;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/** The sink of a Hive table. Its tasks stage files in a hidden folder of the table, and its committer moves them in and registers their partitions. */
final class HiveSink implements Sink, Receipts, Guessing, Authenticated {
    private static final long serialVersionUID = 1;

    /**
     * A file in the sink's staging folder. Its first line is the folder where the data files are staged, and its second is their names'
     * suffix.
     */
    private static final String PLACE = "hive-place";

    private final transient HiveTable target;
    private final @Nullable HiveWrite write;

    /** @param write null for a sink that only finishes or clears away a dead run's write */
    HiveSink(HiveTable target, @Nullable HiveWrite write) {
        this.target = target;
        this.write = write;
    }

    @Override
    public Effect effect() {
        return write == null ? Effect.UPDATES : write.mode().effect();
    }

    /**
     * Returns a path that stands for the whole table, for the run to lease. Without a lease, two runs that replace at once would each
     * remove only the files that they saw, and leave the other's.
     */
    @Override
    public Optional<String> leasedPath() {
        return Optional.ofNullable(write)
                .map(own -> new Path(own.location(target.configuration()), "_table").toString());
    }

    @Override
    public Optional<Sink> appending() {
        return Optional.of(
                write == null
                        ? this
                        : new HiveSink(
                                target,
                                new HiveWrite(
                                        WriteMode.APPEND,
                                        write.table(),
                                        write.isNew(),
                                        false,
                                        write.change(),
                                        write.order(),
                                        write.replaced())));
    }

    /** Looks for the work's id in the names of the table's files, since the files that a run appends carry that id. */
    @Override
    public boolean holds(String workId, Configuration configuration) throws IOException {
        if (write == null || write.isNew()) {
            return false;
        }
        HiveDefinition table = write.definition();
        List<String> folders = !table.isPartitioned()
                ? List.of(table.table().getSd().getLocation())
                : target.metastore()
                        .call(client ->
                                table.partitions(table.partitionNames(client).keySet(), client).values().stream()
                                        .map(partition -> partition.getSd().getLocation())
                                        .toList());
        return HiveCommit.filesIn(folders, configuration).stream()
                .anyMatch(file -> file.getPath().getName().contains("-w" + workId));
    }

    private Path stagingFolder(Staging staging) {
        return new Path(
                requireNonNull(write).location(staging.configuration()),
                HiveCommit.STAGING + staging.runId() + "-" + staging.folder().getName());
    }

    @Override
    public void prepare(Staging staging) throws IOException {
        HiveWrite own = requireNonNull(write);
        Path location = own.location(staging.configuration());
        if (own.mode() == WriteMode.FAIL && !own.isNew()) {
            throw new UserException(WriteMode.alreadyExists(target.name().toString()));
        } else if (own.isNew()
                && !HiveCommit.filesIn(List.of(location.toString()), staging.configuration())
                        .isEmpty()) {
            throw new UserException("will not make the table " + target.name() + " at " + FileSystems.show(location)
                    + ", which has files already. They would become its rows.");
        }
        Path folder = stagingFolder(staging);
        FileSystems.writeWhole(
                new Path(staging.folder(), PLACE),
                folder.toUri().toString() + "\n"
                        + staging.work()
                                .filter(unused ->
                                        own.mode() != WriteMode.REPLACE && own.mode() != WriteMode.REPLACE_PARTITIONS)
                                .map(work -> "-w" + work.id())
                                .orElse(""),
                FileSystems.of(staging.folder(), staging.configuration()));
        FileSystems.writeWhole(
                new Path(folder, HiveCommit.STARTED), "", FileSystems.of(folder, staging.configuration()));
    }

    private static List<String> place(Staging staging) throws IOException {
        return List.of(FileSystems.readSmall(new Path(staging.folder(), PLACE), staging.configuration())
                .split("\n", -1));
    }

    @Override
    public EventWriter open(Staging staging, String attempt, TaskContext task) throws IOException {
        return new HiveWriter(
                requireNonNull(write),
                stagingFolder(staging),
                attempt,
                "-" + staging.runId() + place(staging).get(1),
                task,
                staging.configuration());
    }

    @Override
    public Optional<Revision> verify(List<Serializable> findings) {
        return requireNonNull(write).change().verify(findings);
    }

    @Override
    public Optional<Committer> committer(Staging staging, List<CommitMessage> messages) {
        return Optional.of(new Committer() {
            @Override
            public void prepare() throws IOException {
                if (write != null) {
                    HiveCommit.plan(write, target, stagingFolder(staging), messages)
                            .write(staging);
                }
            }

            @Override
            public void commit(Consumer<String> notes) throws IOException {
                HiveCommit.read(staging)
                        .carryOut(
                                target,
                                staging.runId(),
                                new Path(URI.create(place(staging).get(0))));
            }
        });
    }

    @Override
    public void clearUp(Staging staging) throws IOException {
        String recorded = place(staging).get(0);
        if (write != null || !recorded.isEmpty()) {
            Path folder = write != null ? stagingFolder(staging) : new Path(URI.create(recorded));
            FileStager.discard(folder, staging.configuration());
        }
    }

    @Override
    public void addTokens(Credentials credentials, Configuration configuration) throws IOException {
        Locations.addTokens(requireNonNull(write).table().getSd().getLocation(), credentials, configuration);
    }
}
