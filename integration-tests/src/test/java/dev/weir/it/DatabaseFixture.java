package dev.weir.it;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Queries;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A workspace and an empty database, to which a subclass connects. */
abstract class DatabaseFixture {
    @TempDir
    Path folder;

    Workspace workspace;
    String url;
    String login;

    @BeforeEach
    void makeWorkspace() throws IOException {
        workspace = Commands.workspace(folder);
    }

    List<String> sql(String... statements) throws SQLException {
        return Queries.run(url, statements);
    }

    String reading(String properties) {
        return "stages:\n  - {name: in, type: read-jdbc, " + login + ", " + properties
                + "}\n  - {type: write-file, path: ~/out.jsonl, mode: replace}\n";
    }

    String writing(String properties) {
        return "stages:\n  - {name: in, type: read-file, path: ~/in.csv}\n  - {type: write-jdbc, " + login + ", "
                + properties + "}\n";
    }

    void useSqlite() {
        url = "jdbc:sqlite:" + folder.resolve("shop.db");
        login = "url: '" + url + "'";
    }

    void usePostgres() throws Exception {
        String bare = Postgres.newDatabase();
        url = Postgres.withLogin(bare);
        login = "url: '" + bare + "', user: weir, password: " + Postgres.PASSWORD;
    }

    /** @param driver {@code mariadb} for MariaDB's own driver, or {@code mysql} for Connector/J */
    void useMariaDb(String driver) throws Exception {
        String bare = MariaDb.newDatabase(driver);
        url = bare + "?user=weir";
        login = "url: '" + bare + "', user: weir";
    }

    /** Runs a pipeline that {@link #reading} gave, and returns the ids that it wrote. */
    List<Integer> idsAfter(String pipeline) throws IOException {
        workspace.run(pipeline);
        return workspace.records("out.jsonl").stream()
                .map(row -> row.get("id").asInt())
                .toList();
    }
}
