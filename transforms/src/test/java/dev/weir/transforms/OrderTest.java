package dev.weir.transforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Engine;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sorts, limits and windows give the same records whatever is left unread, and however the work is cut up. */
class OrderTest {
    private static final String SPLITS = "-Dmapreduce.input.fileinputformat.split.maxsize=3000";
    private static final String REPLANNED = "Planning again";
    private static final int ROWS = 600;

    private final List<Row> rows = new ArrayList<>();
    private Workspace workspace;

    /** Most fields have few values, so that ties reach the last of them. */
    private record Row(int k, int a, int b, int hidden, int shown, int id) {
        static final Comparator<Row> TIES = Comparator.comparing(Row::k)
                .thenComparing(Row::a)
                .thenComparing(Row::b)
                .thenComparing(Row::hidden)
                .thenComparing(Row::shown)
                .thenComparing(Row::id);
    }

    @BeforeEach
    void writeInput(@TempDir Path folder) throws IOException {
        workspace = Engine.workspace(folder);
        Random random = new Random(1);
        StringBuilder csv = new StringBuilder("k,a,b,hidden,shown,id\n");
        for (int id = 0; id < ROWS; id++) {
            Row row = new Row(
                    random.nextInt(5),
                    random.nextInt(2),
                    random.nextInt(2),
                    random.nextInt(300),
                    random.nextInt(9),
                    id);
            rows.add(row);
            csv.append("%d,%d,%d,%d,%d,%d\n".formatted(row.k, row.a, row.b, row.hidden, row.shown, row.id));
        }
        workspace.write("in.csv", csv.toString());
    }

    private Workspace.Result run(String stages, String... options) throws IOException {
        return workspace.run(
                "errors: {type: write-file, path: ~/bad.jsonl, mode: replace}\n"
                        + "stages: [{type: read-file, path: ~/in.csv}, " + stages
                        + ", {type: write-file, path: ~/out.csv, mode: replace}]",
                options);
    }

    private List<String> output() throws IOException {
        return workspace.lines("out.csv").stream().skip(1).toList();
    }

    @ParameterizedTest
    @CsvSource({"1, 2048, 1000000", "17, 7, 1000000", "17, 1, 1000000", "40, 64, 3000", "1000, 2048, 1000000"})
    void aSortThatOnlyALimitReadsIsOneJobWithTheSameCounts(int limit, int batchRows, int memory) throws IOException {
        String stages = "{name: sorted, type: sort, by: [k desc]}, {name: head, type: limit, rows: " + limit
                + "}, {type: select, fields: [id]}";
        Workspace.Result result = run(stages, SPLITS, "-Dweir.batch.rows=" + batchRows, "-Dweir.task.memory=" + memory);

        assertThat(output())
                .isEqualTo(rows.stream()
                        .sorted(Comparator.comparing(Row::k).reversed().thenComparing(Row.TIES))
                        .limit(limit)
                        .map(row -> "" + row.id)
                        .toList());
        assertThat(result.counts("sorted")).isEqualTo("600 in, 600 out, 0 errors");
        assertThat(result.counts("head")).isEqualTo("600 in, " + Math.min(limit, ROWS) + " out, 0 errors");
        assertThat(result.report().get("jobs").asInt()).isEqualTo(1);
    }

