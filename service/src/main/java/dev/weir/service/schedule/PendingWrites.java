package dev.weir.service.schedule;

import dev.weir.etl.params.Parameters;
import dev.weir.metadata.Catalog;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.metadata.lineage.DatasetWrites;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunStore;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The writes that a schedule has not yet started a run for. Each gets a run, in the order of the writes. Several share one run
 * only where their runs would do the same work.
 *
 * @param app the app that the schedule starts
 */
record PendingWrites(Catalogs catalogs, RunStore runs, EntityId app) {
    /** How many writes to one dataset are looked at in one tick. */
    private static final int PAGE = 100;

    /**
     * Loads a function from a logical time to the part of it that a pipeline uses. Two times with equal results are alike to the pipeline.
     */
    interface TimeView {
        Function<String, Object> load() throws IOException;
    }

    /**
     * The writes that the next run is for, oldest first. There are none if nothing is waiting.
     *
     * @param handled by dataset, the number of the last write that has been dealt with. It is moved past the writes that this returns
     * @param view is loaded only if a write is waiting, since loading it reads the pipeline
     */
    List<DatasetWrites.Write> take(List<String> datasets, Map<String, Long> handled, TimeView view) throws IOException {
        List<List<DatasetWrites.Entry>> backlogs = new ArrayList<>();
        for (String dataset : datasets) {
            List<DatasetWrites.Entry> backlog = backlog(dataset, handled);
            if (!backlog.isEmpty()) {
                backlogs.add(backlog);
            }
        }
        if (backlogs.isEmpty()) {
            return List.of();
        }
        Function<String, Object> seen = view.load();
        List<DatasetWrites.Entry> next = backlogs.stream()
                .map(backlog -> next(backlog, seen))
                .sorted(Comparator.comparing(waiting -> waiting.write().ended()))
                .toList();
        Object time = seen.apply(next.get(0).write().logicalTime());
        List<DatasetWrites.Write> taken = new ArrayList<>();
        for (DatasetWrites.Entry waiting : next) {
            if (seen.apply(waiting.write().logicalTime()).equals(time)) {
                handled.put(waiting.write().dataset().name(), waiting.number());
                taken.add(waiting.write());
            }
        }
        return taken;
    }

    /** The waiting writes to one dataset, without those that the app itself led to. */
    List<DatasetWrites.Entry> backlog(String dataset, Map<String, Long> handled) throws IOException {
        List<DatasetWrites.Entry> backlog = new ArrayList<>();
        for (DatasetWrites.Entry entry : catalogs.get()
                .writes()
                .after(EntityId.dataset(app.namespace(), dataset), handled.getOrDefault(dataset, 0L), PAGE)) {
            // Otherwise an app that writes a dataset which it waits for, even through other apps, would trigger itself
            // forever.
            if (!causes(entry.write()).contains(app.name())) {
                backlog.add(entry);
            } else if (backlog.isEmpty()) {
                handled.put(dataset, entry.number());
            }
        }
        return backlog;
    }

    /** Returns the last write in the backlog's leading series of writes that the app cannot tell from the first one. */
    private static DatasetWrites.Entry next(List<DatasetWrites.Entry> backlog, Function<String, Object> seen) {
        DatasetWrites.Write first = backlog.get(0).write();
        return backlog.stream()
                .takeWhile(entry -> entry.write().location().equals(first.location())
                        && seen.apply(entry.write().logicalTime()).equals(seen.apply(first.logicalTime())))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    /**
     * The writes that a schedule of version 0.1 still owes a run for. That version kept no log of writes, so only the last write to
     * each dataset is known.
     *
     * @param seen by dataset, the run and the time of the last write that the schedule had noticed
     * @param wasDue whether it had noticed a write and was still waiting to start the run
     */
    List<DatasetWrites.Write> fromBeforeTheLog(Map<String, String> seen, boolean wasDue) throws IOException {
        Catalog catalog = catalogs.get();
        List<DatasetWrites.Write> writes = new ArrayList<>();
        for (Map.Entry<String, String> noticed : seen.entrySet()) {
            EntityId dataset = EntityId.dataset(app.namespace(), noticed.getKey());
            if (catalog.writes().lastNumber(dataset) > 0 || !catalog.metadata().exists(dataset)) {
                continue;
            }
            Map<String, String> last = catalog.metadata()
                    .get(dataset, MetadataScope.SYSTEM)
                    .metadata()
                    .properties();
            String run = last.getOrDefault("last-run", "");
            String ended = last.getOrDefault("last-written", "");
            if (!run.isEmpty() && (wasDue || !noticed.getValue().equals(run + " " + ended))) {
                DatasetWrites.Write write = new DatasetWrites.Write(
                        dataset,
                        last.getOrDefault("last-app", ""),
                        run,
                        Instant.parse(ended),
                        runs.find(app.namespace(), run)
                                .map(writer -> writer.request().params().get(Parameters.TIME))
                                .orElse(ended),
                        last.getOrDefault("location", ""));
                if (!causes(write).contains(app.name())) {
                    writes.add(write);
                }
            }
        }
        writes.sort(Comparator.comparing(DatasetWrites.Write::ended));
        return writes;
    }

    /** Returns the chain of apps whose runs led to a write. It ends with the app that made the write. */
    List<String> causes(DatasetWrites.Write write) throws IOException {
        List<String> causes = new ArrayList<>(
                runs.find(app.namespace(), write.run()).map(RunRecord::causes).orElse(List.of()));
        causes.add(write.app());
        return causes;
    }
}
