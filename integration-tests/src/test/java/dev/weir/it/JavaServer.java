package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A server from {@code integration-tests/programs}, in a process of its own on loopback. It ends with the tests. */
public final class JavaServer {
    private JavaServer() {}

    static Path newFolder(String program) throws IOException {
        return Files.createTempDirectory(Files.createDirectories(Jars.BUILD.resolve("programs")), program);
    }

    /** The command that starts a program's JVM, with its folder first on the class path. */
    public static List<String> java(String program, Path folder, String main) throws IOException {
        Path jars = Jars.ROOT.resolve("integration-tests/programs/" + program + "/target/classpath");
        assertThat(jars)
                .as("the class path of %s, for which the slow cross-checks need -Pcross-checks", program)
                .exists();
        List<String> command = Jars.java(
                folder + File.pathSeparator + Files.readString(jars),
                main.endsWith(".java") ? jars.getParent().resolveSibling(main).toString() : main);
        Stream.of(
                        "java.lang",
                        "java.lang.invoke",
                        "java.net",
                        "java.nio",
                        "java.util",
                        "sun.nio.ch",
                        "sun.util.calendar")
                .forEach(name -> command.add(1, "--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        return command;
    }

    /** Returns once the port takes connections. */
    static Process start(List<String> command, Path folder, int port) throws IOException {
        Path log = folder.resolve("server.log");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        for (Instant limit = Instant.now().plusSeconds(180);
                process.isAlive() && Instant.now().isBefore(limit); ) {
            try (Socket unused = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return process;
            } catch (ConnectException e) {
                java.util.concurrent.locks.LockSupport.parkNanos(100_000_000);
            }
        }
        throw new IOException("The server did not start:\n" + Files.readString(log));
    }
}
