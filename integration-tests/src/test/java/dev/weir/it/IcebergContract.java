package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an Iceberg table does wherever it is kept. */
abstract class IcebergContract {
    static final String MERGE =
            "mode: merge, keys: [id], order-by: [seq desc], delete-where: \"op = 'D'\", omit: [seq, op]";

    Workspace workspace;
    TableFixture table;

    /** One that does not exist yet. */
    abstract TableFixture newTable(Workspace in) throws Exception;

    @BeforeEach
    void makeTheTable(@TempDir Path folder) throws Exception {
        workspace = Commands.workspace(folder);
        table = newTable(workspace);
    }

    @Test
    void eachModeDoesWhatItSays() throws IOException {
        table.load("id,k|1,a|2,b|3,", "partition-by: [k]");
        assertThat(table.refusal("id,k|4,a", "mode: fail")).contains("already exists");
        table.load("id,k|4,a", "mode: append");
        assertThat(table.rows()).containsExactly("1,a", "2,b", "3,", "4,a");
        table.load("id,k|5,a|6,c", "mode: replace-partitions");
        assertThat(table.rows()).containsExactly("2,b", "3,", "5,a", "6,c");
        table.load("id,k|7,a", "mode: replace, replace-where: \"k < 'c'\"");
        assertThat(table.rows()).containsExactly("3,", "6,c", "7,a");
        table.load("id,k|8,z", "mode: replace");
        assertThat(table.rows()).containsExactly("8,z");
    }

    @Test
    void aMergeUpdatesMovesAddsAndDeletes() throws IOException {
        table.load("id,k,seq,op|1,a,1,I|2,a,2,I|3,b,3,I|4,b,4,I", MERGE + ", partition-by: [k]");
        Workspace.Result merged = table.load(
                "id,k,seq,op|1,c,6,U|1,a,5,U|4,,7,D|9,,8,D|5,a,9,I|5,a,9,I", MERGE, "-Dmapreduce.job.reduces=2");
        assertThat(table.rows()).containsExactly("1,c", "2,a", "3,b", "5,a");
        assertThat(merged.counts("out")).isEqualTo("6 in, 4 out, 0 errors");
    }

    @Test
    void anotherWritersCommitIsKeptOrFailsTheRun() throws IOException {
        table.load("id,k|1,a|2,b", "partition-by: [k]");
        assertThat(table.loadAround("id,k|3,a", "mode: append", () -> table.load("id,k|4,a", "mode: append"))
                        .failure())
                .isEmpty();
        assertThat(table.loadAround(
                                "id,k|5,b",
                                "mode: replace, replace-where: \"k = 'b'\"",
                                () -> table.load("id,k|6,c", "mode: append"))
                        .failure())
                .isEmpty();
        assertThat(table.rows()).containsExactly("1,a", "3,a", "4,a", "5,b", "6,c");
        int id = 6;
        for (String mode : List.of(
                "mode: replace",
                "mode: replace-partitions",
                "mode: merge, keys: id",
                "mode: replace, replace-where: \"k = 'a'\"")) {
            String theirs = "id,k|" + ++id + ",a";
            assertThat(table.loadAround("id,k|1,a", mode, () -> table.load(theirs, "mode: append"))
                            .failure())
                    .as(mode)
                    .contains("another writer has changed it", "Nothing was written");
        }
        assertThat(table.rows()).containsExactly("1,a", "10,a", "3,a", "4,a", "5,b", "6,c", "7,a", "8,a", "9,a");
    }

    @Test
    void twoWritersThatAddDifferentColumnsDoNotShareAnId() throws IOException {
        table.load("id|1", "mode: append");
        assertThat(table.loadAround("id,mine|2,x", "mode: append", () -> table.load("id,theirs|3,y", "mode: append"))
                        .failure())
                .contains("cannot commit");
        assertThat(table.rows()).containsExactly("1,", "3,y");
    }

    @Test
    void writersThatRaceLoseNoRow() throws Exception {
        List<CompletableFuture<Workspace.Result>> runs = new ArrayList<>();
        for (int writer = 0; writer < 4; writer++) {
            Path file = workspace.write(
                    "writer" + writer + ".yaml",
                    table.loading("id|" + writer, "mode: append").replace("~/", workspace.path("") + "/"));
            runs.add(CompletableFuture.supplyAsync(
                    () -> workspace.weir(Stream.concat(Stream.of("run", file.toString()), table.options().stream())
                            .toArray(String[]::new)),
                    work -> new Thread(work).start()));
        }
        assertThat(runs.stream().map(CompletableFuture::join))
                .allSatisfy(
                        result -> assertThat(result.status()).as(result.err()).isZero());
        assertThat(table.rows()).containsExactly("0", "1", "2", "3");
    }

    @Test
    void nestedValuesAndTimesComeBack() throws IOException {
        String record =
                "{\"at\":\"2024-06-01T10:00:00.000001Z\",\"tags\":[\"a\",null],\"who\":{\"id\":1,\"seen\":[{\"n\":2.50}]},\"counts\":{\"k\":3}}\n";
        workspace.write("in.jsonl", record);
        workspace.run(
                "stages: [{type: read-file, path: ~/in.jsonl, schema: {at: timestamptz, counts: 'map<long>'}}, {type: write-table, "
                        + table.address() + "}]",
                table.with());
        workspace.run(table.reading("", "").replace("rows.csv", "rows.jsonl"), table.with());
        assertThat(workspace.path("rows.jsonl")).hasContent(record);
    }
}
