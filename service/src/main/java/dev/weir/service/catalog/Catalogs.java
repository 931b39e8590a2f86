package dev.weir.service.catalog;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.etl.validate.Datasets;
import dev.weir.metadata.Catalog;
import dev.weir.metadata.Ownership;
import dev.weir.metadata.PendingRuns;
import dev.weir.metadata.description.Actor;
import dev.weir.metadata.description.DataUse;
import dev.weir.metadata.description.RunEntry;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.EntityType;
import dev.weir.metadata.search.SearchRequest;
import dev.weir.service.history.Audit;
import dev.weir.store.Store;
import dev.weir.values.Names;
import dev.weir.values.Suggestions;
import dev.weir.values.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens the catalog when it is first needed, so that a command which needs none pays nothing for it. */
public final class Catalogs implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Catalogs.class);

    private final Configuration configuration;
    private final Store store;
    private final PendingRuns pending;
    private final Audit audit;

    private @Nullable FutureTask<Catalog> opening;

    /** @param home where Weir keeps its own files */
    public Catalogs(Configuration configuration, Path home, Store store, Audit audit) {
        this.audit = audit;
        this.configuration = new Configuration(configuration);
        this.store = store;
        this.pending = PendingRuns.of(home, store);
    }

    /** Starts to open the catalog on another thread, for a caller that has other work first. */
    public synchronized void openSoon() {
        if (opening == null) {
            opening = new FutureTask<>(() -> new Catalog(store.open(Catalog.TABLES, configuration), this::auditMove));
            Threads.named("weir-catalog").newThread(opening).start();
        }
    }

    private void auditMove(EntityId dataset, String from, String to, Actor actor, String app) throws IOException {
        audit(dataset, actor, app, "from " + from + " to " + to);
    }

    private void audit(EntityId dataset, Actor actor, String app, String outcome) throws IOException {
        audit.add(dataset.namespace(), app, actor.name(), "MOVE datasets/" + dataset.name(), outcome);
    }

    /** @throws UserException if the sink would move a dataset that belongs to someone else */
    void requireMayWrite(DataUse write, Actor actor, String app) throws IOException {
        Optional<Ownership> refusal = get().updater().refusalOf(write, actor, app);
        if (refusal.isPresent()) {
            audit(write.entity(), actor, app, "refused");
            throw new UserException("Stage \"" + write.stage() + "\" would move the dataset \""
                    + write.entity().name() + "\" to "
                    + write.location() + ", but that dataset " + refusal.get().describe()
                    + ". Give the stage another `dataset` name, or ask an admin to make the dataset yours.");
        }
    }

    private synchronized FutureTask<Catalog> opening() {
        openSoon();
        return requireNonNull(opening);
    }

    private Catalog open() throws IOException {
        try {
            return opening().get();
        } catch (ExecutionException e) {
            synchronized (this) {
                opening = null;
            }
            Throwable cause = requireNonNull(e.getCause());
            throw new IOException(
                    "Cannot open the catalog: " + (cause.getClass() == IOException.class ? cause.getMessage() : cause),
                    cause);
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted while the catalog was opened");
        }
    }

    /** Returns the catalog, after adding any entries that earlier runs could not write to it. */
    public Catalog get() throws IOException {
        Catalog catalog = open();
        synchronized (pending) {
            pending.enterInto(catalog, LOG::info)
                    .forEach(failure -> LOG.warn("Cannot enter a run into the catalog: {}", failure));
        }
        return catalog;
    }

    /**
     * Records a published run in the catalog. The entry is saved on disk first, so that it can be added later if that fails now.
     *
     * @param notes receives messages for the user
     */
    public void enter(RunEntry run, Consumer<String> notes) {
        String afterwards = "The next command that reaches the catalog will enter it.";
        try {
            try {
                pending.add(run);
            } catch (IOException e) {
                afterwards = "Nor could its entry be kept for later: " + e;
                open().updater().ran(run).forEach(notes);
            }
            List<String> failures = pending.enterInto(open(), notes);
            if (pending.has(run)) {
                throw new IOException(failures.get(failures.size() - 1));
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot enter the run into the catalog", e);
            notes.accept("The outputs are published, but the run is not in the catalog. "
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse("") + "\n" + afterwards);
        }
    }

    /** Returns the lookup with which the pipelines of a namespace find its datasets. */
    public Datasets datasets(String namespace) {
        return name -> {
            Catalog catalog = get();
            if (!Names.isValid(name) || !catalog.metadata().exists(EntityId.dataset(namespace, name))) {
                List<String> known = catalog
                        .metadata()
                        .search(new SearchRequest(namespace, "*", Optional.of(EntityType.DATASET), 1000, ""))
                        .hits()
                        .stream()
                        .map(hit -> hit.entity().name())
                        .toList();
                throw UserException.lacking("names the dataset \"" + name + "\", which the catalog lacks."
                        + (known.isEmpty()
                                ? " A run that reads or writes one makes it."
                                : Suggestions.hint(name, known)));
            }
            return catalog.definition(EntityId.dataset(namespace, name))
                    .orElseThrow(
                            () -> new UserException("names the dataset \"" + name + "\", which no source can read."));
        };
    }

    /** Closes the catalog. If it is still being opened after a second's wait, it is left to end with the process. */
    @Override
    public synchronized void close() throws IOException {
        try {
            if (opening != null) {
                opening.get(1, TimeUnit.SECONDS).close();
            }
        } catch (ExecutionException | InterruptedException | TimeoutException e) {
            LOG.debug("The catalog was never open", e);
        } finally {
            opening = null;
        }
    }
}
