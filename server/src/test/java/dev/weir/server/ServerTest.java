package dev.weir.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.etl.job.NioLocalFileSystem;
import dev.weir.preview.run.PreviewManager;
import dev.weir.service.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String CATALOG = "/v3/namespaces/default/";
    private static final String PREVIEWS = "/v3/namespaces/default/previews";
    private static final String QUICK =
            "{'pipeline': {'stages': [{'name': 'in', 'type': 'read-file', 'path': 'none.csv'}, {'name': 'half', 'type': 'derive', 'fields': {'n': '1 / n'}}]},"
                    + " 'inputData': {'in': [{'n': 2}, {'n': 4}]}}";

    /** A million million triples, which no test would live to see. */
    private static final String ENDLESS =
            "{'pipeline': 'stages: [{name: a, type: read-file, path: x}, {name: b, type: explode, field: l}, {type: explode, field: m}, {type: explode, field: n}]',"
                    + " 'inputData': {'a': [{'l': LIST, 'm': LIST, 'n': LIST}]}}"
                            .replace("LIST", Collections.nCopies(10_000, 1).toString());

    private final HttpClient client = HttpClient.newHttpClient();
    private final Configuration configuration = new Configuration();

    @TempDir
    Path home;

    private Server server;

    private Server start(String token) throws IOException {
        return new Server(Listener.loopback(0), token, new Service(configuration, home));
    }

    @BeforeEach
    void startTheServer() throws IOException {
        NioLocalFileSystem.use(configuration);
        configuration.setInt(PreviewManager.AT_ONCE, 1);
        server = start("secret");
    }

    @AfterEach
    void stopIt() throws IOException {
        server.close();
    }

    private JsonNode call(Server to, int status, String method, String path, String body) throws Exception {
        HttpResponse<String> response = client.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + to.port() + path))
                        .header("Authorization", "Bearer secret")
                        .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        return JSON.readTree(response.body());
    }

    private JsonNode get(String path) throws Exception {
        return call(server, 200, "GET", path, "");
    }

    private String post(String body) throws Exception {
        return PREVIEWS + "/"
                + call(server, 200, "POST", PREVIEWS, body).get("previewId").asText();
    }

    private JsonNode ended(String preview) throws Exception {
        for (int waited = 0; get(preview + "/status").get("status").asText().equals("RUNNING"); waited++) {
            assertThat(waited).isLessThan(3000);
            Thread.sleep(20);
        }
        return get(preview + "/status");
    }

    private int raw(String headers) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            socket.getOutputStream()
                    .write((headers.replace("OWN", "localhost:" + server.port()).replace("\n", "\r\n") + "\r\n\r\n")
                            .getBytes(UTF_8));
            return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
        }
    }

    @Test
    void aPreviewFromStartToDeletion() throws Exception {
        String preview = post(QUICK);
        assertThat(ended(preview).get("status").asText()).isEqualTo("COMPLETED");
        assertThat(get(preview + "/data").at("/half/outputData")).hasToString("[{\"n\":0.5},{\"n\":0.25}]");
        assertThat(get(preview + "/metrics").get("half")).hasToString("{\"in\":2,\"out\":2,\"errors\":0}");
        assertThat(get(preview + "/metrics?series=true").at("/half/out").findValuesAsText("value"))
                .containsExactly("0", "2");
        assertThat(get(preview + "/logs").findValuesAsText("message")).contains("The preview completed.");
        assertThat(call(server, 200, "POST", preview + "/stop", "")
                        .get("status")
                        .asText())
                .isEqualTo("COMPLETED");
        call(server, 200, "DELETE", preview, "");
        call(server, 404, "GET", preview + "/data", "");
    }

    @Test
    void anyTextCanBeANameAKeyOrATag() throws Exception {
        String text = "a/b %2F+;?#é.";
        String escaped = URLEncoder.encode(text, UTF_8).replace("+", "%20");
        String dataset = CATALOG + "datasets/" + escaped;
        call(server, 200, "PUT", dataset, "{'type': 'read-file', 'path': 'none.csv', 'schema': {'x': 'long'}}");
        call(
                server,
                200,
                "POST",
                dataset + "/metadata/properties",
                "{'" + text + "': 'v', 'format': 'mine', '" + "𝒳".repeat(256) + "': '" + "𝒳".repeat(10_000) + "'}");
        call(server, 200, "POST", dataset + "/metadata/tags", "['" + text + "', 'other']");
        assertThat(get(CATALOG + "metadata/search?query=mine&details=true")
                        .at("/0/path")
                        .asText())
                .isEqualTo("datasets/" + escaped);
        assertThat(get(dataset + "/metadata/properties").get("format").asText()).isEqualTo("mine");
        assertThat(get(dataset + "/metadata/properties/" + escaped).get(text).asText())
                .isEqualTo("v");
        call(server, 200, "DELETE", dataset + "/metadata/tags/" + escaped, "");
        assertThat(get(CATALOG + "metadata/tags")).hasToString("[\"other\"]");
        assertThat(get(dataset + "/metadata/history?scope=user")).hasSize(3);
        call(server, 200, "PUT", "/v3/namespaces/team", "");
        call(server, 404, "GET", dataset.replace("default", "team") + "/metadata", "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        400 | POST   | streams/s/metadata/properties              | {'k': 1}
        400 | POST   | streams/s/metadata/properties              | {'': 'v'}
        400 | POST   | streams/s/metadata/properties              | {'\\ud800': 'v'}
        400 | POST   | streams/s/metadata/tags                    | ['LONG']
        400 | DELETE | streams/s/metadata?scope=system            | ``
        400 | GET    | streams/s/metadata?scope=mine              | ``
        400 | GET    | streams/s/lineage?start=yesterday          | ``
        400 | GET    | streams/s/lineage?maxLevels=0              | ``
        404 | GET    | streams/s/lineage/fields/none              | ``
        400 | GET    | metadata/search?query=%20                  | ``
        400 | GET    | metadata/search?query=a&target=table       | ``
        400 | GET    | metadata/search?query=a&cursor=x           | ``
        400 | PUT    | datasets/d                                 | {'type': 'filter'}
        400 | PUT    | datasets/d                                 | {'type': 'read-file', 'path': 'none.csv'}
        400 | PUT    | datasets/d                                 | {'type': 'read-file', 'path': 'x', 'schema': {'a': 'lng'}}
        400 | PUT    | datasets/a%01b                             | {}
        400 | PUT    | apps/a                                     | {'stages': []}
        404 | PUT    | streams/none/views/v                       | {'format': 'text'}
        404 | DELETE | apps/none                                  | ``
        404 | GET    | apps/none/workflows/main/runs/1/metadata   | ``
        """)
    void aWrongRequestToTheCatalogChangesNothing(int status, String method, String path, String body) throws Exception {
        call(server, 200, "PUT", CATALOG + "streams/s", "{'format': 'jsonl'}");
        call(server, status, method, CATALOG + path, body.replace("LONG", "x".repeat(257)));
        assertThat(get(CATALOG + "metadata/search?query=*")).hasToString("[\"s\"]");
        assertThat(get(CATALOG + "streams/s/metadata/history")).hasSize(1);
    }

    @Test
    void anAppOrAStreamTakesItsPartsWithIt() throws Exception {
        String pipeline =
                "{'params':{'n':1.50,'t':'007'},'stages':[{'type':'read-file','path':'none.csv','if-missing':'empty','schema':{'a':'long'}},{'type':'write-file','path':'o.csv'}]}";
        call(server, 200, "PUT", CATALOG + "apps/copy", pipeline);
        assertThat(get(CATALOG + "apps/copy")).isEqualTo(JSON.readTree(pipeline.replace('\'', '"')));
        call(server, 200, "PUT", CATALOG + "streams/s", "{'format': 'jsonl'}");
        call(server, 200, "PUT", CATALOG + "streams/s/views/v", "{'format': 'text'}");
        assertThat(get(CATALOG + "metadata/search?query=*&details=true").findValuesAsText("type"))
                .startsWith("app", "stream", "view", "program", "program", "artifact");
        call(server, 200, "DELETE", CATALOG + "apps/copy", "");
        call(server, 200, "DELETE", CATALOG + "streams/s", "");
        assertThat(get(CATALOG + "metadata/search?query=*&details=true").findValuesAsText("type"))
                .containsOnly("artifact");
    }

    @Test
    void namespacesKeepPreviewsApart() throws Exception {
        String preview = post(QUICK);
        call(server, 404, "POST", PREVIEWS.replace("default", "team"), QUICK);
        call(server, 200, "PUT", "/v3/namespaces/team", "");
        call(server, 400, "PUT", "/v3/namespaces/a%20b", "");
        call(server, 404, "GET", preview.replace("default", "team") + "/status", "");
        assertThat(get("/v3/namespaces").findValuesAsText("name")).containsExactly("default", "team");
    }

    @Test
    void previewsPastTheLimitWaitAndAnotherServerCanStopTheOneInTheirWay() throws Exception {
        String endless = post(ENDLESS);
        String waiting = post(QUICK);
        while (get(endless + "/data").at("/a/outputData").isEmpty()) {
            assertThat(get(endless + "/status").get("status").asText()).isEqualTo("RUNNING");
        }
        assertThat(get(waiting + "/data")).isEmpty();
        try (Server other = start("secret")) {
            assertThat(call(other, 200, "POST", endless + "/stop", "")
                            .get("status")
                            .asText())
                    .isEqualTo("KILLED");
        }
        assertThat(ended(waiting).get("status").asText()).isEqualTo("COMPLETED");
        server.close();
        assertThat(home.resolve("scratch")).isEmptyDirectory();
    }

    @Test
    void aPreviewHasATimeLimitAndExpires() throws Exception {
        server.close();
        configuration.set(PreviewManager.TIMEOUT, "300ms");
        server = start("secret");
        String preview = post(ENDLESS);
        assertThat(ended(preview).get("failureMessage").asText()).contains("time limit");

        server.close();
        configuration.set(PreviewManager.EXPIRY, "1s");
        Path left = Files.createDirectories(home.resolve("scratch/preview-of-a-killed-process"));
        Files.setLastModifiedTime(left, FileTime.from(Instant.now().minus(Duration.ofHours(1))));
        server = start("secret");
        String brief = post(QUICK);
        Thread.sleep(1100);

        call(server, 404, "GET", brief + "/status", "");
        assertThat(get(preview + "/status").get("status").asText())
                .as("it keeps the expiry that it had")
                .isEqualTo("KILLED");
        assertThat(left).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            {not json                                      => not valid JSON
            []                                             => must be a JSON object
            {}                                             => needs "pipeline"
            {'pipeline': {}, 'limt': 1}                    => Did you mean "limit"?
            {'pipeline': {}, 'limit': 10001}               => from 1 to 10000
            {'pipeline': {}, 'inputData': {'in': [1]}}     => list of at most
            {'pipeline': {'stages': [{'type': 'fitler'}]}} => Did you mean "filter"?
            """)
    void aWrongRequestGets400AndTheReason(String body, String message) throws Exception {
        assertThat(call(server, 400, "POST", PREVIEWS, body).get("message").asText())
                .contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            GET /health HTTP/1.1|Host: OWN                                                            => 200
            GET /health HTTP/1.1|Host: other.example                                                  => 403
            GET /v3/namespaces HTTP/1.1|Host: OWN                                                     => 401
            GET /nowhere HTTP/1.1|Host: OWN                                                           => 401
            GET /v3/namespaces HTTP/1.1|Host: OWN|Authorization: Bearer secre                         => 401
            GET /v3/namespaces HTTP/1.1|Host: OWN|Authorization: Bearer secret|Origin: http://OWN     => 200
            GET /v3/namespaces HTTP/1.1|Host: OWN|Authorization: Bearer secret|Origin: http://localhost:1 => 403
            GET /v3/namespaces HTTP/1.1|Host: OWN|Authorization: Bearer secret|Origin: null           => 403
            GET /nowhere HTTP/1.1|Host: OWN|Authorization: Bearer secret                              => 404
            PUT /health HTTP/1.1|Host: OWN|Authorization: Bearer secret                               => 405
            POST /v3/namespaces/default/previews HTTP/1.1|Host: OWN|Authorization: Bearer secret|Content-Length: 9000000000 => 413
            """)
    void strangersAreKeptOut(String request, int status) throws IOException {
        assertThat(raw(request.replace('|', '\n'))).isEqualTo(status);
    }

    @Test
    void aBodyPastTheLimitsGets413Or400() throws Exception {
        call(server, 413, "POST", PREVIEWS, " ".repeat(9 << 20));
        assertThat(call(server, 400, "POST", PREVIEWS, "[".repeat(100_000))
                        .get("message")
                        .asText())
                .contains("nested past the limit");
    }

    @Test
    void withNoTokenGivenOneIsKeptInAFileThatOnlyItsOwnerCanRead() throws Exception {
        server.close();
        server = start("");
        Path file = Server.tokenFile(home);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(raw("GET /v3/namespaces HTTP/1.1\nHost: OWN\nAuthorization: Bearer "
                        + Files.readString(file).strip()))
                .isEqualTo(200);
        assertThat(raw("GET /v3/namespaces HTTP/1.1\nHost: OWN\nAuthorization: Bearer "))
                .isEqualTo(401);
    }

    @Test
    void theOpenApiDocumentListsExactlyTheRoutes() throws Exception {
        List<String> documented = new ArrayList<>();
        get("/v3/openapi.json")
                .get("paths")
                .properties()
                .forEach(path -> path.getValue()
                        .fieldNames()
                        .forEachRemaining(
                                method -> documented.add(method.toUpperCase(Locale.ROOT) + " " + path.getKey())));
        assertThat(documented).containsExactlyInAnyOrderElementsOf(server.operations());
    }
}
