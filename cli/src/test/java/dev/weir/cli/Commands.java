package dev.weir.cli;

import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;

/** Gives tests Weir's whole command line, in their own process. */
public final class Commands {
    private Commands() {}

    public static Workspace workspace(Path folder) throws IOException {
        return new Workspace(
                folder, (arguments, out, err, home) -> Main.run(arguments, new Console(out, err, false), home));
    }
}
