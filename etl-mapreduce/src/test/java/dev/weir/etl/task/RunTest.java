package dev.weir.etl.task;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.event.Event;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.Sink;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.etl.driver.Run;
import dev.weir.etl.job.NioLocalFileSystem;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.run.RunReport;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.validate.Datasets;
import dev.weir.etl.validate.Validator;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole runs with a sink that stages its own output. Local tasks share this process, so they can record what they do. */
class RunTest {
    private static final List<String> CALLS = Collections.synchronizedList(new ArrayList<>());
    private static final CyclicBarrier MEETING = new CyclicBarrier(2);

    @TempDir
    Path folder;

    static final class Recorder implements Plugin<Recorder.Config> {
        @Stage(type = "recorder", doc = "", example = "")
        record Config() {}

        @Override
        public StagePlan plan(Config config, StageContext context) {
            return StagePlan.sink(new Recording(), context.input());
        }
    }

    private record Recording() implements Sink {
        @Override
        public void prepare(Staging staging) {
            CALLS.add("prepare");
        }

        @Override
        public EventWriter open(Staging staging, String attempt, TaskContext task) {
            return new EventWriter() {
                @Override
                public void write(Event event) throws IOException {
                    String word = event.get("word", String.class);
                    if (word.equals("meet")) {
                        meet();
                    }
                    CALLS.add("write " + word);
                }

                @Override
                public void finish() throws IOException {
                    if (CALLS.contains("write unflushable")) {
                        throw new IOException("the disk is full");
                    }
                }
            };
        }

        private static void meet() throws IOException {
            try {
                MEETING.await(30, TimeUnit.SECONDS);
            } catch (InterruptedException | BrokenBarrierException | TimeoutException e) {
                throw new IOException("The other job never came", e);
            }
        }

        @Override
        public void commit(Staging staging, List<String> attempts, Consumer<String> notes) {
            CALLS.add("commit " + attempts.size());
        }

        @Override
        public void clearUp(Staging staging) {
            CALLS.add("clear up");
        }
    }

    private RunReport run(String... sentences) {
        CALLS.clear();
        StringBuilder yaml = new StringBuilder("stages:\n");
        for (String sentence : sentences) {
            yaml.append(
                    "  - {type: words, sentences: [" + sentence + "]}\n  - {type: measure}\n  - {type: recorder}\n");
        }
        Configuration configuration = new Configuration();
        configuration.set(Resources.SCRATCH, folder.toString());
        NioLocalFileSystem.use(configuration);
        Plugins plugins = new Plugins(List.of(new WordPlugins.Words(), new WordPlugins.Measure(), new Recorder()));
        return new Run(
                        "id",
                        Instant.EPOCH,
                        new PipelineText("test.yaml", yaml.toString()),
                        new Validator(Map.of(), plugins, Datasets.NONE, configuration),
                        new Secrets(),
                        new RunListener() {})
                .execute();
    }

    @Test
    void aSinkCommitsTheAttemptsThatCounted() {
        assertThat(run("river dam").status()).isEqualTo(RunReport.Status.SUCCEEDED);
        assertThat(CALLS).containsExactly("prepare", "write river", "write dam", "commit 1", "clear up");
    }

    @Test
    void aSinkDoesNotCommitWhenARejectFailsTheRun() {
        assertThat(run("river bad").failure()).contains("a bad word (sentence at byte 1)");
        assertThat(CALLS).containsExactly("prepare", "write river", "clear up");
    }

    @Test
    void aWriterThatCannotFinishFailsTheRunWithItsReason() {
        assertThat(run("unflushable").failure()).contains("the disk is full. Nothing was written.");
        assertThat(CALLS).endsWith("clear up");
    }

    @Test
    void independentJobsRunSideBySide() {
        RunReport report = run("meet", "meet");
        assertThat(report.failure()).isEmpty();
        assertThat(report.jobs()).isEqualTo(2);
    }
}
