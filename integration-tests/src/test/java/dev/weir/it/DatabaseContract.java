package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Destroyable;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.Receipts;
import dev.weir.api.io.Sink;
import dev.weir.api.io.Transactions;
import dev.weir.api.schema.Schema;
import dev.weir.etl.graph.DriverContext;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.validate.Datasets;
import dev.weir.etl.validate.Validator;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

/** What {@code read-jdbc}, {@code write-jdbc} and {@code sql} do on every database that has a tested dialect. */
abstract class DatabaseContract extends DatabaseFixture {
    /** The type of a date and time with no zone. */
    String localTimestamp() {
        return "timestamp";
    }

    /** Another spelling of the table's name {@code kinds}, where there is one. */
    String spellingOfKinds() {
        return "Kinds";
    }

    @Test
    void everyTypeComesBackAsItWent() throws Exception {
        workspace.write("in.jsonl", """
                    {"b":true,"i":-1,"l":9223372036854775807,"d":0.1,"m":12.50,"odd \\"name; --":"it's é","y":"AAH/","day":"1582-10-10","t":"01:02:03","ts":"2024-03-31T02:30:00.000001","tz":"2024-10-27T00:30:00Z"}
                    {"b":null,"i":null,"l":null,"d":null,"m":null,"odd \\"name; --":"","y":null,"day":null,"t":null,"ts":null,"tz":null}
                    """);
        workspace.run(
                "settings: {zone: Europe/Paris}\nstages: [{type: read-file, path: ~/in.jsonl, schema: {i: int, d: double, m: 'decimal(9,2)', y: bytes, day: date, t: time, ts: timestamp, tz: timestamptz}}, {type: write-jdbc, "
                        + login + ", table: " + spellingOfKinds() + "}]");
        workspace.run("settings: {zone: '+05:30'}\n" + reading("table: kinds"));
        assertThat(workspace.lines("out.jsonl")).isEqualTo(workspace.lines("in.jsonl"));
    }

    @Test
    void oneSinkDoesNotReplaceWhatAnotherWrote() throws Exception {
        workspace.write("in.csv", "n\n1\n");
        assertThat(workspace.refusal(
                        1,
                        writing("table: t, mode: replace") + "  - {type: write-jdbc, from: in, " + login
                                + ", table: t, mode: replace}"))
                .contains("another stage");
    }

    @Test
    void aMarkIsOneTablesAndItsRowsShouldNotReplacePartitions() throws Exception {
        sql("create table t (id int, d int)", "create table u (id int)", "insert into t values (1, 1)");
        String load = reading("table: t, incremental: id, mark: ~/t.mark");
        assertThat(workspace
                        .run(load.replace(
                                "~/out.jsonl, mode: replace",
                                "~/out, format: csv, partition-by: d, mode: replace-partitions"))
                        .err())
                .contains("a partition that an earlier one wrote");
        assertThat(workspace.refusal(2, load.replace("table: t", "table: u"))).contains("of u");
    }

    @Test
    void splitsLoseNoRow() throws Exception {
        sql("create table t (id integer, k bigint, d date, x real)");
        assertThat(workspace.run(reading("table: t, split-by: k")).counts("in")).isEqualTo("0 in, 0 out, 0 errors");
        sql("insert into t values (1, null, null, null)");
        assertThat(workspace.run(reading("table: t, split-by: k")).counts("in")).isEqualTo("1 in, 1 out, 0 errors");
        sql(
                "insert into t values (2, -9223372036854775807, '0001-01-01', -0.5), (3, 0, '2024-01-01', 0.25), (4, 0, '2024-01-01', 3), (5, 9223372036854775807, '9999-12-31', 1e30)");
        for (String column : List.of("id", "k", "d", "x")) {
            workspace.run(reading("table: t, splits: 7, split-by: " + column));
            assertThat(workspace.records("out.jsonl"))
                    .as(column)
                    .extracting(row -> row.get("id").asInt())
                    .containsExactlyInAnyOrder(1, 2, 3, 4, 5);
        }
    }

    @Test
    void parametersAreValuesAndNeverCode() throws Exception {
        sql(
                "create table t (name text, day date)",
                "insert into t values ('x'' or ''1''=''1', '2024-05-01'), ('y', '2024-05-01'), ('y', '2024-05-02')");
        String query =
                "query: \"select name from t where (name = ${who} or name like '${who}%') and day = ${run:date}; \"";
        workspace.run("params: {who: y}\n" + reading(query), "-p", "who=x' or '1'='1", "--at", "2024-05-01");
        assertThat(workspace.lines("out.jsonl")).containsExactly("{'name':'x' or '1'='1'}");
    }

