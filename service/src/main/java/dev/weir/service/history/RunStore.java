package dev.weir.service.history;

import dev.weir.api.value.Text;
import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.description.RunEntry;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.store.Rows;
import dev.weir.service.store.TextRows;
import dev.weir.store.RowKeys;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The runs. A run's own row is the truth, and changes by compare-and-set. The rows that lead to it are written before it
 * and deleted after it, so a crash leaves at most some that lead nowhere.
 *
 * <pre>
 * run, namespace, id                          its {@link RunRecord}
 * runs, namespace, owner, newest first, id    lists it for the namespace (an empty owner), its app, its app's deployed pipeline, and its instance
 * deleted, namespace, owner                   when an app or an instance of that name was last deleted
 * open, time, namespace, id                   lists it until it has ended and its notices have gone out
 * part, namespace, id, name                   its pipeline, its details and its entry for the catalog
 * part, namespace, id, log, line              its log
 * </pre>
 */
public record RunStore(Rows rows) {
    /** The part of a run that holds its pipeline as it was when the run was requested. */
    public static final String PIPELINE = "pipeline";

    /** The part of a run that holds its {@link RunDetails}. */
    public static final String DETAILS = "details";

    /** The part of a run that holds the entry to add to the catalog once the run has published. */
    public static final String ENTRY = "entry";

    private static final String OPEN = "open";
    private static final String LIST = "runs";
    private static final String PART = "part";

    /** The longest that a writer may take between writing a run's index rows and writing the run's own row. */
    private static final Duration CREATION = Duration.ofHours(1);

    /** Changes a copy of a run's row. */
    public interface Step {
        void apply(RunRecord run) throws IOException;
    }

    private static List<String> key(String namespace, String id) {
        return List.of("run", namespace, id);
    }

    private static List<String> openKey(RunRecord run) {
        return List.of(OPEN, HexFormat.of().toHexDigits(run.created().toEpochMilli()), run.namespace(), run.id());
    }

    private static String owner(String app, String instance) {
        return instance.isEmpty() ? app : app + '\1' + instance;
    }

    private static String deployed(String app) {
        return app + '\1';
    }

    private static List<String> place(RunRecord run) {
        return List.of(RowKeys.descending(run.created().toEpochMilli()), run.id());
    }

    /** Returns the keys of the index rows that list a run. The namespace's row comes last, since it is needed to find the others. */
    private static List<List<String>> listKeys(String namespace, Document pointer, List<String> place) {
        String app = pointer.get("app");
        return Stream.of(owner(app, pointer.get("instance")), pointer.flag("deployed") ? deployed(app) : app, app, "")
                .distinct()
                .map(owner -> List.of(LIST, namespace, owner, place.get(0), place.get(1)))
                .toList();
    }

    /** Adds a run. Adding the same one again changes nothing. */
    public void create(RunRecord run, Optional<PipelineText> pipeline) throws IOException {
        RunRequest request = run.request();
        Document pointer = new Document()
                .with("app", request.app().name())
                .with("instance", request.instance())
                .with("deployed", request.trigger() != RunRequest.Trigger.FILE);
        List<Rows.Row> leading = new ArrayList<>(List.of(new Rows.Row(openKey(run), new Document())));
        listKeys(run.namespace(), pointer, place(run)).forEach(key -> leading.add(new Rows.Row(key, pointer)));
        pipeline.ifPresent(text -> leading.add(part(run, PIPELINE, TextRows.of(text))));
        rows.put(leading);
        rows.create(key(run.namespace(), run.id()), run.row());
    }

    public Optional<RunRecord> find(String namespace, String id) throws IOException {
        return rows.get(key(namespace, id)).map(RunRecord::new);
    }

    public RunRecord get(String namespace, String id) throws IOException {
        return find(namespace, id).orElseThrow(() -> noSuch(id));
    }

    private static NoSuchEntityException noSuch(String id) {
        return new NoSuchEntityException(
                "There is no run " + Values.describe(Text.lenient(id)) + ". It may be past its retention.");
    }

    /** Applies a step to the latest stored state of the run, and returns the updated run. */
    public RunRecord update(RunRecord run, Step step) throws IOException {
        return new RunRecord(rows.update(key(run.namespace(), run.id()), row -> {
                    step.apply(new RunRecord(row.orElseThrow(() -> noSuch(run.id()))));
                    return row;
                })
                .orElseThrow());
    }

