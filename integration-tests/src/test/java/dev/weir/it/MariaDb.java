package dev.weir.it;

import dev.weir.fixtures.Programs;
import dev.weir.fixtures.Queries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/**
 * A real MariaDB on loopback. One serves all the tests, and ends with them. Its settings are those under which it changes the
 * most: no strict mode, Latin-1, and a zone with summer time.
 */
final class MariaDb {
    private static int port;
    private static int databases;

    private MariaDb() {}

    /** The URL of a new, empty database, for the driver of this scheme. */
    static synchronized String newDatabase(String scheme) throws Exception {
        port = port == 0 ? start() : port;
        String address = "://127.0.0.1:" + port + "/";
        Queries.run("jdbc:mariadb" + address + "?user=weir", "create database d" + ++databases);
        return "jdbc:" + scheme + address + "d" + databases;
    }

    private static int start() throws IOException, InterruptedException {
        String program = ServerProcess.program("mariadbd");
        Path folder = Files.createTempDirectory("weir-mariadb");
        int free = Programs.freePort();
        ProcessBuilder command = new ProcessBuilder(
                program,
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + folder,
                "--socket=" + folder.resolve("socket"),
                "--bind-address=127.0.0.1",
                "--port=" + free,
                "--skip-grant-tables",
                "--sql-mode=",
                "--character-set-server=latin1",
                "--innodb-log-file-size=16M",
                "--innodb-flush-log-at-trx-commit=0",
                "--innodb-file-per-table=0",
                "--debug-no-sync");
        command.environment().put("TZ", "CET-1CEST,M3.5.0,M10.5.0/3");
        ServerProcess server = ServerProcess.start(command, free, folder.resolve("server.log"));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.close();
            FileUtils.deleteQuietly(folder.toFile());
        }));
        return free;
    }
}
