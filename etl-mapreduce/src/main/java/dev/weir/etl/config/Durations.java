package dev.weir.etl.config;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** Lengths of time as users write them: {@code 90s}, {@code 15m}, {@code 1h30m}. */
public final class Durations {
    /** Describes the syntax of a duration, for use in error messages. */
    public static final String RULE = "a time such as 30s, 10m, 1h30m or 2d";

    private static final Pattern PART = Pattern.compile("([0-9]{1,6})(ms|s|m|h|d)");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "ms",
            ChronoUnit.MILLIS,
            "s",
            ChronoUnit.SECONDS,
            "m",
            ChronoUnit.MINUTES,
            "h",
            ChronoUnit.HOURS,
            "d",
            ChronoUnit.DAYS);

    private Durations() {}

    public static Optional<Duration> parse(String text) {
        return Optional.of(text)
                .filter(given -> given.matches("(" + PART + "){1,5}"))
                .map(given -> PART.matcher(given)
                        .results()
                        .map(part ->
                                Duration.of(Long.parseLong(part.group(1)), requireNonNull(UNITS.get(part.group(2)))))
                        .reduce(Duration.ZERO, Duration::plus));
    }

    /**
     * @throws UserException if the property's value is not a duration, or is zero
     */
    public static Duration of(Configuration configuration, String key, Duration fallback) {
        String given = configuration.getTrimmed(key, "");
        return given.isEmpty()
                ? fallback
                : parse(given)
                        .filter(time -> !time.isZero())
                        .orElseThrow(() -> new UserException(key + " needs " + RULE + ", not \"" + given + "\"."));
    }

    public static String show(Duration time) {
        return time.toDays() > 0 && time.equals(Duration.ofDays(time.toDays()))
                ? time.toDays() + "d"
                : time.toString().substring(2).toLowerCase(Locale.ROOT);
    }
}
