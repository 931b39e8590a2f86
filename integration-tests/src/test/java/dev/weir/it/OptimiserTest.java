package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.plugin.TaskContext;
import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The optimiser is invisible: outputs, counts and rejects are the same without it, and however the work is cut up. */
class OptimiserTest {
    private static final List<String> STAGES = List.of(
            "type: filter, where: \"#c is not false\"",
            "type: derive, fields: {unused: 100 / a, b: \"#i\"}",
            "type: derive, fields: {t: s, s: \"#t\", unused: cast(b as varchar)}",
            "type: check, rules: {random: \"#c is not false\"}",
            "type: rename, fields: {s: t, t: s}",
            "type: fill-missing, fields: {a: b % 3}",
            "type: distinct",
            "type: dedup, keys: [a, t], order-by: [d]",
            "type: sort, by: [t]",
            "type: join, keys: [a, s], kind: left, from: [ABOVE, other]",
            "type: join, keys: {b: a}, kind: anti, from: [ABOVE, other]",
            "type: union, from: [ABOVE, in]");
    private static final List<String> ENDINGS = List.of(
            "type: select, fields: [s]",
            "type: select, fields: [d, id]",
            "type: group-by, keys: [a], aggregates: {n: count(*), share: 10 / count(d), common: mode(s)}",
            "type: group-by, aggregates: {n: sum(100 % a)}");

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14})
    void aRandomPipelineGivesTheSameEitherWay(int seed, @TempDir Path folder) throws IOException {
        RandomSql sql = new RandomSql(new Random(seed));
        Workspace workspace = Commands.workspace(folder);
        workspace.write("in.csv", sql.table(300) + "300,1,1,oops,a,a,2024-01-01\n301,1,1,1,a,a,never\n302,short\n");
        workspace.write("other.csv", sql.table(40));
        StringBuilder yaml = new StringBuilder("""
                errors: {type: write-file, path: ~/bad.jsonl, mode: replace}
                stages:
                  - {name: whole, type: read-file, path: ~/other.csv}
                  - {name: other, type: dedup, keys: [a, s]}
                  - {name: others, type: write-file, path: ~/other.jsonl, mode: replace}
                  - {name: in, type: read-file, path: ~/in.csv, schema: %s}
                """.formatted(RandomSql.SCHEMA));
        for (int i = 0; i < 5; i++) {
            String stage =
                    sql.fill(sql.pick(i == 4 ? ENDINGS : STAGES), 2).replace("ABOVE", i == 0 ? "in" : "kept" + (i - 1));
            yaml.append("  - {name: s" + i + ", " + stage + "}\n"
                    + (i == 4 ? "" : "  - {name: kept" + i + ", type: select, fields: [id, a, b, p, s, t, d]}\n"));
        }
        yaml.append("  - {name: out, type: write-file, path: ~/out.jsonl, mode: replace}\n");

        List<Object> plain = outcome(workspace, yaml.toString(), "-Dweir.optimize=false");
        assertThat(workspace.lines("bad.jsonl")).hasSizeGreaterThanOrEqualTo(3);
        assertThat(outcome(
                        workspace,
                        yaml.toString(),
                        "-Dmapreduce.job.reduces=2",
                        "-Dmapreduce.input.fileinputformat.split.maxsize=4000"))
                .as("%s", yaml)
                .isEqualTo(plain);
        assertThat(outcome(workspace, yaml.toString(), "-Dweir.batch.rows=" + (seed % 2 == 0 ? 1 : 7)))
                .as("%s", yaml)
                .isEqualTo(plain);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, TaskContext.DEFAULT_BATCH_ROWS})
    void rejectsLeaveInTheOrderOfTheirRowsAndTheFirstFailsTheRun(int batchRows, @TempDir Path folder)
            throws IOException {
        Workspace workspace = Commands.workspace(folder);
        workspace.write("in.csv", "id,a,b\n1,1,1\n2,1,0\n3,0,1\n4,x,1\n5,1,0\n6,1,1\n");
        String stages = """
                stages:
                  - {name: in, type: read-file, path: ~/in.csv, schema: {a: long}}
                  - {name: first, type: filter, where: 1 / a > 0}
                  - {name: second, type: derive, fields: {c: 1 / b}}
                  - {type: write-file, path: ~/out.csv}
                """;
        String size = "-Dweir.batch.rows=" + batchRows;
        assertThat(workspace.refusal(1, stages, size)).contains("Stage \"second\"", "in.csv line 3");

        workspace.run(stages + "errors: {type: write-file, path: ~/bad.jsonl}", size);
        assertThat(workspace.records("bad.jsonl"))
                .extracting(reject -> reject.get("stage").asText())
                .containsExactly("second", "first", "in", "second");
    }

    private static List<Object> outcome(Workspace workspace, String yaml, String... options) throws IOException {
        JsonNode counts = workspace.run(yaml, options).report().get("stages");
        return List.of(
                counts,
                workspace.lines("out.jsonl").stream().sorted().toList(),
                workspace.lines("bad.jsonl").stream().sorted().toList());
    }

    @Test
    void theSameSpellingOfEqualRecordsWinsWhateverIsUsed(@TempDir Path folder) throws IOException {
        Workspace workspace = Commands.workspace(folder);
        workspace.write("in.csv", "a,b\n1.0,2.00\n1.00,2.0\n");
        for (boolean optimised : List.of(true, false)) {
            workspace.run(
                    "stages: [{type: read-file, path: ~/in.csv}, {type: distinct}, {type: select, fields: b}, {type: write-file, path: ~/out.csv, mode: replace}]",
                    "-Dweir.optimize=" + optimised);
            assertThat(workspace.lines("out.csv")).containsExactly("b", "2.00");
        }
    }

    @Test
    void aFieldThatNothingUsesCanStillRejectItsRecord(@TempDir Path folder) throws IOException {
        Workspace workspace = Commands.workspace(folder);
        workspace.write("in.csv", "id,n,raw\n1,1,1\n2,two,1\n3,3,x\n");
        String yaml = """
                stages:
                  - {name: in, type: read-file, path: ~/in.csv, schema: {n: %s}}
                  - {name: unused, type: derive, fields: {m: cast(raw as long)}}
                  - {type: select, fields: [id]}
                  - {type: write-file, path: ~/out.csv}
                """;
        assertThat(workspace.refusal(1, yaml.formatted("long")))
                .contains("\"two\" is not a long (field \"n\", in.csv line 3)");
        assertThat(workspace.refusal(1, yaml.formatted("string")))
                .contains("\"x\" is not a long (field \"raw\", in.csv line 4)");
    }

    @Test
    void aLocalRunCanUseHadoopsEncryptedShuffle(@TempDir Path folder) throws IOException {
        Workspace workspace = Commands.workspace(folder);
        workspace.write("in.csv", "k\nb\na\nb\n");
        workspace.run(
                "stages: [{type: read-file, path: ~/in.csv}, {type: group-by, keys: k, aggregates: {n: count(*)}}, {type: write-file, path: ~/out.csv}]",
                "-Dmapreduce.job.encrypted-intermediate-data=true");

        assertThat(workspace.lines("out.csv")).containsExactlyInAnyOrder("k,n", "a,1", "b,2");
    }
}
