package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.cli.ServedWithCommands;
import dev.weir.server.Rest;
import dev.weir.server.Server;
import dev.weir.service.Service;
import dev.weir.service.runs.Dispatcher;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulesTest extends ServedWithCommands {
    private static final String RUNS = Rest.runsOf("pick");

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void twoServersFireEachTickOnceAndRunsNeverOverlap(boolean onHBase) throws Exception {
        Map<String, String> store = onHBase ? HBase.properties("service_") : Map.of();
        serve(store);
        try (Server second = Rest.serve(workspace, store)) {
            Rest other = new Rest(second.address(), workspace);
            rest.put("apps/pick", Rest.PICK);
            other.put("apps/pick/schedule", "{'every': '1s', 'params': {'least': 2}}");
            assertThat(rest.get("apps/pick/metadata/properties").get("schedule").asText())
                    .isEqualTo("every 1s");
            rest.until(RUNS, runs -> Rest.count(runs, "SUCCEEDED") >= 3);
            rest.call(200, "DELETE", "apps/pick/schedule", "");
            String preview = rest.post(
                            "previews", "{'pipeline': 'stages: [{name: in, type: read-file, path: ~/in.csv}]'}")
                    .get("previewId")
                    .asText();
            other.ended("previews/" + preview + "/status", "COMPLETED");
            assertThat(other.get("previews/" + preview + "/data").at("/in/outputData"))
                    .hasSize(3);
        }
        JsonNode runs = rest.until(RUNS, all -> Rest.count(all, "PENDING") + Rest.count(all, "RUNNING") == 0);
        assertThat(Rest.count(runs, "FAILED")).isZero();
        assertThat(runs.findValuesAsText("run:time")).doesNotHaveDuplicates();
        for (int i = 1; i < runs.size(); i++) {
            assertThat(Instant.parse(runs.get(i).get("ended").asText()))
                    .isBeforeOrEqualTo(runs.get(i - 1).get("created").asText());
        }
        assertThat(workspace.lines("out").stream().filter("c,3"::equals)).hasSize((int) Rest.count(runs, "SUCCEEDED"));
    }

    @Test
    void missedTicksCollapseIntoOneRunAtTheLastOnesTime() throws Exception {
        rest.put("apps/pick", Rest.PICK + "settings: {zone: Asia/Tokyo}");
        assertThat(weir("schedule", "set", "pick", "--cron", "0 0 1 1 *")).contains("Asia/Tokyo", "-12-31T15:00:00Z");
        try (Service service = Rest.service(workspace, Map.of())) {
            service.components()
                    .definitions()
                    .update(
                            List.of("schedule", "default", "pick", ""),
                            row -> row.map(schedule -> schedule.with("next", 0L)));
        }
        JsonNode runs = rest.until(RUNS, all -> Rest.count(all, "SUCCEEDED") > 0);
        ZoneId tokyo = ZoneId.of("Asia/Tokyo");
        assertThat(runs.findValuesAsText("run:time"))
                .containsExactly(LocalDate.now(tokyo)
                        .withDayOfYear(1)
                        .atStartOfDay(tokyo)
                        .toInstant()
                        .toString());
        assertThat(Instant.parse(rest.get("apps/pick/schedule").get("next").asText()))
                .isInTheFuture();
    }

    @Test
    void aWriteToADatasetStartsItsReaderButNotItsOwn() throws Exception {
        rest.put(
                "apps/pick",
                Rest.PICK
                        .replace("type: read-file, path: ~/in.csv", "type: read-dataset, dataset: letters")
                        .replace("format: csv", "format: csv, dataset: picked"));
        rest.put("apps/pick/instances/high", "{'params': {'least': 2}}");
        weir("schedule", "set", "pick", "high", "--dataset", "letters", "--dataset", "picked");
        for (int writes = 1; writes <= 2; writes++) {
            workspace.run(
                    "stages: [{type: read-file, path: ~/in.csv}, {type: write-file, path: ~/letters.csv, mode: replace, dataset: letters}]");
            long wanted = writes;
            rest.until(RUNS + "?instance=high", runs -> Rest.count(runs, "SUCCEEDED") == wanted);
        }
        try (Service service = Rest.service(workspace, Map.of())) {
            service.components().ticker().tick();
        }
        assertThat(rest.get(RUNS)).hasSize(2);
    }

    @Test
    void unschedulingCancelsWhatWaitsAndCanStopWhatRuns() throws Exception {
        serve(Map.of(Dispatcher.AT_ONCE, "1"));
        for (String app : List.of("endless", "pick")) {
            rest.put("apps/" + app, app.equals("pick") ? Rest.PICK : Rest.ENDLESS);
            rest.put("apps/" + app + "/schedule", "{'every': '1s'}");
            rest.until(Rest.runsOf(app), runs -> Rest.count(runs, app.equals("pick") ? "PENDING" : "RUNNING") == 1);
        }
        assertThat(rest.call(200, "DELETE", "apps/pick/schedule", "").findValuesAsText("status"))
                .containsExactly("KILLED");
        assertThat(rest.call(200, "DELETE", "apps/endless/schedule", "")).isEmpty();
        weir("schedule", "delete", "endless", "--stop");
        assertThat(rest.until("runs", runs -> Rest.count(runs, "KILLED") == 2)).hasSize(2);
        rest.call(404, "GET", "apps/pick/schedule", "");
    }

    @Test
    void aWrongScheduleIsRefused() throws Exception {
        rest.put("apps/pick", Rest.PICK);
        for (String wrong : List.of(
                "{}",
                "{'every': '10ms'}",
                "{'every': 5}",
                "{'cron': '0 0 30 2 *'}",
                "{'cron': '* * * * *', 'zone': 'Paris'}",
                "{'cron': '* * * * *', 'every': '1s'}",
                "{'every': '1s', 'params': {'x': 1}}",
                "{'evry': '1s'}")) {
            rest.call(400, "PUT", "apps/pick/schedule", wrong);
        }
        rest.call(404, "PUT", "apps/none/schedule", "{'every': '1s'}");
        rest.call(404, "PUT", "apps/pick/instances/none/schedule", "{'every': '1s'}");
    }

    @Test
    void twoAppsThatWaitForEachOtherComeToRest() throws Exception {
        for (String app : List.of("ping", "pong")) {
            rest.put(
                    "apps/" + app,
                    Rest.PICK.replace("~/out", "~/" + app).replace("format: csv", "format: csv, dataset: " + app));
            assertThat(rest.put(
                                    "apps/" + app + "/schedule",
                                    "{'datasets': '" + (app.equals("ping") ? "pong" : "ping") + "'}")
                            .get("warnings"))
                    .hasSize(1);
        }
        rest.start("ping", "");
        rest.until("runs", runs -> Rest.count(runs, "SUCCEEDED") == 2);
        try (Service service = Rest.service(workspace, Map.of())) {
            service.components().ticker().tick();
        }
        assertThat(rest.get("runs").findValuesAsText("app")).containsExactly("pong", "ping");
    }
}
