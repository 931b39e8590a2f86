package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.server.Rest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class AppsTest extends ServedWithCommands {
    private static final String CHANGED = Rest.PICK.replace("n > $", "n >= $");

    @Test
    void versionsAreFrozenComparedAndRestored() throws Exception {
        String seen = rest.send("PUT", "apps/pick", Rest.PICK)
                .headers()
                .firstValue("ETag")
                .orElseThrow();
        assertThat(rest.post("apps/pick/versions", "{'comment': 'first'}")
                        .get("version")
                        .asInt())
                .isOne();
        rest.ended(rest.start("pick", ""), "SUCCEEDED");
        assertThat(rest.get("apps/pick/metadata/properties").get("version").asText())
                .isEqualTo("1");
        rest.call(200, "PUT", "apps/pick", CHANGED, "If-Match", seen);
        rest.call(412, "PUT", "apps/pick", Rest.PICK, "If-Match", seen);
        rest.call(412, "PUT", "apps/pick", Rest.PICK, "If-None-Match", "*");
        assertThat(rest.get("apps/pick/status").has("version")).isFalse();
        assertThat(rest.get("apps/pick/diff?from=1").get("changed")).hasToString("[\"keep\"]");
        assertThat(weir("apps", "diff", "pick", "1"))
                .containsSubsequence("-  - {name: keep, type: filter, where: \"n > ${least}\"}", "+  - {name: keep");
        weir("apps", "freeze", "pick", "-m", "second");
        assertThat(rest.get("apps/pick/versions").findValuesAsText("comment")).containsExactly("second", "first");
        weir("apps", "restore", "pick", "1");
        assertThat(weir("apps", "show", "pick")).contains("n > $", "# three of them");
        assertThat(rest.get("apps").at("/0/version").asInt()).isOne();
        workspace.attempt(Rest.PICK.replace("in.csv", "none.csv"));
        assertThat(rest.get("apps/pick/status").get("state").asText())
                .as("a trial of a file")
                .isEqualTo("SUCCEEDED");
        weir("apps", "delete", "pick");
        rest.put("apps/pick", Rest.PICK);
        assertThat(rest.get("apps/pick/versions")).isEmpty();
    }

    @Test
    void writersAtOnceGetAVersionEachAndOneWinsAnEdit() throws Exception {
        String seen = rest.send("PUT", "apps/pick", Rest.PICK)
                .headers()
                .firstValue("ETag")
                .orElseThrow();
        ExecutorService threads = Executors.newFixedThreadPool(8);
        List<Integer> answers = new ArrayList<>();
        for (Future<List<Integer>> each : threads.invokeAll(Collections.<Callable<List<Integer>>>nCopies(
                8,
                () -> List.of(
                        rest.post("apps/pick/versions", "").get("version").asInt(),
                        rest.send("PUT", "apps/pick", CHANGED, "If-Match", seen).statusCode())))) {
            answers.addAll(each.get());
        }
        threads.shutdown();
        assertThat(answers).containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6, 7, 8, 200, 412, 412, 412, 412, 412, 412, 412);
    }

    @Test
    void aTemplateRunsItsInstancesAndOutlivesThem() throws Exception {
        String template = Rest.PICK.replace("out: ~/out", "out: null");
        assertThat(rest.put("apps/pick", template).get("warnings").toString()).contains("has no default");
        assertThat(rest.refusal(400, "PUT", "apps/pick", template.replace("n > $", "m > $")))
                .contains("no field \"m\"");
        assertThat(rest.get("apps/pick/template")).hasToString("{\"params\":{\"least\":1,\"out\":null}}");
        rest.put("apps/pick/instances/low", "{'params': {'least': 1, 'out': '~/low'}}");
        weir("instances", "put", "pick", "high", "-p", "least=2", "-p", "out=" + workspace.path("high"));
        assertThat(rest.refusal(400, "PUT", "apps/pick/instances/bad", "{'params': {'lest': 2}}"))
                .contains("Did you mean \"least\"");
        rest.call(400, "PUT", "apps/pick/instances/bad", "{'params': {'least': 'two'}}");
        assertThat(rest.get("apps/pick/instances").findValuesAsText("state")).containsExactly("IDLE", "IDLE");
        rest.call(404, "POST", "apps/pick/start", "{'instances': ['low', 'none']}");
        assertThat(rest.get(Rest.runsOf("pick"))).isEmpty();
        assertThat(weir("start", "pick", "--all", "--queue").lines()).hasSize(2);
        rest.until(
                "apps/pick/instances", all -> all.findValuesAsText("state").equals(List.of("SUCCEEDED", "SUCCEEDED")));
        assertThat(workspace.lines("high")).containsExactly("id,n", "c,3");
        assertThat(workspace.lines("low")).containsExactly("id,n", "b,2", "c,3");
        rest.call(409, "DELETE", "apps/pick", "");
        assertThat(rest.put("apps/pick", template.replace("least", "lowest"))
                        .get("warnings")
                        .toString())
                .contains("high", "no longer declares");
        weir("instances", "delete", "pick", "low");
        weir("instances", "delete", "pick", "high");
        rest.call(200, "DELETE", "apps/pick", "");
        assertThat(rest.get(Rest.runsOf("pick"))).hasSize(2);
    }

    @Test
    void aDeployCanDependOnTheGoldenCases() throws Exception {
        String file = workspace.pipeline(Rest.PICK).toString();
        assertThat(workspace.weir("deploy", file, "--test").err()).contains("no golden cases");
        weir("test", file, "--record", "small");
        assertThat(weir("deploy", file, "--test", "-m", "first")).contains("as version 1");
        assertThat(rest.refusal(400, "PUT", "apps/pick?test=true", CHANGED))
                .contains("small: FAILED", "keep", "was not deployed");
        assertThat(rest.get("apps/pick").at("/stages/1/where").asText()).isEqualTo("n > ${least}");
        weir("apps", "clone", "pick", "twin");
        assertThat(rest.get("apps/twin").get("name").asText()).isEqualTo("twin");
        rest.call(400, "PUT", "apps/twin?test=true", CHANGED);
        rest.put("apps/twin?test=true", Rest.PICK);
        rest.call(409, "POST", "apps/pick/clone", "{'name': 'twin'}");
    }

    @Test
    void anExportMovesWithItsDatasetsAndAClashIsTheUsersChoice() throws Exception {
        rest.put(
                "datasets/letters",
                "{type: read-file, path: ~/in.csv, schema: {n: int}}".replace("{type", "# YAML\n{type"));
        rest.put(
                "apps/pick",
                Rest.PICK.replace("type: read-file, path: ~/in.csv", "type: read-dataset, dataset: letters"));
        rest.put("apps/pick/instances/high", "{'params': {'least': 2}}");
        String bundle = weir("apps", "export", "pick");

        rest.put("/v3/namespaces/other", "");
        weir(
                "apps",
                "import",
                workspace.write("pick.json", "\uFEFF" + bundle).toString(),
                "-D",
                "weir.namespace=other",
                "--accept",
                "letters");
        weir("start", "pick", "high", "-D", "weir.namespace=other");
        assertThat(workspace.lines("out")).containsExactly("id,n", "c,3");
        assertThat(rest.get("/v3/namespaces/other/datasets/letters")
                        .at("/schema/n")
                        .asText())
                .isEqualTo("int");

        rest.put("apps/pick", CHANGED);
        rest.call(409, "POST", "import", bundle);
        rest.call(400, "POST", "import?clash=version", bundle.replace("filter", "fitler"));
        assertThat(rest.get("apps/pick/versions")).isEmpty();
        assertThat(rest.post("import?clash=new", bundle).get("name").asText()).isEqualTo("pick-2");
        assertThat(rest.post("import?clash=version", bundle).get("version").asInt())
                .isEqualTo(2);
        assertThat(rest.get("apps/pick/versions/1").at("/stages/1/where").asText())
                .isEqualTo("n >= ${least}");
        rest.post("import?clash=overwrite", bundle);
        assertThat(rest.get("apps/pick/versions")).hasSize(2);
        assertThat(rest.refusal(
                        400,
                        "POST",
                        "import?clash=new",
                        bundle.replace("\"cases\" : { }", "'cases': {'../x/case.json': ''}")))
                .contains("not a file of a golden case");
    }

    @Test
    void aPipelineWaitsForItsConnectionAndAStageMayOverrideIt() throws Exception {
        String load = """
                stages:
                  - {type: read-file, path: ~/in.csv}
                  - {type: write-jdbc, connection: shop, table: t, dataset: letters, mode: append}
                """;
        assertThat(rest.put("apps/load", load).get("warnings").toString()).contains("shop");
        assertThat(rest.get("apps/load/status").get("missingConnections")).hasToString("[\"shop\"]");
        assertThat(rest.refusal(409, "POST", Rest.runsOf("load"), "")).contains("shop");
        rest.call(409, "PUT", "apps/load/schedule", "{'every': '1h'}");
        rest.put("connections/shop", "{'url': 'jdbc:sqlite:~/shop.db'}");
        assertThat(workspace.weir("connections", "test", "shop").status()).isOne();
        rest.ended(rest.start("load", ""), "SUCCEEDED");
        assertThat(weir("connections", "test", "shop")).startsWith("Connected to SQLite");
        assertThat(rest.get("datasets/letters"))
                .hasToString("{\"type\":\"read-jdbc\",\"connection\":\"shop\",\"table\":\"t\"}");
        workspace.run(
                "stages: [{type: read-dataset, dataset: letters}, {type: write-jdbc, connection: shop, url: 'jdbc:sqlite:~/other.db', table: t}]");
        assertThat(workspace
                        .run(
                                "stages: [{name: in, type: read-jdbc, url: 'jdbc:sqlite:~/other.db', table: t}, {type: write-log}]")
                        .counts("in"))
                .startsWith("3 in");
        assertThat(workspace
                        .attempt("stages: [{type: read-hbase, connection: shop, table: t}, {type: write-log}]")
                        .err())
                .contains("of type jdbc");
    }

    @Test
    void noPasswordIsStored() throws Exception {
        String load = """
                params: {word: "${env:PATH}"}
                stages:
                  - {type: read-file, path: ~/in.csv}
                  - {type: write-jdbc, url: "jdbc:sqlite:~/shop.db", password: hunter2, table: t, mode: append}
                """;
        assertThat(rest.refusal(400, "PUT", "apps/load", load)).contains("never stored");
        rest.call(400, "PUT", "connections/shop", "{'url': 'jdbc:sqlite:x', 'password': 'hunter2'}");
        rest.call(400, "PUT", "connections/shop", "{'url': 'jdbc:postgresql://h/d?password=hunter2'}");
        rest.call(400, "PUT", "connections/shop", "{'url': 'jdbc:postgresql://h/d?sslpassword=hunter2'}");
        rest.call(400, "PUT", "connections/shop", "{'url': 'jdbc:oracle:thin:scott/hunter2@h:1521/d'}");
        rest.call(400, "PUT", "apps/load", Rest.PICK + "notify: {webhook: 'http://127.0.0.1:1/hunter2'}");
        rest.call(400, "PUT", "apps/load", Rest.PICK + "settings: {hadoop: {fs.s3a.secret.key: hunter2}}");
        workspace.attempt(Rest.PICK + "settings: {hadoop: {fs.s3a.secret.key: hunter2}}");
        String indirect = load.replace("hunter2", "\"${word}\"");
        rest.put("apps/load", indirect);
        rest.call(400, "POST", Rest.runsOf("load"), "{'params': {'word': 'hunter2'}}");
        rest.call(400, "PUT", "apps/load/instances/one", "{'params': {'word': 'hunter2'}}");
        String run = workspace.run(load).report().get("runId").asText();
        assertThat(weir("runs", "pipeline", run)).contains("password: \"${secret:removed}\", table");
        workspace.run(indirect, "-p", "word=hunter2");
        workspace.run(indirect.replace("${env:PATH}", "hunter2"));
        for (String wrong : List.of(
                load.replace("table", "tabel"),
                load.replace("password", "pasword"),
                load.replace("table: t", "table: t: ["),
                load.replace("shop.db\", password: hunter2", "shop.db?password=hunter2\""))) {
            assertThat(workspace.attempt(wrong).status()).isEqualTo(2);
        }
        assertNowhereInTheStore("hunter2");
    }
}