    @Test
    void theMarkMovesOnlyWithPublishedOutput() throws Exception {
        String load = reading("table: t, incremental: at, mark: ~/t.mark, split-by: id");
        sql(
                "create table t (id integer, at " + localTimestamp() + ")",
                "insert into t values (1, '2024-01-01 10:00:00'), (2, '2024-01-01 11:00:00')");
        assertThat(workspace
                        .weir("preview", workspace.pipeline(load).toString())
                        .status())
                .isZero();
        assertThat(workspace.run(load).counts("in")).startsWith("2 in");
        assertThat(workspace.run(load).counts("in")).startsWith("0 in");
        sql("insert into t values (3, '2024-01-01 12:00:00')");
        workspace.refusal(1, load + "  - {type: assert, from: in, rules: {never: count(*) < 0}}\n");
        workspace.run(load);
        assertThat(workspace.lines("out.jsonl")).containsExactly("{'id':3,'at':'2024-01-01T12:00:00'}");
        sql("insert into t values (4, '2024-01-01 12:00:00')");
        workspace.run(load);
        assertThat(workspace.lines("out.jsonl")).containsExactly("{'id':4,'at':'2024-01-01T12:00:00'}");
        sql("update t set at = null where id = 4");
        assertThat(workspace.refusal(1, load)).contains("has nulls");
    }

    @Test
    void eachModeDoesWhatItSays() throws Exception {
        workspace.write("in.csv", "ID,v\n1,a\n2,b\n");
        sql("create table t (id integer, v text, other text default 'kept')");
        assertThat(workspace.refusal(1, writing("table: t"))).contains("already exists", "`mode`");
        workspace.run(writing("table: t, mode: append"));
        workspace.write("in.csv", "ID,v\n2,\n3,c\n");
        sql("update t set other = 'mine'");
        workspace.run(writing("table: t, mode: upsert, keys: id"));
        assertThat(sql("select * from t order by 1")).containsExactly("1|a|mine", "2|null|mine", "3|c|kept");
        workspace.write("in.csv", "ID,v\n4,d\n4,e\n");
        assertThat(workspace.refusal(1, writing("table: t, mode: upsert, keys: id")))
                .contains("several records with the keys [4]");
        workspace.run(writing("table: t, mode: replace"));
        workspace.run("stages: [{type: read-jdbc, " + login + ", table: t}, {type: write-jdbc, " + login
                + ", table: t, mode: append}]");
        assertThat(sql("select v from t order by 1")).containsExactly("d", "d", "e", "e");
    }

    @Test
    void aConstraintThatOneSinkBreaksLeavesEveryOutputAsItWas() throws Exception {
        sql(
                "create table fine (id integer)",
                "insert into fine values (7)",
                "create table strict (id integer primary key)");
        workspace.write("in.csv", "id\n1\n1\n");
        assertThat(workspace.refusal(
                        1,
                        writing("table: fine, mode: replace")
                                + "  - {type: write-file, from: in, path: ~/o.csv}\n  - {name: last, type: write-jdbc, from: in, "
                                + login + ", table: strict, mode: append}\n"))
                .contains("\"last\"", "Nothing was written");
        assertThat(sql("select * from fine")).containsExactly("7");
    }

    @Test
    void onlyTheAttemptsThatCountAreMoved() throws Exception {
        workspace.write("in.csv", "id\n1\n");
        Sink.Staging staging = staging("run", Optional.empty());
        Sink sink = stage("table: t", staging, "failed", "retried", "speculative");
        publish(sink, staging, "retried");
        assertThat(sql("select * from t")).containsExactly("7");
    }

    @Test
    void anActionRunsOnlyAfterPublishing() throws Exception {
        sql("create table loads (day date)");
        workspace.write("in.csv", "id\n1\n");
        String yaml =
                "stages: [{type: read-file, path: ~/in.csv}, {type: write-file, path: ~/o.csv}]\nafter: [{type: sql, "
                        + login + ", statement: 'insert into loads values (${run:date})'}]";
        assertThat(workspace
                        .weir("preview", workspace.pipeline(yaml).toString())
                        .status())
                .isZero();
        workspace.run(yaml, "--at", "2024-05-01");
        workspace.refusal(1, yaml);
        assertThat(sql("select * from loads")).containsExactly("2024-05-01");
        assertThat(workspace
                        .attempt(yaml.replace("o.csv", "p.csv").replace("into loads", "into none"))
                        .err())
                .contains("outputs are published", "after1");
    }

