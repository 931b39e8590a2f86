package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Queries;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** A nightly load whose every output must hold each of the source's rows exactly once, whatever has happened to its runs. */
record Ledger(Workspace workspace, Outputs outputs) {
    /** What it writes beside a folder. */
    enum Outputs {
        PARTITIONS,
        DATABASE,
        DATABASE_AND_TABLES
    }

    private boolean withDatabase() {
        return outputs != Outputs.PARTITIONS;
    }

    private boolean withTables() {
        return outputs == Outputs.DATABASE_AND_TABLES;
    }

    private static final String TABLES = """
              - {name: appended, type: write-table, from: new, path: ~/appended, mode: append}
              - {name: merged, type: write-table, from: new, path: ~/merged, mode: merge, keys: id}
            """;

    String pipeline() {
        return """
                name: ledger
                stages:
                  - {name: new, type: read-jdbc, url: "jdbc:sqlite:~/source.db", table: t, incremental: id, mark: ~/mark}
                  - {name: all, type: write-file, path: ~/all, format: jsonl, mode: append}
                """ + (withTables() ? TABLES : "") + (withDatabase() ? """
                  - {name: copy, type: write-jdbc, from: new, url: "jdbc:sqlite:~/copy.db", table: t, mode: append}
                """ : """
                  - {name: parted, type: write-file, from: new, path: ~/parted, format: jsonl, partition-by: k, mode: replace-partitions}
                """);
    }

    private List<String> query(String database, String... statements) throws SQLException {
        return Queries.run("jdbc:sqlite:" + workspace.path(database), statements);
    }

    /** Adds rows to the source, as a partition of their own. */
    void add(int rows) throws SQLException {
        query(
                "source.db",
                "pragma synchronous = off",
                "create table if not exists t (id integer primary key, k integer)",
                "with recursive n(i) as (select 1 union all select i + 1 from n where i < %d) insert into t (k) select (select count(*) from t) from n"
                        .formatted(rows));
    }

    private List<String> ids(String folder) throws IOException {
        return !Files.exists(workspace.path(folder))
                ? List.of()
                : workspace.lines(folder).stream()
                        .map(line -> line.replaceAll("^\\{'id':|[,}].*", ""))
                        .toList();
    }

    int published() throws IOException {
        return ids("all").size();
    }

    void assertWhole(String after) throws Exception {
        List<String> source =
                query("source.db", "select id from t").stream().sorted().toList();
        assertThat(ids("all").stream().sorted()).as("the files %s", after).isEqualTo(source);
        assertThat((withDatabase() ? query("copy.db", "select id from t") : ids("parted"))
                        .stream().sorted())
                .as("the other output %s", after)
                .isEqualTo(source);
        for (String table : withTables() ? List.of("appended", "merged") : List.<String>of()) {
            assertThat(new TableFixture(workspace, "path: ~/" + table, List.of())
                            .rows("", "{type: select, fields: id}, "))
                    .as("the table %s %s", table, after)
                    .isEqualTo(source);
        }
        if (withDatabase()) {
            assertThat(query("copy.db", "select name from sqlite_schema"))
                    .as("the tables %s", after)
                    .containsExactly("t");
        }
        try (Stream<Path> files = Files.walk(workspace.path(""))) {
            // A process that dies in a table's commit may leave a draft of its metadata, which nothing reads.
            assertThat(files.filter(file -> !file.getParent().endsWith("metadata"))
                            .map(file -> file.getFileName().toString()))
                    .as("what is left %s", after)
                    .noneMatch(name -> name.startsWith("."));
        }
        try (Stream<Path> files = Files.walk(workspace.home().resolve("scratch"))) {
            assertThat(files.filter(Files::isRegularFile)
                            .filter(file -> !file.toString().endsWith(".draft")))
                    .as("the scratch files %s", after)
                    .isEmpty();
        }
    }
}
