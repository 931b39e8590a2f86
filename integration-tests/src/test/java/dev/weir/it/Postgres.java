package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Programs;
import dev.weir.fixtures.Queries;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A real PostgreSQL on loopback. One serves all the tests, and ends with them. */
final class Postgres {
    static final String PASSWORD = "tiger-canary";

    private static String address;
    private static int databases;

    private Postgres() {}

    /** The URL of a new, empty database, for the user {@code weir}. */
    static synchronized String newDatabase() throws Exception {
        address = address == null ? start() : address;
        Queries.run(withLogin(address + "postgres"), "create database d" + ++databases);
        return address + "d" + databases;
    }

    static String withLogin(String url) {
        return url + "?user=weir&password=" + PASSWORD;
    }

    private static String start() throws IOException, InterruptedException {
        Optional<Path> programs = Stream.concat(
                        Stream.of(Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]))
                                .map(version -> version + "/bin"),
                        Stream.of(System.getenv("PATH").split(":")))
                .map(Path::of)
                .filter(folder -> Files.isExecutable(folder.resolve("initdb")))
                .findFirst();
        Programs.require("PostgreSQL", programs.isPresent());
        Path folder = Files.createTempDirectory("weir-postgres");
        Path password = Files.writeString(folder.resolve("password"), PASSWORD);
        // It refuses to run as root.
        List<String> as =
                System.getProperty("user.name").equals("root") ? List.of("runuser", "-u", "nobody", "--") : List.of();
        if (!as.isEmpty()) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        int port = Programs.freePort();
        String control = programs.get().resolve("pg_ctl").toString();
        run(
                as,
                folder,
                programs.get().resolve("initdb").toString(),
                "-D",
                "data",
                "-U",
                "weir",
                "-A",
                "scram-sha-256",
                "--pwfile",
                password.toString(),
                "-E",
                "UTF8",
                "--no-locale",
                "--no-sync");
        run(
                as,
                folder,
                control,
                "-D",
                "data",
                "-l",
                "server.log",
                "-w",
                "-o",
                "-p " + port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off",
                "start");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                run(as, folder, control, "-D", "data", "-m", "immediate", "stop");
                org.apache.commons.io.FileUtils.deleteDirectory(folder.toFile());
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }));
        return "jdbc:postgresql://127.0.0.1:" + port + "/";
    }

    private static void run(List<String> as, Path folder, String... command) throws IOException, InterruptedException {
        Path log = folder.resolve("command.log");
        Process process = new ProcessBuilder(
                        Stream.concat(as.stream(), Stream.of(command)).toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        assertThat(process.waitFor())
                .as(() -> org.assertj.core.api.Assertions.contentOf(log.toFile()))
                .isZero();
    }
}
