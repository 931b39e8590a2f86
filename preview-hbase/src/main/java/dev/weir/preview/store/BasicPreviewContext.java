package dev.weir.preview.store;

import dev.weir.api.PreviewContext;
import dev.weir.api.PreviewEmitter;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.io.Authenticated;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.task.PreviewLink;
import dev.weir.etl.text.Secrets;
import dev.weir.store.Store;
import dev.weir.store.Table;
import dev.weir.store.TableSpec;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.security.Credentials;

/** The preview of one task attempt. It turns each value into JSON at once, so later stages cannot change what was seen. */
public final class BasicPreviewContext implements PreviewContext, PreviewEmitter, PreviewLink.Connection {
    /** The most bytes that a task captures for one property of one stage. {@link #TASK_BYTES} limits the total. */
    private static final int PROPERTY_BYTES = 8 << 20;

    private static final int TASK_BYTES = 96 << 20;

    private static final int BATCH_BYTES = 1 << 20;
    private static final long BATCH_MILLIS = 200;

    /** How many inputs and log lines a task in a YARN container stores at once, before it goes on, in case a record kills the process. */
    private static final int STORED_AT_ONCE = 2000;

    private static final int MAX_PROPERTIES = 10_000;
    private static final int MAX_NAME_CHARACTERS = 500;
    private static final int MAX_LOG_LINES = 1000;
    private static final int MAX_LOG_CHARACTERS = 10_000;

    private final Table table;
    private final PreviewId id;
    private final Secrets secrets;
    private final Set<String> captured;
    private final String task;
    private final String attempt;
    private final List<Table.Row> pending = new ArrayList<>();

    /** The bytes so far of each key and property. */
    private final Map<List<String>, Long> sizes = new HashMap<>();

    private int storedAtOnceLeft;
    private long sequence;
    private long taskBytes;
    private long pendingBytes;

    /** Stores what is pending even if the task never emits again, as when a stage hangs. */
    private final java.util.Timer timer = new java.util.Timer("weir-preview-captures", true);

    private int logLines;

    /** How tasks reach the table. */
    record Link(Store store, TableSpec spec, PreviewId id, Secrets secrets, Set<String> captured, int job)
            implements PreviewLink, Authenticated {
        @Override
        public void addTokens(Credentials credentials, Configuration configuration) throws IOException {
            store.addTokens(credentials, configuration);
        }

        @Override
        public PreviewLink forJob(int number) {
            return new Link(store, spec, id, secrets, captured, number);
        }

        @Override
        public PreviewLink.Connection connect(TaskAttemptID attempt, Configuration configuration) throws IOException {
            String task = PreviewKeys.sortable(job)
                    + (attempt.getTaskType() == TaskType.MAP ? "m" : "r")
                    + PreviewKeys.sortable(attempt.getTaskID().getId());
            return new BasicPreviewContext(
                    store.attach(spec, configuration),
                    this,
                    task,
                    attempt.toString(),
                    !new Resources(configuration).isLocal());
        }
    }

    private BasicPreviewContext(Table table, Link link, String task, String attempt, boolean ownProcess) {
        this.secrets = link.secrets();
        this.captured = link.captured();
        this.table = table;
        this.id = link.id();
        this.task = task;
        this.attempt = attempt;
        this.storedAtOnceLeft = ownProcess ? STORED_AT_ONCE : 0;
        timer.schedule(
                new java.util.TimerTask() {
                    @Override
                    public void run() {
                        try {
                            flush();
                        } catch (IOException e) {
                            // The rows stay pending, and the task meets the fault itself when it next flushes.
                            cancel();
                        }
                    }
                },
                BATCH_MILLIS,
                BATCH_MILLIS);
    }

    @Override
    public PreviewContext context() {
        return this;
    }

    @Override
    public boolean isPreviewEnabled() {
        return true;
    }

    @Override
    public PreviewEmitter getPreviewEmitter() {
        return this;
    }

    @Override
    public boolean showsRecordsOf(String stage) {
        return captured.isEmpty() || captured.contains(stage);
    }

    @Override
    public void emit(String key, String propertyName, Object propertyValue) {
        // Ports are captured for every stage, since they are the only count of the records that left by each port.
        if (!showsRecordsOf(key) && !propertyName.equals(PreviewEmitter.PORTS)) {
            return;
        }
        List<String> property = List.of(key, propertyName);
        long size = sizes.getOrDefault(property, 0L);
        if (size > PROPERTY_BYTES) {
            return;
        } else if (size == 0
                && (sizes.size() == MAX_PROPERTIES || key.length() + propertyName.length() > MAX_NAME_CHARACTERS)) {
            throw new UserException("a preview takes at most " + MAX_PROPERTIES
                    + " properties from a task, with names of at most " + MAX_NAME_CHARACTERS + " characters.");
        }
        Object value = propertyValue instanceof Event event ? event.toMap() : JavaValues.fromJava(propertyValue);
        byte[] json = JsonWriter.toText(propertyName.equals(PreviewEmitter.PORTS) ? value : secrets.hideIn(value))
                .bytes();
        byte[] rowKey = PreviewKeys.of(
                id, PreviewKeys.DATA, key, propertyName, task, attempt, PreviewKeys.sortable(sequence++));
        taskBytes += json.length + rowKey.length;
        size += taskBytes > TASK_BYTES ? PROPERTY_BYTES + 1 : json.length + rowKey.length;
        sizes.put(property, size);
        add(
                size > PROPERTY_BYTES
                        ? new Table.Row(
                                PreviewKeys.of(id, PreviewKeys.DATA, key, propertyName, task, attempt, PreviewKeys.CUT),
                                new byte[0])
                        : new Table.Row(rowKey, json),
                storedAtOnceLeft > 0 && propertyName.equals(PreviewEmitter.INPUT));
    }

    @Override
    public void log(String stage, String message) {
        if (logLines++ <= MAX_LOG_LINES || stage.isEmpty()) {
            String line =
                    logLines > MAX_LOG_LINES && !stage.isEmpty() ? "The task's later lines are left out." : message;
            add(
                    PreviewStore.logRow(
                            id,
                            attempt,
                            sequence++,
                            stage,
                            line.substring(0, Math.min(line.length(), MAX_LOG_CHARACTERS))),
                    storedAtOnceLeft > 0);
        }
    }

    private synchronized void add(Table.Row row, boolean atOnce) {
        pending.add(row);
        pendingBytes += row.key().length + row.value().length;
        storedAtOnceLeft -= atOnce ? 1 : 0;
        try {
            if (atOnce || pendingBytes >= BATCH_BYTES) {
                flush();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized void flush() throws IOException {
        if (!pending.isEmpty()) {
            table.put(pending);
        }
        pending.clear();
        pendingBytes = 0;
    }

    @Override
    public void close() throws IOException {
        timer.cancel();
        try (table) {
            flush();
        }
    }
}
