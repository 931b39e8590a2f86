package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The database stages on SQLite. */
class SqliteTest extends DatabaseContract {
    @BeforeEach
    void connect() {
        useSqlite();
    }

    @Test
    void aValueOfAnotherKindThanItsColumnIsRejectedAndNoRowIsLost() throws Exception {
        sql("create table t (id integer, n integer)", "insert into t values (1, 1), (50, 'many'), ('x', 3), (99, 4)");
        Workspace.Result result = workspace.run(reading("table: t, split-by: id") + "errors: {type: write-log}");
        assertThat(result.counts("in")).isEqualTo("4 in, 2 out, 2 errors");
        assertThat(result.err()).contains("many");
    }

    @Test
    void textStaysTextWhateverTheColumnIsCalled() throws Exception {
        sql("create table t (u uuid)", "create table bare (u)");
        workspace.write("in.csv", "u\n007\n");
        assertThat(workspace.refusal(1, writing("table: t, mode: append"))).contains("uuid would change \"007\"");
        workspace.run(writing("table: bare, mode: append"));
        assertThat(sql("select u from bare")).containsExactly("007");
    }

    @Test
    void aTimeIsOneTimeHoweverItIsSpelled() throws Exception {
        sql("create table t (at timestamp primary key, n int)", "insert into t values ('2024-01-01T09:00:00', 1)");
        workspace.write("in.csv", "at,n\n2024-01-01 09:00:00,2\n");
        workspace.run(writing("table: t, mode: upsert, keys: at"));
        assertThat(sql("select n from t")).containsExactly("2");
        String load = reading("table: t, incremental: at, mark: ~/t.mark");
        workspace.run(load);
        sql("insert into t values ('2024-01-01 11:00:00.000', 3)");
        workspace.run(load);
        assertThat(workspace.lines("out.jsonl")).containsExactly("{'at':'2024-01-01T11:00:00','n':3}");
        workspace.write("in.csv", "at,n\n2024-01-01 11:00:00,4\n");
        assertThat(workspace.refusal(1, writing("table: t, mode: upsert, keys: at")))
                .contains("11:00:00.000");
    }

    @Test
    void aRowThatTheTableWouldSkipOrRoundFailsTheRun() throws Exception {
        sql(
                "create table t (k text collate nocase primary key on conflict ignore, n json)",
                "insert into t values ('ann', 0)");
        workspace.write("in.csv", "k,n\nAnn,1\nANN,2\n");
        assertThat(workspace.refusal(1, writing("table: t, mode: upsert, keys: k")))
                .contains("would keep only 1");
        assertThat(workspace.refusal(1, writing("table: t, mode: append"))).contains("would keep only 0");
        workspace.write("in.csv", "k,n\nbo,12345678901234567890.5\n");
        assertThat(workspace.refusal(1, writing("table: t, mode: append"))).contains("SQLite would change");
    }

    @Test
    void manySinksShareOneDatabase() throws Exception {
        workspace.write("in.csv", "n\n1\n");
        workspace.run("stages:\n  - {name: in, type: read-file, path: ~/in.csv}\n"
                + IntStream.range(0, 12)
                        .mapToObj(i -> "  - {type: write-jdbc, from: in, " + login + ", table: t" + i + "}\n")
                        .collect(Collectors.joining()));
        assertThat(sql("select count(*) from sqlite_schema")).containsExactly("12");
    }

    @Test
    void aFailedRunMakesNoDatabaseAndADecimalIsNotRounded() throws Exception {
        workspace.write("in.csv", "n\n0.1234567890123456789\n");
        assertThat(workspace.refusal(1, writing("table: t"))).contains("SQLite would change 0.1234567890123456789");
        assertThat(workspace.refusal(2, reading("table: t"))).contains("cannot use jdbc:sqlite");
        assertThat(folder.resolve("shop.db")).doesNotExist();
    }

    @Test
    void replacingATableEmptiesNoOtherWhereForeignKeysAreOn() throws Exception {
        sql("create table t (n int primary key)", "create table child (n int references T on delete set null)");
        workspace.write("in.csv", "n\n1\n");
        String replace = writing("table: t, mode: replace");
        assertThat(workspace.refusal(1, replace.replace("shop.db", "shop.db?foreign_keys=on")))
                .contains("on to child");
        workspace.run(replace);
    }

    @Test
    void lookingForAReceiptCreatesNoDatabase() throws Exception {
        workspace.write("in.csv", "n\n0.1234567890123456789\n");
        String pipeline = writing("table: t, mode: append").replace("sqlite:", "sqlite:file:");
        assertThat(workspace.refusal(1, pipeline, "--at", "2024-06-03")).contains("SQLite would change");
        assertThat(folder.resolve("shop.db")).doesNotExist();
    }

    @Test
    void aFractionInAKeyOfWholeNumbersIsNotTakenForALateRow() throws Exception {
        sql(
                "create table t (id int primary key, u integer)",
                "insert into t values (1, 1), (1.5, 2), (null, 3), (4, 4), (5, 5), (6, 6)");
        String load = "errors: {type: write-log}\n" + reading("table: t, incremental: u, mark: ~/t.mark, overlap: 1");
        workspace.run(load);
        assertThat(workspace.attempt(load).status()).isZero();
    }
}
