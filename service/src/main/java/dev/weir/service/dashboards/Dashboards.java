package dev.weir.service.dashboards;

import dev.weir.api.UserException;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.request.Refusal;
import dev.weir.service.store.Rows;
import dev.weir.values.Names;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Stores each namespace's dashboards by name. A change must say which revision it was made to, so that none is lost. */
public record Dashboards(Rows rows) {
    private static final String DASHBOARD = "dashboard";
    private static final String ANY = "*";

    /** A dashboard as it is stored. Each change gives it a new revision. */
    public record Saved(String name, Dashboard dashboard, String revision, String author, Instant time) {
        public String etag() {
            return '"' + revision + '"';
        }

        public Document toDocument() {
            return dashboard
                    .toDocument()
                    .with("name", name)
                    .with("revision", revision)
                    .with("author", author)
                    .with("time", time);
        }

        private static Saved of(Document row) {
            return new Saved(
                    row.text("name"),
                    Dashboard.of(row),
                    row.text("revision"),
                    row.text("author"),
                    Instant.parse(row.text("time")));
        }
    }

    private static List<String> key(String namespace, String name) {
        if (!Names.isValid(name) || name.equals(".") || name.equals("..")) {
            throw new UserException("A dashboard's name is " + Names.RULE + ", and is not one dot or two.");
        }
        return List.of(DASHBOARD, namespace, name);
    }

    private static NoSuchEntityException noSuch(String name) {
        return new NoSuchEntityException("There is no dashboard \"" + name + "\".");
    }

    public Saved get(String namespace, String name) throws IOException {
        return rows.get(key(namespace, name)).map(Saved::of).orElseThrow(() -> noSuch(name));
    }

    /**
     * Returns a page of a namespace's dashboards in order of name. It starts after the name {@code after}, which is empty for the first
     * page.
     */
    public List<Saved> list(String namespace, String after, int limit) throws IOException {
        return rows.page(List.of(DASHBOARD, namespace), after, limit).stream()
                .map(row -> Saved.of(row.value()))
                .toList();
    }

    /**
     * @param etag the ETag of the revision to replace, {@code *} for any, or empty for a new dashboard
     * @throws Refusal if the name is taken, or that revision is no longer the latest
     */
    public Saved put(String namespace, String name, Dashboard dashboard, String etag, String author)
            throws IOException {
        Saved saved = new Saved(
                name,
                dashboard,
                UUID.randomUUID().toString(),
                author,
                Instant.now().truncatedTo(ChronoUnit.MILLIS));
        rows.update(key(namespace, name), row -> {
            if (etag.isEmpty() && row.isPresent()) {
                throw Refusal.conflict("There is a dashboard \"" + name + "\" already.");
            } else if (!etag.isEmpty()) {
                requireRevision(
                        row.orElseThrow(() ->
                                new Refusal(Refusal.Kind.STALE, "The dashboard has been deleted since you read it.")),
                        etag);
            }
            return Optional.of(saved.toDocument());
        });
        return saved;
    }

    /** @param etag the ETag of the revision to delete, or empty for any */
    public void delete(String namespace, String name, String etag) throws IOException {
        rows.update(key(namespace, name), row -> {
            requireRevision(row.orElseThrow(() -> noSuch(name)), etag.isEmpty() ? ANY : etag);
            return Optional.empty();
        });
    }

    private static void requireRevision(Document row, String etag) {
        Saved present = Saved.of(row);
        if (!etag.equals(ANY) && !etag.equals(present.etag())) {
            throw new Refusal(
                    Refusal.Kind.STALE,
                    "The dashboard has changed since you read it, last by " + present.author()
                            + ". Read it again, and make your edit to that.");
        }
    }
}
