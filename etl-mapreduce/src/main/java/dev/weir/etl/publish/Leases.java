package dev.weir.etl.publish;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.values.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The exclusive leases that one run holds on its destinations. A run writes its own lease and then looks for others, so if two runs start
 * at once, at least one sees the other and backs off. That needs no atomic create, which not every file system has.
 */
final class Leases implements Closeable {
    /** How long after its last renewal a lease from another host counts as dead. */
    static final Duration EXPIRY = Duration.ofMinutes(5);

    private static final Logger LOG = LoggerFactory.getLogger(Leases.class);
    private static final String SUFFIX = ".lease";
    private static final String RENEWAL = ".renewal-";
    private static final int TRIES = 4;

    private final String runId;
    private final Owner owner;
    private final Configuration configuration;

    /**
     * Maps each leased target to its nearest ancestor folder that already existed. On release, empty folders are removed up to that
     * ancestor.
     */
    private final Map<Target, Path> held = new ConcurrentHashMap<>();

    private final ScheduledExecutorService renewer =
            Executors.newSingleThreadScheduledExecutor(Threads.named("weir-leases"));

    @SuppressWarnings("FutureReturnValueIgnored") // Renewing throws nothing, and ends with the executor.
    Leases(String runId, Path scratch, Configuration configuration) throws IOException {
        this.runId = runId;
        this.owner = Owner.current(scratch);
        this.configuration = configuration;
        long period = EXPIRY.toSeconds() / 10;
        renewer.scheduleWithFixedDelay(this::renew, period, period, TimeUnit.SECONDS);
    }

    private Path leaseAt(Target target) {
        return new Path(target.hidden(), runId + SUFFIX);
    }

    /**
     * @throws UserException if a live run holds the lease on the target
     */
    void take(Target target) throws IOException {
        if (held.containsKey(target)) {
            return;
        }
        Path existing = target.path().getParent();
        while (!target.system().exists(existing)) {
            existing = existing.getParent();
        }
        if (!target.system().getFileStatus(existing).isDirectory()) {
            throw new UserException("Cannot write " + target + ": " + FileSystems.show(existing) + " is a file.");
        }
        held.put(target, existing);
        for (int attempt = 1; ; attempt++) {
            Optional<String> rival = claim(target, attempt == TRIES);
            if (rival.isEmpty()) {
                return;
            }
            target.delete(leaseAt(target));
            if (attempt == TRIES) {
                held.remove(target);
                throw new UserException(target + " is being written by the run " + rival.get()
                        + ". Wait for it to end. If it has died on another host, its lease expires within "
                        + EXPIRY.toMinutes() + " minutes.");
            }
            java.util.concurrent.locks.LockSupport.parkNanos(
                    ThreadLocalRandom.current().nextLong(TimeUnit.MILLISECONDS.toNanos(100)));
        }
    }

    /**
     * Writes this run's lease and removes the leases of dead runs. Returns empty if the lease is now held. Otherwise it returns the id of
     * the live run that has a lease, or an empty string if the write failed and should be retried.
     */
    private Optional<String> claim(Target target, boolean last) throws IOException {
        try {
            target.writeWhole(leaseAt(target), owner.format());
        } catch (IOException e) {
            // A run that has just ended may have removed the empty hidden folder while this run was writing to it.
            if (last) {
                throw e;
            }
            return Optional.of("");
        }
        for (FileStatus file : target.list(target.hidden())) {
            String name = file.getPath().getName();
            if (name.endsWith(SUFFIX) && !name.equals(runId + SUFFIX)) {
                String rivalId = name.substring(0, name.length() - SUFFIX.length());
                Optional<Owner> rival = target.read(file.getPath()).flatMap(Owner::parse);
                if (isAlive(rival, file, target)) {
                    return Optional.of(rivalId);
                }
                rival.ifPresent(dead -> removeScratch(dead, rivalId));
                remove(file.getPath(), target);
            } else if (name.endsWith(".draft")
                    && !isAlive(target.read(file.getPath()).flatMap(Owner::parse), file, target)) {
                target.delete(file.getPath());
            } else if (name.contains(SUFFIX + RENEWAL) && isExpired(file)) {
                target.delete(file.getPath());
            }
        }
        return Optional.empty();
    }

