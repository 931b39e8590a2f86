package dev.weir.service.apps;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.request.Refusal;
import dev.weir.service.store.Rows;
import dev.weir.store.RowKeys;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Stores apps, and checks nothing of their pipelines. A run of a file never changes one. */
public record Apps(Rows rows) {
    private static final String APP = "app";
    private static final String PART = "app-part";
    private static final int MAX_INSTANCES = 1000;

    /** Computes the new working copy from the present one, which is empty if the app does not exist. */
    public interface Edit {
        WorkingCopy apply(Optional<WorkingCopy> present);
    }

    private static List<String> key(EntityId app) {
        return List.of(APP, app.namespace(), app.name());
    }

    private static List<String> part(EntityId app, WorkingCopy copy, String... more) {
        return Stream.concat(Stream.of(PART, app.namespace(), app.name(), copy.life()), Stream.of(more))
                .toList();
    }

    static NoSuchEntityException noSuch(EntityId app) {
        return new NoSuchEntityException("No pipeline is deployed as " + app + ".");
    }

    public Optional<WorkingCopy> find(EntityId app) throws IOException {
        return rows.get(key(app)).map(WorkingCopy::of);
    }

    public WorkingCopy get(EntityId app) throws IOException {
        return find(app).orElseThrow(() -> noSuch(app));
    }

    /**
     * Returns a page of a namespace's working copies by app name. It starts after the name {@code after}, which is empty for the first
     * page.
     */
    public Map<String, WorkingCopy> list(String namespace, String after, int limit) throws IOException {
        Map<String, WorkingCopy> all = new LinkedHashMap<>();
        rows.page(List.of(APP, namespace), after, limit)
                .forEach(row -> all.put(row.key().get(2), WorkingCopy.of(row.value())));
        return all;
    }

    public WorkingCopy update(EntityId app, Edit edit) throws IOException {
        return WorkingCopy.of(rows.update(
                        key(app),
                        row -> Optional.of(edit.apply(row.map(WorkingCopy::of)).toDocument()))
                .orElseThrow());
    }

    /**
     * Sets an instance, or removes it if {@code instance} is empty.
     *
     * @param files the hashes, by path, of the files that the working copy must carry for the instance
     */
    public void setInstance(EntityId app, String name, Optional<Instance> instance, Map<String, String> files)
            throws IOException {
        update(app, present -> {
            WorkingCopy copy = present.orElseThrow(() -> noSuch(app));
            Map<String, Instance> instances = new TreeMap<>(copy.instances());
            instance.ifPresentOrElse(
                    given -> instances.put(name, given), () -> instances.remove(name, copy.instance(name)));
            if (instances.size() > MAX_INSTANCES) {
                throw new UserException("A template has at most " + MAX_INSTANCES + " instances.");
            }
            return copy.with(instances).alsoCarrying(files);
        });
    }

    /** Deletes an app with its versions and golden cases, and returns whether it existed. */
    public boolean delete(EntityId app) throws IOException {
        AtomicReference<Optional<WorkingCopy>> deleted = new AtomicReference<>(Optional.empty());
        rows.update(key(app), row -> {
            deleted.set(row.map(WorkingCopy::of));
            if (row.map(WorkingCopy::of)
                    .filter(copy -> !copy.instances().isEmpty())
                    .isPresent()) {
                throw Refusal.conflict(app + " is a template with instances. Delete those first.");
            }
            return Optional.empty();
        });
        Optional<WorkingCopy> copy = requireNonNull(deleted.get());
        if (copy.isPresent()) {
            rows.deleteAll(part(app, copy.get()));
        }
        return copy.isPresent();
    }

    /**
     * Stores a working copy as the app's next version. The working copy is marked as that version, unless it has changed in the meantime.
     */
    public AppVersion freeze(EntityId app, WorkingCopy copy, String comment, String user) throws IOException {
        while (true) {
            long number = 1
                    + versions(app, copy, 0, 1).stream()
                            .mapToLong(AppVersion::number)
                            .sum();
            AppVersion frozen = new AppVersion(
                    number,
                    copy.text(),
                    copy.trusted(),
                    comment,
                    user,
                    Instant.now().truncatedTo(ChronoUnit.MILLIS));
            if (rows.create(part(app, copy, "version", RowKeys.descending(number)), frozen.toDocument())) {
                update(
                        app,
                        present -> present.map(now -> now.revision().equals(copy.revision())
                                        ? now.frozenAs(Math.max(number, now.version()))
                                                .alsoCarrying(copy.text().files())
                                        : now)
                                .orElseThrow(() -> noSuch(app)));
                return frozen;
            }
        }
    }

    /** Returns the versions numbered below {@code before}, newest first. If {@code before} is 0, the list starts at the latest version. */
    public List<AppVersion> versions(EntityId app, WorkingCopy copy, long before, int limit) throws IOException {
        return rows
                .scan(part(app, copy, "version"), before == 0 ? List.of() : List.of(RowKeys.descending(before)), limit)
                .stream()
                .map(row -> AppVersion.of(row.value()))
                .toList();
    }

    public AppVersion version(EntityId app, String number) throws IOException {
        WorkingCopy copy = get(app);
        return (number.matches("[0-9]{1,18}")
                        ? rows.get(part(app, copy, "version", RowKeys.descending(Long.parseLong(number))))
                        : Optional.<Document>empty())
                .map(AppVersion::of)
                .orElseThrow(() -> new NoSuchEntityException(app + " has no version " + number + "."));
    }

    /** Returns the files of the app's golden cases, in the form of {@link dev.weir.preview.golden.GoldenCase#pack}. */
    public Map<String, String> cases(EntityId app, WorkingCopy copy) throws IOException {
        return filesIn(rows.get(part(app, copy, "cases")));
    }

    public void changeCases(EntityId app, WorkingCopy copy, UnaryOperator<Map<String, String>> change)
            throws IOException {
        rows.update(
                part(app, copy, "cases"), row -> Optional.of(new Document().with("files", change.apply(filesIn(row)))));
    }

    private static Map<String, String> filesIn(Optional<Document> row) {
        return row.<Map<String, String>>map(cases -> cases.get("files")).orElse(Map.of());
    }
}
