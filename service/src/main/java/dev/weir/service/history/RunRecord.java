package dev.weir.service.history;

import dev.weir.api.io.SourceDefinition;
import dev.weir.api.value.Text;
import dev.weir.etl.publish.Owner;
import dev.weir.etl.publish.RunLocations;
import dev.weir.etl.security.Identity;
import dev.weir.metadata.entity.Document;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** One run's row in the history, with its state transitions. A transition changes this copy, which {@link RunStore#update} then writes. */
public final class RunRecord {
    private static final int MAX_CLAIMS = 5;
    private static final int MAX_BATCHES = 120;
    private static final String KEPT_REJECTS = "keptRejects";

    private final Document row;

    RunRecord(Document row) {
        this.row = row;
    }

    /** Returns a new run that waits to be claimed. */
    public static RunRecord pending(String id, RunRequest request, Instant created) {
        return new RunRecord(request.toDocument()
                .with("id", id)
                .with("created", created.toEpochMilli())
                .with("status", RunStatus.PENDING.name())
                .with("stages", Map.of()));
    }

    Document row() {
        return row;
    }

    public String id() {
        return row.get("id");
    }

    public RunRequest request() {
        return RunRequest.of(row);
    }

    public String namespace() {
        return row.get("namespace");
    }

    public RunStatus status() {
        return RunStatus.valueOf(row.get("status"));
    }

    public Instant created() {
        return time("created").orElseThrow();
    }

    private Optional<Instant> time(String key) {
        return row.has(key) ? Optional.of(Instant.ofEpochMilli(row.number(key))) : Optional.empty();
    }

    /** Returns the time from the start of the run's first attempt to the run's end, or until now if it has not ended. */
    public Duration duration() {
        return time("started")
                .map(start -> Duration.between(start, time("ended").orElseGet(Instant::now)))
                .orElse(Duration.ZERO);
    }

    /** Returns the number of the current attempt of the run. The first is 1, and 0 means that none has begun. */
    public int attempt() {
        return (int) row.number("attempt");
    }

    public String failure() {
        return row.text("failure");
    }

    /** Each stage's counts. */
    public Map<String, Map<String, Long>> stages() {
        return row.get("stages");
    }

    /** Returns the number of records {@code read}, {@code written} or {@code rejected}. Discarded output does not count as written. */
    public long total(String kind) {
        return row.has("totals") && !(kind.equals("written") && wasDiscarded())
                ? new Document(row.get("totals")).number(kind)
                : 0;
    }

    /**
     * Returns whether the records that the sinks received were thrown away. That is never so for a stream, which counts only published
     * batches.
     */
    private boolean wasDiscarded() {
        return status() != RunStatus.RUNNING
                && status() != RunStatus.SUCCEEDED
                && !isStream()
                && (!isPublishing() || failure().contains("Nothing was written."));
    }

    /** @param reader the source that reads the rejects which the run set aside when it failed for having too many */
    public void keptRejects(SourceDefinition reader) {
        row.with(KEPT_REJECTS, Map.of("type", reader.type(), "properties", reader.properties()));
    }

    public Optional<SourceDefinition> keptRejects() {
        return Optional.of(row)
                .filter(each -> each.has(KEPT_REJECTS))
                .map(each -> new Document(each.get(KEPT_REJECTS)))
                .map(reader -> new SourceDefinition(reader.get("type"), reader.get("properties")));
    }

    public boolean isDue(Instant now) {
        return status() == RunStatus.PENDING && row.number("notBefore") <= now.toEpochMilli();
    }

    /**
     * Gives the run to an owner for its next attempt. The owner must then keep renewing the lease.
     *
     * @param process see {@link Owner#process}
     */
    public void claim(String owner, String process, Instant until) {
        row.with("status", RunStatus.RUNNING.name()).with("owner", owner).with("process", process);
        row.members().putIfAbsent("started", System.currentTimeMillis());
        // An owner that dies before it has read the run's settings has done nothing, so another may claim the run. The
        // claims are limited,
        // in case the run itself is what kills its owners.
        long claims = row.number("claims") + 1;
        beginAttempt(attempt() + 1, claims <= MAX_CLAIMS ? Optional.of(Duration.ZERO) : Optional.empty());
        row.with("claims", claims);
        renew(until);
    }

    public void renew(Instant until) {
        row.with("until", until.toEpochMilli());
    }

    public Instant heldUntil() {
        return Instant.ofEpochMilli(row.number("until"));
    }

    public boolean isOwnedBy(String owner) {
        return row.text("owner").equals(owner);
    }

