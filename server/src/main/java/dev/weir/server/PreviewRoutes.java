package dev.weir.server;

import dev.weir.api.value.Text;
import dev.weir.metadata.entity.EntityId;
import dev.weir.preview.run.Deployment;
import dev.weir.preview.run.MetricTimeSeries;
import dev.weir.preview.store.LogEntry;
import dev.weir.preview.store.PreviewId;
import dev.weir.preview.store.PreviewState;
import dev.weir.preview.store.PreviewStatus;
import dev.weir.service.access.RequiredAccess;
import dev.weir.service.operations.PreviewOperations;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The routes of previews. */
record PreviewRoutes(PreviewOperations previews) {
    private static final Logger LOG = LoggerFactory.getLogger(PreviewRoutes.class);

    /** How long a request waits for a preview to end. The wait is short, since the request holds one of the server's few workers. */
    private static final Duration WAIT = Duration.ofMillis(500);

    List<Endpoint> routes() {
        return List.of(
                RouteSpec.post("previews", "Validates a pipeline and starts its preview, or queues it.")
                        .needs(RequiredAccess.READ_AND_EXECUTE)
                        .body("PreviewRequest")
                        .answer("PreviewId")
                        .to(this::start),
                RouteSpec.post(
                                "datasets/{dataset}/previews",
                                "Starts a preview of the first 1,000 records, whose one stage is called records. With a run, it reads the place where that run wrote them.")
                        .needs(RequiredAccess.READ_AND_EXECUTE)
                        .parameters("run")
                        .answer("PreviewId")
                        .to(request -> started(previews.startOnDataset(
                                request.caller(),
                                EntityId.dataset(request.namespace(), request.part("dataset")),
                                request.parameter("run")))),
                RouteSpec.post(
                                "runs/{run}/rejects/previews",
                                "Starts a preview of the rejects that a run kept when it had too many. Its one stage is called records.")
                        .needs(RequiredAccess.READ_AND_EXECUTE)
                        .answer("PreviewId")
                        .to(request -> started(previews.startOnRejects(request.caller(), request.run()))),
                RouteSpec.get("previews/{id}/status", "How a preview stands.")
                        .parameters("wait")
                        .answer("Status")
                        .to(this::status),
                RouteSpec.get(
                                "previews/{id}/data",
                                "What has been captured, by stage and then by property. `truncated` lists the properties that were cut short.")
                        .answer("PreviewData")
                        .to(request -> new Reply(
                                200,
                                JsonWriter.toText(previews.data(request.caller(), id(request))
                                        .toValues()))),
                RouteSpec.get("previews/{id}/metrics", "Each stage's counts, of the jobs that have finished.")
                        .parameters("series")
                        .answer("PreviewMetrics")
                        .to(this::metrics),
                RouteSpec.get("previews/{id}/logs", "The lines of the driver and of every task attempt.")
                        .answer("PreviewLogLine[]")
                        .to(request ->
                                Reply.each(previews.logs(request.caller(), id(request)), PreviewRoutes::describe)),
                RouteSpec.post("previews/{id}/stop", "Stops a preview, unless it has ended.")
                        .needs(RequiredAccess.READ_AND_EXECUTE)
                        .answer("Status")
                        .to(request -> {
                            previews.stop(request.caller(), id(request));
                            return status(request);
                        }),
                RouteSpec.delete("previews/{id}", "Stops a preview and deletes it.")
                        .needs(RequiredAccess.READ_AND_EXECUTE)
                        .to(request -> {
                            previews.delete(request.caller(), id(request));
                            return Reply.DONE;
                        }));
    }

    static PreviewId id(Request request) {
        if (!request.part("id").matches("[0-9a-f]{32}")) {
            throw new HttpException(404, "That is not the id of a preview.");
        }
        return new PreviewId(request.namespace(), request.part("id"));
    }

    private static Object describe(LogEntry entry) {
        return Map.of(
                "time", entry.time(), "stage", entry.stage(), "attempt", entry.attempt(), "message", entry.message());
    }

    private Reply start(Request request) throws IOException {
        PreviewBody body = new PreviewBody(request.object()
                .only("pipeline", "params", "limit", "where", "stage", "inputData", "capture", "on", "app"));
        try {
            return started(
                    previews.start(request.caller(), request.submission(body.body()), body.options(), body.supplied()));
        } catch (Deployment.Failed e) {
            return deployFailed(400, String.valueOf(e.getMessage()));
        } catch (PreviewOperations.DeployFault e) {
            LOG.error("Cannot deploy a preview", e);
            return deployFailed(500, String.valueOf(e.getMessage()));
        }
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
        PreviewState state = previews.state(request.caller(), id(request), request.flag("wait") ? WAIT : Duration.ZERO);
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("status", state.status().status());
        json.put("failureMessage", state.status().failureMessage());
        json.put("notes", state.notes());
        return Reply.ok(json);
    }

    private Reply metrics(Request request) throws IOException {
        Map<String, Map<String, Object>> stages = new LinkedHashMap<>();
        for (MetricTimeSeries series : previews.metrics(request.caller(), id(request))) {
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
