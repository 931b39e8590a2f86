package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.cli.Commands;
import dev.weir.fixtures.Queries;
import dev.weir.fixtures.Workspace;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a stand-in for EMR's API, which runs each step's jar from S3 as {@code hadoop jar} does. */
class EmrTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    Path folder;

    private final List<String> calls = new CopyOnWriteArrayList<>();
    private final Map<String, JsonNode> requests = new ConcurrentHashMap<>();
    private Workspace workspace;
    private S3Server s3;
    private String bucket;
    private HttpServer api;
    private volatile Process step;
    private volatile String stepName;

    @BeforeEach
    void startTheStandIn() throws IOException {
        workspace = Commands.workspace(folder);
        s3 = S3Server.shared();
        bucket = s3.newBucket();
        api = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        api.createContext("/", this::answer);
        api.start();
    }

    @AfterEach
    void stopIt() {
        api.stop(0);
        if (step != null) {
            step.destroyForcibly();
        }
    }

    /** It throttles the first call of each kind. A call that makes something then takes effect and loses its answer. */
    private void answer(HttpExchange exchange) throws IOException {
        String action = exchange.getRequestHeaders().getFirst("X-Amz-Target").replace("ElasticMapReduce.", "");
        JsonNode request = JSON.readTree(exchange.getRequestBody());
        boolean isFirst = !calls.contains(action);
        calls.add(action);
        requests.put(action, request);
        int status = isFirst ? 400 : request.has("Steps") ? 500 : 200;
        String body = isFirst
                ? "{'__type':'ThrottlingException'}"
                : switch (action) {
                    case "AddJobFlowSteps", "RunJobFlow" ->
                        start(request.get("Steps").get(0));
                    case "ListSteps" ->
                        request.has("Marker")
                                ? "{'Steps':[{'Id':'s-1','Name':'" + stepName + "'}]}"
                                : "{'Steps':[{'Id':'s-0','Name':'other'}],'Marker':'more'}";
                    case "ListClusters" ->
                        request.has("Marker")
                                ? "{'Clusters':[{'Id':'j-NEW','Name':'" + stepName + "'}]}"
                                : "{'Clusters':[],'Marker':'more'}";
                    case "DescribeStep" ->
                        "{'Step':{'Status':{'State':'"
                                + (step.isAlive() ? "RUNNING" : step.exitValue() == 0 ? "COMPLETED" : "FAILED")
                                + "','FailureDetails':{}}}}";
                    default -> "{}";
                };
        if (action.equals("CancelSteps") && !isFirst) {
            step.destroy();
        }
        byte[] bytes = body.replace('\'', '"').getBytes(UTF_8);
        exchange.sendResponseHeaders(status, bytes.length);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(bytes);
        }
    }

    private String start(JsonNode asked) throws IOException {
        stepName = asked.get("Name").asText();
        Path jar = folder.resolve("downloaded.jar");
        s3.client()
                .getObject(
                        get -> get.bucket(bucket)
                                .key(asked.at("/HadoopJarStep/Jar").asText().replace("s3://" + bucket + "/", "")),
                        jar);
        List<String> command =
                Jars.java(String.join(File.pathSeparator, Jars.hadoop()), "org.apache.hadoop.util.RunJar");
        command.add(jar.toString());
        asked.at("/HadoopJarStep/Args").forEach(argument -> command.add(argument.asText()));
        command.addAll(s3.options());
        step = withDummyKeys(command, "master").start();
        return "{'__type':'InternalServerError'}";
    }

    private ProcessBuilder withDummyKeys(List<String> command, String machine) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(Files.createDirectories(folder.resolve(machine)).toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(machine + ".log").toFile());
        builder.environment()
                .putAll(Map.of(
                        "WEIR_HOME",
                        folder.resolve(machine + "/home").toString(),
                        Cluster.SKIP_UNPACKING,
                        "true",
                        "AWS_ACCESS_KEY_ID",
                        S3Server.KEY,
                        "AWS_SECRET_ACCESS_KEY",
                        S3Server.SECRET,
                        "AWS_REGION",
                        "us-east-1",
                        "AWS_EC2_METADATA_DISABLED",
                        "true"));
        return builder;
    }

    private Process weir(String... arguments) throws IOException {
        List<String> command = Jars.launcher();
        command.addAll(List.of(arguments));
        command.addAll(s3.options());
        command.addAll(List.of(
                "-Dweir.emr.folder=s3a://" + bucket + "/weir",
                "-Dweir.emr.poll=200ms",
                "-Dweir.emr.endpoint=http://127.0.0.1:" + api.getAddress().getPort()));
        return withDummyKeys(command, "laptop").start();
    }

    private String logs() throws IOException {
        return Files.readString(folder.resolve("laptop.log"))
                + (step == null ? "" : "\nThe step said:\n" + Files.readString(folder.resolve("master.log")));
    }

    @Test
    @OnRequest
    void aDeployedAppRunsOnceOnAJobClusterWithItsFilesAndItsConnection() throws Exception {
        Queries.run(
                "jdbc:sqlite:" + workspace.path("shop.db"),
                "create table t (id integer)",
                "insert into t values (1), (2)");
        Path sql = workspace.write("q.sql", "select id * ${factor} as n from t");
        Path file = workspace.pipeline(
                "name: app\nparams: {factor: 1}\nstages: [{name: t, type: read-jdbc, connection: shop, table: t}, {type: query, file: ~/q.sql}, {name: out, type: write-file, path: 's3a://"
                        + bucket + "/o.csv'}]");
        assertThat(weir(
                                "connections",
                                "put",
                                "shop",
                                workspace
                                        .write(
                                                "shop.yaml",
                                                "{type: jdbc, url: 'jdbc:sqlite:" + workspace.path("shop.db") + "'}")
                                        .toString())
                        .waitFor())
                .as(logs())
                .isZero();
        assertThat(weir("deploy", file.toString()).waitFor()).as(logs()).isZero();
        Files.delete(sql);
        assertThat(weir(
                                "start",
                                "app",
                                "-p",
                                "factor=10",
                                "--on",
                                "emr",
                                "--tag",
                                "team=data",
                                "-Dweir.emr.release=emr-7.9.0")
                        .waitFor())
                .as(logs())
                .isZero();
        assertThat(folder.resolve("laptop.log"))
                .content()
                .contains("Started the cluster j-NEW", "is completed", "Succeeded in")
                .containsPattern("out +2 +2");
        assertThat(s3.read(bucket, "o.csv")).isEqualTo("n\n10\n20\n");
        assertThat(calls).filteredOn("RunJobFlow"::equals).hasSize(2);
        assertThat(requests.get("RunJobFlow").toString())
                .contains(
                        "\"KeepJobFlowAliveWhenNoSteps\":false",
                        "TERMINATE_CLUSTER",
                        "{\"Key\":\"team\",\"Value\":\"data\"}");
        assertThat(s3.keys(bucket))
                .filteredOn(key -> key.endsWith("run.json"))
                .singleElement()
                .satisfies(key -> assertThat(s3.read(bucket, key)).doesNotContain(S3Server.SECRET));
    }

    @Test
    @OnRequest
    void ctrlCCancelsTheStepOnARunningClusterAndShowsItsReport() throws Exception {
        workspace.write("in.csv", "id\n" + "1\n".repeat(200_000));
        Path file = workspace.pipeline("""
                stages:
                  - {name: a, type: read-file, path: ~/in.csv}
                  - {type: query, sql: "select count(*) as n from a, a b where a.id + b.id > 0"}
                  - {type: write-file, path: ~/o.csv}
                """);
        Process run = weir("run", file.toString(), "--on", "emr", "--cluster", "j-OLD");
        while (run.isAlive() && !Files.exists(workspace.path(".o.csv.weir"))) {
            Thread.sleep(50);
        }
        run.destroy();
        assertThat(run.waitFor()).isNotZero();
        assertThat(folder.resolve("laptop.log"))
                .content()
                .as(logs())
                .contains("The run was stopped. Nothing was written.");
        assertThat(requests.get("CancelSteps").toString()).contains("j-OLD", "s-1", "SEND_INTERRUPT");
        assertThat(calls).filteredOn("AddJobFlowSteps"::equals).hasSize(2);
        assertThat(calls).doesNotContain("TerminateJobFlows");
        assertThat(workspace.path("").toFile().list()).containsExactly("in.csv");
    }
}
