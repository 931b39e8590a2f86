package dev.weir.service.schedule;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The times at which something is due. */
public interface Timetable {
    /** Returns the first due time after the given time, or empty if there is none. */
    Optional<Instant> after(Instant time);

    /** Returns the latest due time that is not after {@code now}, given an earlier or equal one. Missed ticks collapse into that time. */
    default Instant latest(Instant due, Instant now) {
        // The search looks back by doubling steps, so catching up on a year of downtime costs little more than catching
        // up on a minute.
        for (Duration back = Duration.ofSeconds(1); ; back = back.multipliedBy(2)) {
            boolean reached = !now.minus(back).isAfter(due);
            Instant latest = due;
            for (Optional<Instant> next = after(reached ? due : now.minus(back));
                    next.isPresent() && !next.get().isAfter(now);
                    next = after(latest)) {
                latest = next.get();
            }
            if (reached || latest.isAfter(due)) {
                return latest;
            }
        }
    }

    /** A timetable with equal intervals from a start. The start itself is not a due time. */
    record Every(Duration step, Instant start) implements Timetable {
        @Override
        public Optional<Instant> after(Instant time) {
            return Optional.of(
                    start.plus(step.multipliedBy(Duration.between(start, time).dividedBy(step) + 1)));
        }
    }
}
