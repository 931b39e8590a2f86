package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;

/** A server that a test starts in the foreground, and that listens on a port of loopback. */
record ServerProcess(Process process) implements AutoCloseable {
    /** Finds a program that Debian may keep outside an ordinary user's PATH, or skips the test. */
    static String program(String name) {
        String system = "/usr/sbin/" + name;
        Programs.require(name, Programs.isOnPath(name) || Files.isExecutable(Path.of(system)));
        return Programs.isOnPath(name) ? name : system;
    }

    /** Returns once the port takes connections. */
    static ServerProcess start(ProcessBuilder command, int port, Path log) throws IOException, InterruptedException {
        Process process =
                command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        while (true) {
            try {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
                return new ServerProcess(process);
            } catch (IOException notYet) {
                assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
                Thread.sleep(20);
            }
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
