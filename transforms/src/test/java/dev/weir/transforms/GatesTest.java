package dev.weir.transforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Engine;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatesTest {
    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Engine.workspace(folder);
    }

    private static String gate(String properties) {
        return "stages: [{name: in, type: read-file, path: ~/in.csv}, {name: gate, type: assert, " + properties
                + "}, {type: write-file, from: in, path: ~/o.csv, mode: replace}]";
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
    min(n) >= 0                              => broken by {"id":"b","n":-1} and {"id":"c","n":-3}
    (2 + 2) * 1 > max((n + 0) * 1)           => broken by {"id":"a","n":5}.
    count(*) > 0 and count(n) = count(*)     => broken by {"id":"c","n":null}.
    count_if(n < -2) = 0                     => broken by {"id":"c","n":-3}.
    count(*) filter (where n = 5) = 0        => broken by {"id":"a","n":5}.
    bool_and(id <> 'b')                      => broken by {"id":"b","n":-1}.
    count(distinct id) = count(*)            => The commonest id is "c"
    sum(n) = 0                               => for sum(n) = 1.
    """)
    void aBrokenRuleShowsRecordsWhereItCan(String rule, String message) throws IOException {
        workspace.write("in.csv", "id,n\na,5\nb,-1\nc,\nc,-3\n");

        assertThat(workspace.refusal(1, gate("rules: {r: \"" + rule + "\"}"))).contains(message);
        assertThat(workspace.run(gate("warnings: {r: \"" + rule + "\"}")).err()).contains("warning", message);
    }

    /** A rule of uniqueness has both, and they share one stream of values. */
    @Test
    void aDistinctCountAndAModeOfOneFieldAreEachRight() throws IOException {
        workspace.write("in.csv", "k,n\na,1\na,2\na,2\na,\na,3\nb,\nc,7\n");
        workspace.run("""
    stages:
      - {type: read-file, path: ~/in.csv}
      - type: group-by
        keys: k
        aggregates:
          different: count(distinct n)
          commonest: mode(n)
          large: count(distinct n) filter (where n > 1)
      - {type: sort, by: k}
      - {type: write-file, path: ~/o.csv}
    """);
        assertThat(workspace.lines("o.csv"))
                .containsExactly("k,different,commonest,large", "a,3,2,2", "b,0,,0", "c,1,7,1");
    }

    @Test
    void aRuleComparesWithTheLastGoodRun() throws IOException {
        String job = gate(
                "mark: ~/mark, rules: {steady: count(*) > previous(count(*)) / 2, newer: max(day) >= previous(max(day))}");
        for (int rows : new int[] {10, 6}) {
            workspace.write("in.csv", "day\n" + "2024-01-02\n".repeat(rows));
            workspace.run(job);
        }
        workspace.write("in.csv", "day\n" + "2024-01-01\n".repeat(3));

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(workspace.refusal(1, job))
                    .contains("count(*) = 3, previous(count(*)) = 6", "previous(max(day)) = 2024-01-02");
        }
        assertThat(workspace.refusal(2, job.replace("mark: ~/mark, ", ""))).contains("needs a `mark`");
    }
}
