package dev.weir.service.schedule;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.plugin.Location;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.security.Identity;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.runs.Launcher;
import dev.weir.service.store.Rows;
import dev.weir.values.io.Globs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks for the files that schedules wait for, and notes in their rows what it finds:
 *
 * <pre>
 * listing   a hash of the files as they were last seen
 * arrived   that hash, once it has been seen twice and so no file is still growing
 * taken     the last such hash that a run was started for
 * ready     for a schedule by the clock, the tick whose files have arrived
 * </pre>
 */
public record FileWatch(Rows rows, Launcher launcher, PipelineEnvironment environment) {
    /** The property that sets how long a server waits between two checks for files. */
    public static final String PERIOD = "weir.schedule.poll";

    private static final Logger LOG = LoggerFactory.getLogger(FileWatch.class);
    private static final String LISTING = "listing";
    private static final String ARRIVED = "arrived";
    private static final String TAKEN = "taken";
    private static final String READY = "ready";

    public Duration period() {
        return Duration.ofMillis(
                Math.max(1, environment.configuration().getTimeDuration(PERIOD, 5000, TimeUnit.MILLISECONDS)));
    }

    static boolean hasNews(Document row) {
        return !row.text(ARRIVED).equals(row.text(TAKEN));
    }

    static void take(Document row) {
        row.with(TAKEN, row.text(ARRIVED));
    }

    /** Whether a tick has the files that it waits for, if it waits for any. */
    static boolean allows(Document row, Instant tick) {
        return Schedule.of(row).files().isEmpty() || row.number(READY) == tick.toEpochMilli();
    }

    /** Checks once for the files of each schedule that waits for some. Other servers may be doing the same. */
    public void tick() throws IOException {
        for (Rows.Row row : rows.scan(List.of(Schedules.SCHEDULE))) {
            Schedule schedule = Schedule.of(row.value());
            Instant now = Instant.now();
            Optional<Instant> time = schedule.files().isEmpty()
                    ? Optional.empty()
                    : schedule.isByClock() ? ScheduleTicker.dueTick(row.value(), now) : Optional.of(now);
            try {
                if (time.isPresent()) {
                    look(row, schedule, time.get());
                }
            } catch (IOException | RuntimeException e) {
                LOG.warn(
                        "Cannot look for the files that {} waits for: {}",
                        row.key().get(2),
                        e.getMessage());
            }
        }
    }

    private void look(Rows.Row row, Schedule schedule, Instant time) throws IOException {
        Launcher.Launch launch = launcher.prepare(
                EntityId.app(row.key().get(1), row.key().get(2)),
                Schedules.orderOf(row.key().get(3), row.value(), schedule.params()));
        boolean trusted = row.value().flag("trusted");
        Configuration configuration = environment.configuration(row.key().get(1), trusted);
        Path path = pathOf(schedule, launch, trusted, time);
        String listing = Identity.of(configuration).run(() -> hashOf(path, configuration));
        boolean isSettled = !listing.isEmpty() && listing.equals(row.value().text(LISTING));
        rows.update(
                row.key(),
                present -> present.map(now -> {
                    if (Schedule.of(now).equals(schedule) && isSettled) {
                        now.with(
                                schedule.isByClock() ? READY : ARRIVED,
                                schedule.isByClock() ? (Object) time.toEpochMilli() : listing);
                    }
                    return now.with(LISTING, listing);
                }));
    }

    /**
     * The schedule's path for a logical time, with the app's parameters in it.
     *
     * @param trusted whether the administrator set the schedule. The path of anyone else's schedule must stay in the namespace's
     *     folders
     */
    Path pathOf(Schedule schedule, Launcher.Launch launch, boolean trusted, Instant time) throws IOException {
        Configuration configuration =
                environment.configuration(launch.request().app().namespace(), trusted);
        Map<String, String> params = new HashMap<>(launch.request().params());
        params.put(Parameters.TIME, time.toString());
        Problems problems = new Problems(new PipelineText("files", schedule.files()));
        String path = PipelineFile.read(params, configuration, new Problems(launch.text()))
                .orElseThrow(() -> new UserException("The app's pipeline cannot be read."))
                .parameters()
                .reportingTo(problems)
                .substitute(new Tree.Scalar(
                        schedule.files(),
                        false,
                        new Location(0, "", schedule.files().length())));
        problems.requireNoErrors();
        try {
            Optional<Confinement> bounds = Confinement.of(configuration);
            if (bounds.isPresent()) {
                bounds.get().require(path, configuration);
            }
            return FileSystems.qualify(path, configuration);
        } catch (UserException e) {
            throw new UserException("The schedule " + e.reason(), e);
        }
    }

    /**
     * Returns a hash of the names, sizes and times of the matching files. It is empty if there is no file, or one is still being written. A
     * hidden file counts only if the path ends in such a name, as with {@code _SUCCESS}.
     */
    private static String hashOf(Path path, Configuration configuration) throws IOException {
        FileSystem system = FileSystems.of(path, configuration);
        Deque<FileStatus> left = new ArrayDeque<>(Globs.matches(path, system));
        left.removeIf(match -> FileSystems.isHidden(match)
                && !path.getName().startsWith(match.getPath().getName().substring(0, 1)));
        long count = 0;
        long sum = 0;
        while (!left.isEmpty()) {
            FileStatus next = left.pop();
            if (next.isDirectory()) {
                Stream.of(system.listStatus(next.getPath()))
                        .filter(entry -> !FileSystems.isHidden(entry))
                        .forEach(left::push);
            } else if (FileSystems.isUnfinished(next.getPath().getName())) {
                return "";
            } else if (!next.getPath().getName().endsWith("._COPYING_")) {
                count++;
                sum += ByteBuffer.wrap(DigestUtils.sha256(
                                next.getPath() + " " + next.getLen() + " " + next.getModificationTime()))
                        .getLong();
            }
        }
        return count == 0 ? "" : count + " " + Long.toHexString(sum);
    }
}
