package dev.weir.transforms.python;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.plugin.ShippedFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes how to start the Python process that runs a function.
 *
 * @param timeout the time allowed for loading the function, and for each record
 */
record Program(
        String interpreter,
        @Nullable ShippedFile script,
        @Nullable ShippedFile pex,
        String function,
        Duration timeout) implements Serializable {
    List<ShippedFile> files() {
        return Stream.of(script, pex).filter(Objects::nonNull).toList();
    }

    /** @throws UserException if there is no such interpreter */
    Process start() throws IOException {
        List<String> command = new ArrayList<>(List.of(interpreter));
        if (pex != null) {
            command.add(pex.local().toString());
        }
        try (InputStream worker = requireNonNull(Program.class.getResourceAsStream("worker.py"))) {
            command.addAll(List.of(
                    "-c",
                    new String(worker.readAllBytes(), UTF_8),
                    script == null ? "" : script.local().toString(),
                    function));
        }
        ProcessBuilder builder = new ProcessBuilder(command);
        // A fixed hash seed makes a Python set iterate in the same order in every task.
        builder.environment()
                .putAll(Map.of(
                        "PEX_INTERPRETER", "1", "PYTHONUNBUFFERED", "1", "PYTHONUTF8", "1", "PYTHONHASHSEED", "0"));
        try {
            return builder.start();
        } catch (IOException e) {
            throw new UserException(
                    "cannot start " + interpreter + ". Install it where the tasks run, or set `interpreter`.", e);
        }
    }
}
