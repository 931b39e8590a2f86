package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.fixtures.Workspace;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.lineage.DatasetWrites;
import dev.weir.server.Rest;
import dev.weir.server.Server;
import dev.weir.service.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Schedules that wait for writes. No server runs until the writes are over, so they all wait as they would for a busy reader. */
class DatasetSchedulesTest {
    private static final List<String> ROW = List.of("schedule", "default", "reader", "");

    @TempDir
    Path folder;

    private Workspace workspace;

    @BeforeEach
    void makeTheWorkspace() throws IOException {
        workspace = Rest.withInputs(Commands.workspace(folder));
    }

    private void schedule(String expression) throws IOException {
        Path reader = workspace.pipeline("""
            name: reader
            stages:
              - {type: read-dataset, dataset: daily}
              - {type: derive, fields: {read: "%s"}}
              - {type: write-file, path: ~/log, format: csv, mode: append}
            """.formatted(expression));
        assertThat(workspace.weir("deploy", reader.toString()).status()).isZero();
        assertThat(workspace
                        .weir("schedule", "set", "reader", "--dataset", "daily")
                        .status())
                .isZero();
    }

    private void write(String path, String... options) throws IOException {
        Path writer = workspace.pipeline("""
            name: writer
            stages:
              - {type: read-file, path: ~/in.csv}
              - {type: filter, where: n = 1}
              - {type: derive, fields: {written: "${run:date}"}}
              - {type: select, fields: written}
              - {type: write-file, path: "~/%s", mode: replace, dataset: daily}
            """.formatted(path));
        Workspace.Result result = workspace.weir(Stream.concat(Stream.of("run", writer.toString()), Stream.of(options))
                .toArray(String[]::new));
        assertThat(result.status()).as(result.err()).isZero();
    }

    /** Serves until the reader has run so often, checks that it owes no more, and gives the runs' logical times, oldest first. */
    private List<String> serveUntil(int runs) throws Exception {
        try (Server server = Rest.serve(workspace, Map.of());
                Service service = Rest.service(workspace, Map.of())) {
            Rest rest = new Rest(server.address(), workspace);
            rest.until(Rest.runsOf("reader"), all -> Rest.count(all, "SUCCEEDED") >= runs);
            service.components().ticker().tick();
            JsonNode all = rest.get(Rest.runsOf("reader"));
            assertThat(all).hasSize(runs);
            List<String> times = new ArrayList<>(all.findValuesAsText("run:time"));
            Collections.reverse(times);
            return times;
        }
    }

    private List<String> rows() throws IOException {
        return workspace.lines("log").stream()
                .filter(line -> !line.startsWith("written"))
                .toList();
    }

    @Test
    void eachDayOfABackfillGetsARunThatReadsThatDay() throws Exception {
        write("day-${run:date}.csv", "--at", "2024-05-31");
        schedule("${run:date}");
        write("day-${run:date}.csv", "--from", "2024-06-01", "--to", "2024-06-03");
        assertThat(serveUntil(3)).containsExactly("2024-06-01", "2024-06-02", "2024-06-03");
        assertThat(rows())
                .containsExactlyInAnyOrder("2024-06-01,2024-06-01", "2024-06-02,2024-06-02", "2024-06-03,2024-06-03");
    }

    @Test
    void writesOfOneDayToOnePlaceShareARunIfTheReaderUsesOnlyTheDate() throws Exception {
        schedule("${run:date}");
        for (String time : List.of("2024-06-01T03:00:00Z", "2024-06-01T04:00:00Z", "2024-06-02T03:00:00Z")) {
            write("day-${run:date}.csv", "--at", time);
        }
        assertThat(serveUntil(2)).containsExactly("2024-06-01T04:00:00Z", "2024-06-02T03:00:00Z");
    }

    @Test
    void aReaderThatIgnoresTheTimeReadsOnePlaceOnce() throws Exception {
        schedule("1");
        write("latest.csv", "--from", "2024-06-01", "--to", "2024-06-02");
        assertThat(serveUntil(1)).containsExactly("2024-06-02");
        assertThat(rows()).containsExactly("2024-06-02,1");
    }

    @Test
    void aScheduleOfVersion01RunsOnceForTheWriteThatItHadNotSeen() throws Exception {
        schedule("${run:date}");
        write("latest.csv", "--at", "2024-06-01");
        try (Service service = Rest.service(workspace, Map.of())) {
            service.components().definitions().update(ROW, row -> {
                row.orElseThrow().with("seen", Map.of("daily", " ")).members().remove("handled");
                return row;
            });
        }
        // That version kept no log of writes.
        FileUtils.deleteDirectory(workspace.home().resolve("tables/lineage").toFile());
        assertThat(serveUntil(1)).containsExactly("2024-06-01");
        write("latest.csv", "--at", "2024-06-02");
        assertThat(serveUntil(2)).containsExactly("2024-06-01", "2024-06-02");
    }

    @Test
    void theLogHasEachWriteOnceInTheOrderOfArrival() throws IOException {
        EntityId daily = EntityId.dataset("default", "daily");
        try (Service service = Rest.service(workspace, Map.of())) {
            DatasetWrites log = service.components().catalogs().get().writes();
            for (int second : List.of(5, 9, 5, 2)) {
                log.add(new DatasetWrites.Write(daily, "writer", "run", Instant.ofEpochSecond(second), "", ""));
            }
            assertThat(log.after(daily, 1, 10))
                    .extracting(entry ->
                            entry.number() + ": " + entry.write().ended().getEpochSecond())
                    .containsExactly("2: 9", "3: 2");
        }
    }
}
