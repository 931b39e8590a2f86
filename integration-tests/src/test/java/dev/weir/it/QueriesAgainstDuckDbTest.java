package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Queries give the rows that DuckDB gives. The property {@code weir.test.queries} asks for more seeds than the usual ones. */
class QueriesAgainstDuckDbTest {

    @TempDir
    Path folder;

    private static String[] options(int seed) {
        return new String[] {
            "-Dmapreduce.job.reduces=" + (1 + seed % 3),
            "-Dmapreduce.input.fileinputformat.split.maxsize=" + (seed % 2 == 0 ? "900" : "1m"),
            "-Dweir.batch.rows=" + (seed % 3 == 0 ? 7 : 2048),
            "-Dweir.task.memory=" + (seed % 4 == 1 ? "48k" : "8m"),
            "-Dweir.broadcast.bytes=" + (seed % 4 < 2 ? "0" : "8m")
        };
    }

    /** The file has one query on each line. Where DuckDB spells it differently, that follows an arrow. */
    @Test
    void eachPartOfTheLanguage() throws Exception {
        List<String> queries = IOUtils.resourceToString("/queries.sql", UTF_8)
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("--"))
                .toList();
        new QueryOracle(Commands.workspace(folder), new RandomSql(new Random(1)), 0).compare(queries);
    }

    static IntStream seeds() {
        return IntStream.rangeClosed(
                Integer.getInteger("weir.test.queries.from", 1), Integer.getInteger("weir.test.queries", 4));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomQueries(int seed) throws Exception {
        Random random = new Random(seed);
        RandomSql sql = new RandomSql(random);
        QueryOracle oracle = new QueryOracle(Commands.workspace(folder), sql, 0);
        oracle.compare(
                Stream.generate(() -> new RandomQueries(random, sql).query(1 + seed % 2))
                        .limit(15)
                        .toList(),
                options(seed));
    }

    @Test
    void aLargeTableIsFilteredByTheKeysThatAJoinWillNeed() throws Exception {
        Workspace workspace = Commands.workspace(folder);
        QueryOracle oracle = new QueryOracle(workspace, new RandomSql(new Random(2)), 250_000);
        List<String> queries = List.of(
                "select r.id, (select sum(b) from l where l.a = r.a) from r where s = 'a'",
                "select id from r where t = 'zz' and not exists (select 1 from l where l.a = r.a and l.b > r.b + 100)",
                "select id from l x where a in (select a from r where s = 'a') and b > (select sum(1 / (y.b + 0.5)) from l y where y.a = x.a and y.id = x.id and y.s = 'a')",
                "select r.id, l.id from r left join l on l.b = r.b + 0 and l.a = r.a where r.s = 'ab'",
                "select x.id from l x join r on r.a = x.a where r.s = 'a' and x.b > (select max(y.b) - 50 from l y where y.a = r.a)");
        for (String query : queries) {
            assertThat(workspace
                            .weir(
                                    "explain",
                                    workspace.pipeline(oracle.pipeline(query)).toString())
                            .out())
                    .contains("q: semi join (broadcast join)");
        }
        oracle.compare(queries);
    }

    @Test
    void totalsOfALargeTableNeedNoSort() throws Exception {
        Workspace workspace = Commands.workspace(folder);
        QueryOracle oracle = new QueryOracle(workspace, new RandomSql(new Random(3)), 250_000);
        List<String> queries = List.of(
                "select id, b, sum(b) over (partition by s), count(a) over (partition by s), max(b) over (partition by s) from l",
                "select id, count(*) over (partition by a, s), min(b) over () from l where id > 5",
                "select id, sum(b) over () from l where id + 0 is null",
                "select count(distinct s), count(*), sum(b), min(a), count(b) filter (where a > 1) from l",
                "select count(distinct a) filter (where b > 0) from l",
                "select count(distinct a), count(*), max(b) from l where id is not null and s <> s",
                "select y, sum(b) over (partition by s) from (select s, b, a is null as y from l) x",
                "with w as (select id, s, b from l) select id, sum(b) over (partition by s) from w");
        for (String query : List.of(queries.get(0), queries.get(3))) {
            assertThat(workspace
                            .weir(
                                    "explain",
                                    workspace.pipeline(oracle.pipeline(query)).toString())
                            .out())
                    .contains("q: totals")
                    .doesNotContain("window");
        }
        oracle.compare(queries);
        oracle.compare(queries, options(1));
    }
}
