package dev.weir.transforms;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.fixtures.Engine;
import dev.weir.fixtures.Queries;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A source leaves unread what a filter or a join rules out, and what no stage asks for. Nothing else changes. */
class SkippingTest {
    private static final int GROUP_ROWS = 2048;

    private static Workspace workspace;

    /** There are three row groups. */
    @BeforeAll
    static void writeInput(@TempDir Path folder) throws Exception {
        workspace = Engine.workspace(folder);
        Files.createDirectories(workspace.path("t/lane=7"));
        Queries.run(Queries.DUCKDB, """
                copy (select n, if(n < 2048, null, n) lane, if(n = 5, 'nan'::double, n) wide, (n * 600000)::uinteger unsigned,
                  (n * 0.01)::decimal(9,2) money, date '2000-01-01' + n::int as day, ['a', 'm', 'é'][n // 2048 + 1] || n word
                from (select range n from range(6144))) to '%s' (row_group_size 2048)""".formatted(workspace.path("t/lane=7/in.parquet")));
    }

    /** How many row groups were skipped by a run whose rows and rejects are those of one that skips none. */
    private long skippedGroups(String stages) throws IOException {
        String yaml = "errors: {type: write-file, path: ~/bad.jsonl, mode: replace}\nstages: [" + stages
                + ", {type: select, fields: [n]}, {type: write-file, path: ~/out.csv, mode: replace}]";
        assertThat(sourceCounts(yaml, "-Dweir.optimize=false").has("skipped")).isFalse();
        List<List<String>> unskipped = List.of(workspace.lines("out.csv"), workspace.lines("bad.jsonl"));
        JsonNode counts = sourceCounts(yaml, "-Dweir.optimize=true");
        assertThat(List.of(workspace.lines("out.csv"), workspace.lines("bad.jsonl")))
                .isEqualTo(unskipped);
        assertThat(counts.get("in").asLong() + counts.path("skipped").asLong()).isEqualTo(3 * GROUP_ROWS);
        return counts.path("skipped").asLong() / GROUP_ROWS;
    }

    private JsonNode sourceCounts(String yaml, String option) throws IOException {
        return workspace.run(yaml, option).report().get("stages").get("in");
    }

    private static String source(String more) {
        return "{name: in, type: read-file, path: ~/t/lane=7/in.parquet" + more + "}, ";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            n between 2047 and 2048                         | 1
            4095 < n or n in (1, -1)                        | 1
            not (money < 20.475)                            | 1
            day = date '2000-01-02' and word like '%1'      | 2
            word > 'z'                                      | 2
            wide > 9000                                     | 0
            unsigned > 3000000000                           | 1
            n > 5000 and 1 / (n - 5) > 0                    | 2
            1 / (n - 5) > 0 and n > 5000                    | 0
            """)
    void onlyGroupsWithNoRowToKeepOrRejectAreSkipped(String condition, int groups) throws IOException {
        assertThat(skippedGroups(source("") + "{type: filter, where: \"" + condition + "\"}"))
                .isEqualTo(groups);
    }

    @Test
    void everyReaderOfTheSourceHasASay() throws IOException {
        String filters = "{type: filter, where: n <> 3}, {type: filter, where: n > 5000}";
        assertThat(skippedGroups(source("") + filters)).isEqualTo(2);
        assertThat(
                        skippedGroups(
                                source("") + filters
                                        + ", {type: write-file, path: ~/other.csv, mode: replace}, {type: filter, from: in, where: n < 9}"))
                .isEqualTo(1);
    }

    @Test
    void aDeclaredTypeStillRejectsItsRows() throws IOException {
        assertThat(skippedGroups(source(", schema: {unsigned: int}") + "{type: filter, where: n < 9}"))
                .isZero();
        assertThat(workspace.lines("bad.jsonl")).isNotEmpty();
    }

    @Test
    void aFoldersValueIsNotTakenForNull() throws IOException {
        assertThat(skippedGroups(
                        "{name: in, type: read-file, path: ~/t}, {type: filter, where: lane = 7 and n < 4096}"))
                .isEqualTo(1);
        assertThat(workspace.lines("out.csv")).hasSize(1 + GROUP_ROWS);
    }

    /** One row group, whose pages have 100 rows each. */
    private static void writePages(String file, WriterVersion version) throws IOException {
        MessageType type = MessageTypeParser.parseMessageType("""
                message m { required int64 n; optional int32 lane; optional binary word (STRING);
                  optional group place { optional group town { optional binary name (STRING); required int32 size; } repeated int32 tags; } }""");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(workspace.path(file)))
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                .withWriterVersion(version)
                .withType(type)
                .withPageRowCountLimit(100)
                .withMinRowCountForPageSizeCheck(1)
                .build()) {
            for (int n = 0; n < 1000; n++) {
                Group record = new SimpleGroup(type).append("n", (long) n).append("word", "w" + (1000 + n));
                if (n >= 250) {
                    record.append("lane", n % 7);
                }
                Group place = n % 4 == 0 ? null : record.addGroup("place").append("tags", n);
                Group town = n % 4 < 2 ? null : place.addGroup("town").append("size", n);
                if (n % 4 == 3) {
                    town.append("name", "t" + n);
                }
                writer.write(record);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            n between 399 and 400                | 2   | 800
            n > 998 or n = 0                     | 2   | 800
            lane is null                         | 250 | 700
            lane = 3 and word < 'w1300'          | 7   | 900
            word like '%7'                       | 100 | 0
            """)
    void pagesAreSkippedWhereTheirWriterHasIndexedThem(String condition, int kept, int skipped) throws IOException {
        writePages("pages.parquet", WriterVersion.PARQUET_1_0);
        String yaml = "stages: [{name: in, type: read-file, path: ~/pages.parquet}, {type: filter, where: \""
                + condition + "\"}, {type: write-file, path: ~/out.jsonl, mode: replace}]";
        sourceCounts(yaml, "-Dweir.optimize=false");
        List<String> unskipped = workspace.lines("out.jsonl");

        assertThat(sourceCounts(yaml, "-Dweir.optimize=true").path("skipped").asInt())
                .isEqualTo(skipped);
        assertThat(workspace.lines("out.jsonl")).isEqualTo(unskipped).hasSize(kept);
    }

