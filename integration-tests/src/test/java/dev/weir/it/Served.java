package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.server.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test with a workspace, and a server on the store that its commands use. */
abstract class Served {
    @TempDir
    Path folder;

    Workspace workspace;
    Server server;
    Rest rest;

    @BeforeEach
    void startTheServer() throws IOException {
        workspace = Rest.workspace(folder);
        serve(Map.of());
    }

    void serve(Map<String, String> properties) throws IOException {
        if (server != null) {
            server.close();
        }
        server = Rest.serve(workspace, properties);
        rest = new Rest(server.address(), workspace);
    }

    @AfterEach
    void stopTheServer() throws IOException {
        server.close();
    }

    /** Runs a command that must succeed, and gives its output. */
    String weir(String... arguments) {
        Workspace.Result result = workspace.weir(arguments);
        assertThat(result.status()).as(result.err()).isZero();
        return result.out();
    }

    /** Adds a user with privileges in the default namespace. */
    Rest user(String name, String... privileges) throws Exception {
        String token = weir("users", "add", name).strip();
        rest.put(
                "privileges/" + name,
                Stream.of(privileges).map(each -> "'" + each + "'").toList().toString());
        return rest.as(token);
    }

    void assertNowhereInTheStore(String secret) throws IOException {
        assertThat(Workspace.holding(workspace.home(), secret))
                .as("the files with the secret")
                .isEmpty();
    }
}