    /** The runs that have not been closed, oldest first. */
    public List<RunRecord> open() throws IOException {
        List<Rows.Row> listed = rows.scan(List.of(OPEN));
        List<Optional<Document>> found = rows.getAll(listed.stream()
                .map(row -> key(row.key().get(2), row.key().get(3)))
                .toList());
        rows.delete(IntStream.range(0, listed.size())
                .filter(i -> found.get(i).isEmpty())
                .mapToObj(i -> listed.get(i).key())
                .filter(key -> HexFormat.fromHexDigitsToLong(key.get(1))
                        < Instant.now().minus(CREATION).toEpochMilli())
                .toList());
        return found.stream().flatMap(Optional::stream).map(RunRecord::new).toList();
    }

    /** Returns the app's runs that are pending or running. */
    public List<RunRecord> active(EntityId app) throws IOException {
        return open().stream()
                .filter(run -> !run.status().hasEnded() && run.request().app().equals(app))
                .toList();
    }

    /** How many of a namespace's runs have not been closed. */
    public long countOpen(String namespace) throws IOException {
        return rows.scan(List.of(OPEN)).stream()
                .filter(row -> row.key().get(2).equals(namespace))
                .count();
    }

    /** Removes an ended run from the list of open runs, once nothing is left to do for it. */
    public void close(RunRecord run) throws IOException {
        rows.delete(List.of(openKey(run)));
    }

    /**
     * Returns a page of runs, newest first.
     *
     * @param app empty for all the runs of the namespace
     * @param instance empty for all the runs of the app
     * @param before the last run of the previous page, or empty for the first page
     */
    public List<RunRecord> list(String namespace, String app, String instance, Optional<RunRecord> before, int limit)
            throws IOException {
        List<RunRecord> runs = new ArrayList<>();
        List<String> after = before.map(RunStore::place).orElse(List.of());
        while (runs.size() < limit) {
            int wanted = limit - runs.size();
            List<Rows.Row> listed = rows.scan(List.of(LIST, namespace, owner(app, instance)), after, wanted);
            rows.getAll(listed.stream()
                            .map(row -> key(namespace, row.key().get(4)))
                            .toList())
                    .forEach(row -> row.map(RunRecord::new).ifPresent(runs::add));
            if (listed.size() < wanted) {
                break;
            }
            after = listed.get(wanted - 1).key().subList(3, 5);
        }
        return runs;
    }

    /** Returns the newest run of an instance or of a deployed pipeline. A run of a pipeline file with the same name does not count. */
    public Optional<RunRecord> last(EntityId app, String instance) throws IOException {
        long deleted = rows.get(deletionKey(app, instance))
                .map(row -> row.number("time"))
                .orElse(0L);
        return list(
                        app.namespace(),
                        instance.isEmpty() ? deployed(app.name()) : app.name(),
                        instance,
                        Optional.empty(),
                        1)
                .stream()
                .filter(run -> run.created().toEpochMilli() > deleted)
                .findFirst();
    }

    private static List<String> deletionKey(EntityId app, String instance) {
        return List.of("deleted", app.namespace(), owner(app.name(), instance));
    }

    /** Records that an app or an instance is being deleted, so that its runs do not count as runs of a later one with the same name. */
    public void noteDeleted(EntityId app, String instance) throws IOException {
        rows.put(List.of(new Rows.Row(
                deletionKey(app, instance),
                new Document().with("time", Instant.now().toEpochMilli()))));
    }

    /** Returns the row that stores one named part of a run, for {@link Rows#put}. */
    public static Rows.Row part(RunRecord run, String name, Document value) {
        return new Rows.Row(List.of(PART, run.namespace(), run.id(), name), value);
    }

    public Optional<Document> part(RunRecord run, String name) throws IOException {
        return rows.get(List.of(PART, run.namespace(), run.id(), name));
    }

    public Optional<RunEntry> entry(RunRecord run) throws IOException {
        return part(run, ENTRY).map(RunEntry::of);
    }

    public Optional<PipelineText> pipeline(RunRecord run) throws IOException {
        return part(run, PIPELINE).map(TextRows::textIn);
    }

    static List<String> logPrefix(RunRecord run) {
        return List.of(PART, run.namespace(), run.id(), "log");
    }

    /** Deletes up to {@code most} ended runs that were created before a time, and returns how many it deleted. */
    public int deleteBefore(String namespace, Instant time, int most) throws IOException {
        int deleted = 0;
        for (Rows.Row old : rows.scan(
                List.of(LIST, namespace, ""), List.of(RowKeys.descending(Math.max(0, time.toEpochMilli()))), most)) {
            String id = old.key().get(4);
            if (find(namespace, id).map(run -> run.status().hasEnded()).orElse(true)) {
                rows.delete(List.of(key(namespace, id)));
                rows.deleteAll(List.of(PART, namespace, id));
                rows.delete(listKeys(namespace, old.value(), old.key().subList(3, 5)));
                deleted++;
            }
        }
        return deleted;
    }
}
