package dev.weir.etl.commit;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.CommitConflictException;
import dev.weir.api.io.CommitMessage;
import dev.weir.api.io.Committer;
import dev.weir.api.io.Sink;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;

/** A sink that stages its own output, in one attempt of a run. */
public record StagedSink(String stage, Sink sink, Sink.Staging staging) {
    interface Work {
        void run() throws IOException;
    }

    /** Runs some of the sink's work, and prefixes its error messages with "Stage NAME". A sink words its messages to follow that prefix. */
    void run(Work work) throws IOException {
        try {
            work.run();
        } catch (UserException e) {
            throw new UserException("Stage \"" + stage + "\" " + e.reason(), e);
        } catch (CommitConflictException e) {
            throw new CommitConflictException("Stage \"" + stage + "\" " + e.getMessage(), e);
        }
    }

    private List<CommitMessage> messagesIn(Decision decision) {
        return requireNonNull(decision.messages().get(stage));
    }

    List<String> attemptsIn(Decision decision) {
        return messagesIn(decision).stream().map(CommitMessage::attempt).toList();
    }

    /** Returns a commit step for the sink's own committer, or empty if the sink has no committer. */
    Optional<CommitStep> ownStep(Decision decision) {
        return sink.committer(staging, messagesIn(decision))
                .map(own -> new CommitStep(logName(staging.folder()), List.of(stage), new Committer() {
                    @Override
                    public void prepare() throws IOException {
                        run(own::prepare);
                    }

                    @Override
                    public void commit(Consumer<String> notes) throws IOException {
                        run(() -> own.commit(notes));
                    }

                    @Override
                    public void abort() throws IOException {
                        run(own::abort);
                    }
                }));
    }

    /** The name under which the log records the commit of the sink that has this staging folder. */
    public static String logName(Path folder) {
        return "COMMITTED-" + folder.getName();
    }

    /**
     * Returns the final commit step of a sink that has no committer. In this step the sink makes the changes that cannot be rolled back.
     */
    CommitStep lastStep(Decision decision) {
        return new CommitStep(
                "", List.of(stage), notes -> run(() -> sink.commit(staging, attemptsIn(decision), notes)));
    }
}