    @Test
    void theLastRecordsOfOrderedInputComeFirst() throws IOException {
        run(
                "{type: sort, by: [id desc]}, {type: limit, rows: 3}, {type: select, fields: [id]}",
                "-Dweir.batch.rows=50");
        assertThat(output()).containsExactly("599", "598", "597");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Dmapreduce.job.reduces=3", "-Dweir.task.memory=3000", "-Dweir.optimize=false"})
    void aDedupThatKeepsEveryFieldBreaksTiesOnThemInOnePlan(String option) throws IOException {
        Workspace.Result result =
                run("{type: dedup, keys: [shown], order-by: [a desc]}, {type: sort, by: [shown]}", SPLITS, option);

        assertThat(result.err()).doesNotContain(REPLANNED);
        assertThat(output())
                .isEqualTo(IntStream.range(0, 9)
                        .mapToObj(shown -> rows.stream()
                                .filter(row -> row.shown == shown)
                                .min(Comparator.comparing(Row::a).reversed().thenComparing(Row.TIES))
                                .orElseThrow())
                        .map(row -> "%d,%d,%d,%d,%d,%d".formatted(row.k, row.a, row.b, row.hidden, row.shown, row.id))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Dmapreduce.job.reduces=3", "-Dweir.task.memory=3000"})
    void aFieldThatNobodyReadsStillBreaksTies(String option) throws IOException {
        Workspace.Result result = run("{type: sort, by: [k]}, {type: select, fields: [a, b, shown]}", SPLITS, option);

        assertThat(result.err()).contains(REPLANNED);
        assertThat(output())
                .isEqualTo(rows.stream()
                        .sorted(Row.TIES)
                        .map(row -> row.a + "," + row.b + "," + row.shown)
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{type: sort, by: [k, id]}, {type: select, fields: [shown]}",
                "{type: sort, by: [shown]}, {type: select, fields: [shown]}",
                "{type: window, keys: [k], order-by: [id], fields: {n: sum(shown)}}, {type: select, fields: [id, n]}",
                "{type: window, keys: [k], order-by: [shown], fields: {n: rank()}}, {type: select, fields: [id, n]}"
            })
    void whereNoTieMattersTheFirstPlanHolds(String stages) throws IOException {
        run(stages, "-Dweir.optimize=false");
        List<String> plain = output();

        assertThat(run(stages, SPLITS).err()).doesNotContain(REPLANNED);
        assertThat(output()).hasSize(ROWS).containsExactlyInAnyOrderElementsOf(plain);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 2048})
    void aRejectedRecordHasNoPlaceInItsWindowAndKeepsAllItsFields(int batchRows) throws IOException {
        run(
                "{type: window, keys: [k], order-by: [id], fields: {n: row_number(), r: dense_rank(), s: sum(2520 % shown + shown),"
                        + " before: \"lag(id, 3, -1)\", after: \"lead(id, 2, -1)\", c: count(*) filter (where a = 1)}},"
                        + " {type: select, fields: [id, n, r, s, before, after, c]}",
                SPLITS, "-Dweir.batch.rows=" + batchRows);

        List<String> expected = new ArrayList<>();
        for (List<Row> group : rows.stream()
                .filter(row -> row.shown != 0)
                .collect(Collectors.groupingBy(Row::k, TreeMap::new, Collectors.toList()))
                .values()) {
            for (int i = 0, sum = 0, count = 0; i < group.size(); i++) {
                sum += group.get(i).shown;
                count += group.get(i).a;
                expected.add("%d,%d,%d,%d,%d,%d,%d"
                        .formatted(
                                group.get(i).id,
                                i + 1,
                                i + 1,
                                sum,
                                i < 3 ? -1 : group.get(i - 3).id,
                                i + 2 >= group.size() ? -1 : group.get(i + 2).id,
                                count));
            }
        }
        assertThat(output()).isEqualTo(expected);
        assertThat(workspace.records("bad.jsonl"))
                .extracting(reject -> reject.at("/record/hidden").asInt(-1))
                .isEqualTo(rows.stream()
                        .filter(row -> row.shown == 0)
                        .sorted(Comparator.comparing(Row::k))
                        .map(Row::hidden)
                        .toList());
    }

    @Test
    void aWindowGivesNullForAnAbsentFieldAndLeavesItAbsent() throws IOException {
        workspace.write("in.jsonl", "{\"id\":1}\n{\"id\":2,\"x\":{\"y\":1}}\n");
        workspace.run(
                "stages: [{type: read-file, path: ~/in.jsonl}, {type: window, order-by: [id], fields: {same: x, before: lag(x)}},"
                        + " {type: write-file, path: ~/out.jsonl}]");
        assertThat(workspace.lines("out.jsonl"))
                .containsExactly(
                        "{'id':1,'same':null,'before':null}", "{'id':2,'x':{'y':1},'same':{'y':1},'before':null}");
    }

    @Test
    void aRunningSumKeepsItsScaleAndOutgrowsALong() throws IOException {
        workspace.write(
                "in.csv",
                "k,id,x\n1,1,\n1,2,2\n1,3,2.50\n1,4,1\n2,5,900000000000000000\n2,6,900000000000000000\n2,7,0.5\n3,8,7\n");
        run(
                "{type: window, keys: [k], order-by: [id], fields: {s: sum(x)}}, {type: select, fields: [id, s]}",
                "-Dweir.batch.rows=3");
        assertThat(output())
                .containsExactly(
                        "1,",
                        "2,2",
                        "3,4.50",
                        "4,5.50",
                        "5,900000000000000000",
                        "6,1800000000000000000",
                        "7,1800000000000000000.5",
                        "8,7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {type: sort, by: [x, id]}                                | 8 6 2 3 9 7 4 5 1 0
            {type: sort, by: [x desc, id]}                           | 1 5 4 7 9 2 3 6 8 0
            {type: sort, by: [x desc, id]}, {type: limit, rows: 6}   | 1 5 4 7 9 2
            {type: window, keys: [x], order-by: [id], fields: {n: row_number()}}, {type: filter, where: n = 2} | 3
            """)
    void doublesAreInOrderWithTheZerosEqualAndNanAboveAll(String stages, String ids) throws IOException {
        workspace.write(
                "in.csv", "id,x\n0,\n1,NaN\n2,0.0\n3,-0.0\n4,2.5\n5,Infinity\n6,-1e-300\n7,0.1\n8,-7\n9,4.9e-324\n");
        run(
                "{type: derive, fields: {x: cast(x as double)}}, " + stages + ", {type: select, fields: [id]}",
                "-Dweir.batch.rows=3");
        assertThat(output()).containsExactly(ids.split(" "));
    }
}
