package dev.weir.metadata.lineage;

import dev.weir.metadata.description.Access;
import dev.weir.metadata.description.DataUse;
import dev.weir.metadata.description.FieldId;
import dev.weir.metadata.description.RunEntry;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.SchemaField;
import dev.weir.store.RowKeys;
import dev.weir.store.Table;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The lineage table. After the namespace, a key goes on with
 *
 * <ul>
 *   <li>{@code d}, data, access, app, start, run: that a run touched the data
 *   <li>{@code p}, app, access, data: that some run of the app did
 *   <li>{@code x}, app, run: the run's entities, each with the time of its metadata
 *   <li>{@code m}, data, app: where the fields came from when the app last wrote the data
 *   <li>{@code u}, app: the fields that the app reads and the data that it writes, as it was last deployed or run
 *   <li>{@code r}, data, app: that the app's {@code u} row names the data, or once did
 *   <li>{@code l}, the hash of a location, data: that the data lies there, or once did
 *   <li>{@code w}, data, number: one write to the data, in its {@link DatasetWrites}
 * </ul>
 */
public final class LineageStore {
    /** The most runs that one relation lists. */
    static final int MAX_RUNS = 1000;

    private static final byte[] NOTHING = {};

    private final Table table;

    public LineageStore(Table table) {
        this.table = table;
    }

    public DatasetWrites writes() {
        return new DatasetWrites(table);
    }

    /** Where the fields of one dataset came from when one app last wrote it. */
    record Mapping(EntityId app, long time, Map<String, Set<FieldId>> origins) {}

    public void add(RunEntry run, Map<EntityId, Long> seen) throws IOException {
        EntityId app = run.app().id();
        String namespace = app.namespace();
        List<Table.Row> rows = new ArrayList<>();
        Map<EntityId, Map<String, Set<FieldId>>> written = new LinkedHashMap<>();
        for (DataUse use : run.app().data()) {
            String access = use.access().toString();
            rows.add(new Table.Row(
                    RowKeys.of(namespace, "p", app.name(), access, use.entity().key()), NOTHING));
            rows.add(new Table.Row(
                    RowKeys.of(
                            namespace,
                            "d",
                            use.entity().key(),
                            access,
                            app.name(),
                            RowKeys.descending(run.started().toEpochMilli()),
                            run.id()),
                    NOTHING));
            // A run with no input may not know its fields, and says nothing of where those in the data came from.
            boolean tellsNothing = use.origins().isEmpty()
                    || (run.counts().getOrDefault(use.stage(), 1L) == 0
                            && use.origins().values().stream().allMatch(Set::isEmpty));
            if (use.access() == Access.WRITE && !tellsNothing) {
                Map<String, Set<FieldId>> origins =
                        written.computeIfAbsent(use.entity(), data -> new LinkedHashMap<>());
                use.origins()
                        .forEach((field, from) -> origins.computeIfAbsent(field, name -> new LinkedHashSet<>())
                                .addAll(from));
            }
        }
        Map<String, Long> times = new LinkedHashMap<>();
        seen.forEach((entity, time) -> times.put(entity.key(), time));
        rows.add(new Table.Row(
                RowKeys.of(namespace, "x", app.name(), run.id()),
                new Document().with("entities", times).toBytes()));
        table.put(rows);
        for (Map.Entry<EntityId, Map<String, Set<FieldId>>> data : written.entrySet()) {
            putUnlessNewer(
                    RowKeys.of(namespace, "m", data.getKey().key(), app.name()),
                    new Document().with("origins", FieldId.toJson(data.getValue())),
                    run.ended());
        }
    }

    private void putUnlessNewer(byte[] key, Document json, Instant time) throws IOException {
        Optional<byte[]> value =
                Optional.of(json.with("time", time.toEpochMilli()).toBytes());
        Optional<byte[]> row;
        do {
            row = table.get(key);
        } while ((row.isEmpty() || Document.parse(row.get()).<Long>get("time") <= time.toEpochMilli())
                && !table.compareAndSet(key, row, value));
    }

    /** Records the location of each dataset, so that {@link #everAt} can find the datasets at a location. */
    public void locate(List<Map.Entry<EntityId, String>> locations) throws IOException {
        List<byte[]> keys = locations.stream()
                .filter(each -> !each.getValue().isEmpty())
                .map(each -> RowKeys.of(
                        each.getKey().namespace(),
                        "l",
                        DigestUtils.sha256Hex(each.getValue()),
                        each.getKey().key()))
                .toList();
        List<Optional<byte[]>> known = table.get(keys);
        table.put(IntStream.range(0, keys.size())
                .filter(i -> known.get(i).isEmpty())
                .mapToObj(i -> new Table.Row(keys.get(i), NOTHING))
                .toList());
    }

    public List<EntityId> everAt(String namespace, String location) throws IOException {
        return RowKeys.scan(table, RowKeys.of(namespace, "l", DigestUtils.sha256Hex(location))).stream()
                .map(row -> EntityId.ofKey(namespace, last(row)))
                .toList();
    }

