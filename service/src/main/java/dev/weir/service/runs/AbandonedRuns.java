package dev.weir.service.runs;

import dev.weir.api.UserException;
import dev.weir.etl.file.Settings;
import dev.weir.etl.publish.Owner;
import dev.weir.etl.publish.RunLocations;
import dev.weir.etl.security.Identity;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Secrets;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.history.RunLog;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunStatus;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Cleans up the runs whose owning process is gone: it kills their jobs, completes their commit journals, and sends their unsent notices.
 */
public record AbandonedRuns(RunReporting reporting, PipelineEnvironment environment) {
    private static final Logger LOG = LoggerFactory.getLogger(AbandonedRuns.class);
    private static final String DIED = "The process that ran it has died";

    /**
     * How long to keep retrying a cleanup that fails. This is longer than a lease on a destination, so an obstacle that outlasts it is
     * permanent.
     */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /** Cleans up from a server. It skips the runs that the server is running itself, however late their lease renewals are. */
    public void sweep(Predicate<RunRecord> own) throws IOException {
        sweep(own.negate(), run -> true);
    }

    /**
     * Cleans up from a command. A command may lack a server's cluster and mail server, so it leaves the work that needs them to a server.
     */
    public void sweepInPassing() throws IOException {
        Predicate<RunRecord> ofCommand = run -> run.request().trigger().isCommand();
        sweep(
                run -> new YarnJobs(run, environment.configuration()).areInReach()
                        && (!run.status().hasEnded() || ofCommand.test(run)),
                ofCommand);
    }

    private void sweep(Predicate<RunRecord> chosen, Predicate<RunRecord> announced) throws IOException {
        for (RunRecord run : reporting.runs().open()) {
            if (chosen.test(run) && run.isAbandoned(Instant.now())) {
                try {
                    adopt(run, announced.test(run));
                } catch (IOException | RuntimeException e) {
                    LOG.warn("Cannot clear up after the run {}", run.id(), e);
                }
            }
        }
    }

    private void adopt(RunRecord abandoned, boolean announce) throws IOException {
        String owner = UUID.randomUUID().toString();
        Duration length = reporting.leaseLength();
        RunRecord run = reporting.runs().update(abandoned, now -> {
            if (now.isAbandoned(Instant.now())) {
                now.adopt(owner, Owner.process(), Instant.now().plus(length));
            }
        });
        if (!run.isOwnedBy(owner)) {
            return;
        }
        Secrets secrets = new Secrets();
        RunLog log = new RunLog(run, Settings.LogLevel.INFO, secrets);
        try (Lease lease = new Lease(reporting.runs(), run, owner, length, log, null)) {
            lease.keep(reason -> {});
            RunRecord settled = run.status().hasEnded() ? run : settle(run, lease, log);
            if (announce && settled.status().hasEnded() && lease.holds(settled)) {
                Optional<PipelineText> text = reporting.runs().pipeline(run);
                if (text.isPresent()) {
                    OwnedRun.Work work = OwnedRun.Work.of(
                            text.get(),
                            environment.validator(
                                    run.namespace(),
                                    run.request().params(),
                                    run.request().trusted()),
                            secrets);
                    reporting
                            .notifier()
                            .to(work.recipients())
                            .send(settled, failure -> log.add(Settings.LogLevel.WARN, failure));
                }
                lease.flush();
                reporting.runs().close(run);
            }
        }
    }

    private RunLocations.Outcome clear(RunRecord run, RunLocations remains, Lease lease) throws IOException {
        // The commit is recorded first, since the cleanup removes the journal that proves it.
        boolean committed = run.isCommitted()
                || (remains.isCommitted(environment.configuration())
                        && lease.await(List.of(), RunRecord::commit).isCommitted());
        RunLocations.Outcome found = remains.clear(environment.configuration());
        return committed && found != RunLocations.Outcome.PENDING ? RunLocations.Outcome.PUBLISHED : found;
    }

    private RunRecord settle(RunRecord run, Lease lease, RunLog log) throws IOException {
        RunLocations.Outcome outcome = RunLocations.Outcome.UNKNOWN;
        boolean killed = false;
        try {
            Identity identity = run.remains().map(RunLocations::identity).orElse(Identity.OWN);
            killed = identity.run(() -> {
                new YarnJobs(run, environment.configuration()).kill(DIED);
                return true;
            });
            if (run.remains().isPresent()) {
                outcome = identity.run(() -> clear(run, run.remains().get(), lease));
            }
        } catch (IOException | UserException e) {
            log.add(Settings.LogLevel.WARN, DIED + ", and what it left cannot be cleared yet: " + e.getMessage());
            if ((!killed || run.isPublishing()) && run.timeLost().compareTo(PATIENCE) < 0) {
                return lease.flush();
            }
        }
        boolean untouched = outcome != RunLocations.Outcome.PENDING
                && (!run.isPublishing() || (run.publishesOnlyFiles() && outcome == RunLocations.Outcome.UNTOUCHED));
        if (outcome == RunLocations.Outcome.PUBLISHED && run.isPublishing()) {
            reporting
                    .catalogs()
                    .enter(reporting.runs().entry(run).orElseThrow(), note -> log.add(Settings.LogLevel.WARN, note));
        }
        boolean finished = outcome == RunLocations.Outcome.PUBLISHED && run.publishesOnlyFiles();
        String message = finished
                ? DIED + " while it published, and publishing has been finished for it."
                : outcome == RunLocations.Outcome.PENDING
                        ? DIED + " while it published. The pipeline's next run finishes that first."
                        : outcome == RunLocations.Outcome.PUBLISHED
                                ? DIED + " while it published. Its outputs are written. Its actions may not have run."
                                : !untouched
                                        ? DIED
                                                + " while it published, or just after. Look at its outputs before you run it again."
                                        // A command publishes even when it cannot record that in the store.
                                        : run.request().trigger().isCommand()
                                                ? DIED + ", or has lost touch with the store."
                                                : DIED + (run.isStream() ? "." : ". Nothing was written.");
        log.add(finished ? Settings.LogLevel.WARN : Settings.LogLevel.ERROR, message);
        return lease.awaitIfHeld(List.of(), now -> {
            if (now.status().hasEnded()) {
                return;
            } else if ((untouched || now.isStream())
                    && now.retry().isPresent()
                    && !now.isAskedToStop()
                    && !now.request().trigger().isCommand()) {
                now.requeue(Instant.now().plus(now.retry().get()), message);
            } else {
                boolean done = finished && !now.isStream();
                now.end(done ? RunStatus.SUCCEEDED : RunStatus.FAILED, done ? "" : message);
            }
        });
    }
}
