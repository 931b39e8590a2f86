package dev.weir.preview.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.PreviewEmitter;
import dev.weir.api.value.Text;
import dev.weir.etl.task.PreviewLink;
import dev.weir.etl.text.Secrets;
import dev.weir.store.Store;
import dev.weir.store.Table;
import dev.weir.store.TableSpec;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskAttemptID;

/** Reads and writes previews. Any process with the same store sees the same ones. */
public final class PreviewStore implements Closeable {

    /** The most bytes of a preview's captures that are read back. Captures beyond that are reported as truncated. */
    private static final long READ_BYTES = 256 << 20;

    private static final int PAGE_ROWS = 2000;

    private final Store store;
    private final TableSpec spec;
    private final Table table;

    /** @param expiry how long a preview is kept */
    public PreviewStore(Store store, Duration expiry, Configuration configuration) throws IOException {
        this.store = store;
        this.spec = new TableSpec("preview", expiry, true);
        this.table = store.open(spec, configuration);
    }

    /**
     * How a preview's tasks reach this store.
     *
     * @param captured the keys to capture, or an empty set for all keys
     */
    public PreviewLink link(PreviewId id, Secrets hidden, Set<String> captured) {
        return new BasicPreviewContext.Link(store, spec, id, hidden, captured, 0);
    }

    public void create(PreviewId id, PreviewState state) throws IOException {
        table.put(List.of(alive(id), new Table.Row(PreviewKeys.of(id, PreviewKeys.STATE), StateFormat.write(state))));
    }

    /**
     * Returns a preview's state. It is empty if there is no such preview or it has expired, even if rows that were written later have not.
     */
    public Optional<PreviewState> state(PreviewId id) throws IOException {
        Optional<byte[]> row = table.get(PreviewKeys.of(id, PreviewKeys.STATE));
        return row.isEmpty()
                ? Optional.empty()
                : Optional.of(StateFormat.read(row.get()))
                        .filter(state -> state.expires().isAfter(Instant.now()));
    }

    /** Changes the state in one step, unless the preview has been deleted. */
    public void update(PreviewId id, UnaryOperator<PreviewState> change) throws IOException {
        byte[] key = PreviewKeys.of(id, PreviewKeys.STATE);
        Optional<byte[]> row;
        do {
            row = table.get(key);
        } while (row.isPresent()
                && !table.compareAndSet(
                        key, row, Optional.of(StateFormat.write(change.apply(StateFormat.read(row.get()))))));
    }

    private static Table.Row alive(PreviewId id) {
        return new Table.Row(
                PreviewKeys.of(id, PreviewKeys.ALIVE),
                Long.toString(System.currentTimeMillis()).getBytes(UTF_8));
    }

    /** Notes that the process which runs the preview is still there. */
    public void renew(PreviewId id) throws IOException {
        table.put(List.of(alive(id)));
    }

    public Instant lastRenewed(PreviewId id) throws IOException {
        return Instant.ofEpochMilli(table.get(PreviewKeys.of(id, PreviewKeys.ALIVE))
                .map(time -> Long.parseLong(new String(time, UTF_8)))
                .orElse(0L));
    }

    private interface Pages {
        void take(List<Table.Row> rows) throws IOException;
    }

    private void scan(byte[] prefix, Pages pages) throws IOException {
        byte[] from = prefix;
        for (List<Table.Row> page = table.scan(from, Table.after(prefix), PAGE_ROWS); !page.isEmpty(); ) {
            pages.take(page);
            byte[] last = page.get(page.size() - 1).key();
            from = Arrays.copyOf(last, last.length + 1);
            page = page.size() < PAGE_ROWS ? List.of() : table.scan(from, Table.after(prefix), PAGE_ROWS);
        }
    }

