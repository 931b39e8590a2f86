package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The arguments that set a pipeline's parameters. */
class ParameterArguments {
    @CommandLine.Option(
            names = {"-p", "--param"},
            paramLabel = "NAME=VALUE",
            description = "Sets a parameter.")
    private Map<String, String> parameters = new LinkedHashMap<>();

    @CommandLine.Option(
            names = "--at",
            paramLabel = "TIME",
            description =
                    "The run's logical time, for $${run:date} and $${run:time}: a date or a timestamp. Now by default.")
    Optional<String> at = Optional.empty();

    @CommandLine.Option(
            names = "--params",
            paramLabel = "FILE",
            description = "Sets the parameters that a YAML or JSON file lists. -p wins over it.")
    private Optional<java.nio.file.Path> file = Optional.empty();

    private @Nullable Map<String, String> ofFile;

    /** Returns the parameters from the {@code --params} file and from {@code -p}, which overrides the file. */
    Map<String, String> values() throws IOException {
        if (ofFile == null) {
            ofFile = file.isEmpty() ? Map.of() : read(file.get());
        }
        Map<String, String> all = new LinkedHashMap<>(ofFile);
        all.putAll(parameters);
        return all;
    }

    private static Map<String, String> read(java.nio.file.Path file) throws IOException {
        if (!Files.exists(file)) {
            throw new UserException("There is no file of parameters at " + file + ".");
        }
        Problems problems = new Problems(PipelineText.read(file));
        Map<String, String> values = new LinkedHashMap<>();
        PipelineFile.readMapping("a file of parameters", problems)
                .ifPresent(top -> top.entries().forEach((name, entry) -> {
                    if (entry.value() instanceof Tree.Scalar scalar
                            && !scalar.isNull()
                            && Parameters.references(scalar).isEmpty()) {
                        values.put(name, scalar.text().replace("$${", "${"));
                    } else {
                        problems.error(
                                entry.key().location(),
                                "the parameter \"" + name + "\" needs a single value, with no ${...} in it.");
                    }
                }));
        problems.requireNoErrors();
        return values;
    }

    /** Returns the parameters, including the run's logical time if {@code --at} gave one. */
    Map<String, String> given() throws IOException {
        Map<String, String> all = values();
        at.ifPresent(time -> all.put(Parameters.TIME, time));
        return all;
    }
}
