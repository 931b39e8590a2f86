package dev.weir.cli;

import dev.weir.etl.params.Parameters;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;

/** The arguments that set a pipeline's parameters, and that may have it replay rejects. */
class RunArguments extends ParameterArguments {
    @CommandLine.Option(
            names = "--replay",
            paramLabel = "REJECTS",
            description =
                    "Puts each rejected record in that file or folder back in at the stage that rejected it, and loads no others.")
    private Optional<String> replay = Optional.empty();

    @Override
    Map<String, String> given() throws IOException {
        Map<String, String> all = super.given();
        replay.ifPresent(path -> all.put(Parameters.REPLAY, path));
        return all;
    }
}
