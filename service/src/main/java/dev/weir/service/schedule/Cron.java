package dev.weir.service.schedule;

import dev.weir.api.UserException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;

/**
 * A cron expression in a time zone. One that fires in every hour follows real time. Any other follows the wall clock: a time
 * that the clocks skip fires as they change, and one that they repeat fires the first time.
 */
public final class Cron implements Timetable {
    private final CronExpression times;
    private final ZoneId zone;

    /** @throws UserException if the text is not a valid cron expression */
    public Cron(String expression, ZoneId zone) {
        this.times = new CronExpression(expression);
        this.zone = zone;
    }

    @Override
    public Optional<Instant> after(Instant time) {
        return times.firesInEveryHour() ? inRealTime(time) : onTheWall(time);
    }

    private Optional<Instant> inRealTime(Instant time) {
        for (Instant from = time; ; ) {
            Instant first = from.plusMillis(1);
            ZoneOffset offset = zone.getRules().getOffset(first);
            Optional<Instant> next =
                    times.after(LocalDateTime.ofInstant(from, offset)).map(wall -> wall.toInstant(offset));
            ZoneOffsetTransition change = zone.getRules().nextTransition(first);
            if (next.isEmpty() || change == null || next.get().isBefore(change.getInstant())) {
                return next;
            }
            from = change.getInstant().minusMillis(1);
        }
    }

    private Optional<Instant> onTheWall(Instant time) {
        for (Optional<LocalDateTime> wall = times.after(LocalDateTime.ofInstant(time, zone));
                wall.isPresent();
                wall = times.after(wall.get())) {
            ZoneOffsetTransition change = zone.getRules().getTransition(wall.get());
            Instant next = change != null && change.isGap()
                    ? change.getInstant()
                    : wall.get().atZone(zone).toInstant();
            if (next.isAfter(time)) {
                return Optional.of(next);
            }
        }
        return Optional.empty();
    }
}