    /** Returns whether the run's lease has expired, or its owner's process is known to have ended. A pending run is never abandoned. */
    public boolean isAbandoned(Instant now) throws IOException {
        return status() != RunStatus.PENDING && (heldUntil().isBefore(now) || Owner.hasDied(row.text("process")));
    }

    /** Takes the run over from an owner that has gone. The old owner can then no longer begin to publish. */
    public void adopt(String owner, String process, Instant until) {
        row.with("owner", owner).with("process", process).members().putIfAbsent("lost", System.currentTimeMillis());
        renew(until);
    }

    /** Returns the time since the run was first taken over from a lost owner, or zero if it has not been. */
    public Duration timeLost() {
        return time("lost").map(lost -> Duration.between(lost, Instant.now())).orElse(Duration.ZERO);
    }

    /** @param retry the wait before the next attempt of the run, or empty if this attempt is the last */
    public void beginAttempt(int number, Optional<Duration> retry) {
        Stream.of(
                        "retry",
                        "claims",
                        "remains",
                        "publishing",
                        "committed",
                        "lost",
                        "applications",
                        "failure",
                        KEPT_REJECTS)
                .forEach(row.members()::remove);
        row.with("attempt", number);
        retry.ifPresent(delay -> row.with("retry", delay.toMillis()));
    }

    public Optional<Duration> retry() {
        return row.has("retry") ? Optional.of(Duration.ofMillis(row.number("retry"))) : Optional.empty();
    }

    public void leaves(RunLocations remains) {
        row.with(
                "remains",
                Map.of(
                        "run",
                        remains.runId(),
                        "user",
                        remains.identity().user(),
                        "scratch",
                        remains.scratch().toString(),
                        "destinations",
                        remains.destinations().stream().map(URI::toString).toList()));
    }

    public Optional<RunLocations> remains() {
        return Optional.of(row)
                .filter(each -> each.has("remains"))
                .map(each -> new Document(each.get("remains")))
                .map(json -> new RunLocations(
                        json.get("run"),
                        URI.create(json.get("scratch")),
                        json.<List<String>>get("destinations").stream()
                                .map(URI::create)
                                .toList(),
                        new Identity(json.text("user"))));
    }

    public void submitted(int job, String jobId, String link) {
        List<Map<String, Object>> all = new ArrayList<>(applications());
        all.add(new Document()
                .with("job", job)
                .with("jobId", jobId)
                .with("applicationId", jobId.replace("job_", "application_"))
                .with("link", link)
                .members());
        row.with("applications", all);
    }

    /** Returns the YARN applications that the current attempt of the run has submitted. */
    public List<Map<String, Object>> applications() {
        return row.has("applications") ? row.get("applications") : List.of();
    }

    /** @param totals the records read, written and rejected */
    public void progress(int jobs, int percent, Map<String, Map<String, Long>> stages, Map<String, Long> totals) {
        row.with("jobs", jobs).with("percent", percent).with("stages", stages).with("totals", totals);
    }

    /**
     * Starts a stream's next batch. This resets the same state as a new attempt of the run, but always allows a retry, so any server may
     * continue the stream however the batch ends.
     */
    public void beginBatch(Duration restart) {
        beginAttempt(attempt(), Optional.of(restart));
        row.members().putIfAbsent("batches", List.of());
    }

    public boolean isStream() {
        return row.has("batches");
    }

    /**
     * @param counts the records that the batch {@code read} and {@code rejected}, and the keys in its {@code state}. The map is empty
     *     if the batch published nothing
     */
    public void endBatch(Instant started, Duration took, boolean failed, Map<String, Long> counts) {
        List<Map<String, Object>> all = new ArrayList<>(row.<List<Map<String, Object>>>get("batches"));
        Document batch = new Document()
                .with("started", started.toEpochMilli())
                .with("millis", took.toMillis())
                .with("failed", failed)
                .with("state", all.isEmpty() ? 0 : new Document(all.get(all.size() - 1)).number("state"));
        batch.members().putAll(counts);
        all.add(batch.members());
        row.with("batches", all.subList(Math.max(0, all.size() - MAX_BATCHES), all.size()));
    }

    /** Adds a batch's counts to those of the earlier batches, and records the sums with {@link #progress}. */
    public void addCounts(int jobs, Map<String, Map<String, Long>> stages, Map<String, Long> totals) {
        Map<String, Map<String, Long>> all = new LinkedHashMap<>(stages());
        stages.forEach((stage, counts) -> all.merge(stage, counts, RunRecord::sum));
        progress(jobs, 0, all, sum(row.has("totals") ? row.get("totals") : Map.of(), totals));
    }

