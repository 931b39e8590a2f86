package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.PreviewEmitter;
import dev.weir.fixtures.Workspace;
import dev.weir.preview.run.PreviewManager;
import dev.weir.preview.store.LogEntry;
import dev.weir.preview.store.PreviewData;
import dev.weir.preview.store.PreviewId;
import dev.weir.preview.store.PreviewStatus;
import dev.weir.store.Store;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A preview whose tasks run on YARN and write to HBase. */
@OnRequest
class PreviewOnYarnTest {
    /** Kills its process at the record n = 3: the first time only, or if no marker is given, every time. */
    private static final String CRASH = """
            public final class Crash implements Plugin<Crash.Config> {
                @Stage(type = "crash", doc = "", example = "")
                public record Config(@Property("") Optional<String> marker) {}

                public StagePlan plan(Config config, StageContext context) {
                    String marker = config.marker().orElse("");
                    Transform crash = (task, input) -> (event, emitter) -> {
                        long n = event.get("n", Long.class);
                        task.preview().getPreviewEmitter().emit("crash-notes", marker.isEmpty() ? "always" : "once", Map.of("n", n));
                        if (n == 3 && (marker.isEmpty() || Path.of(marker).toFile().createNewFile())) {
                            task.log("about to die");
                            Runtime.getRuntime().halt(1);
                        }
                        emitter.emit(event);
                    };
                    return StagePlan.of(crash, context.input(), FieldFlow.passing(context.input()).readsAll(0, context.input()));
                }
            }
            """;

    private static List<Object> numbers(PreviewData data, String key, String property) {
        return data.get(key, property).stream()
                .<Object>map(capture -> ((Map<?, ?>) capture.value()).get("n"))
                .toList();
    }

    @Test
    void dataShowsOnceAfterARetryAndOutlivesATaskThatFailsForGood(@TempDir Path folder) throws Exception {
        Cluster cluster = Cluster.shared();
        try (OutputStream out = cluster.hdfs().create(new org.apache.hadoop.fs.Path("/preview/in.csv"))) {
            out.write("n\n4\n3\n2\n1\n5\n".getBytes(UTF_8));
        }
        Path pipeline = Files.writeString(folder.resolve("p.yaml"), """
                stages:
                  - {name: in, type: read-file, path: /preview/in.csv}
                  - {name: once, type: crash, marker: "%s"}
                  - {name: sorted, type: sort, by: n}
                  - {name: always, type: crash}
                  - {name: out, type: write-file, path: /preview/out.csv}
                """.formatted(folder.resolve("crashed")));
        List<String> arguments = new ArrayList<>(List.of(
                "preview",
                pipeline.toString(),
                "--on",
                "yarn",
                "--json",
                "--limit",
                "4",
                "-libjars",
                Jars.plugin("Crash", CRASH, folder).toString(),
                "-Dmapreduce.reduce.maxattempts=2",
                "-Dmapreduce.job.reduce.slowstart.completedmaps=1"));
        HBase.properties().forEach((key, value) -> arguments.add("-D" + key + "=" + value));

        Workspace.Result result = cluster.hadoopJar(folder, arguments);
        assertThat(result.out()).as(result.err()).contains("RUNTIME_FAILED");
        PreviewId id = new PreviewId("default", result.report().get("previewId").asText());

        try (PreviewManager second = new PreviewManager(
                HBase.configuration(),
                namespace -> {
                    throw new AssertionError("It only reads");
                },
                Store.of(HBase.configuration(), folder.resolve("elsewhere")),
                folder.resolve("elsewhere"))) {
            PreviewData data = second.getData(id);
            assertThat(second.getStatus(id).status()).isEqualTo(PreviewStatus.Status.RUNTIME_FAILED);
            assertThat(numbers(data, "in", PreviewEmitter.OUTPUT))
                    .as(result.err())
                    .containsExactly(4L, 3L, 2L, 1L);
            assertThat(numbers(data, "once", PreviewEmitter.OUTPUT)).containsExactly(4L, 3L, 2L, 1L);
            assertThat(numbers(data, "crash-notes", "once")).containsExactly(4L, 3L, 2L, 1L);
            assertThat(numbers(data, "always", PreviewEmitter.INPUT)).containsExactly(1L, 2L, 3L);
            assertThat(numbers(data, "out", PreviewEmitter.INPUT)).containsExactly(1L, 2L);
            assertThat(second.getLogs(id))
                    .filteredOn(entry -> entry.message().equals("about to die"))
                    .extracting(LogEntry::stage)
                    .containsExactly("once", "always", "always");
        }
        assertThat(cluster.hdfs().listStatus(new org.apache.hadoop.fs.Path("/preview")))
                .hasSize(1);
        assertThat(folder.resolve("home/tables")).doesNotExist();
    }
}
