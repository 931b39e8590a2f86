package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.io.FileSystems;
import dev.weir.cli.Commands;
import dev.weir.fixtures.Programs;
import dev.weir.fixtures.Workspace;
import dev.weir.server.Listener;
import dev.weir.server.Rest;
import dev.weir.server.Server;
import dev.weir.service.Service;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceOnYarnTest {
    @Test
    @OnRequest
    void aScheduleRunsSeveralJobsAndAnotherServerClearsUpAfterAKill(@TempDir Path folder) throws Exception {
        Programs.require("Python", Programs.isOnPath("python3"));
        Cluster cluster = Cluster.shared();
        Workspace workspace = Commands.workspace(folder);
        try (OutputStream out = cluster.hdfs().create(new org.apache.hadoop.fs.Path("/scheduled/in.csv"))) {
            out.write("k,n\na,1\nb,5\na,2\n".getBytes(UTF_8));
        }
        Map<String, String> store = HBase.properties("yarn_");
        List<String> arguments = new ArrayList<>(List.of("serve", "--port", "0"));
        store.forEach((key, value) -> arguments.add("-D" + key + "=" + value));
        ProcessBuilder builder = cluster.command(folder, arguments).redirectOutput(ProcessBuilder.Redirect.PIPE);
        builder.environment().put("WEIR_TOKEN", Rest.TOKEN);
        Process process = builder.start();
        JsonNode orphan;
        try {
            Rest rest = new Rest(Jars.addressOf(process), workspace);
            Path script = workspace.write("f.py", "def f(record): return {**record, 'n': record['n'] * 10}\n");
            rest.put("apps/totals", """
                    settings: {queue: default}
                    stages:
                      - {type: read-file, path: /scheduled/in.csv}
                      - {type: python, script: ~/f.py, function: f}
                      - {type: group-by, keys: k, aggregates: {n: sum(n)}}
                      - {type: sort, by: n desc}
                      - {type: write-file, path: /scheduled/out.csv, mode: replace}
                    """);
            Files.delete(script);
            rest.put("apps/totals/schedule", "{'every': '1s'}");
            JsonNode runs = rest.until("runs", Duration.ofMinutes(6), all -> all.size() == 2);
            JsonNode first = rest.ended("runs/" + runs.at("/1/runId").asText(), "SUCCEEDED");
            assertThat(first.get("applications").findValuesAsText("link"))
                    .hasSize(2)
                    .allMatch(link -> link.contains("application_"));
            assertThat(first.get("tasks").findValuesAsText("attempt")).hasSize(4);
            orphan = rest.until(
                    "runs/" + runs.at("/0/runId").asText(),
                    run -> !run.get("applications").isEmpty());
            rest.call(200, "DELETE", "apps/totals/schedule", "");
        } finally {
            process.destroyForcibly().waitFor();
        }
        Configuration configuration = cluster.client();
        store.forEach(configuration::set);
        try (Server heir = new Server(
                        Listener.loopback(0), Rest.TOKEN, new Service(configuration, folder.resolve("other")));
                YarnClient yarn = YarnClient.createYarnClient()) {
            new Rest(heir.address(), workspace)
                    .ended("runs/" + orphan.get("runId").asText(), "FAILED");
            yarn.init(configuration);
            yarn.start();
            assertThat(yarn.getApplicationReport(ApplicationId.fromString(
                                    orphan.at("/applications/0/applicationId").asText()))
                            .getYarnApplicationState())
                    .isEqualTo(YarnApplicationState.KILLED);
        }
        assertThat(FileSystems.readSmall(new org.apache.hadoop.fs.Path("/scheduled/out.csv"), configuration))
                .isEqualTo("k,n\nb,50\na,30\n");
        assertThat(cluster.hdfs().listStatus(new org.apache.hadoop.fs.Path("/scheduled")))
                .extracting(file -> file.getPath().getName())
                .containsExactly("in.csv", "out.csv");
    }
}
