package dev.weir.etl.commit;

import dev.weir.api.io.FileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The sinks of a run that stage their own output: tables, databases, and sinks that cannot roll a write back. */
public final class StagedSinks implements Closeable {
    private final List<StagedSink> sinks = new ArrayList<>();
    private @Nullable TransactionCommitter transactions;

    /** Adds a sink without preparing it, as is needed for a sink that a dead run has already prepared. */
    public void add(StagedSink sink) {
        sinks.add(sink);
    }

    public void prepare(StagedSink sink) throws IOException {
        add(sink);
        FileSystems.of(sink.staging().folder(), sink.staging().configuration())
                .mkdirs(sink.staging().folder());
        sink.run(() -> sink.sink().prepare(sink.staging()));
    }

    public List<Path> folders() {
        return sinks.stream().map(sink -> sink.staging().folder()).toList();
    }

    public Set<String> stages() {
        return sinks.stream().map(StagedSink::stage).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /**
     * Returns all the run's commit steps in order. Tables come first, since only their commits can meet a conflict, and the run then fails
     * before anything else is written. Databases and files follow, and the sinks that cannot roll a write back come last.
     */
    public List<CommitStep> steps(Decision decision, CommitStep files) {
        List<CommitStep> steps = new ArrayList<>();
        List<StagedSink> others = new ArrayList<>();
        sinks.forEach(sink -> sink.ownStep(decision).ifPresentOrElse(steps::add, () -> others.add(sink)));
        transactions = new TransactionCommitter(others, decision);
        steps.add(new CommitStep(TransactionCommitter.LOG_NAME, transactions.stages(), transactions));
        steps.add(files);
        others.forEach(sink -> steps.add(sink.lastStep(decision)));
        return steps;
    }

    /** Whether the log shows that the tables and the databases, whose steps come before the files, have all committed. */
    public static boolean haveCommitted(CommitLog log) throws IOException {
        return log.hasCommit(TransactionCommitter.LOG_NAME);
    }

    /**
     * Whether a single database transaction holds the work of all these sinks. Call this only after the commit steps have been prepared.
     */
    public boolean areOneTransaction() {
        return transactions != null && transactions.isOneFor(stages());
    }

    /** Whether some database has been told to commit. */
    public boolean mayHaveChanged() {
        return transactions != null && transactions.hasBegun();
    }

    /** The stages whose databases have committed, even if another database has not. */
    public Set<String> committed() {
        return transactions == null ? Set.of() : transactions.committed();
    }

    /** Rolls back the open transactions, and leaves the staged output in place. */
    @Override
    public void close() {
        if (transactions != null) {
            transactions.abort();
        }
    }

    /** Rolls back the open transactions, and removes what the sinks have staged. */
    public void clearUp() throws IOException {
        close();
        Closeable[] each = sinks.stream()
                .<Closeable>map(sink -> () -> sink.sink().clearUp(sink.staging()))
                .toArray(Closeable[]::new);
        sinks.clear();
        IOUtils.close(each);
    }
}
