package dev.weir.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.fixtures.Engine;
import dev.weir.fixtures.Workspace;
import dev.weir.service.Service;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;

/** A client of one server. In a body, single quotes stand for double ones, and {@code ~/} for the workspace's folder. */
public record Rest(String address, String token, Workspace workspace, HttpClient client) {
    public static final String TOKEN = "secret";

    /** A pipeline with parameters, over {@code in.csv}. */
    public static final String PICK = """
            name: pick
            params: {least: 1, out: ~/out}
            stages: # three of them
              - {name: in, type: read-file, path: ~/in.csv}
              - {name: keep, type: filter, where: "n > ${least}"}
              - {name: out, type: write-file, path: "${out}", format: csv, mode: append}
            """;

    /** Ten billion pairs of {@code many.csv}, which no test would live to see. */
    public static final String ENDLESS = """
            stages:
              - {name: l, type: read-file, path: ~/many.csv}
              - {name: r, type: read-file, path: ~/many.csv}
              - {type: join, from: [l, r], keys: k}
              - {type: filter, where: k > 1}
              - {type: write-file, path: ~/endless.csv, mode: replace}
            """;

    private static final ObjectMapper JSON = new ObjectMapper();

    public Rest(String address, Workspace workspace) {
        this(address, TOKEN, workspace, HttpClient.newHttpClient());
    }

    /** Adds {@code in.csv} and {@code many.csv}. */
    public static Workspace withInputs(Workspace workspace) throws IOException {
        workspace.write("in.csv", "id,n\na,1\nb,2\nc,3\n");
        workspace.write("many.csv", "k\n" + "1\n".repeat(100_000));
        return workspace;
    }

    /** One in this process, on the store of the workspace's commands unless the properties name another. */
    public static Server serve(Workspace workspace, Map<String, String> properties) throws IOException {
        return new Server(Listener.loopback(0), TOKEN, service(workspace, properties));
    }

    public static Service service(Workspace workspace, Map<String, String> properties) {
        Configuration configuration = Engine.configuration(workspace.home());
        properties.forEach(configuration::set);
        return new Service(configuration, workspace.home());
    }

    public Rest as(String other) {
        return new Rest(address, other, workspace, client);
    }

    /** A path with no leading slash is in the default namespace. */
    public HttpResponse<String> send(String method, String path, String body, String... headers) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(address + (path.startsWith("/") ? "" : "/v3/namespaces/default/") + path))
                .header("Authorization", "Bearer " + token)
                .method(
                        method,
                        HttpRequest.BodyPublishers.ofString(
                                body.replace('\'', '"').replace("~/", workspace.path("") + "/")));
        return client.send(
                (headers.length > 0 ? request.headers(headers) : request).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    public JsonNode call(int status, String method, String path, String body, String... headers) throws Exception {
        HttpResponse<String> response = send(method, path, body, headers);
        assertThat(response.statusCode())
                .as("%s %s: %s", method, path, response.body())
                .isEqualTo(status);
        return JSON.readTree(response.body());
    }

    public String refusal(int status, String method, String path, String body) throws Exception {
        return call(status, method, path, body).get("message").asText();
    }

    public JsonNode get(String path) throws Exception {
        return call(200, "GET", path, "");
    }

    public JsonNode put(String path, String body) throws Exception {
        return call(200, "PUT", path, body);
    }

    public JsonNode post(String path, String body) throws Exception {
        return call(200, "POST", path, body);
    }

    public static String runsOf(String app) {
        return "apps/" + app + "/workflows/main/runs";
    }

    /** Gives the run's path. */
    public String start(String app, String body) throws Exception {
        return runsOf(app) + "/" + post(runsOf(app), body).get("runId").asText();
    }

    public JsonNode until(String path, Predicate<JsonNode> condition) throws Exception {
        return until(path, Duration.ofMinutes(1), condition);
    }

    public JsonNode until(String path, Duration patience, Predicate<JsonNode> condition) throws Exception {
        for (Instant deadline = Instant.now().plus(patience); ; Thread.sleep(30)) {
            JsonNode answer = get(path);
            if (condition.test(answer)) {
                return answer;
            }
            assertThat(Instant.now()).as("%s stays %s", path, answer).isBefore(deadline);
        }
    }

    public JsonNode ended(String run, String status) throws Exception {
        JsonNode report = until(
                run,
                each -> !List.of("PENDING", "RUNNING")
                        .contains(each.get("status").asText()));
        assertThat(report.get("status").asText()).as("%s", report).isEqualTo(status);
        return report;
    }

    public void running(String run) throws Exception {
        until(
                run,
                each -> each.get("jobs").asInt() > 0
                        && each.get("status").asText().equals("RUNNING"));
    }

    public static long count(JsonNode runs, String status) {
        return runs.findValuesAsText("status").stream().filter(status::equals).count();
    }

    /** Starts a preview with a POST, and gives the records of one port, each as its values with spaces between them. */
    public List<String> records(String path, String body, String port) throws Exception {
        String preview = "previews/" + post(path, body).get("previewId").asText();
        JsonNode status =
                until(preview + "/status", now -> !now.get("status").asText().equals("RUNNING"));
        assertThat(status.get("status").asText()).as("%s", status).isEqualTo("COMPLETED");
        List<String> records = new ArrayList<>();
        for (JsonNode row : get(preview + "/ports/" + port).get("rows")) {
            records.add(StreamSupport.stream(row.spliterator(), false)
                    .map(cell -> cell.asText().replace("\"", ""))
                    .collect(Collectors.joining(" ")));
        }
        return records;
    }
}
