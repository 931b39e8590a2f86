package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file that changes while a task reads it fails the run. */
class ChangedInputTest {
    @TempDir
    static Path plugins;

    private static Path jar;

    @BeforeAll
    static void buildAStageThatChangesAFile() throws IOException {
        jar = Jars.plugin("Change", """
                public final class Change implements Plugin<Change.Config> {
                    @Stage(type = "change", doc = "", example = "")
                    public record Config(@Property("") String file, @Property("") String how) {}

                    public StagePlan plan(Config config, StageContext context) {
                        String file = config.file();
                        String how = config.how();
                        Transform.Stateless change = (event, emitter) -> {
                            if (new java.io.File(file + ".changed").createNewFile()) {
                                try (java.io.RandomAccessFile data = new java.io.RandomAccessFile(file, "rw")) {
                                    if (how.equals("cut")) {
                                        data.setLength(data.length() / 2);
                                    } else {
                                        data.seek(data.length() - 3);
                                        data.write('7');
                                    }
                                }
                            }
                            emitter.emit(event);
                        };
                        return StagePlan.of(change, context.input(), FieldFlow.passing(context.input()));
                    }
                }
                """, plugins);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            in.csv        | cut     | read-file
            in.csv        | rewrite | read-file
            k=1/in.jsonl  | rewrite | read-file
            in.txt        | cut     | read-file
            in.avro       | cut     | read-file
            in.parquet    | rewrite | read-file
            in.txt        | cut     | read-hadoop, format: org.apache.hadoop.mapreduce.lib.input.TextInputFormat
            """)
    void nothingIsPublished(String name, String how, String source, @TempDir Path folder) throws IOException {
        Workspace workspace = Commands.workspace(folder);
        workspace.write(
                "seed.csv",
                "n\n"
                        + IntStream.range(100_000, 400_000)
                                .mapToObj(n -> n + "\n")
                                .collect(Collectors.joining()));
        workspace.run("stages: [{type: read-file, path: ~/seed.csv}, {type: write-file, path: ~/" + name + "}]");
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        try {
            Workspace.Result result = workspace.attempt("""
                    errors: {type: write-log}
                    stages:
                      - {type: %s, path: ~/%s}
                      - {type: change, file: ~/%2$s, how: %s}
                      - {type: write-file, path: ~/out.csv}
                    """.formatted(source, name, how), "-libjars", jar.toString());

            assertThat(result.err()).contains("changed during the run");
            assertThat(workspace.path("out.csv")).doesNotExist();
        } finally {
            Thread.currentThread().setContextClassLoader(loader);
        }
    }
}
