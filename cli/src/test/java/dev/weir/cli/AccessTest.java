package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.fixtures.Programs;
import dev.weir.server.Listener;
import dev.weir.server.Rest;
import dev.weir.server.Server;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AccessTest extends ServedWithCommands {
    private static final String OWN =
            "stages: [{name: in, type: read-file, path: ~/team/in.csv}, {type: write-file, path: ~/team/out.csv, mode: replace}]\n";

    @BeforeEach
    void giveTheNamespaceAFolder() throws Exception {
        workspace.write("team/in.csv", "n\n1\n");
        rest.put("/v3/namespaces/default", "{'folders': ['~/team']}");
    }

    @Test
    void everyRouteOfANamespaceIsClosedToOthersAndNoneLetsAReaderWrite() throws Exception {
        Rest stranger = user("stranger");
        Rest reader = user("reader", "read");
        for (String operation : server.operations()) {
            String method = operation.split(" ")[0];
            String path =
                    operation.split(" ")[1].replace("{namespace}", "default").replaceAll("\\{\\w+}", "x");
            if (!List.of("/health", "/metrics", "/v3/openapi.json", "/v3/namespaces", "/v3/me")
                    .contains(path)) {
                stranger.call(403, method, path, "");
                assertThat(reader.send(method, path, "").statusCode() == 403)
                        .as(operation)
                        .isEqualTo(
                                !method.equals("GET") || path.matches(".*(/users|default/audit|v3/audit|/privileges)"));
            }
        }
        assertThat(stranger.get("/v3/namespaces")).isEmpty();
        stranger.call(403, "GET", "/v3/namespaces/none/apps", "");
    }

    @Test
    void privilegesAreSeparateAndTokensAreKeptHashed() throws Exception {
        Rest writer = user("writer", "write");
        Rest runner = user("runner", "execute");
        Rest admin = user("admin", "admin");
        writer.put("apps/own", OWN);
        writer.call(403, "POST", Rest.runsOf("own"), "");
        runner.call(403, "PUT", "apps/own", OWN);
        runner.call(403, "POST", "previews", "{}");
        writer.call(403, "PUT", "apps/other?test=true", OWN);
        runner.call(404, "DELETE", "apps/own/instances/misspelt/schedule", "");
        assertThat(admin.ended(runner.start("own", ""), "SUCCEEDED").get("user").asText())
                .isEqualTo("runner");
        admin.call(403, "PUT", "connections/c", "{'url': 'jdbc:sqlite:x'}");
        admin.call(403, "PUT", "/v3/namespaces/default", "{'folders': ['/']}");
        admin.call(200, "DELETE", "privileges/runner", "");
        runner.call(403, "POST", Rest.runsOf("own"), "");
        assertThat(admin.get("apps/own/audit").findValuesAsText("user"))
                .containsExactly("runner", "runner", "runner", "writer", "writer");
        assertThat(admin.get("apps/own/audit").at("/0/outcome").asText()).isEqualTo("refused");
        Rest renewed =
                writer.as(writer.post("/v3/users/writer/token", "").get("token").asText());
        writer.call(401, "GET", "/v3/me", "");
        assertThat(renewed.get("/v3/me").at("/privileges/default")).hasToString("[\"write\"]");
        assertNowhereInTheStore(renewed.token().substring("writer.".length()));
        weir("users", "delete", "writer");
        renewed.call(401, "GET", "/v3/me", "");
    }

    @Test
    void aUsersPipelineStaysInItsBounds() throws Exception {
        Rest user = user("ann", "admin");
        rest.put("connections/shop", "{'url': 'jdbc:sqlite:~/shop.db', 'user': '${env:PATH}'}");
        rest.put("datasets/outside", "{'type': 'read-file', 'path': '~/in.csv'}");
        Files.createSymbolicLink(workspace.path("team/link.csv"), workspace.path("in.csv"));
        workspace.write("team/folder/a.csv", "id,n\n");
        Files.createSymbolicLink(workspace.path("team/folder/b.csv"), workspace.path("in.csv"));
        workspace.write("teammate/in.csv", "n\n1\n");
        String read = "type: read-file, path: ~/team/in.csv";
        List<String> outside = new ArrayList<>();
        Stream.of(
                        "~/in.csv",
                        "~/team/../in.csv",
                        "~/teammate/in.csv",
                        "~/team/link.csv",
                        "~/team/folder",
                        "~/team/{a,.}{./,b}in.csv",
                        "~/*/in.csv",
                        "~/team/.x.weir/in.csv",
                        "nowhere://host/in.csv")
                .forEach(path -> outside.add(OWN.replace("~/team/in.csv", "\"" + path + "\"")));
        outside.addAll(List.of(
                OWN.replace("~/team/out.csv", "~/out.csv"),
                OWN.replace("~/team/out.csv", "~/team, format: csv"),
                OWN + "errors: {type: write-file, path: ~/bad.jsonl}",
                OWN + "settings: {hadoop: {weir.optimize: false}}",
                OWN + "description: ${env:PATH}",
                OWN + "params: {p: \"${secret:any}\"}",
                OWN.replace(read, "type: read-dataset, dataset: outside"),
                OWN.replace(read, "type: read-jdbc, url: \"jdbc:sqlite:~/shop.db\", table: t"),
                OWN.replace(read, "type: read-jdbc, connection: shop, url: \"jdbc:sqlite:~/shop.db\", table: t"),
                OWN.replace(read, "type: read-jdbc, connection: shop, table: t, incremental: n, mark: ~/mark"),
                OWN.replace(read, "type: read-hbase, table: t"),
                OWN.replace(read, "type: read-hadoop, format: any.Class")));
        for (String pipeline : outside) {
            String preview = new ObjectMapper().writeValueAsString(Map.of("pipeline", pipeline));
            for (String message : List.of(
                    user.refusal(400, "PUT", "apps/own", pipeline), user.refusal(400, "POST", "previews", preview))) {
                assertThat(message)
                        .as(pipeline)
                        .containsAnyOf("only for the administrator", "not inside the namespace");
            }
        }
        user.call(400, "PUT", "apps/own", OWN + "notify: {webhook: \"http://127.0.0.1:1/\"}");
        user.call(400, "PUT", "apps/own", OWN + "after: {type: sql, connection: shop, statement: select 1}");
        user.call(400, "PUT", "datasets/mine", "{'type': 'read-file', 'path': '~/in.csv', 'schema': {'n': 'long'}}");
        user.call(
                400,
                "POST",
                "previews",
                "{'pipeline': '" + OWN.strip() + "', 'where': {'in': 'length(${env:PATH}) > 0'}}");

        user.put(
                "apps/own",
                OWN.replace("type: write-file, path: ~/team/out.csv", "type: write-jdbc, connection: shop, table: t"));
        user.ended(user.start("own", ""), "SUCCEEDED");
        String preview = user.post("previews", "{'pipeline': '" + OWN.strip() + "', 'inputData': {'in': [{'n': 5}]}}")
                .get("previewId")
                .asText();
        user.ended("previews/" + preview + "/status", "COMPLETED");
    }

    @Test
    void whoeverGivesAParameterIsAmongThePipelinesAuthors() throws Exception {
        Rest user = user("ann", "admin");
        rest.put("apps/pick", Rest.PICK);
        rest.post("apps/pick/versions", "");
        user.ended(user.start("pick", "{'at': '2024-06-03'}"), "SUCCEEDED");
        assertThat(user.ended(user.start("pick", "{'params': {'out': '~/elsewhere'}}"), "FAILED")
                        .toString())
                .contains("not inside");
        user.put("apps/pick/instances/mine", "{'params': {'out': '~/elsewhere'}}");
        rest.ended(rest.start("pick", "{'instance': 'mine'}"), "FAILED");
        user.put("apps/pick/schedule", "{'every': '1s', 'params': {'out': '~/elsewhere'}}");
        rest.until("runs", runs -> Rest.count(runs, "FAILED") >= 3);
        assertThat(workspace.path("elsewhere")).doesNotExist();
        user.call(400, "POST", "apps/pick/clone", "{'name': 'mine'}");
        user.call(400, "POST", "apps/pick/versions/1/restore", "");
    }

    @Test
    void requestsAreCountedAndLogged() throws Exception {
        Rest user = user("ann");
        user.call(403, "GET", "apps?after=private", "");
        assertThat(user.send("GET", "/metrics", "").body())
                .contains(
                        "weir_request_seconds_count{method=\"GET\",status=\"403\"} 1",
                        "weir_runs_running 0",
                        "jvm_memory_used_bytes");
        assertThat(workspace.home().resolve("logs/access.log"))
                .content()
                .doesNotContain("private", user.token())
                .contains(
                        "\"user\":\"ann\",\"method\":\"GET\",\"path\":\"/v3/namespaces/default/apps\",\"status\":403");
    }

    @Test
    void anyAddressButLoopbackNeedsTls() throws Exception {
        assertThatThrownBy(() -> new Listener("0.0.0.0", 0, List.of(), Optional.empty()))
                .hasMessageContaining("needs TLS");
        Path keys = Programs.selfSigned(folder.resolve("keys.p12"));
        assertThatThrownBy(() -> Listener.tls(keys, "wrong".toCharArray()))
                .hasMessageContaining("Cannot open the keystore");
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(KeyStore.getInstance(keys.toFile(), "password".toCharArray()));
        SSLContext trusting = SSLContext.getInstance("TLS");
        trusting.init(null, trust.getTrustManagers(), null);
        Listener listener = new Listener(
                Listener.LOOPBACK, 0, List.of(), Optional.of(Listener.tls(keys, "password".toCharArray())));
        try (Server secure = new Server(listener, Rest.TOKEN, Rest.service(workspace, Map.of()))) {
            Rest client = new Rest(
                    secure.address(),
                    Rest.TOKEN,
                    workspace,
                    HttpClient.newBuilder().sslContext(trusting).build());
            assertThat(secure.address()).startsWith("https://");
            client.call(200, "GET", "/v3/me", "", "Origin", secure.address());
            client.call(403, "GET", "/v3/me", "", "Origin", secure.address().replace("https", "http"));
        }
    }
}