    private static Map<String, Long> sum(Map<String, Long> first, Map<String, Long> second) {
        Map<String, Long> sum = new LinkedHashMap<>(first);
        second.forEach((name, count) -> sum.merge(name, count, Long::sum));
        return sum;
    }

    /** @param onlyFiles whether the commit journal covers all that the run has left to do */
    public void beginPublishing(boolean onlyFiles) {
        row.with("publishing", onlyFiles ? "files" : "more");
    }

    public boolean isPublishing() {
        return row.has("publishing");
    }

    /** Records that the commit journal has been written, so the run's files will be published even if its process dies. */
    public void commit() {
        row.with("committed", true);
    }

    public boolean isCommitted() {
        return row.flag("committed");
    }

    public boolean publishesOnlyFiles() {
        return row.text("publishing").equals("files");
    }

    /** Cancels the run if it is pending. If it is running, this sets a flag that tells its owner to stop it. */
    public void stop(String user) {
        if (!status().hasEnded()) {
            row.members().putIfAbsent("stoppedBy", user);
        }
        if (status() == RunStatus.PENDING) {
            end(RunStatus.KILLED, "The run was cancelled while it waited.");
        }
    }

    public boolean isAskedToStop() {
        return row.has("stoppedBy");
    }

    /** Returns the chain of apps whose runs, one after another, wrote the datasets that triggered this run. */
    public List<String> causes() {
        return row.has("causes") ? row.get("causes") : List.of();
    }

    public void causedBy(List<String> apps) {
        row.with("causes", apps);
    }

    /** Returns how many attempts of the run ended because a server was stopped. They do not count against its retries. */
    public int handedBack() {
        return (int) row.number("handedBack");
    }

    public void handBack() {
        row.with("handedBack", handedBack() + 1);
        requeue(Instant.now(), "");
    }

    /** Makes the run pending again, so that any server can claim it from {@code notBefore} on. */
    public void requeue(Instant notBefore, String failure) {
        renew(Instant.EPOCH);
        setFailure(failure);
        row.with("status", RunStatus.PENDING.name()).with("owner", "").with("notBefore", notBefore.toEpochMilli());
    }

    public void end(RunStatus status, String failure) {
        row.with("status", status.name()).with("ended", System.currentTimeMillis());
        setFailure(failure);
    }

    private void setFailure(String failure) {
        row.with(
                "failure",
                Text.lenient(StringUtils.abbreviate(failure, 100_000)).toString());
    }

    /** Returns the run as the REST API lists it. */
    public Map<String, Object> summary() {
        RunRequest request = request();
        Document json = new Document()
                .with("runId", id())
                .with("app", request.app().name())
                .with("instance", request.instance())
                .with("status", status())
                .with("user", request.user())
                .with("trigger", request.trigger().name().toLowerCase(Locale.ROOT))
                .with("version", request.version())
                .with("params", request.params())
                .with("attempt", attempt());
        Stream.of("created", "started", "ended").forEach(key -> time(key).ifPresent(time -> json.with(key, time)));
        json.with("seconds", BigDecimal.valueOf(duration().toMillis(), 3))
                .with("percent", status() == RunStatus.SUCCEEDED ? 100 : row.number("percent"));
        Stream.of("read", "written", "rejected").forEach(kind -> json.with(kind, total(kind)));
        time("notBefore")
                .filter(time -> status() == RunStatus.PENDING)
                .ifPresent(time -> json.with("nextAttempt", time));
        json.with("stoppedBy", row.text("stoppedBy")).with("failureMessage", failure());
        json.members()
                .entrySet()
                .removeIf(member ->
                        member.getValue().equals("") || (member.getKey().equals("version") && request.version() == 0));
        return json.members();
    }

    private static Map<String, Object> shown(Document batch) {
        Document json = new Document()
                .with("started", Instant.ofEpochMilli(batch.number("started")))
                .with("seconds", BigDecimal.valueOf(batch.number("millis"), 3))
                .with("failed", batch.flag("failed"));
        Stream.of("read", "rejected", "state").forEach(kind -> json.with(kind, batch.number(kind)));
        return json.members();
    }

    /** Returns the summary together with the counts, as {@code weir run --json} prints it. */
    public Map<String, Object> report() {
        Document json = new Document(summary());
        keptRejects().ifPresent(reader -> json.with(KEPT_REJECTS, true));
        return (isStream()
                        ? json.with(
                                "batches",
                                row.<List<Map<String, Object>>>get("batches").stream()
                                        .map(Document::new)
                                        .map(RunRecord::shown)
                                        .toList())
                        : json)
                .with("jobs", row.number("jobs"))
                .with("stages", stages())
                .with("applications", applications())
                .members();
    }
}
