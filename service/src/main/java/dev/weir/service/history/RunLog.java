package dev.weir.service.history;

import dev.weir.api.value.Text;
import dev.weir.etl.file.Settings;
import dev.weir.etl.text.Secrets;
import dev.weir.metadata.entity.Document;
import dev.weir.service.store.Rows;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.log4j.Level;

/**
 * One run's log, whose lines are buffered here until they are flushed to the store. It has Weir's own lines and the warnings of libraries
 * or, at the level {@code debug}, all that they log. A thread logs to the run for which it, or its parent thread, called {@link #capture}.
 */
public final class RunLog {
    /** Names the run in the logging context of its threads. */
    public static final String CONTEXT = "weir.run";

    private static final int MAX_LINES = 10_000;
    private static final int MAX_CHARACTERS = 10_000;

    private final RunRecord run;
    private final Settings.LogLevel least;
    private final Secrets secrets;
    private final List<Rows.Row> waiting = new ArrayList<>();
    private long lastPlace;
    /**
     * The number of lines so far at each level. Each level has its own limit, so that a stream's routine lines leave room for its warnings.
     */
    private final int[] lines = new int[Settings.LogLevel.values().length];

    public RunLog(RunRecord run, Settings.LogLevel least, Secrets secrets) {
        this.run = run;
        this.least = least;
        this.secrets = secrets;
    }

    /** Adds a line about the run itself, which no level and no limit keeps out. */
    public synchronized void add(Settings.LogLevel level, String message) {
        Instant now = Instant.now();
        // Line keys grow with time, so that the lines of a later owner of the run follow those of an earlier one.
        lastPlace = Math.max(lastPlace + 1, now.toEpochMilli() * 1000);
        Document line = new Document()
                .with("level", level)
                .with("message", Text.lenient(StringUtils.abbreviate(secrets.hide(message), MAX_CHARACTERS)));
        waiting.add(new Rows.Row(
                Stream.concat(
                                RunStore.logPrefix(run).stream(),
                                Stream.of(HexFormat.of().toHexDigits(lastPlace)))
                        .toList(),
                line));
    }

    /** Adds a line, unless its level is below the log's level or the log is full for that level. */
    @SuppressWarnings("EnumOrdinal") // The ordinal is only an index into the array of line counts.
    public synchronized void offer(Settings.LogLevel level, String message) {
        if (level.compareTo(least) >= 0 && lines[level.ordinal()] <= MAX_LINES) {
            boolean full = ++lines[level.ordinal()] > MAX_LINES;
            add(
                    full ? Settings.LogLevel.WARN : level,
                    full
                            ? "The log is past " + MAX_LINES + " lines of the level "
                                    + level.name().toLowerCase(Locale.ROOT) + ", and no more are kept."
                            : message);
        }
    }

    /** Captures what this thread and its child threads log, until the result is closed. */
    public Closeable capture() {
        String mark = run.namespace() + "/" + run.id();
        org.apache.log4j.Appender appender = new org.apache.log4j.AppenderSkeleton() {
            @Override
            protected void append(org.apache.log4j.spi.LoggingEvent event) {
                if (mark.equals(org.apache.log4j.MDC.get(CONTEXT))) {
                    take(event);
                }
            }

            @Override
            public void close() {}

            @Override
            public boolean requiresLayout() {
                return false;
            }
        };
        org.apache.log4j.MDC.put(CONTEXT, mark);
        org.apache.log4j.Logger.getRootLogger().addAppender(appender);
        return () -> {
            org.apache.log4j.Logger.getRootLogger().removeAppender(appender);
            org.apache.log4j.MDC.remove(CONTEXT);
        };
    }

    private void take(org.apache.log4j.spi.LoggingEvent event) {
        Settings.LogLevel level = event.getLevel().isGreaterOrEqual(Level.ERROR)
                ? Settings.LogLevel.ERROR
                : event.getLevel().isGreaterOrEqual(Level.WARN)
                        ? Settings.LogLevel.WARN
                        : event.getLoggerName().startsWith("dev.weir") && event.getThrowableInformation() == null
                                ? Settings.LogLevel.INFO
                                : Settings.LogLevel.DEBUG;
        if (level.compareTo(least) >= 0) {
            offer(
                    level,
                    event.getRenderedMessage()
                            + (event.getThrowableInformation() == null
                                    ? ""
                                    : "\n" + String.join("\n", event.getThrowableStrRep())));
        }
    }

    /** Writes the buffered lines together with the given rows. Only one thread at a time may call this. */
    public void flush(RunStore store, List<Rows.Row> others) throws IOException {
        List<Rows.Row> taken;
        synchronized (this) {
            taken = List.copyOf(waiting);
        }
        if (!taken.isEmpty() || !others.isEmpty()) {
            store.rows().put(Stream.concat(taken.stream(), others.stream()).toList());
        }
        synchronized (this) {
            waiting.subList(0, taken.size()).clear();
        }
    }

    /** @param after the {@code cursor} of the last line that the reader has, or empty */
    public static List<Map<String, Object>> read(RunStore store, RunRecord run, String after, int limit)
            throws IOException {
        return store.rows().page(RunStore.logPrefix(run), after, limit).stream()
                .map(row -> {
                    String cursor = row.key().get(row.key().size() - 1);
                    Document line = new Document()
                            .with("time", Instant.ofEpochMilli(HexFormat.fromHexDigitsToLong(cursor) / 1000));
                    line.members().putAll(row.value().members());
                    return line.with("cursor", cursor).members();
                })
                .toList();
    }
}
