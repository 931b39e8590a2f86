package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.etl.driver.Run;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.publish.RunLocations;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.run.RunReport;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.validate.Datasets;
import dev.weir.etl.validate.Validator;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files in a folder set the columns and the types of those that join them. */
class AppendedTypesTest {
    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
    }

    private String adding(String input, String sink) throws IOException {
        String name = input.startsWith("{") ? "in.jsonl" : "in.csv";
        workspace.write(name, input.replace(' ', '\n').replace('\'', '"') + "\n");
        return "stages: [{type: read-file, path: ~/" + name + "}, {type: write-file, path: ~/lake, " + sink + "}]";
    }

    private String contents() throws IOException {
        workspace.run(
                "stages: [{type: read-file, path: ~/lake}, {type: write-file, path: ~/out.jsonl, mode: replace}]");
        return workspace.lines("out.jsonl").stream().sorted().collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            parquet | v 01067                 | v 10115               | {'v':'01067'} {'v':'10115'}
            avro    | v 01067                 | v 10115               | {'v':'01067'} {'v':'10115'}
            orc     | v 01067                 | v 10115               | {'v':'01067'} {'v':'10115'}
            jsonl   | v 01067                 | v 10115               | {'v':'01067'} {'v':'10115'}
            jsonl   | v 1                     | v 2.5                 | {'v':1} {'v':2.5}
            parquet | v 1.25                  | v 2                   | {'v':1.25} {'v':2.00}
            parquet | v 1                     | {'v':'2'}             | {'v':1} {'v':2}
            parquet | v 2024-01-01T10:00:00   | v 2024-01-02          | {'v':'2024-01-01T10:00:00'} {'v':'2024-01-02T00:00:00'}
            parquet | a,v 1,                  | a,v 2,x               | {'a':1,'v':null} {'a':2,'v':'x'}
            parquet | a,b 1,x                 | c,A y,2               | {'a':1,'b':'x','c':null} {'a':2,'b':null,'c':'y'}
            parquet | {'u':{'z':'01'}}        | {'u':{'n':[1],'z':2}} | {'u':{'z':'01'}} {'u':{'z':'2','n':[1]}}
            jsonl   | {'u':{'z':['01']}}      | {'u':{'z':[2]}}       | {'u':{'z':['01']}} {'u':{'z':['2']}}
            """)
    void newValuesTakeTheTypesThatAreThere(String format, String first, String second, String expected)
            throws IOException {
        workspace.run(adding(first, "mode: append, format: " + format));
        workspace.run(adding(second, "mode: append, format: " + format));

        assertThat(contents()).isEqualTo(expected);
    }

    @Test
    void filesThatComeBetweenPlanningAndTheLeaseSetTheTypesToo() throws IOException {
        String first = adding("{'v':'01067'}", "mode: append, format: parquet");
        String second = Files.readString(workspace.pipeline(adding("v 10115", "mode: append, format: parquet")));
        Configuration configuration = new Configuration();
        configuration.set(Resources.SCRATCH, workspace.path("scratch").toString());
        RunListener overtaken = new RunListener() {
            @Override
            public void leaves(RunLocations remains) throws IOException {
                if (!Files.exists(workspace.path("lake"))) {
                    workspace.run(first);
                }
            }
        };

        RunReport report = new Run(
                        "late",
                        Instant.EPOCH,
                        new PipelineText("second.yaml", second),
                        new Validator(
                                Map.of(), Plugins.load(getClass().getClassLoader()), Datasets.NONE, configuration),
                        new Secrets(),
                        overtaken)
                .execute();

        assertThat(report.failure()).isEmpty();
        assertThat(contents()).isEqualTo("{'v':'01067'} {'v':'10115'}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            parquet | zip 10115               | zip 01067
            jsonl   | zip 10115               | zip 01067
            avro    | zip 1                   | zip 1.5
            orc     | zip 1.5                 | zip 1.25
            parquet | zip 1 NaN               | zip 9007199254740993
            parquet | zip 2024-01-01          | zip 2024-01-01T10:00:00
            parquet | zip 2024-01-01T10:00:00 | zip 2024-01-01T10:00:00Z
            parquet | zip true                | zip 1
            parquet | zip x                   | {'zip':{'a':1}}
            jsonl   | {'zip':[1]}             | {'zip':['01']}
            """)
    void aValueThatDoesNotFitFailsWithItsColumn(String format, String first, String second) throws IOException {
        workspace.run(adding(first, "mode: append, format: " + format));

        assertThat(workspace.refusal(1, adding(second, "mode: append, format: " + format)))
                .contains("\"zip\"", "folder's files");
    }

    @Test
    void csvKeepsItsOrderAndItsDelimiter() throws IOException {
        workspace.run(adding("a,b,c 1,2,3", "mode: append, format: csv"));
        workspace.run(adding("d,c,a 4,5,6", "mode: append, format: csv"));

        assertThat(workspace.lines("lake")).containsExactlyInAnyOrder("a,b,c", "1,2,3", "a,b,c,d", "6,,5,4");
        assertThat(workspace.refusal(2, adding("a,b 1,2", "mode: append, format: csv, delimiter: ';'")))
                .contains("delimiter");
    }

    @Test
    void theOtherPartitionsSetTheTypesToo() throws IOException {
        String sink = "mode: replace-partitions, format: parquet, partition-by: day";
        workspace.run(adding("day,zip 1,01067", sink));
        workspace.run(adding("zip,day 10115,2", sink));

        assertThat(contents()).isEqualTo("{'zip':'01067','day':1} {'zip':'10115','day':2}");
        assertThat(workspace.refusal(2, adding("day,zip 3,5", sink + ", schema: {day: long, zip: long}")))
                .contains("declares \"zip\" as long");
    }

    @Test
    void quotientsOfAnySizeJoinTheFirst() throws IOException {
        for (String number : List.of("10", "1000000")) {
            workspace.run(adding("n " + number, "mode: append, format: parquet")
                    .replace("}, {", "}, {type: derive, fields: {n: n / 3}}, {"));
        }

        assertThat(contents()).isEqualTo("{'n':3.33333333333333333333} {'n':333333.33333333333333333333}");
    }

    @Test
    void validateWarnsOfAnyInATypedFormat() throws IOException {
        String pipeline =
                adding("{'v':1} {'v':'x'}", "format: parquet") + "\nerrors: {type: write-file, path: ~/bad.parquet}";

        assertThat(workspace
                        .weir("validate", workspace.pipeline(pipeline).toString())
                        .err())
                .contains("gets \"v\" as any")
                .doesNotContain("\"record\"");
    }

    @Test
    void aDatasetOfCsvKeepsItsRecordsOfNulls() throws IOException {
        workspace.write("in.jsonl", "{\"v\":\"x\"}\n{\"v\":null}\n{\"v\":\"y\"}\n");
        workspace.run("stages: [{type: read-file, path: ~/in.jsonl}, {type: write-file, path: ~/v.csv, dataset: v}]");
        workspace.run("stages: [{type: read-dataset, dataset: v}, {type: write-file, path: ~/out.jsonl}]");

        assertThat(workspace.lines("out.jsonl")).containsExactly("{'v':'x'}", "{'v':null}", "{'v':'y'}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRUE", "2024-01-01T10:00", "1.5e-3", "7 NA", "13/04/2024"})
    void aGuessedTypeDoesNotChangeTextThatIsAppended(String cells) throws IOException {
        workspace.run(adding("v abc", "mode: append, format: parquet"));
        workspace.run(adding("v true", "mode: append, format: parquet"));

        workspace.run(adding("v " + cells, "mode: append, format: parquet"));

        assertThat(contents().split(" ", -1))
                .containsExactlyInAnyOrder(Stream.of(("abc true " + cells).split(" ", -1))
                        .map(cell -> "{'v':'" + cell + "'}")
                        .toArray(String[]::new));
    }

    @Test
    void aJsonFieldKeepsItsTypeWhileTheNewestFilesLackIt() throws IOException {
        String sink = "mode: append, format: jsonl, partition-by: d";
        workspace.run(adding("{'d':0,'id':1,'zip':10115}", sink));
        workspace.run(adding("{'d':1,'id':2} {'d':2,'id':2} {'d':3,'id':2} {'d':4,'id':2} {'d':5,'id':2}", sink));

        assertThat(workspace.refusal(1, adding("{'d':9,'id':3,'zip':'01067'}", sink)))
                .contains("\"zip\"");
    }
}
