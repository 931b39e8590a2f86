package dev.weir.etl.run;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ids of runs, and of their attempts. A run has several attempts if it is retried. */
public final class RunIds {
    private static final Pattern ATTEMPT = Pattern.compile("([0-9]{8}-[0-9]{6}-[0-9a-f]{8})(-[0-9]+)?");

    private RunIds() {}

    /** A new id, which sorts by time. */
    public static String at(Instant started) {
        String time = started.truncatedTo(ChronoUnit.SECONDS)
                .toString()
                .replaceAll("[-:Z]", "")
                .replace('T', '-');
        return time + "-" + HexFormat.of().toHexDigits(UUID.randomUUID().hashCode());
    }

    /** Returns the id of an attempt of a run. The first attempt has the run's own id, and later attempts add their number to it. */
    public static String ofAttempt(String run, long number) {
        return number == 1 ? run : run + "-" + number;
    }

    /** Whether the text is the id of a run, or of an attempt of a run. */
    public static boolean isId(String text) {
        return ATTEMPT.matcher(text).matches();
    }

    /** Given the id of an attempt of a run, returns the id of that run. It returns empty if the text is not such an id. */
    public static Optional<String> runOf(String attempt) {
        return Optional.of(ATTEMPT.matcher(attempt)).filter(Matcher::matches).map(id -> id.group(1));
    }
}
