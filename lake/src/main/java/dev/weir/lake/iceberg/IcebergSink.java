package dev.weir.lake.iceberg;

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
import dev.weir.api.plugin.Steps;
import dev.weir.api.plugin.TaskContext;
import dev.weir.lake.table.Locations;
import dev.weir.lake.table.WriteMode;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/** The sink of an Iceberg table. Its tasks write files into a folder of their own, and its committer adds those to the table in one snapshot. */
final class IcebergSink implements Sink, Receipts, Guessing, Authenticated {
    private static final long serialVersionUID = 1;

    private final transient TableHome home;
    private final transient @Nullable Planned planned;
    private final @Nullable RowSink rows;

    /** @param steps present if the write takes more than the step that writes the rows */
    record Planned(WriteIntent intent, RowSink rows, Optional<Steps> steps) {}

    /** @param planned null for a sink that only finishes or clears away a dead run's write */
    IcebergSink(TableHome home, @Nullable Planned planned) {
        this.home = home;
        this.planned = planned;
        this.rows = planned == null ? null : planned.rows();
    }

    @Override
    public Effect effect() {
        return planned == null ? Effect.UPDATES : planned.intent().mode().effect();
    }

    @Override
    public Optional<Steps> steps() {
        return planned == null ? Optional.empty() : planned.steps();
    }

    @Override
    public Optional<Sink> appending() {
        if (planned == null) {
            return Optional.of(this);
        }
        WriteIntent own = planned.intent();
        return Optional.of(new IcebergSink(
                home,
                new Planned(
                        new WriteIntent(
                                WriteMode.APPEND,
                                own.identity(),
                                own.location(),
                                own.base(),
                                own.layout(),
                                own.changesSchema(),
                                "",
                                List.of(),
                                false),
                        planned.rows(),
                        Optional.empty())));
    }

    @Override
    public boolean holds(String workId, Configuration configuration) throws IOException {
        return home.use(
                "read",
                session -> session.load()
                        .filter(table -> IcebergCommitter.holds(table, workId))
                        .isPresent());
    }

    @Override
    public void prepare(Staging staging) throws IOException {
        WriteIntent intent = requireNonNull(planned).intent();
        if (intent.mode() == WriteMode.FAIL && !intent.identity().isEmpty()) {
            throw new UserException(WriteMode.alreadyExists(home.name()));
        }
        intent.write(staging);
        boolean unused = home.use("write", session -> {
            session.requireWritable();
            return true;
        });
    }

    @Override
    public EventWriter open(Staging staging, String attempt, TaskContext task) {
        return requireNonNull(rows).open(staging, attempt, task);
    }

    @Override
    public Optional<Revision> verify(List<Serializable> findings) {
        return requireNonNull(rows).verify(findings);
    }

    @Override
    public Optional<Committer> committer(Staging staging, List<CommitMessage> messages) {
        return Optional.of(new IcebergCommitter(home, staging, messages));
    }

    /**
     * Deletes the write's files. Once a commit has been tried, a snapshot may use them, so they are kept unless it is known to have failed.
     */
    @Override
    public void clearUp(Staging staging) throws IOException {
        Optional<WriteIntent> intent = planned == null ? WriteIntent.read(staging) : Optional.of(planned.intent());
        if (intent.isEmpty() || IcebergCommitter.mayHaveCommitted(staging)) {
            return;
        }
        Path folder = Locations.path(intent.get().layout().folder(), home.configuration());
        FileSystem system = FileSystems.of(folder, home.configuration());
        system.delete(folder, true);
        if (intent.get().identity().isEmpty()) {
            Path table = Locations.path(intent.get().location(), home.configuration());
            Stream.of(folder.getParent(), new Path(table, "metadata"), table)
                    .forEach(empty -> FileSystems.prune(empty, system));
        }
    }

    @Override
    public void addTokens(Credentials credentials, Configuration configuration) throws IOException {
        requireNonNull(rows).addTokens(credentials, configuration);
    }
}
