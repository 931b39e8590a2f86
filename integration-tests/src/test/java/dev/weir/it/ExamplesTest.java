package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Programs;
import dev.weir.fixtures.Queries;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each example as its comments say. {@link DocsTest} runs the README's, and {@link RabbitMqTest} the alerts. */
class ExamplesTest {
    /** The rides whose fare is a number. */
    static final String RIDES = "(from read_csv('" + Jars.ROOT
            + "/examples/data/rides.csv', all_varchar = true, ignore_errors = true) where fare is null or try_cast(fare as double) is not null)";

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
    }

    private Workspace.Result run(int status, String example, String... options) throws IOException {
        return run(workspace, status, example, options);
    }

    static Workspace.Result run(Workspace workspace, int status, String example, String... options) throws IOException {
        Path file = workspace.pipeline(Files.readString(Jars.ROOT.resolve("examples/" + example + ".yaml"))
                .replace("examples/", Jars.ROOT + "/examples/"));
        Workspace.Result result = workspace.weir(Stream.concat(
                        example.equals("feed")
                                ? Stream.of("run", file.toString())
                                : Stream.of("run", file.toString(), "-p", "out=" + workspace.path("out")),
                        Stream.of(options))
                .toArray(String[]::new));
        assertThat(result.status()).as(result.err()).isEqualTo(status);
        return result;
    }

    @Test
    void everyExampleHasATest() {
        assertThat(Jars.ROOT.resolve("examples").toFile().list())
                .containsExactlyInAnyOrder(
                        "data",
                        "rides.yaml",
                        "week.yaml",
                        "shop.yaml",
                        "daily.yaml",
                        "visits.yaml",
                        "members.yaml",
                        "mirror.yaml",
                        "feed.yaml",
                        "live.yaml",
                        "alerts.yaml",
                        "scores.yaml",
                        "train.yaml",
                        "predict.yaml",
                        "landing.yaml",
                        "mart.yaml");
    }

    @Test
    void theMartHasTheLateFileAndTheReplayedRow() throws IOException {
        Path landing = Files.createDirectories(workspace.path("out/landing"));
        for (String file : List.of("north.csv", "late.csv")) {
            Files.copy(Jars.ROOT.resolve("examples/data/sales/" + file), landing.resolve(file));
            run(0, "landing");
        }
        Path mended = workspace.write(
                "mended.jsonl",
                String.join("\n", workspace.lines("out/sales-rejects"))
                        .replace("\\'", "")
                        .replace('\'', '"')
                        .replace("\"twelve\"", "\"12\""));
        run(0, "landing", "--replay", mended.toString());
        run(0, "mart");

        assertThat(workspace
                        .weir("query", "select * from '" + workspace.path("out/sales.xlsx") + "'", "--format", "csv")
                        .out())
                .isEqualTo("day,sales,amount\n2024-06-02,1,5.25\n2024-06-03,3,37.00\n2024-06-04,1,8.00\n");
    }

    @Test
    void theDailyLoadTakesEachRideOnce() throws Exception {
        run(0, "shop", "--at", "2024-06-03");
        run(0, "daily");
        run(0, "shop", "--from", "2024-06-04", "--to", "2024-06-05");
        run(0, "daily");
        run(0, "daily");
        String shop = "jdbc:sqlite:" + workspace.path("out/shop.db");
        assertThat(Queries.run(
                        Queries.DUCKDB,
                        "select day, count(*), sum(ride) from '" + workspace.path("out/lake/rides")
                                + "/*/*.parquet' group by 1 order by 1"))
                .hasSize(3)
                .isEqualTo(Queries.run(
                        shop, "select date(started), count(*), sum(ride) from rides group by 1 order by 1"));
        assertThat(Queries.run(shop, "select count(*) from loads")).containsExactly("3");
    }

    @Test
    void theVisitsAreThoseThatDuckDbFinds() throws Exception {
        assertThat(run(0, "visits").err()).contains("log rotated");
        assertThat(Queries.run(
                        Queries.DUCKDB,
                        "select clientip, epoch(began::timestamptz) from read_csv('" + workspace.path("out/visits.csv")
                                + "', all_varchar = true) order by all"))
                .hasSizeGreaterThan(16)
                .isEqualTo(
                        Queries.run(
                                Queries.DUCKDB,
                                "select ip, t from (select split_part(line, ' ', 1) ip, epoch(strptime(regexp_extract(line, '\\[(.*)\\]', 1), '%d/%b/%Y:%H:%M:%S %z')) t"
                                        + " from (select unnest(string_split(content, chr(10))) line from read_text('"
                                        + Jars.ROOT + "/examples/data/access.log')) where line like '192%')"
                                        + " qualify coalesce(t - lag(t) over (partition by ip order by t) > 1800, true) order by all"));
    }

    @Test
    void theDimensionKeepsEachVersionAndItsGateStopsABadExport() throws Exception {
        assertThat(run(1, "members", "--from", "2024-06-03", "--to", "2024-06-05")
                        .err())
                .contains("\"unique\"", "--from 2024-06-05");
        run(0, "members", "--at", "2024-06-04");
        assertThat(Queries.run(
                        Queries.DUCKDB,
                        "from '" + workspace.path("out/members.parquet") + "' order by member, valid_from"))
                .containsExactly(
                        "1|Centre|monthly|2024-06-03|null",
                        "2|Harbour|yearly|2024-06-03|2024-06-04",
                        "2|Riverside|yearly|2024-06-04|null",
                        "3|Centre|monthly|2024-06-03|2024-06-04",
                        "3|Centre|yearly|2024-06-04|null",
                        "4|Hillside|yearly|2024-06-03|null",
                        "5|Harbour|monthly|2024-06-04|null");
    }

    @Test
    void theLiveTotalsCountNoRideTwice() throws Exception {
        String kafka = "kafka=" + Kafka.shared().servers;
        for (int round = 0; round < 2; round++) {
            run(0, "feed", "-p", kafka);
            run(0, "live", "-p", kafka, "--batches", "1");
            assertThat(workspace.lines("out/live/stations.csv").stream().skip(1))
                    .containsExactlyElementsOf(Queries.run(
                            Queries.DUCKDB,
                            "select concat_ws(',', coalesce(station, ''), count(*), sum(fare::decimal(6,2))) from (select distinct * from "
                                    + RIDES + ") group by station order by sum(fare::decimal(6,2)) desc"));
        }
    }

    @Test
    void theScoresAreTheTariffsAndAnExceptionRejectsItsRide() throws Exception {
        Programs.require("Python", Programs.isOnPath("python3"));
        run(0, "scores");
        assertThat(Queries.run(
                        Queries.DUCKDB,
                        "select count(*) > 590, bool_and(expected = 0.5 + 0.125 * (date_diff('second', started, ended) // 60)) from '"
                                + workspace.path("out/scores.csv") + "'"))
                .containsExactly("true|true");
        assertThat(workspace.path("out/unscored.jsonl")).content().contains("ValueError: it ends before it starts");
    }

    @Test
    void theTrainedModelReportsItsMeasuresAndPredictsTheFares() throws Exception {
        Workspace.Result trained = run(0, "train");
        assertThat(trained.out() + trained.err()).containsPattern("Measures of model: mae [0-9.]+, r2 0\\.9");
        run(0, "predict");
        assertThat(Queries.run(
                        Queries.DUCKDB,
                        "select count(*) > 590, corr(fare, expected) > 0.95 from '" + workspace.path("out/fares.csv")
                                + "'"))
                .containsExactly("true|true");
        assertThat(workspace.weir("lineage", "fare-model").out()).contains("rides.csv", "fares.csv");
        String report = run(0, "train", "--json").out();
        assertThat(report).contains("\"measures\":{\"model\":{\"mae\":");
        String id = report.replaceAll("(?s).*\"runId\":\"([^\"]+).*", "$1");
        assertThat(workspace.weir("runs", "show", id).out()).containsPattern("measures of model .*r2");
    }

    @Test
    void theQueryGivesSharesThatAddUpAndAnAverageOfThreeDays() throws Exception {
        run(0, "week");
        assertThat(
                        Queries.run(
                                Queries.DUCKDB,
                                "create view week as from '" + workspace.path("out/week.csv") + "'",
                                "select count(*), sum(takings)::decimal(9,2) = (select sum(fare::decimal(9,2)) from "
                                        + RIDES + " join '" + Jars.ROOT
                                        + "/examples/data/stations.jsonl' s on s.id = unnamed_subquery.station::int),"
                                        + " round(sum(percent_of_day) / count(distinct day)), bool_and(abs(three_days - mean) < 0.006)"
                                        + " from (select *, avg(takings) over (partition by district order by day rows 2 preceding) as mean from week)"))
                .containsExactly("29|true|100.0|true");
    }

    @Test
    void theMirrorFollowsNewChangedAndCancelledRides() throws Exception {
        String shop = "jdbc:sqlite:" + workspace.path("out/shop.db");
        run(0, "shop", "--at", "2024-06-03");
        run(0, "mirror");
        run(0, "shop", "--at", "2024-06-04");
        List<String> first = Queries.run(shop, "select ride from rides where fare is not null order by ride limit 2");
        Queries.run(
                shop,
                "update rides set started = replace(started, '2024-06-03', '2024-06-09'), fare = iif(ride = "
                        + first.get(0) + ", null, fare) where ride in (" + String.join(",", first) + ")");
        run(0, "mirror");
        assertThat(
                        new TableFixture(workspace, "path: ~/out/lake/mirror", List.of())
                                .rows(
                                        "",
                                        "{type: derive, fields: {day: cast(started as date)}}, {type: select, fields: [ride, day]}, "))
                .contains(first.get(1) + ",2024-06-09")
                .containsExactlyInAnyOrderElementsOf(
                        Queries.run(shop, "select ride || ',' || date(started) from rides where fare is not null"));
    }
}
