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
 * A sink that stages and publishes its own output. Tasks may be retried or run twice at once, so each attempt stages
 * under its own name, and the driver says which attempts count.
 *
 * <p>Once every job has succeeded, all the sinks {@link #apply} their work, and all the transactions commit. Then the files
 * are published, and last each sink's {@link #commit} is called.
 */
public non-sealed interface Sink extends Operator {
    default Effect effect() {
        return Effect.UPDATES;
    }

    /**
     * For a sink whose effect is {@link Effect#REPLACES}: the same sink, but adding to what is there. A backfill uses it to keep the
     * rejects of every day, and fails on its second day if there is none.
     */
    default Optional<Sink> appending() {
        return Optional.empty();
    }

    /** A path on which the run takes a lease, so that no other run that names it is at work at the same time. Nothing is written there. */
    default Optional<String> leasedPath() {
        return Optional.empty();
    }

    /** Called in the driver before the jobs start. */
    default void prepare(Staging staging) throws IOException {}

    /** Called in a task. The writer may be {@link dev.weir.api.Destroyable}. */
    EventWriter open(Staging staging, String attempt, TaskContext task) throws IOException;

    /** Called in the driver. Makes the changes that can still be taken back, in a transaction that it does not commit. After a
     * crash a later run calls it again with the same staging, so it must see whether that transaction committed, and then do nothing. */
    default void apply(Staging staging, List<String> attempts, Transactions transactions) throws IOException {}

    /**
     * Called in the driver once every job has succeeded, and again by a run that finishes a dead one. A sink that has a committer commits before
     * the databases and the files do, and its {@link #apply} and {@link #commit} are not called.
     *
     * @param messages one for each of its writers in the attempts that count
     */
    default Optional<Committer> committer(Staging staging, List<CommitMessage> messages) {
        return Optional.empty();
    }

    /**
     * Steps that the engine runs in the place of this sink, such as a shuffle before it. The last must be a sink, and so may others. All those
     * share this sink's staging, and send their messages to its committer.
     */
    default Optional<Steps> steps() {
        return Optional.empty();
    }

    /**
     * Called in the driver. Makes the changes that cannot be taken back. After a crash a later run calls it again with the same
     * staging, so writing a record twice should be the same as writing it once.
     *
     * @param notes takes what the user should see
     */
    default void commit(Staging staging, List<String> attempts, Consumer<String> notes) throws IOException {}

    /** Called in the driver at the end, whatever has happened, to remove what was staged outside the sink's folder. */
    default void clearUp(Staging staging) throws IOException {}

    /**
     * One sink's place in one attempt of a run.
     *
     * @param folder its own, which every task can reach and which goes with the run
     * @param work what a sink that keeps {@link Receipts} records with its output. It is empty if no later run could be a retry
     *     of this one
     */
    record Staging(String runId, Path folder, Configuration configuration, Optional<Receipts.Work> work) {
        public Staging(String runId, Path folder, Configuration configuration) {
            this(runId, folder, configuration, Optional.empty());
        }
    }
}
