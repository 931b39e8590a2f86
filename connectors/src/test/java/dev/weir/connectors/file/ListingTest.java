package dev.weir.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Engine;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which files a path means, and the folders that are not plain files at all. */
class ListingTest {
    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Engine.workspace(folder);
    }

    private static String reading(String path) {
        return "stages: [{type: read-file, format: csv, path: '~/" + path
                + "'}, {type: write-file, path: ~/out.csv, mode: replace}]";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            in/_day=1/a.csv in/_temporary/b.csv in/_c=1.csv | in                  | n,_day 1,1
            in/_day=1/a.csv in/_temporary/b.csv             | in/*/*.csv          | n,_day 1,1
            in/a.csv in/b.csv._COPYING_                     | in                  | n 1
            in/a.csv in/b.csv._COPYING_                     | in/*.csv*           | n 1
            in/a.csv in/b.csv.part                          | in/*.csv            | n 1
            in/a.csv in/b.csv.part                          | in/*.part           | n 2
            in/at_16:00.csv in/b:c.txt                      | in/*.csv            | n 1
            in/16:00/a.csv in/17:00/b:c.csv                 | in/1?:00/*.csv      | n 1 2
            in[2024]/a.csv in2/b.csv                        | in[2024]/*.csv      | n 1
            in[2024]/a.csv in2/b.csv                        | in\\[20*/*.csv      | n 1
            in1/a.csv in2/b.csv in3/c.csv                   | in[12]/*.csv        | n 1 2
            in/x/a.csv in/b.csv in/c.csv                    | in/{x/a,b}.csv      | n 2 1
            base_2024/a.csv delta_20240101_20240102/b.csv   | */*.csv             | n 1 2
            in/metadata/a.csv                               | in                  | n 1
            t/_delta_log/a.csv                              | t/_delta_log/*.csv  | n 1
            """)
    void aPathMeansTheFilesThatAPersonWouldExpect(String files, String path, String lines) throws IOException {
        int number = 0;
        for (String file : files.split(" ")) {
            workspace.write(file, "n\n" + ++number + "\n");
        }
        workspace.run(reading(path));

        assertThat(workspace.lines("out.csv")).containsExactly(lines.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            in/b.csv.part  | in             | unfinished
            in/a.csv~      | in/a*          | backup
            in[1]/a.csv    | in[2]/*.csv    | wildcards
            in/b.csv       | in/[sales.csv  | wildcards
            """)
    void aDoubtfulPathIsRefusedWithItsCause(String file, String path, String cause) throws IOException {
        workspace.write("in/a.csv", "n\n1\n");
        workspace.write(file, "n\n2\n");

        assertThat(workspace.refusal(2, reading(path))).contains(cause);
    }

    @ParameterizedTest
    @CsvSource({
        "Delta, _delta_log/00000000000000000000.json, day=1/part-00000.csv",
        "Hudi, .hoodie/hoodie.properties, 2024/06/part-00000.csv",
        "Iceberg, metadata/v1.metadata.json, data/day=1/part-00000.csv",
        "Hive ACID, day=1/base_0000001/_orc_acid_version, day=1/delta_0000002_0000002_0000/part-00000.csv"
    })
    void noPartOfATableIsReadOrWritten(String kind, String marker, String data) throws IOException {
        workspace.write("t/" + marker, "");
        workspace.write("t/" + data, "n\n1\n");
        workspace.write("in.csv", "day,n\n1,2\n");
        String folder = "t/" + Path.of(data).getParent();
        for (String path :
                List.of("t", "t/*", folder, folder + "/*.csv", "t/" + data, ("t/" + data).replaceAll("[^/]+/", "*/"))) {
            assertThat(workspace.refusal(2, reading(path))).as(path).contains(kind);
        }
        for (String sink : List.of(
                "path: ~/t, partition-by: [day], mode: append",
                "path: ~/t, partition-by: [day], mode: replace-partitions",
                "path: ~/" + folder + ", mode: replace",
                "path: ~/" + folder + "/new.csv")) {
            Map<String, String> before = workspace.contents();
            Workspace.Result result = workspace.attempt(
                    "stages: [{type: read-file, path: ~/in.csv}, {type: write-file, format: csv, " + sink + "}]");
            assertThat(result.err()).as(sink).contains(kind);
            assertThat(workspace.contents()).isEqualTo(before);
        }
        assertThat(workspace.refusal(2, """
                stages:
                  - {type: read-hadoop, format: org.apache.hadoop.mapreduce.lib.input.TextInputFormat, path: ~/%s}
                  - {type: write-file, path: ~/out.csv}
                """.formatted(folder))).contains(kind);
    }

    @Test
    void aLinkIntoATableIsRefusedToo() throws IOException {
        workspace.write("t/_delta_log/0.json", "");
        workspace.write("t/day=1/a.csv", "n\n1\n");
        Files.createSymbolicLink(workspace.path("latest"), workspace.path("t/day=1"));

        Files.createSymbolicLink(
                Files.createDirectory(workspace.path("links")).resolve("a.csv"), workspace.path("t/day=1/a.csv"));

        assertThat(workspace.refusal(2, reading("latest"))).contains("Delta");
        assertThat(workspace.refusal(2, reading("links"))).contains("Delta");
    }
}
