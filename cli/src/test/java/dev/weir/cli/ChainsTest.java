package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.weir.fixtures.Workspace;
import dev.weir.metadata.entity.Document;
import dev.weir.server.Rest;
import dev.weir.service.Service;
import dev.weir.service.schedule.FileWatch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Backfills of deployed apps, and schedules that wait, catch up and have deadlines. */
class ChainsTest extends ServedWithCommands {
    private static final String DAILY =
            "stages: [{type: read-file, path: '~/in-${run:date}.csv'}, {type: write-file, path: ~/out, format: csv, mode: append}]";
    private static final String RUNS = Rest.runsOf("job");

    private void change(Consumer<Document> change) throws IOException {
        try (Service service = Rest.service(workspace, Map.of())) {
            service.components().definitions().update(List.of("schedule", "default", "job", ""), row -> {
                row.ifPresent(change);
                return row;
            });
        }
    }

    private List<String> timesOf(int runs) throws Exception {
        return rest.until(RUNS, all -> Rest.count(all, "SUCCEEDED") == runs).findValuesAsText("run:time");
    }

    @Test
    void aBackfillGoesPastAFailedDayWhichIsThenRunAgain() throws Exception {
        workspace.write("in-2024-01-01.csv", "n\n1\n");
        workspace.write("in-2024-01-03.csv", "n\n3\n");
        rest.put("apps/job", DAILY);
        Workspace.Result first = workspace.weir("start", "job", "--from", "2024-01-01", "--to", "2024-01-03");
        String backfill = "apps/job/backfills/"
                + rest.get("apps/job/backfills").at("/0/id").asText();

        assertThat(first.status()).isOne();
        assertThat(rest.get(backfill).findValuesAsText("status")).containsExactly("SUCCEEDED", "FAILED", "SUCCEEDED");
        workspace.write("in-2024-01-02.csv", "n\n2\n");
        rest.post(backfill + "/retry", "");
        assertThat(rest.until(backfill, state -> !state.get("queued").asBoolean())
                        .findValuesAsText("status"))
                .containsOnly("SUCCEEDED");

        String again = "apps/job/backfills/"
                + rest.post("apps/job/backfills", "{'from': '2024-01-02', 'to': '2024-01-03'}")
                        .get("id")
                        .asText();
        assertThat(rest.until(again, state -> !state.get("queued").asBoolean()).findValuesAsText("status"))
                .containsExactly("SUCCEEDED", "SUCCEEDED");
        assertThat(workspace.lines("out"))
                .filteredOn(line -> !line.equals("n"))
                .containsExactlyInAnyOrder("1", "2", "3");
        assertThat(weir("backfills", "list", "job")).contains("3 succeeded", "2 succeeded");
        assertThat(rest.refusal(400, "POST", "apps/job/backfills", "{'from': '2024-01-02', 'to': '2024-01-01'}"))
                .contains("earlier day first");
    }

    @Test
    void aMartRunsForEachDayThatAllItsInputsHave() throws Exception {
        for (String name : List.of("a", "b")) {
            rest.put(
                    "apps/" + name,
                    "stages: [{type: read-file, path: ~/in.csv}, {type: write-file, path: '~/" + name
                            + "-${run:date}.csv', dataset: " + name + "}]");
        }
        rest.put(
                "apps/job",
                "stages: [{type: read-dataset, dataset: a}, {type: write-file, path: '~/mart-${run:date - 1}.csv'}]");
        weir("schedule", "set", "job", "--dataset", "a", "--dataset", "b", "--all");
        weir("start", "a", "--at", "2024-06-02T01:00");
        weir("start", "b", "--at", "2024-06-03T02:00");

        assertThat(rest.until(
                                "apps/job/schedule",
                                schedule -> schedule.path("waiting").size() == 2)
                        .get("waiting")
                        .toString())
                .isEqualTo("{\"2024-06-02\":[\"b\"],\"2024-06-03\":[\"a\"]}");
        assertThat(rest.get(RUNS)).isEmpty();
        weir("start", "b", "--at", "2024-06-02T02:00");
        assertThat(timesOf(1)).singleElement().asString().startsWith("2024-06-02");
        assertThat(workspace.path("mart-2024-06-01.csv")).exists();
    }

    @Test
    void missedTicksAreCaughtUpInOrderEachOnceItsFileHasCome() throws Exception {
        serve(Map.of(FileWatch.PERIOD, "50ms"));
        int year = LocalDate.now(ZoneOffset.UTC).getYear();
        workspace.write("in-" + year + "-01-01.csv", "n\n3\n");
        workspace.write("in-" + (year - 2) + "-01-01.csv", "n\n1\n");
        rest.put("apps/job", DAILY);
        rest.put("apps/job/schedule", "{'cron': '@yearly', 'catchUp': true, 'files': '~/in-${run:date}.csv'}");
        change(row ->
                row.with("next", Instant.parse((year - 2) + "-01-01T00:00:00Z").toEpochMilli()));

        assertThat(timesOf(1)).containsExactly((year - 2) + "-01-01T00:00:00Z");
        workspace.write("in-" + (year - 1) + "-01-01.csv", "n\n2\n");
        assertThat(timesOf(3))
                .extracting(time -> Integer.parseInt(time.substring(0, 4)))
                .containsExactly(year, year - 1, year - 2);
    }

    @Test
    void filesStartARunAndADeadlineWithNoneIsANotice() throws Exception {
        serve(Map.of(FileWatch.PERIOD, "50ms"));
        BlockingQueue<String> notices = new LinkedBlockingQueue<>();
        HttpServer hook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        hook.createContext("/", exchange -> {
            notices.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        hook.start();
        try {
            Files.createDirectories(workspace.path("landing"));
            rest.put(
                    "apps/job",
                    "notify: {webhook: 'http://127.0.0.1:" + hook.getAddress().getPort()
                            + "/to${env:HOME}', on: [late]}\n"
                            + "stages: [{type: read-file, path: ~/landing, mark: ~/mark}, {type: write-file, path: ~/out, format: csv, mode: append}]");
            weir("schedule", "set", "job", "--files", workspace.path("landing").toString(), "--deadline", "0 0 1 1 *");
            workspace.write("landing/a.csv", "n\n1\n");
            timesOf(1);
            for (long deadline = 1; deadline <= 2; deadline++) {
                long time = deadline * 1000;
                change(row -> row.with("deadlineAt", time));
                assertThat(notices.poll(deadline == 1 ? 2 : 60, TimeUnit.SECONDS))
                        .matches(notice -> time == 1000
                                ? notice == null
                                : notice.contains("No run has come by the deadline of 1970-01-01T00:00:02Z"));
            }
        } finally {
            hook.stop(0);
        }
    }
}
