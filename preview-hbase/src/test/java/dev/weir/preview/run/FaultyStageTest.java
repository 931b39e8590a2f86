package dev.weir.preview.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.PreviewEmitter;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.Transform;
import dev.weir.connectors.file.ReadFile;
import dev.weir.etl.job.NioLocalFileSystem;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.validate.Datasets;
import dev.weir.etl.validate.Validator;
import dev.weir.preview.store.PreviewData;
import dev.weir.preview.store.PreviewId;
import dev.weir.preview.store.PreviewStatus;
import dev.weir.store.Store;
import dev.weir.transforms.join.Join;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a local preview keeps when someone's plugin throws or hangs. */
class FaultyStageTest {
    private static final CountDownLatch RELEASED = new CountDownLatch(1);

    @TempDir
    Path folder;

    static final class Faulty implements Plugin<Faulty.Config> {
        @Stage(type = "faulty", doc = "", example = "")
        record Config(
                @Property("Whether it hangs at n = 3, or throws.")
                boolean hangs) {}

        @Override
        public StagePlan plan(Config config, StageContext context) {
            boolean hangs = config.hangs();
            Transform.Stateless faulty = (event, emitter) -> {
                if (event.get("n", Long.class) == 3) {
                    if (hangs) {
                        com.google.common.util.concurrent.Uninterruptibles.awaitUninterruptibly(RELEASED);
                    }
                    throw new IllegalStateException("a bug");
                }
                emitter.emit(event);
            };
            return StagePlan.of(
                    faulty, context.input(), FieldFlow.passing(context.input()).readsAll(0, context.input()));
        }
    }

    @AfterAll
    static void releaseTheTask() {
        RELEASED.countDown();
    }

    private PreviewManager manager() throws IOException {
        Configuration configuration = new Configuration();
        configuration.setInt(PreviewManager.AT_ONCE, 1);
        NioLocalFileSystem.use(configuration);
        return new PreviewManager(
                configuration,
                namespace -> new Validator(
                        Map.of(),
                        new Plugins(List.of(new ReadFile(), new Join(), new Faulty())),
                        Datasets.NONE,
                        configuration),
                Store.of(configuration, folder),
                folder);
    }

    private PreviewRequest request(boolean hangs) throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), "n\n1\n2\n3\n4\n");
        return PreviewRequest.of(
                new PipelineText(
                        "p.yaml",
                        """
                stages:
                  - {name: in, type: read-file, path: "%s"}
                  - {name: faulty, type: faulty, hangs: %s}
                """.formatted(file, hangs) + (hangs ? "" : "  - {type: join, from: [faulty, in], keys: n}")),
                Map.of());
    }

    private static List<String> inputs(PreviewData data) {
        return data.get("faulty", PreviewEmitter.INPUT).stream()
                .map(capture -> capture.json().toString())
                .toList();
    }

    @Test
    void theRecordThatAStageThrewOnIsKeptEvenOnTheWayToAJoin() throws Exception {
        try (PreviewManager manager = manager()) {
            PreviewResult result = manager.run("default", manager.deploy("default", request(false)));
            assertThat(result.state().status().status()).isEqualTo(PreviewStatus.Status.RUNTIME_FAILED);
            assertThat(result.state().status().failureMessage()).contains("a bug");
            assertThat(inputs(result.data())).containsExactly("{\"n\":1}", "{\"n\":2}", "{\"n\":3}");
        }
    }

    @Test
    @org.junit.jupiter.api.Timeout(120)
    void theRecordThatAStageHangsOnIsKeptAndTheNextPreviewGetsItsTurn() throws Exception {
        try (PreviewManager manager = manager()) {
            PreviewId hanging = manager.start("default", "", manager.deploy("default", request(true)), () -> {});
            while (inputs(manager.getData(hanging)).size() < 3) {
                Thread.sleep(50);
            }
            manager.stop(hanging);

            assertThat(inputs(manager.run("default", manager.deploy("default", request(false)))
                            .data()))
                    .hasSize(3);
            assertThat(manager.getStatus(hanging).status()).isEqualTo(PreviewStatus.Status.KILLED);
        }
    }
}
