package dev.weir.api.io;

import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.Steps;
import dev.weir.api.plugin.TaskContext;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * A sink that stages and publishes its own output. Tasks may be retried or run twice at once, so each task attempt stages its output under
 * its own name, and the driver tells the sink which task attempts Hadoop committed.
 *
 * <p>Once every job has succeeded, all the sinks {@link #apply} their work, and all the transactions commit. Then the files are published,
 * and last each sink's {@link #commit} is called.
 */
public non-sealed interface Sink extends Operator {
    /** Says what a second run does to the first one's output. Streams and replays are checked against it. */
    default Effect effect() {
        return Effect.UPDATES;
    }

    /**
     * Returns a version of this sink that appends to the destination, for a sink whose effect is {@link Effect#REPLACES}. A backfill uses
     * it to keep the rejects of every day, and fails on its second day if the result is empty.
     */
    default Optional<Sink> appending() {
        return Optional.empty();
    }

    /**
     * Returns a path on which the run takes a lease, so that two runs that name the same path never run at the same time. Nothing is
     * written to the path. The result is empty if the sink needs no lease.
     */
    default Optional<String> leasedPath() {
        return Optional.empty();
    }

    /** Sets up whatever the sink's tasks need. It is called in the driver before the jobs start. */
    default void prepare(Staging staging) throws IOException {}

    /**
     * Opens the writer for one task attempt. It is called in the task. The writer may implement {@link dev.weir.api.Destroyable}.
     *
     * @param attempt the name of the task attempt, under which the writer stages its output
     */
    EventWriter open(Staging staging, String attempt, TaskContext task) throws IOException;

    /**
     * Makes the changes that can still be rolled back, in a transaction that it leaves uncommitted. It is called in the driver. After a
     * crash a later run calls it again with the same staging, so it must check whether that transaction committed, and do nothing if it
     * did.
     *
     * @param attempts the task attempts that Hadoop committed
     */
    default void apply(Staging staging, List<String> attempts, Transactions transactions) throws IOException {}

    /**
     * Returns the sink's committer, or empty if the sink uses {@link #apply} and {@link #commit} instead. It is called in the driver once
     * every job has succeeded, and again by a run that recovers a crashed one. A committer commits before the databases and the files do,
     * and its sink's {@code apply} and {@code commit} are not called.
     *
     * @param messages one message for each of the sink's writers in the task attempts that Hadoop committed
     */
    default Optional<Committer> committer(Staging staging, List<CommitMessage> messages) {
        return Optional.empty();
    }

    /**
     * Returns the steps that the engine runs in place of this sink, such as a shuffle before the write, or empty if there are none. The
     * last step must be a sink, and earlier steps may be sinks too. All of those sinks share this sink's staging and send their messages to
     * its committer.
     */
    default Optional<Steps> steps() {
        return Optional.empty();
    }

    /**
     * Makes the changes that cannot be rolled back. It is called in the driver. After a crash a later run calls it again with the same
     * staging, so writing a record twice should have the same effect as writing it once.
     *
     * @param attempts the task attempts that Hadoop committed
     * @param notes receives messages to show to the user
     */
    default void commit(Staging staging, List<String> attempts, Consumer<String> notes) throws IOException {}

    /** Called in the driver at the end, whatever has happened, to remove what was staged outside the sink's folder. */
    default void clearUp(Staging staging) throws IOException {}

    /**
     * Where one sink stages its output during one attempt of a run.
     *
     * @param folder the sink's own folder, which every task can reach and which is deleted with the run's other temporary files
     * @param work what a sink that keeps {@link Receipts} stores with its output. It is empty if no later run could be a retry of this one
     */
    record Staging(String runId, Path folder, Configuration configuration, Optional<Receipts.Work> work) {
        public Staging(String runId, Path folder, Configuration configuration) {
            this(runId, folder, configuration, Optional.empty());
        }
    }
}
