package dev.weir.service.rest;

import dev.weir.api.value.JsonWriter;
import dev.weir.api.value.Text;
import dev.weir.etl.file.Confinement;
import dev.weir.metadata.entity.EntityId;
import dev.weir.preview.run.Deployment;
import dev.weir.preview.run.MetricTimeSeries;
import dev.weir.preview.run.PreviewManager;
import dev.weir.preview.run.PreviewRequest;
import dev.weir.preview.store.PreviewId;
import dev.weir.preview.store.PreviewState;
import dev.weir.preview.store.PreviewStatus;
import dev.weir.service.Service;
import dev.weir.service.access.Caller;
import dev.weir.service.catalog.RecordPreviews;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The routes of previews. */
record PreviewRoutes(Service service) {
    private static final Logger LOG = LoggerFactory.getLogger(PreviewRoutes.class);
    private static final String ALL = "previews";
    static final String ONE = ALL + "/{id}";

    /** Short, since the request holds one of the server's few workers. */
    private static final Duration WAIT = Duration.ofMillis(500);

    List<Endpoint> routes() {
        return List.of(
                Endpoint.of("POST", ALL, RequiredAccess.READ_AND_EXECUTE, this::start),
                Endpoint.of(
                        "POST",
                        "datasets/{dataset}/previews",
                        RequiredAccess.READ_AND_EXECUTE,
                        request -> started(records(request)
                                .ofDataset(
                                        EntityId.dataset(request.namespace(), request.part("dataset")),
                                        request.parameter("run")))),
                Endpoint.of(
                        "POST",
                        "runs/{run}/rejects/previews",
                        RequiredAccess.READ_AND_EXECUTE,
                        request -> started(records(request)
                                .ofKeptRejects(service.runs().get(request.namespace(), request.part("run"))))),
                Endpoint.of("GET", ONE + "/status", this::status),
                Endpoint.of(
                        "GET",
                        ONE + "/data",
                        request -> new Reply(
                                200,
                                JsonWriter.toText(
                                        service.previews().getData(id(request)).toValues()))),
                Endpoint.of("GET", ONE + "/metrics", this::metrics),
                Endpoint.of(
                        "GET",
                        ONE + "/logs",
                        request -> Reply.ok(service.previews().getLogs(id(request)).stream()
                                .map(entry -> Map.of(
                                        "time",
                                        entry.time(),
                                        "stage",
                                        entry.stage(),
                                        "attempt",
                                        entry.attempt(),
                                        "message",
                                        entry.message()))
                                .toList())),
                Endpoint.of("POST", ONE + "/stop", RequiredAccess.READ_AND_EXECUTE, request -> {
                    service.previews().stop(id(request));
                    return status(request);
                }),
                Endpoint.of("DELETE", ONE, RequiredAccess.READ_AND_EXECUTE, request -> {
                    service.previews().delete(id(request));
                    return Reply.ok(Map.of());
                }));
    }

    /** A preview's records may be ones that only its user can read, so to anyone else but the administrator it does not exist. */
    PreviewId id(Request request) throws IOException {
        String namespace = request.namespace();
        if (!request.part("id").matches("[0-9a-f]{32}")) {
            throw new HttpException(404, "That is not the id of a preview.");
        }
        PreviewId id = new PreviewId(namespace, request.part("id"));
        Caller caller = request.caller();
        if (!caller.administrator() && !service.previews().getState(id).user().equals(caller.name())) {
            throw new PreviewManager.NoSuchPreviewException(id);
        }
        return id;
    }

    private Reply start(Request request) throws IOException {
        String namespace = request.namespace();
        PreviewBody body = new PreviewBody(request.object()
                .only("pipeline", "params", "limit", "where", "stage", "inputData", "capture", "on", "app"));
        Path supplied =
                service.home().resolve("scratch").resolve(PreviewManager.SCRATCH_PREFIX + "input-" + UUID.randomUUID());
        Runnable clearUp = () -> org.apache.commons.io.FileUtils.deleteQuietly(supplied.toFile());
        boolean started = false;
        try {
            PreviewRequest wanted = body.request(request.pipeline(body.body(), service), body.writeInputs(supplied));
            Optional<Confinement> bounds = service.namespaces()
                    .get(namespace)
                    .bounds(request.isTrusted())
                    .map(each -> each.and(supplied));
            Deployment deployment;
            try {
                deployment = service.previews().deploy(namespace, wanted, bounds);
            } catch (Deployment.Failed e) {
                return deployFailed(400, String.valueOf(e.getMessage()));
            } catch (IOException | RuntimeException e) {
                LOG.error("Cannot deploy a preview", e);
                return deployFailed(500, "The preview could not be deployed: " + e);
            }
            PreviewId id = service.previews().start(namespace, request.caller().name(), deployment, clearUp);
            started = true;
            return started(id);
        } finally {
            if (!started) {
                clearUp.run();
            }
        }
    }

    private RecordPreviews records(Request request) {
        return new RecordPreviews(service, request.namespace(), request.caller());
    }

    private static Reply started(PreviewId id) {
        return Reply.ok(Map.of("previewId", id.preview()));
    }

    private static Reply deployFailed(int status, String message) {
        Text text = Text.lenient(message);
        return new Reply(
                status,
                Reply.ok(new TreeMap<>(Map.of(
                                "status", PreviewStatus.Status.DEPLOY_FAILED, "failureMessage", text, "message", text)))
                        .json());
    }

    private Reply status(Request request) throws IOException {
        if (request.flag("wait")) {
            service.previews().await(id(request), WAIT);
        }
        PreviewState state = service.previews().getState(id(request));
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("status", state.status().status());
        json.put("failureMessage", state.status().failureMessage());
        json.put("notes", state.notes());
        return Reply.ok(json);
    }

    private Reply metrics(Request request) throws IOException {
        Map<String, Map<String, Object>> stages = new LinkedHashMap<>();
        for (MetricTimeSeries series : service.previews().getMetrics(id(request))) {
            stages.computeIfAbsent(series.stage(), stage -> new LinkedHashMap<>())
                    .put(
                            series.metric(),
                            request.flag("series")
                                    ? series.values().stream()
                                            .map(point -> Map.of("time", point.time(), "value", point.value()))
                                            .toList()
                                    : series.values()
                                            .get(series.values().size() - 1)
                                            .value());
        }
        return Reply.ok(stages);
    }
}
