package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Queries;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionsTest {
    private static final String WRITE =
            "stages: [{type: read-file, path: ~/in.csv}, {type: write-file, path: ~/t, format: csv, partition-by: [day, lane], mode: %s}]";

    private Workspace workspace;

    @BeforeEach
    void writePartitions(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
        workspace.write("in.csv", "n,day,lane\n1,2024-05-01,a\n2,2024-05-01,b\n3,2024-05-02,a\n");
        workspace.run(WRITE.formatted("fail"));
    }

    private List<String> rows(String path, String where) throws IOException {
        workspace.run("stages: [{type: read-file, path: '" + path + "', format: csv}, {type: filter, where: \"" + where
                + "\"}, {type: sort, by: n}, {type: write-file, path: ~/o.csv, mode: replace}]");
        return workspace.lines("o.csv").stream().skip(1).toList();
    }

    @ParameterizedTest
    @CsvSource({"append, 1 2 3 4", "replace-partitions, 2 3 4", "replace-all, 4"})
    void eachModeKeepsWhatItSays(String mode, String kept) throws IOException {
        workspace.write("in.csv", "n,day,lane\n4,2024-05-01,a\n");
        workspace.run(WRITE.formatted(mode));
        assertThat(rows("~/t", "true").stream().map(row -> row.substring(0, 1))).containsExactly(kept.split(" "));
        assertThat(workspace.path("t/_SUCCESS")).exists();
    }

    @Test
    void aFilterSkipsFoldersWithoutALookInside() throws IOException {
        Files.write(workspace.path("t/day=2024-05-02/lane=a/broken.csv.gz"), new byte[] {1});
        assertThat(rows("~/t", "n > 0 and (day < date '2024-05-02' and lane in ('b'))"))
                .containsExactly("2,2024-05-01,b");
        assertThat(rows("~/t", "extract(year from day) = 1999")).isEmpty();
        assertThat(rows("~/t/day=2024-05-01/lane=a", "true")).containsExactly("1,2024-05-01,a");
        assertThat(rows("~/t/*/lane=b", "true")).containsExactly("2,2024-05-01,b");
        String filtered =
                "stages:\n  - {name: in, type: read-file, path: ~/t, format: csv}\n  - {type: filter, where: \"lane = 'b'%s\"}\n  - {type: write-file, path: ~/p.csv}\n";
        assertThat(workspace.refusal(2, filtered.formatted(" or n = 3"))).contains("broken.csv.gz");
        assertThat(workspace.refusal(2, filtered.formatted("") + "  - {type: write-file, from: in, path: ~/q.csv}"))
                .contains("broken.csv.gz");
    }

    @Test
    void aFieldThatTheFilesHaveThemselvesIsTheirs() throws IOException {
        workspace.write("u/n=1/a.csv", "n\n2\n");
        workspace.write("u/n=2/a.csv", "n\n1\n");
        assertThat(rows("~/u", "n = 2")).containsExactly("2");
    }

    @Test
    void anotherLayoutAndOtherPeoplesFilesAreRefused() throws IOException {
        assertThat(workspace.refusal(1, WRITE.formatted("replace-partitions").replace("[day, lane]", "[day]")))
                .contains("lane=a", "replace-all");
        assertThat(workspace.refusal(1, WRITE.formatted("append").replace("partition-by: [day, lane], ", "")))
                .contains("no partitions");
        workspace.write("t/day=2024-05-02/lane=a/notes.txt", "mine");
        assertThat(workspace.refusal(1, WRITE.formatted("replace-partitions"))).contains("notes.txt");
        assertThat(workspace.refusal(1, WRITE.formatted("replace-all"))).contains("notes.txt");
    }

    @Test
    void oddValuesComeBackToWeirAndToDuckDb() throws Exception {
        List<String> values =
                List.of("\"\"", "\"NULL\"", "\"__HIVE_DEFAULT_PARTITION__\"", "\"a/b:c%41 é*\"", "\"007\"", "null");
        workspace.write(
                "in.jsonl",
                IntStream.range(0, values.size())
                        .mapToObj(i -> "{\"n\":" + i + ",\"k\":" + values.get(i) + "}\n")
                        .collect(Collectors.joining()));
        workspace.run(
                "stages: [{type: read-file, path: ~/in.jsonl}, {type: write-file, path: ~/p, format: parquet, partition-by: k}]");
        workspace.run(
                "stages: [{type: read-file, path: ~/p}, {type: sort, by: n}, {type: write-file, path: ~/back.jsonl}]");
        assertThat(workspace.lines("back.jsonl")).isEqualTo(workspace.lines("in.jsonl"));
        assertThat(Queries.run(Queries.DUCKDB, "select k from '" + workspace.path("p") + "/*/*.parquet' order by n"))
                .isEqualTo(values.stream().map(value -> value.replace("\"", "")).toList());
    }

    @Test
    void aPartitionThatIsSpelledOtherwiseIsNotLeftBesideItsReplacement() throws IOException {
        workspace.write("m/year=2024/month=01/part-00000.csv", "n\n1\n");
        String yaml =
                "stages: [{type: read-file, path: ~/m, schema: {month: %s}}, {type: write-file, path: ~/m, format: csv, partition-by: [year, month], mode: replace-partitions, in-place: true}]";
        assertThat(workspace.refusal(1, yaml.formatted("int"))).contains("month=1", "month=01");
        workspace.run(yaml.formatted("string"));
        assertThat(rows("~/m", "true")).containsExactly("1,2024,01");
    }

    @Test
    void aFileThatLacksAFieldWhichOthersHaveTakesItsFolders() throws IOException {
        workspace.write("u/d=1/a.csv", "n,d\n1,1\n");
        workspace.write("u/d=2/a.csv", "n\n2\n");
        assertThat(rows("~/u", "d >= 1")).containsExactly("1,1", "2,2");
        assertThat(rows("~/u", "d = 2")).containsExactly("2,2");
    }
}
