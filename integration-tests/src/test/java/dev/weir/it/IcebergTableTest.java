package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables at a path on the local disk. */
class IcebergTableTest extends IcebergContract {
    @Override
    TableFixture newTable(Workspace in) {
        return new TableFixture(in, "path: ~/t", List.of());
    }

    private String command(String... arguments) {
        Workspace.Result result = workspace.weir(Stream.concat(
                        Stream.of("table", arguments[0], workspace.path("t").toString()),
                        Stream.of(arguments).skip(1))
                .toArray(String[]::new));
        assertThat(result.status()).as(result.err()).isZero();
        return result.out();
    }

    private List<JsonNode> history() throws IOException {
        return StreamSupport.stream(
                        new ObjectMapper()
                                .readTree(command("history", "--json"))
                                .spliterator(),
                        false)
                .toList();
    }

    private List<Path> dataFiles() throws IOException {
        try (Stream<Path> files = Files.walk(workspace.path("t/data"))) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRUE,new", "true,new|FALSE,new", "2024-01-01 10:00,new", "1.5e-3,new", "7,new|NA,new"})
    void aGuessedTypeDoesNotChangeTheTextOfAKey(String changes) throws IOException {
        table.load("id,v|abc,old|TRUE,old|NA,old", "mode: append");

        table.load("id,v|" + changes, "mode: merge, keys: id");

        assertThat(table.rows())
                .filteredOn(row -> row.endsWith(",new"))
                .containsExactlyInAnyOrder(changes.split("\\|", -1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{type: read-file, path: ~/late.csv}, {type: rename, fields: {n: id}}",
                "{name: a, type: read-file, path: ~/late.csv}, {type: query, sql: 'select n as id from a union all select n from a where false'}",
                "{type: read-file, path: ~/late.csv, format: text}, {type: filter, where: line <> 'n'}, {type: parse-csv, field: line, columns: [id]}, {type: select, fields: [id]}"
            })
    void aNullWordPastTheSampleStaysTextInAColumnOfText(String stages) throws IOException {
        table.load("id|abc", "mode: append");
        workspace.write("late.csv", "n\n" + "7\n".repeat(20_000) + "NA\n");
        workspace.run("stages: [" + stages + ", {type: write-table, " + table.address() + ", mode: append}]");

        assertThat(table.rows()).hasSize(20_002).containsOnly("abc", "7", "NA");
    }

    @Test
    void plainNumbersAndDatesJoinAColumnOfText() throws IOException {
        table.load("id,v|abc,old|7,old", "mode: append");
        table.load("id,v|7,2024-01-31", "mode: merge, keys: id");

        assertThat(table.rows()).containsExactly("7,2024-01-31", "abc,old");
    }

    @Test
    void aTimeThatTheHistoryShowsFindsItsOwnSnapshot() throws IOException {
        table.load("id|1", "mode: append");
        table.load("id|2", "mode: append");
        List<String> times = command("history")
                .lines()
                .skip(1)
                .map(line -> line.strip().split(" +", -1)[1])
                .toList();

        assertThat(table.rows(", as-of: " + times.get(0), "")).containsExactly("1");
        assertThat(table.rows(", as-of: " + times.get(1), "")).containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void randomWritesGiveTheRowsOfAMap(int seed) throws IOException {
        Random random = new Random(seed);
        Map<Integer, String> model = new HashMap<>();
        String partitions =
                List.of("k", "\"bucket(3, id)\"", "\"truncate(10, id)\", k").get(seed - 1);
        for (int round = 0; round < 8; round++) {
            StringBuilder csv = new StringBuilder("id,k,seq,op");
            if (round % 3 == 2) {
                int from = random.nextInt(50);
                model.keySet().removeIf(id -> id >= from && id < from + 20);
                model.put(from, "r");
                table.load(
                        "id,k|" + from + ",r",
                        "mode: replace, replace-where: id >= " + from + " and id < " + (from + 20));
            } else {
                for (int seq = 0; seq < 60; seq++) {
                    int id = random.nextInt(80);
                    String k = List.of("", "a", "b").get(seq == 0 ? 1 : random.nextInt(3));
                    boolean deletes = random.nextInt(4) == 0;
                    csv.append("|").append(String.join(",", "" + id, k, "" + seq, deletes ? "D" : "U"));
                    model.compute(id, (key, old) -> deletes ? null : k);
                }
                table.load(
                        csv.toString(),
                        MERGE + ", partition-by: [" + partitions + "]",
                        "-Dweir.batch.rows=7",
                        "-Dmapreduce.job.reduces=" + seed,
                        "-Dweir.optimize=" + random.nextBoolean());
            }
            if (random.nextInt(4) == 0) {
                command("compact");
                command("expire", "--older-than", "0s");
            }
            assertThat(table.rows())
                    .as("round %d", round)
                    .isEqualTo(model.entrySet().stream()
                            .map(row -> row.getKey() + "," + row.getValue())
                            .sorted()
                            .toList());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            id,v|1,a|1,b => mode: merge, keys: id => Say which wins with
            id,v,n|1,a,1|1,b,1 => mode: merge, keys: id, order-by: n => that tie in its
            id,v|,a => mode: merge, keys: id => a null key matches no row
            id|1 => mode: merge, keys: id => whose values would be lost
            id,v|three,a => mode: append => column "id" is long
            id,v|1.5,a => mode: append => column "id" is long
            id,v|5,a => mode: replace, replace-where: id < 5 => its id is 5
            id,v|5,a => mode: replace-partitions => no partitions
            id,v|5,a => mode: append, partition-by: v => than the table, which has none
            id,v|5,a => mode: append, keys: id => which need
            id,v|5,a => mode: append, kind: hive => in a Hive metastore
            """)
    void aWriteThatCouldBeWrongFailsAndLeavesNoFile(String csv, String sink, String message) throws IOException {
        table.load("id,v|1,x", "mode: append");
        List<Path> before = dataFiles();
        assertThat(table.refusal(csv, sink)).contains(message);
        assertThat(dataFiles()).isEqualTo(before);
    }

    @Test
    void aFirstWriteThatFailsLeavesNoFolder() throws IOException {
        assertThat(workspace.refusal(1, table.loading("id,v|1,a|1,b", "mode: merge, keys: id")))
                .contains("Nothing was written");
    }

    @Test
    void aColumnIsWidenedOnlyWhenAValueNeedsIt() throws IOException {
        workspace.write("a.jsonl", "{\"id\":1,\"price\":1.25,\"at\":{\"x\":1}}\n");
        workspace.run(
                "stages: [{type: read-file, path: ~/a.jsonl, schema: {id: int, price: \"decimal(3,2)\"}}, {type: write-table, path: ~/t}]");
        table.load("ID,price|2,2.5", "mode: append");
        assertThat(command("show")).containsPattern("id +int").contains("decimal(3,2)");
        workspace.write("b.jsonl", "{\"id\":3000000000,\"price\":100,\"at\":{\"y\":[\"a\"]},\"new\":true}\n");
        workspace.run("stages: [{type: read-file, path: ~/b.jsonl}, {type: write-table, path: ~/t, mode: append}]");
        assertThat(command("show")).containsPattern("id +long").contains("decimal(38,2)");
        assertThat(table.rows("", "{type: derive, fields: {x: at.x, y: 'at.y[0]'}}, {type: drop, fields: at}, "))
                .containsExactly("1,1.25,,1,", "2,2.50,,,", "3000000000,100.00,true,,a");
        assertThat(table.refusal("id,price|4,1.001", "mode: append")).contains("column \"price\" is decimal(38, 2)");
    }

    @Test
    void thePastCanBeReadAndRolledBackTo() throws IOException {
        table.load("id|1", "mode: append");
        table.load("id,v|2,b", "mode: replace");
        JsonNode first = history().get(0);
        assertThat(table.rows(", snapshot: " + first.get("snapshot").asText(), ""))
                .containsExactly("1");
        assertThat(table.rows(", as-of: \"" + first.get("time").asText() + "\"", ""))
                .containsExactly("1");
        assertThat(workspace.attempt(table.reading(", as-of: 2001-01-01", "")).err())
                .contains("no snapshot", "as old as");
        command("rollback", "--to", first.get("snapshot").asText());
        assertThat(table.rows()).containsExactly("1,");
        assertThat(command("expire", "--older-than", "0s")).contains("Expired 1 snapshot.");
        assertThat(dataFiles()).hasSize(1);
    }

    @Test
    void aMarkGivesEachAppendedRowOnceAndFailsAtAnyOtherChange() throws IOException {
        table.load("id|1|2", "mode: append");
        assertThat(table.rows(", mark: ~/mark", "")).containsExactly("1", "2");
        table.load("id|3", "mode: append");
        assertThat(command("compact")).contains("Compacted 2 files into 1.");
        table.load("id|4", "mode: merge, keys: id");
        assertThat(table.rows(", mark: ~/mark", "")).containsExactly("3", "4");
        assertThat(table.rows(", mark: ~/mark", "")).isEmpty();
        table.load("id|1", "mode: merge, keys: id");
        assertThat(workspace.refusal(2, table.reading(", mark: ~/mark", "")))
                .contains("has deleted or overwritten rows", "remove the mark");
        FileUtils.deleteDirectory(workspace.path("t").toFile());
        table.load("id|1", "mode: append");
        assertThat(workspace.refusal(2, table.reading(", mark: ~/mark", ""))).contains("made anew");
    }

    @Test
    void aRetryOfAnAppendAddsNothing() throws IOException {
        for (int run = 0; run < 2; run++) {
            table.load("id|1", "mode: append", "--at", "2024-06-01");
        }
        assertThat(table.rows()).containsExactly("1");
        table.load("id|1", "mode: append", "--at", "2024-06-01", "--again");
        assertThat(table.rows()).containsExactly("1", "1");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            k => {type: filter, where: "upper(k) = 'B'"}
            "day(at)" => {type: filter, where: "at >= timestamp '2024-06-02 00:00:00' and at < timestamp '2024-06-03 00:00:00'"}
            "bucket(64, id)" => {type: filter, where: "id = 2"}
            "month(at)", k => {type: query, sql: "select * from in where id = 2"}
            """)
    void aFilterOpensOnlyTheFilesThatMayMatch(String partitions, String filter) throws IOException {
        table.load(
                "id,k,at|1,a,2024-06-01T10:00:00|2,b,2024-06-02T10:00:00|3,c,2024-06-03T10:00:00",
                "partition-by: [" + partitions + "]");
        List<Path> files = dataFiles();
        assertThat(files).hasSize(3);
        Files.delete(files.get(0));
        Files.delete(files.get(2));
        assertThat(table.rows("", filter.replace("from in", "from \\\"in\\\"") + ", "))
                .containsExactly("2,b,2024-06-02T10:00:00");
    }

    @Test
    void aMissingOrDamagedFileIsNamedAndNothingIsPublished() throws IOException {
        table.load("id|1|2", "mode: append");
        Path file = dataFiles().get(0);
        byte[] bytes = Files.readAllBytes(file);
        bytes[30] ^= 1;
        for (byte[] damaged : List.of(bytes, Arrays.copyOf(bytes, 40))) {
            Files.write(file, damaged);
            assertThat(workspace.refusal(1, table.reading("", "")))
                    .contains(file.getFileName().toString(), "damaged");
        }
        Files.delete(file);
        assertThat(workspace.refusal(1, table.reading("", ""))).contains(file.getFileName() + " is missing");
        assertThat(workspace.refusal(1, table.loading("id|1", "mode: merge, keys: id")))
                .contains(file.getFileName() + " is missing");
    }

    @Test
    void aTableIsNeitherPlainFilesNorACopyOfAnother() throws IOException {
        table.load("id|1", "mode: append");
        assertThat(workspace.refusal(2, "stages: [{type: read-file, path: ~/t}, {type: write-file, path: ~/o.csv}]"))
                .contains("Use read-table.");
        FileUtils.copyDirectory(
                workspace.path("t").toFile(), workspace.path("copy").toFile());
        assertThat(new TableFixture(workspace, "path: ~/copy", List.of()).refusal("id|2", "mode: append"))
                .contains("is a copy of the table");
        workspace.write("plain/part-00000.csv", "id\n1\n");
        workspace.write("hudi/.hoodie/hoodie.properties", "");
        workspace.write("other/metadata/00001-a.metadata.json", "{}");
        Map.of("plain", "plain files", "hudi", "a Hudi table", "other", "of a catalog", "none", "finds no table")
                .forEach((folder, message) -> assertThat(workspace
                                .weir("table", "show", workspace.path(folder).toString())
                                .err())
                        .contains(message));
    }

    @Test
    void aConfinedPipelineFollowsNoTableOutOfItsFolders() throws IOException {
        table.load("id|1", "mode: append");
        FileUtils.copyDirectory(
                workspace.path("t").toFile(), workspace.path("own/copy").toFile());
        workspace.write("own/in.csv", "id\n1\n");
        String confined = "-Dweir.confined=" + workspace.path("own").toUri();
        workspace.run("stages: [{type: read-file, path: ~/own/in.csv}, {type: write-table, path: ~/own/t}]", confined);
        Map.of(
                        "path: ~/t",
                        "not inside the namespace's folders",
                        "path: ~/own/copy",
                        "not inside the namespace's folders",
                        "table: a.b",
                        "needs a `connection`")
                .forEach((source, message) -> assertThat(
                                org.junit.jupiter.api.Assertions.assertDoesNotThrow(() -> workspace.refusal(
                                        2,
                                        "stages: [{type: read-table, " + source
                                                + "}, {type: write-file, path: ~/own/o.csv}]",
                                        confined)))
                        .contains(message));
    }

    @Test
    void aTableHasAPreviewLineageAndANameOnTheCommandLine() throws IOException {
        assertThat(workspace
                        .weir(
                                "preview",
                                workspace
                                        .pipeline(table.loading("id,v|1,a", MERGE.replaceFirst(", order-by.*", "")))
                                        .toString())
                        .status())
                .isZero();
        assertThat(workspace.path("t")).doesNotExist();
        table.load("id,v|1,a", "mode: merge, keys: id, dataset: orders");
        assertThat(workspace.weir("lineage", "orders", "--field", "v").out()).contains(".csv");
        assertThat(workspace
                        .weir("query", "select v from orders", "--format", "csv")
                        .out())
                .isEqualTo("v\na\n");
        assertThat(workspace
                        .weir("query", "select id from '" + workspace.path("t") + "'", "--format", "csv")
                        .out())
                .isEqualTo("id\n1\n");
        assertThat(workspace
                        .weir("head", workspace.path("t").toString(), "--json")
                        .out())
                .isEqualTo("{\"id\":1,\"v\":\"a\"}\n");
        assertThat(workspace.weir("table", "show", "orders").out()).contains("Iceberg, version 2");
    }

    @Test
    void aDeadRunThatHasMetAConflictEndsAndBlocksNothing() throws Exception {
        table.load("id|1", "mode: append");
        String pipeline = table.loading("id|2", "mode: replace")
                .replaceFirst("]$", ", {type: write-file, from: in, path: ~/o.csv, mode: replace}]");
        InjectedFaultsTest.dieAt("/tried.draft", workspace, pipeline, Map.of());
        org.apache.iceberg.Table other = new org.apache.iceberg.hadoop.HadoopTables(new Configuration())
                .load(workspace.path("t").toString());
        other.newDelete()
                .deleteFromRowFilter(org.apache.iceberg.expressions.Expressions.alwaysTrue())
                .commit();
        assertThat(workspace.run(pipeline).err()).contains("has been given up", "another writer has changed it");
        assertThat(table.rows()).containsExactly("2");
    }

    @Test
    void aRunThatCannotTellWhetherItCommittedDeletesNothingAndCanBeAbandoned() throws Exception {
        table.load("id|1", "mode: append");
        String pipeline = table.loading("id|2", "mode: append")
                .replaceFirst("]$", ", {type: write-file, from: in, path: ~/o.csv, mode: replace}]");
        InjectedFaultsTest.dieAt("COMMITTED-sink", workspace, pipeline, Map.of());
        command("compact");
        command("expire", "--older-than", "0s");
        String stuck = workspace.attempt(pipeline).err();
        assertThat(stuck).contains("cannot tell whether its commit", "weir runs abandon");
        Workspace.Result abandoned =
                workspace.weir("runs", "abandon", stuck.replaceFirst("(?s).*weir runs abandon ([0-9a-f-]+).*", "$1"));
        assertThat(abandoned.out())
                .as(abandoned.err())
                .contains("is given up", "may have written", "These stay as they were");
        assertThat(table.rows()).containsExactly("1", "2");
        assertThat(workspace.path("o.csv")).doesNotExist();
        workspace.run(pipeline);
    }

    @Test
    void aFolderReplacesThePartitionsThatMeetItsCondition() throws IOException {
        String pipeline =
                "stages: [{type: read-file, path: ~/in.csv}, {type: write-file, path: ~/f, format: jsonl, partition-by: [y, m], mode: replace, replace-where: %s}]";
        workspace.write("in.csv", "id,y,m\n1,2023,12\n2,2024,1\n3,2024,2\n4,2025,1\n");
        workspace.run(pipeline.formatted("y > 0"));
        workspace.write("in.csv", "id,y,m\n5,2024,2\n");
        assertThat(workspace.refusal(1, pipeline.formatted("m = 1"))).contains("outside `replace-where`: its m is 2");
        assertThat(workspace.refusal(2, pipeline.formatted("id = 5"))).contains("only whole partitions");
        workspace.run(pipeline.formatted("y >= 2024"));
        assertThat(workspace.lines("f")).containsExactly("{'id':1}", "{'id':5}");
        assertThat(workspace.path("f").toFile().list()).containsExactlyInAnyOrder("_SUCCESS", "y=2023", "y=2024");
    }

    /** Flink writes these. Here Weir's own file of a table with the same field ids serves as one. */
    @Test
    void anEqualityDeleteRemovesOnlyOlderRowsEvenOnceItsColumnIsDropped() throws IOException {
        table.load("id,k,v|1,a,old|2,,old|2,b,old", "mode: append");
        new TableFixture(workspace, "path: ~/keys", List.of()).load("id,k|1,a|2,", "mode: append");
        org.apache.iceberg.hadoop.HadoopTables tables = new org.apache.iceberg.hadoop.HadoopTables(new Configuration());
        org.apache.iceberg.Table keys = tables.load(workspace.path("keys").toString());
        org.apache.iceberg.DataFile file = org.apache.iceberg.SnapshotChanges.builderFor(keys)
                .build()
                .addedDataFiles()
                .iterator()
                .next();
        org.apache.iceberg.Table other = tables.load(workspace.path("t").toString());
        other.newRowDelta()
                .addDeletes(org.apache.iceberg.FileMetadata.deleteFileBuilder(other.spec())
                        .ofEqualityDeletes(1, 2)
                        .withPath(file.location())
                        .withFileSizeInBytes(file.fileSizeInBytes())
                        .withRecordCount(2)
                        .build())
                .commit();
        table.load("id,k,v|1,a,new", "mode: append");
        assertThat(table.rows()).containsExactly("1,a,new", "2,b,old");
        other.refresh();
        other.updateSchema().deleteColumn("k").commit();
        assertThat(table.rows()).containsExactly("1,new", "2,old");
    }
}
