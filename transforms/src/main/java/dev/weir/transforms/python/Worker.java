package dev.weir.transforms.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.value.Text;
import dev.weir.values.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Deque;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * The Python process that runs a function. Background threads do all the I/O that could block, so that the task can still notice a hung
 * process or a request to stop.
 */
final class Worker {
    private static final int KEPT_LINES = 20;
    private static final long POLL_MILLIS = 100;
    private static final byte[] END = {};

    private final Program program;
    private final TaskContext task;
    private final Process process;
    private final BlockingQueue<byte[]> replies = new ArrayBlockingQueue<>(1);
    private final Deque<String> printed = new ConcurrentLinkedDeque<>();
    private final ExecutorService threads = Executors.newFixedThreadPool(3, Threads.named("weir-python"));
    private final Future<?> logging;

    Worker(Program program, TaskContext task) throws IOException {
        this.program = program;
        this.task = task;
        this.process = program.start();
        this.logging = threads.submit(() -> process.errorReader(UTF_8).lines().forEach(this::note));
        threads.execute(this::listen);
    }

    private void note(String line) {
        task.log(line);
        printed.add(line);
        if (printed.size() > KEPT_LINES) {
            printed.remove();
        }
    }

    private void listen() {
        try {
            try (BufferedReader in = process.inputReader(UTF_8)) {
                for (String line = in.readLine(); line != null; line = in.readLine()) {
                    replies.put(line.getBytes(UTF_8));
                }
            } catch (IOException ended) {
                // Treat a read error as the end of the process's output.
            }
            replies.put(END);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    void send(byte[] line) {
        threads.execute(() -> {
            try {
                process.getOutputStream().write(line);
                process.getOutputStream().flush();
            } catch (IOException died) {
                // receive() reports the dead process when it waits for the reply.
            }
        });
    }

    /**
     * Waits for the process's next reply, and returns it.
     *
     * @param doing describes what the process was asked to do, for an error message
     * @throws UserException if the process dies or takes too long
     */
    Text receive(Supplier<String> doing) throws IOException {
        try {
            for (long waited = 0; waited < program.timeout().toMillis(); waited += POLL_MILLIS) {
                byte[] line = replies.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
                if (line != null && line.length > 0) {
                    return new Text(line, 0, line.length);
                } else if (line != null) {
                    throw failure("Python ended"
                            + (process.waitFor(5, TimeUnit.SECONDS) ? " with the status " + process.exitValue() : "")
                            + " " + doing.get() + ".");
                }
                task.progress(Integer.MAX_VALUE);
            }
            throw failure("Python took longer than its `timeout` " + doing.get() + ".");
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted while Python worked");
        }
    }

    private UserException failure(String message) {
        kill();
        awaitLog();
        return new UserException(
                message + (printed.isEmpty() ? "" : "\nIt last printed:\n" + String.join("\n", printed)));
    }

    private void kill() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.toHandle().destroyForcibly();
    }

    private void awaitLog() {
        try {
            logging.get(2, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException stillOpen) {
            // Stop waiting: a child of the Python process may be keeping the pipe open.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Closes the process's input, gives it a moment to exit by itself, and then kills it. */
    void stop() {
        threads.execute(() -> {
            try {
                process.getOutputStream().close();
            } catch (IOException died) {
                // The process has already exited, which is the aim.
            }
        });
        awaitLog();
        kill();
        threads.shutdownNow();
    }
}
