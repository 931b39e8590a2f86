package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.READ;
import static dev.weir.service.access.RequiredAccess.READ_AND_EXECUTE;

import dev.weir.etl.confinement.Confinement;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.preview.run.Deployment;
import dev.weir.preview.run.MetricTimeSeries;
import dev.weir.preview.run.PreviewManager;
import dev.weir.preview.run.PreviewRequest;
import dev.weir.preview.store.LogEntry;
import dev.weir.preview.store.PortRecords;
import dev.weir.preview.store.PreviewData;
import dev.weir.preview.store.PreviewId;
import dev.weir.preview.store.PreviewState;
import dev.weir.service.access.Caller;
import dev.weir.service.access.RequiredAccess;
import dev.weir.service.apps.AppFiles;
import dev.weir.service.entities.RecordPreviews;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.environment.SharedPreviewManager;
import dev.weir.service.history.RunStore;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.FileUtils;

/** The operations on previews. They change nothing, so none is in the audit trail. */
public record PreviewOperations(
        Guard guard,
        PipelineEnvironment environment,
        SharedPreviewManager previews,
        RecordPreviews records,
        AppFiles appFiles,
        RunStore runs) {
    /** A preview could not be planned, through no fault of its pipeline. */
    public static final class DeployFault extends IOException {
        private static final long serialVersionUID = 1;

        private DeployFault(Exception cause) {
            super("The preview could not be deployed: " + cause, cause);
        }
    }

    /**
     * Starts a preview, or queues it.
     *
     * @param supplied by stage, the records that take the place of its input
     * @throws Deployment.Failed if the pipeline is wrong
     */
    public PreviewId start(Caller caller, Submission pipeline, PreviewOptions options, Map<String, List<?>> supplied)
            throws IOException, Deployment.Failed {
        String namespace = pipeline.namespace();
        guard.require(caller, READ_AND_EXECUTE, namespace);
        Path folder = environment
                .home()
                .resolve("scratch")
                .resolve(PreviewManager.SCRATCH_PREFIX + "input-" + UUID.randomUUID());
        Runnable clearUp = () -> FileUtils.deleteQuietly(folder.toFile());
        boolean started = false;
        try {
            PreviewRequest request = options.request(
                    pipeline.textWithFiles(caller, appFiles), pipeline.params(), write(supplied, folder));
            Optional<Confinement> bounds =
                    environment.bounds(namespace, pipeline.isTrusted(caller)).map(each -> each.and(folder));
            PreviewId id = previews.get().start(namespace, caller.name(), deploy(namespace, request, bounds), clearUp);
            started = true;
            return id;
        } finally {
            if (!started) {
                clearUp.run();
            }
        }
    }

    private Deployment deploy(String namespace, PreviewRequest request, Optional<Confinement> bounds)
            throws DeployFault, Deployment.Failed {
        try {
            return previews.get().deploy(namespace, request, bounds);
        } catch (IOException | RuntimeException e) {
            throw new DeployFault(e);
        }
    }

    /** Puts the supplied records in a folder, as files for a source to read. */
    private static Map<String, String> write(Map<String, List<?>> supplied, Path folder) throws IOException {
        Map<String, String> files = new LinkedHashMap<>();
        for (Map.Entry<String, List<?>> input : supplied.entrySet()) {
            Files.createDirectories(folder.getParent());
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            Path file = Files.write(
                    folder.resolve("inputData-" + (files.size() + 1) + ".jsonl"),
                    input.getValue().stream()
                            .map(record -> JsonWriter.toText(record).toString())
                            .toList());
            files.put(input.getKey(), "file:" + file);
        }
        return files;
    }

    /** @param run empty for the dataset as it is now, or else a run that wrote it */
    public PreviewId startOnDataset(Caller caller, EntityId dataset, String run) throws IOException {
        guard.require(caller, READ_AND_EXECUTE, dataset.namespace());
        return records.ofDataset(dataset, run, caller);
    }

    /** Shows the rejects of a run that failed for having too many. */
    public PreviewId startOnRejects(Caller caller, RunReference run) throws IOException {
        guard.require(caller, READ_AND_EXECUTE, run.namespace());
        return records.ofKeptRejects(run.find(runs), caller);
    }

    /**
     * Returns the preview manager, after checking that the caller may see the preview. A preview may hold records that only its user can
     * read, so it is reported as missing to everyone else except the administrator.
     */
    private PreviewManager managerOf(Caller caller, RequiredAccess access, PreviewId id) throws IOException {
        guard.require(caller, access, id.namespace());
        if (!caller.administrator() && !previews.get().getState(id).user().equals(caller.name())) {
            throw new PreviewManager.NoSuchPreviewException(id);
        }
        return previews.get();
    }

    /** @param patience how long to wait for the preview to end first */
    public PreviewState state(Caller caller, PreviewId id, Duration patience) throws IOException {
        PreviewManager manager = managerOf(caller, READ, id);
        manager.await(id, patience);
        return manager.getState(id);
    }

    public PreviewData data(Caller caller, PreviewId id) throws IOException {
        return managerOf(caller, READ, id).getData(id);
    }

    public List<MetricTimeSeries> metrics(Caller caller, PreviewId id) throws IOException {
        return managerOf(caller, READ, id).getMetrics(id);
    }

    public List<LogEntry> logs(Caller caller, PreviewId id) throws IOException {
        return managerOf(caller, READ, id).getLogs(id);
    }

    /** How many records have left by each port. */
    public Map<String, Long> portCounts(Caller caller, PreviewId id) throws IOException {
        return managerOf(caller, READ, id).getPortCounts(id);
    }

    public PortRecords portRecords(Caller caller, PreviewId id, String port) throws IOException {
        return managerOf(caller, READ, id)
                .getRecords(id, port)
                .orElseThrow(() -> new NoSuchEntityException("The preview has no stage of that name."));
    }

    public void stop(Caller caller, PreviewId id) throws IOException {
        managerOf(caller, READ_AND_EXECUTE, id).stop(id);
    }

    public void delete(Caller caller, PreviewId id) throws IOException {
        managerOf(caller, READ_AND_EXECUTE, id).delete(id);
    }
}
