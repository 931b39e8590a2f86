package dev.weir.etl.publish;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/**
 * The process that holds a lease.
 *
 * @param host the machine's name and the process id namespace, since each container has process ids of its own
 * @param started when the process started, since process ids are reused
 * @param scratch the run's scratch folder, to be removed if the process dies
 */
public record Owner(String host, long pid, long started, String scratch) {
    private static final String HEADING = "weir lease 1";

    /** A process's start time is computed from the machine's boot time, which shifts a little when the clock is set. */
    private static final long START_TOLERANCE_MILLIS = 5000;

    /** Returns a text that identifies this process, which can later be passed to {@link #hasDied}. */
    public static String process() throws IOException {
        return current(new Path("file:/")).format();
    }

    /** Whether the process that a text from {@link #process()} identifies was on this host, and has ended. */
    public static boolean hasDied(String process) throws IOException {
        Optional<Owner> owner = parse(process);
        return owner.isPresent() && owner.get().isHere() && !owner.get().isRunning();
    }

    boolean isHere() throws IOException {
        return host.equals(thisHost());
    }

    private static String thisHost() throws IOException {
        java.nio.file.Path ids = java.nio.file.Path.of("/proc/self/ns/pid");
        return org.apache.hadoop.net.NetUtils.getLocalHostname()
                + (Files.isSymbolicLink(ids) ? " " + Files.readSymbolicLink(ids) : "");
    }

    static Owner current(Path scratch) throws IOException {
        return new Owner(
                thisHost(),
                ProcessHandle.current().pid(),
                started(ProcessHandle.current()),
                scratch.toUri().toASCIIString());
    }

    private static long started(ProcessHandle process) {
        return process.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
    }

    /** Parses a lease. Returns empty if the lease has another version's format, in which case it holds until it expires. */
    static Optional<Owner> parse(String text) {
        List<String> lines = text.lines().toList();
        return lines.size() == 5 && lines.get(0).equals(HEADING)
                ? Optional.of(new Owner(
                        lines.get(1), Long.parseLong(lines.get(2)), Long.parseLong(lines.get(3)), lines.get(4)))
                : Optional.empty();
    }

    String format() {
        return String.join("\n", HEADING, host, Long.toString(pid), Long.toString(started), scratch) + "\n";
    }

    /** Whether the process is still running. The answer is valid only on the owner's own host. */
    boolean isRunning() {
        return ProcessHandle.of(pid)
                .filter(process ->
                        started(process) == 0 || Math.abs(started(process) - started) < START_TOLERANCE_MILLIS)
                .isPresent();
    }
}