    /**
     * Returns each task's captures, from the task attempt that committed or else from the last one. Every stage has lists of inputs,
     * outputs and errors, which may be empty.
     *
     * @param only narrows the result: nothing for all captures, or a key, or a key and a property
     */
    public PreviewData data(PreviewId id, PreviewState state, String... only) throws IOException {
        List<Table.Row> rows = new ArrayList<>();
        AtomicLong room = new AtomicLong(READ_BYTES);
        scan(
                PreviewKeys.of(
                        id,
                        Stream.concat(Stream.of(PreviewKeys.DATA), Stream.of(only))
                                .toArray(String[]::new)),
                page -> page.forEach(row -> rows.add(
                        room.addAndGet(-row.value().length) < 0 ? new Table.Row(row.key(), new byte[0]) : row)));
        Map<String, String> chosen = new HashMap<>();
        Comparator<String> counting = Comparator.<String, Boolean>comparing(state.committed()::contains)
                .thenComparingInt(attempt -> TaskAttemptID.forName(attempt).getId());
        for (Table.Row row : rows) {
            List<String> parts = PreviewKeys.parts(row.key());
            chosen.merge(parts.get(2), parts.get(3), (a, b) -> a.equals(b) || counting.compare(a, b) > 0 ? a : b);
        }
        PreviewData data = new PreviewData(new LinkedHashMap<>(), new LinkedHashMap<>());
        for (PreviewState.StageView stage : state.stages()) {
            List.of(PreviewEmitter.INPUT, PreviewEmitter.OUTPUT, PreviewEmitter.ERRORS)
                    .forEach(property -> list(data, stage.name(), property));
        }
        for (Table.Row row : rows) {
            List<String> parts = PreviewKeys.parts(row.key());
            if (!parts.get(3).equals(chosen.get(parts.get(2)))) {
                continue;
            }
            List<Capture> captures = list(data, parts.get(0), parts.get(1));
            if (row.value().length == 0) {
                data.truncated()
                        .computeIfAbsent(parts.get(0), key -> new TreeSet<>())
                        .add(parts.get(1));
            } else {
                captures.add(new Capture(
                        parts.get(2), PreviewKeys.number(parts.get(4)), new Text(row.value(), 0, row.value().length)));
            }
        }
        return data;
    }

    private static List<Capture> list(PreviewData data, String key, String property) {
        return data.captures()
                .computeIfAbsent(key, unused -> new LinkedHashMap<>())
                .computeIfAbsent(property, unused -> new ArrayList<>());
    }

    /** Returns the log lines of the driver and of every task attempt, including the failed ones. */
    public List<LogEntry> logs(PreviewId id) throws IOException {
        List<LogEntry> entries = new ArrayList<>();
        scan(
                PreviewKeys.of(id, PreviewKeys.LOG),
                page -> page.forEach(row -> {
                    List<String> parts = PreviewKeys.parts(row.key());
                    entries.add(new LogEntry(
                            Instant.ofEpochMilli(PreviewKeys.number(parts.get(0))),
                            parts.get(3),
                            parts.get(1),
                            new String(row.value(), UTF_8)));
                }));
        return entries;
    }

    /** Adds a log line from the driver. */
    public void log(PreviewId id, String message) throws IOException {
        table.put(List.of(logRow(id, "", System.nanoTime() & Integer.MAX_VALUE, "", message)));
    }

    static Table.Row logRow(PreviewId id, String attempt, long sequence, String stage, String message) {
        return new Table.Row(
                PreviewKeys.of(
                        id,
                        PreviewKeys.LOG,
                        PreviewKeys.sortable(System.currentTimeMillis()),
                        attempt,
                        PreviewKeys.sortable(sequence),
                        stage),
                message.getBytes(UTF_8));
    }

    /** Removes what has expired. */
    public void purge() throws IOException {
        table.purge();
    }

    /** Deletes a preview. The state row is deleted first, so that nobody sees half a preview. */
    public void delete(PreviewId id) throws IOException {
        table.delete(List.of(PreviewKeys.of(id, PreviewKeys.STATE)));
        scan(
                PreviewKeys.of(id),
                page -> table.delete(page.stream().map(Table.Row::key).toList()));
    }

    @Override
    public void close() throws IOException {
        table.close();
    }
}
