package dev.weir.metadata.lineage;

import dev.weir.api.UserException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The part of the lineage that is asked for.
 *
 * @param start in milliseconds since 1970. Only runs that started between this time and {@code end} are included
 * @param levels how many apps to pass through in each direction
 */
public record LineageWindow(long start, long end, int levels) {
    public static final int DEFAULT_LEVELS = 10;

    private static final Pattern RELATIVE = Pattern.compile("now(?:([-+ ])([0-9]{1,9})([smhd]))?");

    /**
     * Reads times as users write them: seconds since 1970, {@code now}, or such as {@code now-1h}. An empty one is no bound.
     *
     * @throws UserException if one is wrong
     */
    public static LineageWindow parse(String start, String end, int levels) {
        long now = System.currentTimeMillis();
        LineageWindow window = new LineageWindow(
                start.isEmpty() ? 0 : millis(start, now, 0),
                end.isEmpty() ? Long.MAX_VALUE : millis(end, now, 999),
                levels);
        if (window.start > window.end || levels < 1) {
            throw new UserException("Lineage needs a start that is not after its end, and one level or more.");
        }
        return window;
    }

    private static long millis(String text, long now, int withinSecond) {
        Matcher relative = RELATIVE.matcher(text);
        if (text.matches("[0-9]{1,12}")) {
            return Long.parseLong(text) * 1000 + withinSecond;
        } else if (!relative.matches()) {
            throw new UserException("A time is seconds since 1970, now, or such as now-1h, and not \"" + text + "\".");
        } else if (relative.group(1) == null) {
            return now;
        }
        long span = Long.parseLong(relative.group(2))
                * List.of(1, 60, 3600, 86_400).get("smhd".indexOf(relative.group(3)))
                * 1000;
        return Math.max(0, relative.group(1).equals("-") ? now - span : now + span);
    }
}