    private Sink.Staging staging(String run, Optional<Receipts.Work> work) throws IOException {
        return new Sink.Staging(
                run,
                new org.apache.hadoop.fs.Path(
                        Files.createDirectory(folder.resolve(run)).toUri()),
                new Configuration(),
                work);
    }

    /** Plans a sink, and has each attempt stage one row, whose id is the length of the attempt's name. */
    private Sink stage(String properties, Sink.Staging staging, String... attempts) throws IOException {
        Pipeline pipeline = new Validator(
                        Map.of(), Plugins.load(getClass().getClassLoader()), Datasets.NONE, staging.configuration())
                .validate(
                        new Problems(PipelineText.read(workspace.pipeline(writing(properties)))),
                        Validator.Session.NONE);
        Schema schema = pipeline.stages().get(0).plan().schema();
        Sink sink = (Sink) pipeline.stages().get(1).operator();
        DriverContext task = new DriverContext(schema, EventMetadata.at(Instant.EPOCH));
        sink.prepare(staging);
        for (String attempt : attempts) {
            EventWriter writer = sink.open(staging, attempt, task);
            writer.write(new Event(schema.shape(), new Object[] {(long) attempt.length()}, task.metadata()));
            writer.finish();
            ((Destroyable) writer).destroy();
        }
        return sink;
    }

    private static void publish(Sink sink, Sink.Staging staging, String attempt) throws IOException {
        List<Transactions.Transaction> opened = new ArrayList<>();
        sink.apply(staging, List.of(attempt), new Transactions() {
            @Override
            public <T extends Transaction> T join(Object key, Class<T> type, Opener<T> opener) throws IOException {
                T transaction = opener.open();
                opened.add(transaction);
                return transaction;
            }
        });
        for (Transactions.Transaction transaction : opened) {
            transaction.commit();
        }
        for (Transactions.Transaction transaction : opened) {
            transaction.close();
        }
        sink.clearUp(staging);
    }

    @Test
    void runsThatPublishTheSameWorkAtOnceAddItOnce() throws Exception {
        workspace.write("in.csv", "id\n1\n");
        List<FutureTask<Boolean>> runs = new ArrayList<>();
        for (String run : List.of("a", "b", "c", "d")) {
            Sink.Staging staging = staging(run, Optional.of(new Receipts.Work("0".repeat(32), false)));
            Sink sink = stage("table: t, mode: append", staging, "only");
            runs.add(new FutureTask<>(() -> {
                publish(sink, staging, "only");
                return true;
            }));
        }
        runs.forEach(run -> new Thread(run).start());
        for (FutureTask<Boolean> run : runs) {
            run.get();
        }
        assertThat(sql("select id from t")).containsExactly("4");
    }

    private String rowsAfter(String pipeline, String day, String... options) throws Exception {
        workspace.run(
                pipeline,
                Stream.concat(Stream.of("--at", "2024-06-" + day), Stream.of(options))
                        .toArray(String[]::new));
        return sql("select count(*) from t").get(0);
    }

    @Test
    void aRetryAddsNothingWhileTheTableHoldsItsRows() throws Exception {
        workspace.write("in.csv", "id\n1\n");
        String append = writing("table: t, mode: append");
        String create = writing("table: t")
                + "  - {name: log, type: write-file, from: in, path: ~/log, format: csv, mode: append}\n";
        assertThat(rowsAfter(create, "01")).isEqualTo("1");
        assertThat(rowsAfter(create, "01")).as("create, retried").isEqualTo("1");
        assertThat(rowsAfter(append, "03")).isEqualTo("2");
        assertThat(rowsAfter(append, "04")).isEqualTo("3");
        assertThat(rowsAfter(append, "03")).as("append, retried").isEqualTo("3");
        assertThat(rowsAfter(append, "03", "--again")).isEqualTo("4");

        sql("delete from t");
        assertThat(rowsAfter(append, "04")).as("emptied").isEqualTo("1");
        assertThat(rowsAfter(append, "03")).as("emptied, and another day added").isEqualTo("2");
        assertThat(rowsAfter(writing("table: t, mode: replace"), "05")).isEqualTo("1");
        assertThat(rowsAfter(append, "03")).as("replaced").isEqualTo("2");
        sql("drop table t");
        assertThat(rowsAfter(append, "03")).as("dropped").isEqualTo("1");
    }

