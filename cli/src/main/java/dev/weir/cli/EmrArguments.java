package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.lake.emr.EmrSettings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;

/** The arguments that send a run to EMR. */
final class EmrArguments {
    @CommandLine.Option(
            names = "--on",
            paramLabel = "emr",
            description = "Runs it on Amazon EMR, and follows it from here.")
    private Optional<String> on = Optional.empty();

    @CommandLine.Option(
            names = "--cluster",
            paramLabel = "ID",
            description = "With --on emr: a running cluster. Without one, a cluster is started that ends with the run.")
    private Optional<String> cluster = Optional.empty();

    @CommandLine.Option(
            names = "--tag",
            paramLabel = "KEY=VALUE",
            description = "With --on emr: a tag for the cluster.")
    private Map<String, String> tags = new LinkedHashMap<>();

    /** Whether the run goes to EMR. */
    boolean areGiven() {
        if (on.isPresent() ? !on.get().equals("emr") : cluster.isPresent() || !tags.isEmpty()) {
            throw new UserException("--on takes emr, and --cluster and --tag need it.");
        }
        return on.isPresent();
    }

    EmrRun runner(Environment environment, boolean json) {
        return new EmrRun(environment, EmrSettings.of(environment.configuration(), cluster, tags), json);
    }
}
