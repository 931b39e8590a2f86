package dev.weir.transforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Engine;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stages that group and join give the same records and rejects however their input is cut into batches. */
class KeyedBatchesTest {
    private static final String HANDLER = "errors: {type: write-file, path: ~/bad.jsonl, mode: replace}\n";

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Engine.workspace(folder);
    }

    private void write(String name, String header, int rows, IntFunction<String> line) throws IOException {
        workspace.write(
                name, IntStream.range(0, rows).mapToObj(line).collect(Collectors.joining("\n", header + "\n", "\n")));
    }

    private List<String> sorted(String name) throws IOException {
        return workspace.lines(name).stream().sorted().toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "7", "2048"})
    void aPivotWithManyValuesGivesWhatFilteredAggregatesGive(String batchRows) throws IOException {
        Random random = new Random(batchRows.hashCode());
        write(
                "in.csv",
                "k,c,n",
                900,
                row -> String.join(
                        ",",
                        List.of("1", "1.0", "2.50", "2.5", "", "" + row % 40).get(random.nextInt(6)),
                        random.nextInt(20) == 0 ? "" : "" + random.nextInt(14),
                        random.nextInt(9) == 0 ? "" : "" + random.nextInt(9)));
        List<Integer> values = List.of(11, 3, 0, 1, 2, 4, 5, 6, 7, 8, 99);
        String aggregate = "coalesce(sum(840 / n) filter (where @), 0) + count(distinct n) filter (where @)";
        String stages = HANDLER + """
                stages:
                  - {type: read-file, path: ~/in.csv}
                  - {name: wide, %s}
                  - {type: write-file, path: ~/out.csv, mode: replace}
                """;
        for (String keys : List.of("[k]", "[]")) {
            workspace.run(stages.formatted(values.stream()
                    .map(value -> "\"" + value + "\": \"" + aggregate.replace("@", "c = " + value) + "\"")
                    .collect(Collectors.joining(", ", "type: group-by, keys: " + keys + ", aggregates: {", "}"))));
            List<String> records = sorted("out.csv");
            List<String> rejects = workspace.lines("bad.jsonl");
            assertThat(rejects).hasSizeGreaterThan(30);

            workspace.run(
                    stages.formatted("type: pivot, keys: %s, column: c, values: %s, aggregate: \"%s\""
                            .formatted(keys, values, aggregate.replace("@", "true"))),
                    "-Dweir.batch.rows=" + batchRows,
                    "-Dmapreduce.job.reduces=2",
                    "-Dweir.task.memory=" + (batchRows.equals("7") ? "4k" : "8m"));
            assertThat(sorted("out.csv")).isEqualTo(records);
            assertThat(workspace.lines("bad.jsonl")).isEqualTo(rejects);
        }
    }

    @Test
    void aPivotFindsManyValuesByItself() throws IOException {
        write("in.csv", "k,c", 3000, row -> row % 2 + "," + (row % 300 == 0 ? "" : "v" + (char) ('a' + row % 20)));
        workspace.run("""
                stages:
                  - {type: read-file, path: ~/in.csv}
                  - {type: pivot, keys: k, column: c, aggregate: count(*)}
                  - {type: write-file, path: ~/out.csv}
                """);
        assertThat(sorted("out.csv"))
                .startsWith("0,140,0" + ",150,0".repeat(9) + ",10", "1" + ",0,150".repeat(10) + ",0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"weir.batch.rows=7", "weir.broadcast.bytes=0", "weir.task.memory=2k"})
    void aHotKeyGivesEveryPairOnce(String option) throws IOException {
        write("l.csv", "k,a", 60, row -> (row % 3 == 0 ? "" : row % 3) + "," + row);
        write("r.csv", "k,b", 3000, row -> (row == 0 ? 5 : 1) + "," + row);
        workspace.run("""
                stages:
                  - {name: l, type: read-file, path: ~/l.csv}
                  - {name: r, type: read-file, path: ~/r.csv}
                  - {name: left, type: join, kind: left, from: [l, r], keys: k}
                  - {name: right, type: join, kind: right, from: [l, r], keys: k}
                  - {name: full, type: join, kind: full, from: [l, r], keys: k}
                  - {name: all, type: union, from: [left, right, full]}
                  - {type: group-by, keys: k, aggregates: {n: count(*), pairs: count(distinct a * 10000 + b)}}
                  - {type: write-file, path: ~/out.csv}
                """, "-D" + option);
        assertThat(sorted("out.csv")).containsExactly(",40,0", "1,179940,59980", "2,40,0", "5,2,0", "k,n,pairs");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "2048"})
    void aGroupIsRejectedWithTheFieldsBeforeTheOneThatFails(String batchRows) throws IOException {
        workspace.write("in.csv", "k,a,b\n1,1,1\n2,0,1\n3,1,0\n4,0,0\n");
        workspace.run(HANDLER + """
                stages:
                  - {type: read-file, path: ~/in.csv}
                  - {type: group-by, keys: k, aggregates: {x: 2 / sum(a), y: 2 / sum(b)}}
                  - {type: write-file, path: ~/out.csv}
                """, "-Dweir.batch.rows=" + batchRows);
        assertThat(workspace.lines("out.csv")).containsExactly("k,x,y", "1,2,2");
        assertThat(workspace.records("bad.jsonl"))
                .extracting(reject -> reject.get("message").asText().replaceAll(".*field ", "") + reject.get("record"))
                .containsExactly(
                        "\"x\"){\"k\":2,\"x\":null,\"y\":null}",
                        "\"y\"){\"k\":3,\"x\":2,\"y\":null}",
                        "\"x\"){\"k\":4,\"x\":null,\"y\":null}");
    }

    @Test
    void distinctKeepsNullRatherThanAbsentWhicheverComesFirst() throws IOException {
        workspace.write(
                "in.jsonl", "{\"a\":1}\n{\"a\":1,\"b\":null}\n{\"a\":2,\"b\":null}\n{\"a\":2}\n{\"a\":3,\"b\":1}\n");
        workspace.run(
                "stages: [{type: read-file, path: ~/in.jsonl}, {type: distinct}, {type: write-file, path: ~/out.jsonl}]");
        assertThat(sorted("out.jsonl")).containsExactly("{'a':1,'b':null}", "{'a':2,'b':null}", "{'a':3,'b':1}");
    }

    /** In the first order only records that lose are tied. In the second, the unread field decides between the best two. */
    @ParameterizedTest
    @CsvSource({"rank, 0, false", "tied, 1, true"})
    void aDedupReadsAnUnreadFieldOnlyIfItBreaksATie(String by, int winner, boolean isReplanned) throws IOException {
        write(
                "in.csv",
                "k,hidden,rank,tied,shown",
                2000,
                row -> "%d,%d,%d,%d,%d".formatted(row % 100, -row, Math.min(row / 100, 1), row / 200, row / 100));
        Workspace.Result result =
                workspace.run("""
                stages:
                  - {type: read-file, path: ~/in.csv}
                  - {type: dedup, keys: k, order-by: %s}
                  - {type: select, fields: shown}
                  - {type: write-file, path: ~/out.csv}
                """.formatted(by), "-Dmapreduce.input.fileinputformat.split.maxsize=1000");
        assertThat(result.err().contains("Planning again")).isEqualTo(isReplanned);
        assertThat(workspace.lines("out.csv").subList(1, 101)).containsOnly("" + winner);
    }

    @ParameterizedTest
    @CsvSource({"b < 10, 10, false", "b >= 0, 3000, true"})
    void aFilteredInputIsBroadcastIfWhatIsLeftFits(String condition, int pairs, boolean isReplanned)
            throws IOException {
        write("l.csv", "k", 20_000, row -> "" + row);
        write("r.csv", "k,b", 3000, row -> row + "," + row);
        Workspace.Result result = workspace.run("""
                stages:
                  - {name: l, type: read-file, path: ~/l.csv}
                  - {name: r, type: read-file, path: ~/r.csv}
                  - {name: few, type: filter, where: %s}
                  - {name: j, type: join, from: [l, few], keys: k}
                  - {type: write-file, path: ~/out.csv}
                """.formatted(condition), "-Dweir.broadcast.bytes=10k");
        assertThat(result.err().contains("too large to broadcast")).isEqualTo(isReplanned);
        assertThat(result.report().get("jobs").asInt()).isEqualTo(isReplanned ? 1 : 2);
        assertThat(workspace.lines("out.csv")).hasSize(pairs + 1);
    }
}
