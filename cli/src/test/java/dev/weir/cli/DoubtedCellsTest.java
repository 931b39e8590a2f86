package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Ordinary rows that resemble a note, a total or a row of units are read, and amounts in two currencies are never added up. */
class DoubtedCellsTest {
    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
    }

    static Stream<String> cleanFiles() {
        return Stream.of(
                "name,city,age\nAnn,Rome,31\nBob,Oslo,45\nJan van Dijk,,\n",
                "title,year,rating\nAlien,1979,8.5\nHeat,1995,8.3\nDune: Part Three,,\n",
                "sample,lead,zinc\ns1,ND,BDL\ns2,0.4,12\ns3,0.7,15\n",
                "name,qty\n"
                        + IntStream.range(0, 300)
                                .mapToObj(n -> "shop " + (char) ('a' + n % 26) + "," + (1 + n * 7 % 90) + "\n")
                                .collect(Collectors.joining())
                        + "All Saints Church,9000\n");
    }

    @ParameterizedTest
    @MethodSource("cleanFiles")
    void everyRowOfACleanFileIsRead(String text) throws IOException {
        workspace.write("in.csv", text);
        workspace.run("stages: [{type: read-file, path: ~/in.csv}, {type: write-file, path: ~/out.jsonl}]");

        assertThat(workspace.lines("out.jsonl")).hasSize((int) text.lines().count() - 1);
    }

    @ParameterizedTest
    @CsvSource({"in.csv, 'v\n', '%s\n'", "in.jsonl, '', '{\"v\":\"%s\"}\n'"})
    void aSecondCurrencyIsRejectedWhereverItStands(String name, String header, String row) throws IOException {
        workspace.write(name, header + row.formatted("$1.00").repeat(1500) + row.formatted("¥700"));

        assertThat(workspace.refusal(
                        1,
                        "stages: [{type: read-file, path: ~/" + name
                                + ", schema: {v: decimal}}, {type: write-file, path: ~/out.csv}]"))
                .contains("¥700");
    }

    @Test
    void aTypoAmongNumbersDoesNotPutThemInTheOrderOfText() throws IOException {
        workspace.write("in.csv", "id,v\na,1O\nb,9\nc,10\nd,200\ne,35\nf,7\n");

        assertThat(
                        workspace.refusal(
                                1,
                                "stages: [{type: read-file, path: ~/in.csv}, {type: group-by, aggregates: {v: max(v)}}, {type: write-file, path: ~/out.csv}]"))
                .contains("stands for numbers");
    }
}