    @ParameterizedTest
    @EnumSource(WriterVersion.class)
    void aMemberThatIsReadAloneIsThatOfTheWholeRecord(WriterVersion version) throws IOException {
        writePages("members.parquet", version);
        workspace.run("""
                stages:
                  - {type: read-file, path: ~/members.parquet}
                  - {type: filter, where: n > 310}
                  - {type: derive, fields: {name: place.town.name, size: place.town.size, town: place.town, tags: place.tags}}
                  - {type: write-file, path: ~/out.jsonl, mode: replace}""", "-Dweir.batch.rows=7");

        assertThat(workspace.records("out.jsonl"))
                .hasSize(689)
                .allSatisfy(record -> Map.of(
                                "name", "/town/name", "size", "/town/size", "town", "/town", "tags", "/tags")
                        .forEach((field, path) -> assertThat(record.get(field).toString())
                                .isEqualTo(
                                        record.at("/place" + path).isMissingNode()
                                                ? "null"
                                                : record.at("/place" + path).toString())));
    }

    @ParameterizedTest
    @CsvSource({"inner, 2", "left, 6144", "semi, 2", "anti, 6142"})
    void aJoinDoesNotReadTheGroupsThatItsOtherInputRulesOutAndStillCountsThem(String kind, int rows)
            throws IOException {
        Path whole = workspace.path("t/lane=7/in.parquet");
        byte[] bytes = Files.readAllBytes(whole);
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(whole))) {
            for (int group : new int[] {0, 2}) {
                int start = (int) reader.getRowGroups().get(group).getStartingPos();
                Arrays.fill(bytes, start, start + 100, (byte) -1);
            }
        }
        Files.write(workspace.path("damaged.parquet"), bytes);
        workspace.write("few.csv", "n,name\n2048,first\n4095,last\n");

        Workspace.Result result = workspace.run("""
                stages:
                  - {name: few, type: read-file, path: ~/few.csv}
                  - {name: in, type: read-file, path: ~/damaged.parquet}
                  - {type: join, from: [in, few], keys: [n], kind: %s}
                  - {type: group-by, aggregates: {rows: count(*)}}
                  - {type: write-file, path: ~/out.csv, mode: replace}""".formatted(kind));

        assertThat(workspace.lines("out.csv")).containsExactly("rows", "" + rows);
        assertThat(result.counts("in")).startsWith("6144 in, 6144 out");
    }
}
