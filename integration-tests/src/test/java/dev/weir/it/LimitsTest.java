package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.cli.Console;
import dev.weir.cli.Main;
import dev.weir.fixtures.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Input far past a limit, in a heap that could not hold it. */
public class LimitsTest {
    private static final String COPY = "stages: [{type: read-file, path: ~/%s}, {type: write-file, path: ~/out.jsonl}]";
    private static final String FILTER =
            "stages: [{type: read-file, path: ~/in.csv}, {type: filter, where: \"%s\"}, {type: write-log}]";

    @TempDir
    Path folder;

    /** Runs each of the pipeline files in this one process. */
    public static void main(String[] files) {
        for (String file : files) {
            System.out.println("\n== " + file);
            Main.run(
                    List.of("run", file),
                    new Console(System.out, System.out, false),
                    Path.of(file).resolveSibling("home"));
        }
        System.exit(0);
    }

    /** A gigabyte of one character, after some text. */
    private static String bomb(Workspace workspace, String name, String start, String filler) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.write(gzip(start));
        byte[] member = gzip(filler.repeat(8 << 20));
        for (int i = 0; i < 128; i++) {
            file.write(member);
        }
        Files.write(workspace.path(name), file.toByteArray());
        return COPY.formatted(name);
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new java.util.zip.GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    @Test
    void eachIsRefusedByName() throws Exception {
        Workspace workspace = Commands.workspace(folder);
        workspace.write("in.csv", "n\n1\n");
        workspace.write(
                "wide.csv",
                IntStream.range(0, 200_000).mapToObj(n -> "c" + n).collect(Collectors.joining(",", "", "\n")));
        workspace.write("deep.jsonl", "{\"a\":" + "[".repeat(1_000_000) + "]".repeat(1_000_000) + "}\n");
        String aliases = IntStream.range(1, 12)
                .mapToObj(n -> "a%d: &a%d [%s]\n".formatted(n, n, ("*a" + (n - 1) + ",").repeat(4)))
                .collect(Collectors.joining("", "a0: &a0 [x, x, x]\n", ""));
        List<Map.Entry<String, String>> cases = List.of(
                Map.entry(bomb(workspace, "row.csv.gz", "a,b\n1,", "x"), "16 MB"),
                Map.entry(bomb(workspace, "quote.csv.gz", "a,b\n1,\"", "\n"), "never closed"),
                Map.entry(bomb(workspace, "line.jsonl.gz", "{\"a\":\"", "x"), "16 MB"),
                Map.entry(bomb(workspace, "array.json.gz", "[{\"a\":\"", "x"), "16 MB"),
                Map.entry(bomb(workspace, "line.txt.gz", "", "x"), "16 MB"),
                Map.entry(COPY.formatted("wide.csv"), "10000"),
                Map.entry(COPY.formatted("deep.jsonl"), "100"),
                Map.entry("# " + "x".repeat(2 << 20), "1 MB"),
                Map.entry("stages: " + "[".repeat(200_000), "30"),
                Map.entry(aliases, "200"),
                Map.entry("stages: [" + "{type: distinct},".repeat(20_000) + "]", "500"),
                Map.entry(FILTER.formatted("(".repeat(400_000) + "n"), "100"),
                Map.entry(FILTER.formatted("n+".repeat(400_000) + "1 > 0"), "250"),
                Map.entry(FILTER.formatted("cast(n as " + "array<".repeat(100_000) + "long) is null"), "100"),
                Map.entry(FILTER.formatted("repeat('abcd', n * 1000000000) = ''"), "16 MB"));
        List<String> command = Jars.java(System.getProperty("java.class.path"), LimitsTest.class.getName());
        command.add(1, "-Xmx128m");
        for (int i = 0; i < cases.size(); i++) {
            command.add(Files.move(workspace.pipeline(cases.get(i).getKey()), folder.resolve(i + ".yaml"))
                    .toString());
        }
        String[] said = new String(
                        new ProcessBuilder(command)
                                .redirectErrorStream(true)
                                .start()
                                .getInputStream()
                                .readAllBytes(),
                        UTF_8)
                .replace(folder.toString(), "")
                .replaceAll("The log is .*", "")
                .split("\n== .*\n");
        assertThat(said).hasSize(cases.size() + 1);
        org.assertj.core.api.SoftAssertions.assertSoftly(softly -> IntStream.range(0, cases.size())
                .forEach(i -> softly.assertThat(
                                said[i + 1].lines().findFirst().orElse("").replaceFirst("^\\S*yaml[:0-9]*", ""))
                        .as("case %d", i)
                        .contains(cases.get(i).getValue())
                        .doesNotContain("heap", "StackOverflow")));
        assertThat(workspace.path("out.jsonl")).doesNotExist();
    }

    @Test
    void largeCellsPassThroughEveryTypedFormatInASmallHeap(@TempDir Path folder) throws Exception {
        Workspace workspace = Commands.workspace(folder);
        Random random = new Random(1);
        byte[] noise = new byte[750_000];
        try (java.io.Writer out = Files.newBufferedWriter(workspace.path("0.csv"))) {
            out.write("cell\n");
            for (int row = 0; row < 200; row++) {
                random.nextBytes(noise);
                out.write("x" + Base64.getEncoder().encodeToString(noise) + "\n");
            }
        }
        List<String> command = Jars.java(System.getProperty("java.class.path"), LimitsTest.class.getName());
        command.add(1, "-Xmx256m");
        command.remove("-Xmn128m");
        List<String> files = List.of("0.csv", "1.orc", "2.parquet", "3.avro", "4.csv");
        for (int i = 1; i < files.size(); i++) {
            String copy = "stages: [{type: read-file, path: ~/%s}, {type: write-file, path: ~/%s, compression: none}]"
                    .formatted(files.get(i - 1), files.get(i));
            command.add(Files.move(workspace.pipeline(copy), folder.resolve(i + ".yaml"))
                    .toString());
        }
        String said = new String(
                new ProcessBuilder(command)
                        .redirectErrorStream(true)
                        .start()
                        .getInputStream()
                        .readAllBytes(),
                UTF_8);

        assertThat(workspace.path("4.csv")).as(said).exists();
        assertThat(Files.mismatch(workspace.path("0.csv"), workspace.path("4.csv")))
                .isEqualTo(-1);
    }
}