    @Test
    void aBackfillKeepsEveryDaysRejects() throws Exception {
        workspace.write("in.csv", "n\nten\n");
        workspace.run(
                "stages: [{type: read-file, path: ~/in.csv, header: true, schema: {n: long}}, {type: write-log}]\nerrors: {type: write-jdbc, "
                        + login + ", table: t, mode: replace}",
                "--from",
                "2024-06-01",
                "--to",
                "2024-06-03");
        assertThat(sql("select count(*) from t")).containsExactly("3");
    }

    @Test
    void twoSinksMayCreateOneTableOnlyWithTheSameTypes() throws Exception {
        workspace.write("in.csv", "n\n1\n");
        workspace.write("other.csv", "n\n1.5\n");
        String both = writing("table: t, mode: append")
                + "  - {name: other, type: read-file, path: ~/other.csv}\n  - {name: second, type: write-jdbc, " + login
                + ", table: t, mode: append}\n";
        assertThat(workspace.refusal(1, both)).contains("give their fields the same types");
        workspace.write("other.csv", "n\n2\n");
        workspace.run(both);
        assertThat(sql("select n from t")).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void aLongIsNotRoundedByAColumnOfDoubles() throws Exception {
        sql("create table t (n double precision)");
        workspace.write("in.csv", "n\n9007199254740993\n");
        assertThat(workspace.refusal(1, writing("table: t, mode: append"))).contains("would change 9007199254740993");
    }

    @Test
    void aRowThatCommitsLateIsReadOnceAndOneBelowTheOverlapFailsTheRun() throws Exception {
        String load = reading("table: t, incremental: at, mark: ~/t.mark, overlap: 3, split-by: id, splits: 2");
        sql("create table t (id integer primary key, v text, at " + localTimestamp() + ")");
        insertAtMinute(1, 10, 2, 20, 3, 30, 4, 40, 5, 50);
        assertThat(idsAfter(load)).containsExactlyInAnyOrder(1, 2, 3, 4, 5);
        insertAtMinute(6, 35, 7, 50);
        sql("update t set v = 'edited' where id = 4", "update t set at = '2024-01-01 10:55:00' where id = 5");
        assertThat(idsAfter(load)).containsExactlyInAnyOrder(5, 6, 7);
        assertThat(idsAfter(load.replace("table: t", "query: 'select id, at from t where id > 0'")))
                .isEmpty();
        insertAtMinute(8, 15);
        sql("delete from t where id = 1");
        assertThat(workspace.refusal(1, load)).contains("Rows have come late", "at or below", "10:20:00");
    }

    @Test
    void aLateRowBelowTheOverlapIsNotHiddenByOneThatLeaves() throws Exception {
        sql("create table t (id integer primary key, v text, at " + localTimestamp() + ")");
        for (String column : List.of("at", "id")) {
            String load = reading("table: t, incremental: " + column + ", mark: ~/" + column + ".mark, overlap: 1");
            sql("delete from t");
            insertAtMinute(-1, 10, 20, 20, 50, 22, 60, 30, 70, 40);
            assertThat(idsAfter(load)).hasSize(5);
            assertThat(idsAfter(load)).isEmpty();
            insertAtMinute(21, 15, 49, 16);
            sql("delete from t where id in (20, 50)");
            assertThat(workspace.refusal(1, load)).contains("Rows have come late");
            sql("delete from t where id in (21, 49)");
            assertThat(idsAfter(load)).isEmpty();
        }
    }

    @Test
    void aUniqueColumnServesAsTheKey() throws Exception {
        String load = reading("table: t, incremental: id, mark: ~/t.mark");
        sql("create table t (id integer unique, v text)", "insert into t values (1, 'a'), (3, 'c')");
        workspace.run(load);
        sql("update t set v = 'edited'", "insert into t values (2, 'b')");
        assertThat(idsAfter(load)).containsExactly(2);
    }

    /** @param pairs an id and a minute for each row */
    private void insertAtMinute(int... pairs) throws SQLException {
        for (int i = 0; i < pairs.length; i += 2) {
            sql("insert into t (id, at) values (%d, '2024-01-01 10:%d:00')".formatted(pairs[i], pairs[i + 1]));
        }
    }
}
