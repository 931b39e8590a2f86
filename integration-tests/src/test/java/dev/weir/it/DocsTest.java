package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocsTest {
    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
    }

    @Test
    void theGeneratedPagesAreCurrent() {
        assertThat(Jars.ROOT.resolve("docs/stages.md"))
                .as("run `bin/weir plugins --markdown > docs/stages.md`")
                .hasContent(workspace.weir("plugins", "--markdown").out());
        assertThat(Jars.ROOT.resolve("docs/functions.md"))
                .as("run `bin/weir plugins functions --markdown > docs/functions.md`")
                .hasContent(workspace.weir("plugins", "functions", "--markdown").out());
    }

    @Test
    void theExampleGivesWhatTheReadmeShows() throws IOException {
        Path example = workspace.pipeline(Files.readString(Jars.ROOT.resolve("examples/rides.yaml"))
                .replace("examples/", Jars.ROOT + "/examples/"));
        Workspace.Result result = workspace.weir("run", example.toString(), "-p", "out=" + workspace.path("out"));

        assertThat(result.status()).as(result.err()).isZero();
        assertThat(Jars.ROOT.resolve("README.md"))
                .content()
                .contains(
                        result.out().substring(0, result.out().indexOf("\n\n")),
                        Files.readString(workspace.path("out/districts.csv")),
                        workspace
                                .weir("lineage", "districts", "--field", "takings")
                                .out());
    }

    @Test
    void thePreviewInTheReadmeIsWhatOneGives() throws IOException {
        Path example = workspace.pipeline(Files.readString(Jars.ROOT.resolve("examples/rides.yaml"))
                .replace("examples/", Jars.ROOT + "/examples/"));
        Matcher excerpt = Pattern.compile("(?s)\n(sane \\(check\\).*?)```")
                .matcher(Files.readString(Jars.ROOT.resolve("README.md")));

        assertThat(excerpt.find()).isTrue();
        assertThat(workspace
                        .weir("preview", example.toString(), "--stage", "long_enough", "--rows", "2")
                        .out())
                .endsWith(excerpt.group(1));
    }

    @Test
    void thePluginInTheDocsRunsWithLibjars(@TempDir Path folder) throws IOException {
        Path jar = Jars.plugin(
                "Shout",
                Files.readString(Jars.ROOT.resolve("docs/plugins.md"))
                        .split("```java")[1]
                        .split("```")[0],
                folder);
        workspace.write("in.csv", "name,n\nann,1\n");
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        try {
            workspace.run(
                    "stages: [{type: read-file, path: ~/in.csv}, {type: shout, field: name}, {type: select, fields: loud}, {type: write-file, path: ~/out.csv}]",
                    "-libjars",
                    jar.toString());
        } finally {
            Thread.currentThread().setContextClassLoader(loader);
        }
        assertThat(workspace.lines("out.csv")).containsExactly("loud", "ANN");
    }

    @Test
    void explainShowsTheJobsAndWhatIsNeverDecoded() throws IOException {
        workspace.write("in.csv", "k,v,other\na,1,x\n");
        Workspace.Result result =
                workspace.weir("explain", workspace.pipeline("""
                stages:
                  - {name: in, type: read-file, path: ~/in.csv}
                  - {name: totals, type: group-by, keys: k, aggregates: {v: sum(v)}}
                  - {name: ranked, type: sort, by: v}
                  - {name: out, type: write-file, path: ~/out.csv}
                """).toString());

        assertThat(result.out()).contains("""
                Job 1
                  map      in, totals (to the shuffle)
                  shuffle  by hash, in unsorted blocks, to 1 reducer
                  reduce   totals, ranked (stored for its job)

                Job 2, after 1
                """, "other  string  unused");
    }

    @Test
    void theSourceAndTheSinkInTheDocsWorkTogetherAndANullMarkIsNamed(@TempDir Path folder) throws IOException {
        String[] blocks = Files.readString(Jars.ROOT.resolve("docs/plugins.md")).split("```java");
        String source = blocks[3].split("```")[0];
        String unmarked = source.replace("Counter", "Unmarked")
                .replace("\"counter\"", "\"unmarked\"")
                .replace(
                        "implements Source {",
                        "implements Incremental { public String markPath() { return \"m\"; } public String markBefore() { return null; } public String markAfter() { return \"\"; }");
        String jars = Jars.plugin("Counter", source, folder) + ","
                + Jars.plugin("WriteLines", blocks[4].split("```")[0], folder) + ","
                + Jars.plugin("Unmarked", unmarked, folder);
        String pipeline = "stages: [{type: counter, count: 2500}, {type: write-lines, path: ~/out.txt}]";
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        try {
            workspace.run(pipeline, "-libjars", jars, "-Dmapreduce.input.fileinputformat.split.maxsize=9000");
            Thread.currentThread().setContextClassLoader(loader);
            assertThat(workspace.refusal(2, pipeline.replace("counter", "unmarked"), "-libjars", jars))
                    .contains("markBefore gives null");
        } finally {
            Thread.currentThread().setContextClassLoader(loader);
        }
        assertThat(workspace.lines("out.txt"))
                .containsExactlyElementsOf(IntStream.rangeClosed(1, 2500)
                        .mapToObj(n -> "{'n':" + n + "}")
                        .toList());
    }

    @Test
    void theKeyedStageTheBatchTransformAndTheFileFormatInTheDocsWorkTogether(@TempDir Path folder) throws IOException {
        List<String> examples = Stream.of(
                        Files.readString(Jars.ROOT.resolve("docs/plugins.md")).split("```java"))
                .map(block -> block.split("```")[0])
                .toList();
        List<String> jars = new ArrayList<>();
        for (String name : List.of("Twice", "Tally", "WriteText")) {
            String source = examples.stream()
                    .filter(block -> block.contains("class " + name + " "))
                    .findFirst()
                    .orElseThrow();
            jars.add(Jars.plugin(name, "import org.apache.hadoop.fs.Path;" + source, folder)
                    .toString());
        }
        workspace.write(
                "in.csv",
                IntStream.range(-1, 3000)
                        .mapToObj(n -> n + ",k" + Math.floorMod(n, 3) + "\n")
                        .collect(Collectors.joining("", "n,key\n", "")));
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        try {
            workspace.run("""
                stages:
                  - {type: read-file, path: ~/in.csv}
                  - {type: twice}
                  - {type: filter, where: n < 4000}
                  - {type: tally, key: key}
                  - {type: write-text, path: ~/out.txt}
                errors: {type: write-text, path: ~/bad.txt}
                """, "-libjars", String.join(",", jars), "-Dmapreduce.job.reduces=2");
        } finally {
            Thread.currentThread().setContextClassLoader(loader);
        }
        assertThat(workspace.lines("out.txt"))
                .containsExactlyInAnyOrder(
                        "{'key':'k0','records':667}", "{'key':'k1','records':667}", "{'key':'k2','records':666}");
        assertThat(workspace.lines("bad.txt")).singleElement().asString().contains("'n':-1");
    }
}
