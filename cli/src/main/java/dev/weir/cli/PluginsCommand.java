package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.api.plugin.Plugin;
import dev.weir.service.editing.PipelineSchema;
import dev.weir.values.Suggestions;
import dev.weir.values.convert.JavaValues;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(name = "plugins", description = "Lists the stage types, or documents one.")
final class PluginsCommand implements Callable<Integer> {
    private static final String FUNCTIONS = "functions";

    private final Environment environment;

    @CommandLine.Parameters(
            arity = "0..1",
            paramLabel = "TYPE",
            description = "A stage type, or `functions` for those of expressions.")
    private String type = "";

    @CommandLine.Option(names = "--markdown", description = "Prints the reference page.")
    private boolean markdown;

    @CommandLine.Option(names = "--schema", description = "Prints the JSON Schema of a pipeline file, for editors.")
    private boolean schema;

    PluginsCommand(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() throws IOException {
        if (schema) {
            environment
                    .console()
                    .result(JavaValues.toJsonNode(JavaValues.fromJava(PipelineSchema.of(environment.plugins())))
                            .toPrettyString());
            return 0;
        }
        Map<String, Plugin<?>> plugins = environment.plugins().all();
        Plugin<?> plugin = plugins.get(type);
        String text;
        if (plugin != null) {
            text = markdown ? Reference.section(plugin) : Reference.help(plugin);
        } else if (type.equals(FUNCTIONS)) {
            text = markdown
                    ? Reference.functionsPage()
                    : Reference.functions(environment.plugins().functions());
        } else if (type.isEmpty()) {
            text = markdown ? Reference.page(plugins.values()) : Reference.list(plugins.values());
        } else {
            throw new UserException(
                    "There is no stage type \"" + type + "\"." + Suggestions.hint(type, plugins.keySet()));
        }
        environment.console().result(text);
        return 0;
    }
}
