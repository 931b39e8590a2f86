package dev.weir.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Engine;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test with a workspace and a server. */
public abstract class Served {
    @TempDir
    public Path folder;

    public Workspace workspace;
    public Server server;
    public Rest rest;

    @BeforeEach
    void startTheServer() throws IOException {
        workspace = Rest.withInputs(newWorkspace());
        serve(Map.of());
    }

    protected Workspace newWorkspace() throws IOException {
        return Engine.workspace(folder);
    }

    public void serve(Map<String, String> properties) throws IOException {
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

    /** Adds a user with privileges in the default namespace. */
    public Rest user(String name, String... privileges) throws Exception {
        String token = rest.put("/v3/users/" + name, "").get("token").asText();
        rest.put(
                "privileges/" + name,
                Stream.of(privileges).map(each -> "'" + each + "'").toList().toString());
        return rest.as(token);
    }

    public void assertNowhereInTheStore(String secret) throws IOException {
        assertThat(Workspace.holding(workspace.home(), secret))
                .as("the files with the secret")
                .isEmpty();
    }
}