    /** Notes what an app reads and writes from now on. */
    public void setUsage(EntityId app, List<DataUse> data, Instant time) throws IOException {
        Map<String, Set<List<String>>> reads = new LinkedHashMap<>();
        for (DataUse use : data) {
            if (use.access() == Access.READ) {
                reads.computeIfAbsent(use.entity().key(), key -> new LinkedHashSet<>())
                        .addAll(SchemaField.toJson(use.schema().fields().stream()
                                .filter(field ->
                                        use.used().contains(field.path().get(0)))
                                .toList()));
            }
        }
        table.put(reads.keySet().stream()
                .map(key -> new Table.Row(RowKeys.of(app.namespace(), "r", key, app.name()), NOTHING))
                .toList());
        List<String> writes = data.stream()
                .filter(use -> use.access() == Access.WRITE)
                .map(use -> use.entity().key())
                .toList();
        putUnlessNewer(
                RowKeys.of(app.namespace(), "u", app.name()),
                new Document().with("reads", reads).with("writes", writes),
                time);
    }

    private Optional<Document> read(String... key) throws IOException {
        Optional<byte[]> row = table.get(RowKeys.of(key));
        return row.isEmpty() ? Optional.empty() : Optional.of(Document.parse(row.get()));
    }

    private static String last(Table.Row row) {
        List<String> parts = RowKeys.parts(row.key());
        return parts.get(parts.size() - 1);
    }

    /** Returns the apps that read the data as they were last deployed or run, each with the fields that it needs. */
    public Map<String, List<SchemaField>> readers(EntityId data) throws IOException {
        Map<String, List<SchemaField>> readers = new LinkedHashMap<>();
        for (Table.Row row : RowKeys.scan(table, RowKeys.of(data.namespace(), "r", data.key()))) {
            read(data.namespace(), "u", last(row))
                    .map(usage ->
                            usage.<Map<String, List<List<String>>>>get("reads").get(data.key()))
                    .ifPresent(fields -> readers.put(last(row), SchemaField.fromJson(fields)));
        }
        return readers;
    }

    /** Returns whether the app, as it was last deployed or run, has this access to the data. */
    boolean isCurrent(EntityId data, Access access, EntityId app) throws IOException {
        return read(app.namespace(), "u", app.name())
                .filter(usage -> access == Access.WRITE
                        ? usage.<List<String>>get("writes").contains(data.key())
                        : usage.<Map<String, Object>>get("reads").containsKey(data.key()))
                .isPresent();
    }

    /** Returns the entities of a run, each with the time of its metadata as the run left it. The map is empty if there was no such run. */
    public Map<EntityId, Long> seenBy(EntityId app, String runId) throws IOException {
        Map<EntityId, Long> seen = new LinkedHashMap<>();
        read(app.namespace(), "x", app.name(), runId)
                .ifPresent(json -> json.<Map<String, Long>>get("entities")
                        .forEach((key, time) -> seen.put(EntityId.ofKey(app.namespace(), key), time)));
        return seen;
    }

    /** Returns the apps that have ever had this access to the data. It reads one row for each app, however often the app ran. */
    List<EntityId> apps(EntityId data, Access access) throws IOException {
        List<EntityId> apps = new ArrayList<>();
        byte[] from = RowKeys.of(data.namespace(), "d", data.key(), access.toString());
        byte[] to = Table.after(from);
        for (List<Table.Row> rows = table.scan(from, to, 1); !rows.isEmpty(); rows = table.scan(from, to, 1)) {
            List<String> parts = RowKeys.parts(rows.get(0).key()).subList(0, 5);
            apps.add(EntityId.app(data.namespace(), parts.get(4)));
            from = Table.after(RowKeys.of(parts.toArray(String[]::new)));
        }
        return apps;
    }

    /** Returns the data to which the app has ever had this access. */
    List<EntityId> data(EntityId app, Access access) throws IOException {
        return RowKeys.scan(table, RowKeys.of(app.namespace(), "p", app.name(), access.toString())).stream()
                .map(row -> EntityId.ofKey(app.namespace(), last(row)))
                .toList();
    }

    /** Returns the ids of the app's runs in the window that had this access to the data, newest first and at most {@link #MAX_RUNS}. */
    List<String> runs(EntityId data, Access access, EntityId app, LineageWindow window) throws IOException {
        LongFunction<byte[]> at = time ->
                RowKeys.of(data.namespace(), "d", data.key(), access.toString(), app.name(), RowKeys.descending(time));
        return table.scan(at.apply(window.end()), Table.after(at.apply(window.start())), MAX_RUNS).stream()
                .map(LineageStore::last)
                .toList();
    }

    /** Returns the field mapping of the app that wrote the data last, followed by the mappings of the other apps that still write it. */
    List<Mapping> mappings(EntityId data) throws IOException {
        List<Mapping> all = new ArrayList<>();
        for (Table.Row row : RowKeys.scan(table, RowKeys.of(data.namespace(), "m", data.key()))) {
            Document json = Document.parse(row.value());
            all.add(new Mapping(
                    EntityId.app(data.namespace(), last(row)),
                    json.get("time"),
                    FieldId.fromJson(data.namespace(), json.get("origins"))));
        }
        all.sort(Comparator.comparingLong(Mapping::time).reversed());
        List<Mapping> current = new ArrayList<>();
        for (Mapping mapping : all) {
            if (current.isEmpty() || isCurrent(data, Access.WRITE, mapping.app())) {
                current.add(mapping);
            }
        }
        return current;
    }
}
