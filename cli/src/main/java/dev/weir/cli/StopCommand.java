package dev.weir.cli;

import dev.weir.service.operations.ServiceJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "stop",
        description = "Stops the runs of a pipeline, or of some of its instances. Its schedule stays.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class StopCommand extends ServiceCommand implements Callable<Integer> {
    @CommandLine.Parameters(index = "0", paramLabel = "APP")
    private String app;

    @CommandLine.Parameters(index = "1..*", paramLabel = "INSTANCE")
    private List<String> instances = new ArrayList<>();

    StopCommand(Environment environment) {
        super(environment);
    }

    @Override
    public Integer call() throws IOException {
        Optional<List<String>> chosen = instances.isEmpty() ? Optional.empty() : Optional.of(instances);
        show(
                ServiceJson.briefs(service().runs().stopEach(caller(), app(app), chosen)),
                runs -> runs.isEmpty() ? "No run of it is waiting or running." : RunsCommand.stopped(runs));
        return 0;
    }
}
