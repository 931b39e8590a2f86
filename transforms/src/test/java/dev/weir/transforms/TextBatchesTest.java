package dev.weir.transforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.plugin.TaskContext;
import dev.weir.api.value.Text;
import dev.weir.fixtures.Engine;
import dev.weir.fixtures.Workspace;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The stages that read, parse and write text give the same records and rejects in batches of any size. */
class TextBatchesTest {
    /** Spellings that are copied, and spellings that change on the way. */
    private static final List<String> SCALARS = List.of(
            "7",
            "-0",
            "-0.50",
            "1e3",
            "12345678901234567890",
            "true",
            "null",
            "\"\"",
            "\"é, and more\"",
            "\"\\u0041\\/\\n\"");

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Engine.workspace(folder);
    }

    private void run(int batchRows, String stages, String... more) throws IOException {
        workspace.run(
                "errors: {type: write-file, path: ~/bad.jsonl, mode: replace}\nstages: [" + stages
                        + ", {type: write-file, path: ~/out.jsonl, mode: replace}]",
                Stream.concat(Stream.of("-Dweir.batch.rows=" + batchRows), Stream.of(more))
                        .toArray(String[]::new));
    }

    /** Every key is in the first object, and after that some are common and the others rare. */
    private static List<String> sparseObjects(boolean nestsOddSpellings) {
        Random random = new Random(1);
        return IntStream.range(0, 300)
                .mapToObj(row -> IntStream.range(0, 40)
                        .filter(key -> row == 0 || (key % 16 == 3 && row < 200) || random.nextInt(20) == 0)
                        .mapToObj(key -> {
                            String scalar = SCALARS.get(random.nextInt(SCALARS.size()));
                            String inner = nestsOddSpellings ? (random.nextInt(4) == 0 ? " " : "") + scalar : "" + row;
                            return "\"k" + key + "\":" + (key % 8 == 3 ? "{\"in\":[" + inner + "]}" : scalar);
                        })
                        .collect(Collectors.joining(",", "{", "}")))
                .toList();
    }

    private static List<String> respelled(List<String> objects) {
        return objects.stream()
                .map(line -> JsonWriter.toText(JsonValues.parse(Text.of(line))).toString())
                .map(line -> line.replace('"', '\''))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, TaskContext.DEFAULT_BATCH_ROWS})
    void sparseObjectsKeepTheirMembersInOrder(int batchRows) throws IOException {
        List<String> objects = sparseObjects(false);
        workspace.write("in.jsonl", String.join("\n{\"k1\":1,\"k2\":oops}\n", String.join("\n", objects), "{}"));
        run(batchRows, "{type: read-file, path: ~/in.jsonl}");
        assertThat(workspace.lines("out.jsonl"))
                .startsWith(respelled(objects).toArray(String[]::new))
                .hasSize(301)
                .endsWith("{}");
        assertThat(workspace.lines("bad.jsonl")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, TaskContext.DEFAULT_BATCH_ROWS})
    void parseJsonGivesWhatAParserGives(int batchRows) throws IOException {
        List<String> objects = sparseObjects(true);
        workspace.write("in.txt", "{\"k0\":\n1}\n" + String.join("\n", objects));
        run(
                batchRows,
                "{type: read-file, path: ~/in.txt, format: text}, {type: parse-json, field: line}, {type: drop, fields: line}");
        assertThat(workspace.lines("out.jsonl")).isEqualTo(respelled(objects));
        assertThat(workspace.lines("bad.jsonl")).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, TaskContext.DEFAULT_BATCH_ROWS})
    void parseCsvReadsEachTextByItself(int batchRows) throws IOException {
        workspace.write(
                "in.txt", "1,2.50,a,3\n2,1,\"open,3\nx,oops,b\",3\n3,-4,\"\",0.5\n4,7.25,,NA\n5,1,\"c,d\",1.234\n");
        run(batchRows, """
                {type: read-file, path: ~/in.txt, format: text},
                {type: parse-csv, field: line, columns: [id, n, s, p], schema: {id: long, p: "decimal(5,2)"}},
                {type: drop, fields: line}""".replace('\n', ' '));
        assertThat(String.join(" ", workspace.lines("out.jsonl")))
                .isEqualTo(
                        "{'id':1,'n':2.50,'s':'a','p':3.00} {'id':3,'n':-4,'s':'','p':0.50} {'id':4,'n':7.25,'s':null,'p':null}");
        assertThat(workspace.records("bad.jsonl"))
                .extracting(reject -> reject.get("code").asText())
                .containsExactly("quote", "cast", "cast");
    }

    @Test
    void parseCsvLosesNoRowWhenAGuessChangesAndComesBack() throws IOException {
        workspace.write("in.txt", "NA\n".repeat(12_000) + "5\nword\n");
        run(
                TaskContext.DEFAULT_BATCH_ROWS,
                "{type: read-file, path: ~/in.txt, format: text}, {type: parse-csv, field: line, columns: [a]}");
        assertThat(workspace.lines("out.jsonl")).hasSize(12_002);
    }

    @Test
    void aRejectHoldsAnUnusedColumnInTheTypeThatTheWholeFileGivesIt() throws IOException {
        workspace.write("in.csv", "a,b,c\n0,5,1\n" + "1,5,2\n".repeat(6000) + "1,late,3\n");
        for (boolean optimised : List.of(true, false)) {
            run(
                    TaskContext.DEFAULT_BATCH_ROWS,
                    "{type: read-file, path: ~/in.csv}, {type: filter, where: 1 / a > 0}, {type: select, fields: a}",
                    "-Dweir.optimize=" + optimised,
                    "-Dmapreduce.input.fileinputformat.split.maxsize=20000");
            assertThat(workspace.records("bad.jsonl"))
                    .extracting(reject -> reject.get("record").toString())
                    .containsExactly("{\"a\":0,\"b\":\"5\",\"c\":1}");
        }
    }
}
