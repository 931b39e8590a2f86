package dev.weir.transforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Engine;
import dev.weir.fixtures.Workspace;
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
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each stage does with nested, absent and oddly spelled values, which the comparison with DuckDB leaves out. */
class StagesTest {
    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Engine.workspace(folder);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            {'u':{'n':'a','k':1},'k':2}         => select, fields: [u.n, u.k, k]                 => {'n':'a','u.k':1,'k':2}
            {'u':{'n':'a','k':1},'l':[1,2,3]}   => drop, fields: [U.N, 'l[0]', 'l[1]']           => {'u':{'k':1},'l':[3]}
            {'u':{'n':'a'},'k':2} {'k':3}       => rename, fields: {u.n: k, k: u.id}             => {'u':{'id':2},'k':'a'} {'u':{'id':3},'k':null}
            {'a':1} {'b':null}                  => rename, fields: {a: a.b}                      => {'a.b':1} {'b':null}
            {'n':1}                             => derive, fields: {g.z: n, N: g.z + 1}          => {'n':2,'g':{'z':1}}
            {'l':[1,null]} {'l':[]} {'l':null}  => explode, field: l                             => {'l':1} {'l':null}
            {'o':{'l':[{'k':1},{'k':2}]}}       => explode, field: o.l                           => {'o':{'l':{'k':1}}} {'o':{'l':{'k':2}}}
            {'a':1}                             => fill-missing, fields: {never: a + 1}          => {'a':1,'never':2}
            {'k':1.00} {'k':1} {'k':1.0}        => group-by, keys: k, aggregates: {n: count(*)}  => {'k':1,'n':3}
            {'k':'b'} {'k':'a'} {'k':null}      => group-by, aggregates: {m: mode(k), l: array_agg(k)} => {'m':'a','l':['a','b',null]}
            {'k':0.1} {'k':0.2}                 => group-by, aggregates: {m: median(k), v: avg(k)} => {'m':0.15,'v':0.15}
            {'o':{'a':1,'b':2}} {'o':{'b':2,'a':1}} => distinct                                  => {'o':{'a':1,'b':2}}
            {'k':'x'} {'k':10} {} {'k':9}       => sort, by: k                                   => {'k':9} {'k':10} {'k':'x'} {}
            {'k':1} {'k':2} {'k':3}             => limit, rows: 2                                => {'k':1} {'k':2}
            {'k':1}                             => limit, rows: 0                                => ``
            {'k':'NO','v':1} {'k':'007','v':2}  => pivot, column: k, values: [NO, 007, on], aggregate: count(v) => {'NO':1,'007':1,'on':0}
            ``                                  => group-by, aggregates: {n: count(*), s: sum(v)} => {'n':0,'s':null}
            """)
    void aStageGivesItsRecords(String input, String stage, String expected) throws IOException {
        workspace.write("in.jsonl", input.replace('\'', '"').replace("} {", "}\n{"));
        workspace.run(
                "stages: [{type: read-file, path: ~/in.jsonl}, {type: " + stage
                        + "}, {type: write-file, path: ~/out.jsonl}]",
                "-Dmapreduce.input.fileinputformat.split.maxsize=16");
        assertThat(String.join(" ", workspace.lines("out.jsonl"))).isEqualTo(expected);
    }

    @Test
    void csvOutputReadsBackToTheSameValues() throws IOException {
        String records = Stream.of("null", "''", "' pad '", "'a\\'b'", "'x,\\r\\ny'", "'NULL'", "'a;b|c'", "'\uFEFFx'")
                .map(value -> "{'id':1,'a;b':" + value + "}\n")
                .collect(Collectors.joining());
        workspace.write("in.jsonl", records.replace('\'', '"'));
        for (String file : List.of("out.csv", "out.tsv")) {
            workspace.run("stages: [{type: read-file, path: ~/in.jsonl}, {type: write-file, path: ~/" + file + "}]");
            workspace.run("stages: [{type: read-file, path: ~/" + file
                    + "}, {type: write-file, path: ~/back.jsonl, mode: replace}]");
            assertThat(workspace.lines("back.jsonl")).isEqualTo(records.lines().toList());
        }
    }

    @Test
    void aUnionOfExactAndFloatingNumbersChangesNeitherAndAGlobReadsEachFileOnce() throws IOException {
        workspace.write("a.csv", "n\n9007199254740993\n");
        workspace.write("b.csv", "n\nNaN\n");
        workspace.run(
                "stages: [{name: a, type: read-file, path: '~/{a.csv,a*}'}, {name: b, type: read-file, path: ~/b.csv}, {type: union, from: [a, b]}, {type: write-file, path: ~/out.csv}]");
        assertThat(workspace.lines("out.csv")).containsExactly("n", "9007199254740993", "NaN");
    }

    @Test
    void aHotKeyJoinsAndFoldsInLittleMemory() throws IOException {
        workspace.write("l.csv", "k,v\n1,1\n1,2\n9,3\n");
        workspace.write(
                "r.csv",
                "k,w\n"
                        + IntStream.range(0, 40_000)
                                .mapToObj(i -> (i % 2 == 0 ? 1 : 100 + i) + "," + i + "\n")
                                .collect(Collectors.joining()));
        Workspace.Result result = workspace.run("""
                stages:
                  - {name: l, type: read-file, path: ~/l.csv}
                  - {name: r, type: read-file, path: ~/r.csv}
                  - {name: j, type: join, from: [l, r], keys: k, kind: full}
                  - {name: once, type: distinct}
                  - {type: group-by, aggregates: {rows: count(*), pairs: count(v + w), middle: median(w)}}
                  - {type: write-file, path: ~/out.jsonl}
                """, "-Dweir.task.memory=64k");
        assertThat(workspace.lines("out.jsonl")).containsExactly("{'rows':60001,'pairs':40000,'middle':19999.5}");
        assertThat(List.of("j", "once"))
                .allSatisfy(stage -> assertThat(result.report()
                                .at("/stages/" + stage + "/spills")
                                .asLong())
                        .isPositive());
    }

    @ParameterizedTest
    @ValueSource(strings = {"weir.task.memory=8k", "weir.task.memory=8m", "mapreduce.job.reduces=3"})
    void aSortIsRightInAnyMemoryAndForKeysThatShareALongStart(String setting) throws IOException {
        Random random = new Random(6);
        List<String> keys = Stream.generate(() -> "k" + "x".repeat(100 * random.nextInt(5))
                        + Integer.toString(random.nextInt(1 << random.nextInt(20)), 7))
                .limit(6000)
                .toList();
        workspace.write("in.csv", "k\n" + String.join("\n", keys));
        Workspace.Result result = workspace.run(
                "stages: [{type: read-file, path: ~/in.csv}, {name: s, type: sort, by: k}, {type: write-file, path: ~/out.csv}]",
                "-D" + setting);
        assertThat(workspace.lines("out.csv").subList(1, 6001))
                .isEqualTo(keys.stream().sorted().toList());
        assertThat(result.report().at("/stages/s/spills").asLong() > 0).isEqualTo(setting.endsWith("8k"));
    }

    @Test
    void aRecordThatDeriveRejectsHalfwayIsKeptAsItCame() throws IOException {
        workspace.write("in.csv", "a,b\n1,0\n4,2\n6,3\n");
        workspace.run("""
                errors: {type: write-file, path: ~/bad.jsonl}
                stages:
                  - {type: read-file, path: ~/in.csv}
                  - {type: derive, fields: {c: a + 1, a: a / b}}
                  - {type: derive, fields: {a: a + 10, d: 1 / (b - 2)}}
                  - {type: write-file, path: ~/out.jsonl}
                """);
        assertThat(workspace.records("bad.jsonl").stream()
                        .map(reject -> reject.get("record").toString().replace('"', '\'')))
                .containsExactly("{'a':1,'b':0}", "{'a':2,'b':2,'c':5}");
        assertThat(workspace.lines("out.jsonl")).containsExactly("{'a':12,'b':3,'c':7,'d':1}");
    }

    @Test
    void aBroadcastInputThatTurnsOutTooLargeIsShuffledAfterAll() throws IOException {
        workspace.write("l.csv", "k\n" + "1\n".repeat(900));
        workspace.write("r.csv", "k\n1\n");
        Workspace.Result result = workspace.run("""
                stages:
                  - {name: l, type: read-file, path: ~/l.csv}
                  - {name: r, type: read-file, path: ~/r.csv}
                  - {name: wide, type: derive, fields: {pad: "repeat('x', 2000)"}}
                  - {name: j, type: join, from: [l, wide], keys: k}
                  - {type: write-file, path: ~/out.jsonl}
                """, "-Dweir.broadcast.bytes=1000");
        assertThat(result.err()).contains("too large to broadcast");
        assertThat(result.report().get("jobs").asInt()).isEqualTo(1);
        assertThat(result.counts("j")).isEqualTo("901 in, 900 out, 0 errors");
    }

    @Test
    void aJoinsPrefixNamesTheRightFieldsThatClash() throws IOException {
        workspace.write("p.csv", "k,n\n1,2\n");
        workspace.run(
                "stages: [{name: a, type: read-file, path: ~/p.csv}, {type: join, from: [a, a], keys: k, prefix: other_}, {type: write-file, path: ~/joined.csv}]");
        assertThat(workspace.lines("joined.csv")).containsExactly("k,n,other_n", "1,2,2");
    }
}
