package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code query} does as a stage and as a command. {@link QueriesAgainstDuckDbTest} checks its rows. */
class QueryStageTest {

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
        workspace.write("a.csv", "id,k,v\n1,x,10\n2,x,0\n3,y,5\n4,,7\n");
        workspace.write("b.csv", "k,w\nx,1\ny,2\ny,3\n");
    }

    private static String pipeline(String sql) {
        return """
                stages:
                  - {name: a, type: read-file, path: ~/a.csv, dataset: raw}
                  - {name: b, type: read-file, path: ~/b.csv}
                  - name: q
                    type: query
                    from: [a, b]
                    sql: |
                      %s
                  - {type: write-file, path: ~/out.csv, mode: replace, dataset: result}
                """.formatted(sql);
    }

    private String validate(String yaml) throws IOException {
        return workspace.weir("validate", workspace.pipeline(yaml).toString()).err();
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void eachRecordCountsOnceAndARejectHasTheStagesNameWhereverItFails(String optimises) throws IOException {
        workspace.write("a.csv", "id,k,v\n1,x,10\n2,x,0\n3,y,5\n4,,7\nbroken\n");
        Workspace.Result result = workspace.run(
                pipeline(
                                "select id, 10 / v as r, (select w from b where b.k = a.k) as w from a where v < (select max(v) from a) or id = 1")
                        + "errors: {type: write-file, path: ~/bad.jsonl}\n",
                "-Dweir.optimize=" + optimises);
        assertThat(result.counts("a")).isEqualTo("5 in, 4 out, 1 errors");
        assertThat(result.counts("q")).isEqualTo("7 in, 2 out, 2 errors");
        assertThat(workspace.records("bad.jsonl"))
                .extracting(reject ->
                        reject.get("stage").asText() + " " + reject.get("code").asText())
                .containsExactlyInAnyOrder("a cells", "q division-by-zero", "q subquery");
    }

    @Test
    void aRejectBeforeAnyJoinHasItsWholeRecordAndCanBeReadFromThePort() throws IOException {
        workspace.run(
                pipeline("select sum(10 / v) from a") + "  - {type: write-file, from: q.errors, path: ~/bad.jsonl}\n");
        assertThat(workspace.records("bad.jsonl"))
                .singleElement()
                .extracting(reject -> reject.get("record").toString())
                .isEqualTo("{\"id\":2,\"k\":\"x\",\"v\":0}");
    }

    @Test
    void aPreviewOfTheStageKeepsWhatReadsItsRejects() throws IOException {
        String yaml = pipeline("select 10 / v from a") + "  - {type: write-file, from: q.errors, path: ~/bad.jsonl}\n";
        Workspace.Result result =
                workspace.weir("preview", workspace.pipeline(yaml).toString(), "--stage", "q");
        assertThat(result.status()).as(result.err()).isZero();
    }

    @Test
    void columnsGetReadableNamesThatDiffer() throws IOException {
        workspace.run(
                pipeline(
                        "select a.k, b.K, sum(v), count(*), 1 + 1, max(w) as k_2 from a join b on a.k = b.k where a.k = 'x' group by all;"));
        assertThat(workspace.lines("out.csv")).containsExactly("k,K_2,sum_v,count,column5,k_2_2", "x,x,10,2,2,1");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            select idd from a, b                                       => 8:14: stage "q" has no field "idd". Did you mean "id"?
            select k from a, b                                         => 8:14: stage "q" has "k" in more than one table. Say which, as in a.k or b.k
            select z.id from a, b                                      => has no table or field "z"
            select 1 from a, bb                                        => 8:24: stage "q" has no table "bb". Did you mean "b"?
            select id, sum(w) from a, b                                => 8:14: stage "q" uses "id" outside an aggregate
            select (select w from b where w = v) from a group by k     => uses "v" outside an aggregate
            select 1 from a, b where sum(v) > 1                        => cannot use the aggregate sum in where
            select v * 1_000 from a, b => a number has "_000" straight after it
            select 10L from a, b => a number has "L" straight after it
            select 1 from a, b limit 1, 2 => Write limit n offset m
            select 1 from a, b where a.k like any ('x') => Weir has no "any"
            select count(distinct v, w) from a, b => Write count(*) over a subquery
            select rank() from a, b                                    => needs over (...) after rank
            select id, k from a union select w from b                  => has 2 columns on one side of union, and 1 on the other
            select k from a union select w from b                      => cannot unite "k" (string) with "w" (long)
            select (select k, w from b) from a                         => needs 1 column from this subquery, which gives 2
            select (select sum(v) from b) from a                       => an aggregate of only an enclosing query's columns
            select distinct a.k from a, b order by id                  => only by what it selects
            select 1 from a asof join b on a.k = b.k                   => needs exactly one of
            with recursive t as (select 1) select * from a, b          => 8:12: stage "q" cannot read its query: Weir has no "recursive"
            select * from a tablesample (1 percent), b                 => Weir has no "tablesample"
            select sum(v) over (rows 1 preceding exclude ties) from a  => Weir has no "exclude"
            select date_format(v, 'y') from a, b                       => Write to_char
            select 1 from a; select 2 from b                           => only one query may stand here
            select 1 from a                                            => warning: stage "q" does not use "b"
            """)
    void aMistakeHasItsPlaceAndItsFix(String sql, String message) throws IOException {
        assertThat(validate(pipeline(sql))).contains(message);
    }

    @Test
    void aQueryPastALimitIsRefusedAndOneNearItRuns() throws IOException {
        IntFunction<String> chain = length -> IntStream.range(1, length)
                .mapToObj(i -> ", t" + i + " as (select v + 1 as v from t" + (i - 1) + ")")
                .collect(Collectors.joining(
                        "", "with t0 as (select v from a, b where id + w = 2)", " select * from t" + (length - 1)));
        workspace.run(pipeline(chain.apply(490)));
        assertThat(workspace.lines("out.csv")).containsExactly("v", "499");
        assertThat(validate(pipeline(chain.apply(600)))).contains("limit of 1000 tables");
        assertThat(validate(pipeline("select " + "(select ".repeat(200) + "1" + ")".repeat(200))))
                .contains("limit of 100 levels");
        assertThat(validate(pipeline("select 1" + ", 1".repeat(70_000)))).contains("limit of 200000 characters");
        assertThat(validate(pipeline("select 1 from a group by cube (" + "v, ".repeat(20) + "v)")))
                .contains("limit of 1024 grouping sets");
        assertThat(validate(pipeline(IntStream.range(0, 60)
                        .mapToObj(i -> ", c" + i + " + c" + i + " as c" + (i + 1))
                        .collect(Collectors.joining("", "select v as c0", " from a, b")))))
                .contains("limit of 100000 parts");
        String nested = "select w from b where w = a.v";
        for (int i = 0; i < 20; i++) {
            nested = "select w from b where w not in (" + nested + ")";
        }
        assertThat(validate(pipeline("select (" + nested + ") from a"))).contains("limit of 5000 selects");
    }

    @Test
    void aProductOfLargeInputsIsAWarning() throws IOException {
        workspace.write("b.csv", "k,w\n" + "x,1234567890\n".repeat(20_000));
        assertThat(validate(pipeline("select count(*) from a, b, b c where b.w < c.w")))
                .contains("tries every pair");
        assertThat(validate(pipeline("select count(*) from a, b, b c where b.w = c.w")))
                .doesNotContain("tries every pair");
    }

    @Test
    void aParameterIsAValueAndNeverSql() throws IOException {
        workspace.run(
                "params: {k: ''}\n"
                        + pipeline("select count(*) as n, current_date - 1 as day from a, b where a.k = ${k}"),
                "-p",
                "k=x' or '1' = '1",
                "--at",
                "2024-03-01");
        assertThat(workspace.lines("out.csv")).containsExactly("n,day", "0,2024-02-29");
    }

    @Test
    void aQueryInAFileHasItsMistakesThereAndAChangeToItIsOtherWork() throws IOException {
        String yaml =
                "stages: [{name: a, type: read-file, path: ~/a.csv}, {type: query, file: ~/top.sql}, {type: write-file, path: ~/out, format: jsonl, mode: append}]";
        workspace.write("top.sql", "\uFEFF-- The top.\r\nselect max(vv) from a;\r\n");
        assertThat(workspace.refusal(2, yaml))
                .contains("top.sql:2:12: stage \"stage2\" has no field \"vv\"", "select max(vv) from a;");
        for (String aggregate : List.of("max", "max", "min")) {
            workspace.write("top.sql", "select " + aggregate + "(v) as v from a");
            workspace.run(yaml, "--at", "2024-01-01");
        }
        assertThat(workspace.lines("out")).containsExactlyInAnyOrder("{'v':10}", "{'v':0}");
    }

    @Test
    void aWhereSparesThePartitionsThatNoUseOfTheTableKeeps() throws IOException {
        for (int day = 1; day <= 3; day++) {
            workspace.write("days/day=" + day + "/part.csv", "v\n" + day + "0\n");
        }
        String yaml =
                "stages: [{name: t, type: read-file, path: ~/days}, {name: q, type: query, sql: '%s'}, {type: filter, where: day > 0}, {type: write-file, path: ~/out.csv, mode: replace}]";
        assertThat(workspace
                        .run(yaml.formatted("select x.day, y.v from t x, t y where x.day = 1 and y.day = 2"))
                        .counts("t"))
                .startsWith("2 in");
        assertThat(workspace.lines("out.csv")).containsExactly("day,v", "1,20");
        workspace.run(yaml.formatted("select day, (select sum(v) from t) as v from t where day = 1"));
        assertThat(workspace.lines("out.csv")).containsExactly("day,v", "1,60");
        workspace.run(yaml.replace("day > 0", "day = 3").formatted("select day + 1 as day, v from t"));
        assertThat(workspace.lines("out.csv")).containsExactly("day,v", "3,20");
    }

    @Test
    void lineageAPreviewAndExplainSeeThroughIt() throws IOException {
        workspace.write("a.csv", "id,k,v\n" + "1,y,5\n".repeat(9000));
        workspace.write("b.csv", "k,w\n" + "z,0\n".repeat(5000) + "y,2\n");
        String yaml = pipeline("select a.k, sum(v * w) as total from a join b using (k) group by 1 order by 1");
        workspace.run(yaml);
        assertThat(workspace.weir("lineage", "result", "--field", "total").out())
                .contains("raw.v")
                .doesNotContain("raw.id");
        String file = workspace.pipeline(yaml).toString();
        assertThat(workspace.weir("preview", file).out()).containsPattern("(?s)q \\(query\\): 101 in, 1 out.*y +1000");
        assertThat(workspace.weir("explain", file).out())
                .contains("q: join (broadcast join)", "q: group 1 (to the shuffle)", "q: sort");
        Workspace.Result recorded = workspace.weir("test", file, "--record", "first");
        assertThat(recorded.status()).as(recorded.err()).isZero();
        assertThat(workspace.weir("test", file).status()).isZero();
        assertThat(workspace
                        .weir(
                                "test",
                                workspace
                                        .pipeline(yaml.replace("v * w", "v + w"))
                                        .toString())
                        .status())
                .isEqualTo(1);
    }

    @Test
    void theCommandsReadPathsAndDatasetsAndKeepARunOnlyIfTheyWrite() throws IOException {
        String a = "'" + workspace.path("a.csv") + "'";
        assertThat(workspace
                        .weir(
                                "query",
                                "select a.k, sum(v) from " + a + " where v > ${least} group by 1 order by 1",
                                "-p",
                                "least=0")
                        .out())
                .isEqualTo("k     sum_v\nx        10\ny         5\nnull      7\n");
        assertThat(workspace
                        .weir("query", "select 1 as one", "--format", "jsonl")
                        .out())
                .isEqualTo("{\"one\":1}\n");
        assertThat(workspace.weir("query", "select idd from " + a).err())
                .startsWith("query.sql:1:8: the query has no field \"idd\"");
        assertThat(workspace.weir("query", "from 'nowhere.csv'").err())
                .startsWith("weir query finds nothing at nowhere.csv")
                .doesNotContain("read-file,");
        assertThat(workspace.weir("runs").out()).doesNotContain("query");
        assertThat(workspace
                        .weir(
                                "query",
                                "from " + a + " where id < 3",
                                "--to",
                                workspace.path("few.parquet").toString())
                        .status())
                .isZero();
        assertThat(workspace.weir("runs").out()).contains("query");
        workspace.run(pipeline("select w from a, b where id = 1"));
        assertThat(workspace
                        .weir("query", "select sum(w) as w from result", "--format", "csv")
                        .out())
                .isEqualTo("w\n6\n");
        assertThat(workspace.weir("head", "raw", "-n", "1").out()).isEqualTo("id  k   v\n 1  x  10\n");
        assertThat(workspace
                        .weir("head", workspace.path("few.parquet").toString(), "--json")
                        .out())
                .hasLineCount(2);
        assertThat(workspace.home().resolve("scratch").toFile().list()).noneMatch(name -> name.startsWith("query"));
    }

    @Test
    void textOfDigitsIsOrderedAsTextOnlyIfItsTypeIsStored() throws IOException {
        workspace.write("streets.jsonl", "{\"number\":\"21\"}\n{\"number\":\"168\"}\n{\"number\":\"9\"}\n");
        workspace.run(
                "stages:\n  - {type: read-file, path: ~/streets.jsonl}\n  - {type: write-file, path: ~/streets.parquet}\n");
        String sorted = """
        stages:
          - {name: streets, type: read-file, path: ~/streets.%s}
          - {type: query, sql: select number from streets order by number}
          - {type: write-file, path: ~/out.jsonl}
        """;

        assertThat(workspace.attempt(sorted.formatted("jsonl")).err()).contains("is text that stands for numbers");
        workspace.run(sorted.formatted("parquet"));
        assertThat(workspace.records("out.jsonl"))
                .extracting(row -> row.get("number").asText())
                .containsExactly("168", "21", "9");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "0"})
    void aRejectAfterAJoinHasAllItsFieldsThoughNoneWasExpected(String divisor) throws IOException {
        workspace.write("a.csv", "id,k,v,note\n1,x,10,first\n2,x," + divisor + ",second\n");
        workspace.write("b.csv", "k,w\nx,1\n");
        Workspace.Result result = workspace.run("""
        stages:
          - {name: a, type: read-file, path: ~/a.csv}
          - {name: b, type: read-file, path: ~/b.csv}
          - {type: join, from: [a, b], keys: [k]}
          - {name: total, type: group-by, aggregates: {sum: sum(10 / v)}}
          - {type: write-file, path: ~/out.jsonl}
        errors: {type: write-file, path: ~/bad.jsonl}
        """, "-Dmapreduce.input.fileinputformat.split.maxsize=20");

        boolean rejects = divisor.equals("0");
        assertThat(result.err().contains("it has rejects, which need all their fields"))
                .isEqualTo(rejects);
        assertThat(workspace.records("out.jsonl"))
                .extracting(Object::toString)
                .containsExactly(rejects ? "{\"sum\":1}" : "{\"sum\":11}");
        assertThat(result.counts("total")).isEqualTo(rejects ? "2 in, 1 out, 1 errors" : "2 in, 1 out, 0 errors");
        if (rejects) {
            assertThat(workspace.records("bad.jsonl"))
                    .extracting(reject -> reject.get("record").toString())
                    .containsExactly("{\"id\":2,\"k\":\"x\",\"v\":0,\"note\":\"second\",\"w\":1}");
        }
    }
}
