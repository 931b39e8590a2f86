package dev.weir.transforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Engine;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The stages' own spellings of what they share with {@code query}. */
class RelationalStagesTest {

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Engine.workspace(folder);
        workspace.write(
                "orders.csv",
                "id,item,day,n\n1,a,2024-01-05,1\n2,a,2024-02-01,3\n3,a,2023-12-31,0\n4,b,2024-02-03,4\n");
        workspace.write("prices.csv", "item,since,price\na,2024-01-01,5\na,2024-02-01,6\n");
    }

    private List<String> joined(String properties, String... options) throws IOException {
        workspace.run("""
                errors: {type: write-file, path: ~/bad.jsonl, mode: replace}
                stages:
                  - {name: orders, type: read-file, path: ~/orders.csv}
                  - {name: prices, type: read-file, path: ~/prices.csv}
                  - {type: join, from: [orders, prices], %s}
                  - {type: write-file, path: ~/out.jsonl, mode: replace}
                """.formatted(properties), options);
        return workspace.records("out.jsonl").stream()
                .map(row -> row.get("id") + (row.has("price") ? ":" + row.get("price") : ""))
                .sorted()
                .toList();
    }

    private List<String> through(String input, String stage, String... options) throws IOException {
        workspace.run(
                "stages: [{type: read-file, path: ~/" + input + "}, " + stage
                        + ", {type: write-file, path: ~/out.jsonl, mode: replace}]",
                options);
        return workspace.lines("out.jsonl");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Dweir.broadcast.bytes=0", "-Dweir.broadcast.bytes=1m"})
    void aJoinTakesAFurtherConditionOrTheLatestRecord(String option) throws IOException {
        assertThat(joined("keys: item, kind: left, where: since <= day", option))
                .containsExactly("1:5", "2:5", "2:6", "3:null", "4:null");
        assertThat(joined("kind: anti, where: since > day", option)).containsExactly("2", "4");
        assertThat(joined("keys: item, kind: left, as-of: {day: since}", option))
                .containsExactly("1:5", "2:6", "3:null", "4:null");
        // A record whose pairs were rejected is not also unmatched.
        assertThat(joined("keys: item, kind: left, where: price / n > 2", option))
                .containsExactly("1:5", "1:6", "2:null", "4:null");
        assertThat(workspace.lines("bad.jsonl"))
                .hasSize(2)
                .allMatch(line -> line.contains("'id':3") && line.contains("'price':"));
    }

    @Test
    void aWindowKeepsItsRunningDefaultBesideFrames() throws IOException {
        assertThat(through("orders.csv", """
                {type: window, order-by: day, fields: {so_far: sum(n), all: sum(n) over (), half: ntile(2),
                 week: "sum(n) over (range between interval '6 days' preceding and current row)"}}, {type: select, fields: [so_far, all, half, week]}"""))
                .containsExactly(
                        "{'so_far':0,'all':8,'half':1,'week':0}",
                        "{'so_far':1,'all':8,'half':1,'week':1}",
                        "{'so_far':4,'all':8,'half':2,'week':3}",
                        "{'so_far':8,'all':8,'half':2,'week':7}");
    }

    @Test
    void aFrameOverAGroupThatDoesNotFitWaitsOnDiskOrFailsWithItsReason() throws IOException {
        workspace.write(
                "many.csv",
                IntStream.range(0, 20_000).mapToObj(Integer::toString).collect(Collectors.joining("\n", "n\n", "\n")));
        String window = "{type: window, order-by: n, fields: {all: sum(n) over (), near: '%s'}}";
        assertThat(through(
                        "many.csv",
                        window.formatted("sum(n) over (rows between 1 preceding and 1 following)"),
                        "-Dweir.task.memory=64k"))
                .hasSize(20_000)
                .contains(
                        "{'n':0,'all':199990000,'near':1}",
                        "{'n':12345,'all':199990000,'near':37035}",
                        "{'n':19999,'all':199990000,'near':39997}");
        assertThat(workspace.refusal(
                        1,
                        "stages: [{type: read-file, path: ~/many.csv}, " + window.formatted("median(n) over ()")
                                + ", {type: write-log}]",
                        "-Dweir.task.memory=64k"))
                .contains("do not fit");
    }

    @Test
    void anEstimateOfDistinctValuesIsCloseAndDoesNotDependOnTheSplits() throws IOException {
        workspace.write(
                "many.csv",
                IntStream.range(0, 100_000)
                        .mapToObj(i -> "v" + i % 60_000)
                        .collect(Collectors.joining("\n", "s\n", "\n")));
        String stage = "{type: group-by, aggregates: {n: approx_count_distinct(s)}}";
        List<String> whole = through("many.csv", stage);
        assertThat(workspace.records("out.jsonl").get(0).get("n").asLong()).isBetween(58_500L, 61_500L);
        assertThat(through("many.csv", stage, "-Dmapreduce.input.fileinputformat.split.maxsize=200k"))
                .isEqualTo(whole);
    }

    @Test
    void unpivotKeepsEachRecordsRowsTogetherAndRefusesTypesThatDoNotMix() throws IOException {
        workspace.write("wide.csv", "shop,jan,feb\na,1,2.5\nb,,4\n");
        assertThat(through("wide.csv", "{type: unpivot, fields: [jan, feb], names-to: month}"))
                .containsExactly(
                        "{'shop':'a','month':'jan','value':1}",
                        "{'shop':'a','month':'feb','value':2.5}",
                        "{'shop':'b','month':'jan','value':null}",
                        "{'shop':'b','month':'feb','value':4}");
        assertThat(
                        workspace.refusal(
                                2,
                                "stages: [{type: read-file, path: ~/wide.csv}, {type: unpivot, fields: [shop, jan]}, {type: write-log}]"))
                .contains("cannot unite");
    }

    @Test
    void explodeKeepsTheEmptyOnRequestAndGivesAMapsEntries() throws IOException {
        workspace.write("in.jsonl", "{\"t\":[5],\"m\":{\"a\":1,\"b\":2}}\n{\"t\":[],\"m\":{}}\n");
        assertThat(through("in.jsonl", "{type: explode, field: t, outer: true}, {type: select, fields: t}"))
                .containsExactly("{'t':5}", "{'t':null}");
        assertThat(through("in.jsonl", "{type: explode, field: m}, {type: select, fields: [m.key, m.value]}"))
                .containsExactly("{'key':'a','value':1}", "{'key':'b','value':2}");
    }
}
