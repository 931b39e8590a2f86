package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import dev.weir.server.Served;
import java.io.IOException;

/** A test with a server, and commands that use the same store. */
public abstract class ServedWithCommands extends Served {
    @Override
    protected Workspace newWorkspace() throws IOException {
        return Commands.workspace(folder);
    }

    /** Runs a command that must succeed, and gives its output. */
    public String weir(String... arguments) {
        Workspace.Result result = workspace.weir(arguments);
        assertThat(result.status()).as(result.err()).isZero();
        return result.out();
    }
}