    private static boolean isAlive(Optional<Owner> owner, FileStatus lease, Target target) throws IOException {
        return (owner.isPresent() && owner.get().isHere())
                ? owner.get().isRunning()
                : !isExpired(lease)
                        || !renewalsOf(lease.getPath(), target).stream().allMatch(Leases::isExpired);
    }

    private static List<FileStatus> renewalsOf(Path lease, Target target) throws IOException {
        return target.list(target.hidden()).stream()
                .filter(file -> file.getPath().getName().startsWith(lease.getName() + RENEWAL))
                .toList();
    }

    private static void remove(Path lease, Target target) throws IOException {
        target.delete(lease);
        for (FileStatus renewal : renewalsOf(lease, target)) {
            target.delete(renewal.getPath());
        }
    }

    private static List<FileStatus> leasesOn(Target target) throws IOException {
        return target.list(target.hidden()).stream()
                .filter(file -> file.getPath().getName().endsWith(SUFFIX))
                .toList();
    }

    static boolean haveNoneAlive(Target target) throws IOException {
        for (FileStatus lease : leasesOn(target)) {
            if (isAlive(target.read(lease.getPath()).flatMap(Owner::parse), lease, target)) {
                return false;
            }
        }
        return true;
    }

    static boolean areAllDead(Target target) throws IOException {
        return !leasesOn(target).isEmpty() && haveNoneAlive(target);
    }

    /** Removes the lease of a run that is known to have ended. */
    static void drop(Target target, String runId) throws IOException {
        remove(new Path(target.hidden(), runId + SUFFIX), target);
        target.prune(target.hidden());
    }

    private static boolean isExpired(FileStatus file) {
        return System.currentTimeMillis() - file.getModificationTime() > EXPIRY.toMillis();
    }

    /**
     * Removes a dead run's scratch folder, unless a later run could resume or finish that run. The folder must be a sibling of this run's
     * own: anyone who can write beside a destination can write a lease, so the path in a lease is not trusted.
     */
    private void removeScratch(Owner dead, String deadId) {
        Path neighbour = FileSystems.child(new Path(URI.create(owner.scratch())).getParent(), deadId);
        try {
            Scratch scratch = new Scratch(neighbour, configuration);
            if (neighbour.toUri().toASCIIString().equals(dead.scratch())
                    && neighbour.getName().equals(deadId)
                    && (scratch.readCheckpoint().isEmpty() || scratch.isRaised(Scratch.Flag.OVER))) {
                scratch.delete();
            }
        } catch (IOException e) {
            LOG.warn("Cannot remove {}", neighbour, e);
        }
    }

    /**
     * @throws UserException if a lease has gone, as when another run took this run for dead after a long pause
     */
    void requireHeld() throws IOException {
        for (Target target : held.keySet()) {
            if (!target.system().exists(leaseAt(target))) {
                throw new UserException(
                        "The run's lease on " + target + " has gone, so another run may have written there.");
            }
        }
    }

    /**
     * Renews the leases. A renewal is a new empty file beside the lease, since an object store cannot change a file's time. The lease
     * itself is never written again, so a lease that another run has removed stays removed.
     */
    synchronized void renew() {
        for (Target target : held.keySet()) {
            try {
                List<FileStatus> earlier = renewalsOf(leaseAt(target), target);
                if (target.system().exists(leaseAt(target))) {
                    target.system()
                            .create(leaseAt(target).suffix(RENEWAL + UUID.randomUUID()), false)
                            .close();
                }
                for (FileStatus renewal : earlier) {
                    target.delete(renewal.getPath());
                }
            } catch (IOException | RuntimeException e) {
                LOG.warn("Cannot renew the lease on {}", target, e);
            }
        }
    }

    @Override
    public synchronized void close() throws IOException {
        renewer.shutdownNow();
        for (Target target : held.keySet()) {
            remove(leaseAt(target), target);
            target.prune(target.hidden());
        }
        held.forEach((target, existing) -> {
            Path folder = target.path().getParent();
            while (!folder.equals(existing) && target.prune(folder)) {
                folder = folder.getParent();
            }
        });
        held.clear();
    }
}
