package dev.weir.cli;

import static java.util.Objects.requireNonNullElse;

import dev.weir.service.access.Namespace;
import dev.weir.service.operations.NamespaceOperations;
import dev.weir.service.operations.ServiceJson;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "namespaces", description = "Lists the namespaces, and makes and changes them.")
final class NamespacesCommand extends ServiceCommand implements Callable<Integer> {
    NamespacesCommand(Environment environment) {
        super(environment);
    }

    @Override
    public Integer call() throws IOException {
        table(
                service().namespaces().list(caller()).stream()
                        .map(ServiceJson::namespace)
                        .toList(),
                "name",
                "retention",
                "folders",
                "run as=/runAs",
                "params");
        return 0;
    }

    @Command(name = "put", description = "Makes a namespace unless it exists, and changes the settings that are given.")
    void put(
            @Parameters(paramLabel = "NAME") String name,
            @Option(
                            names = "--folders",
                            arity = "0..*",
                            paramLabel = "PATH",
                            description = "All the folders that its users' pipelines may read and write.")
                    @Nullable
                    List<String> folders,
            @Option(
                            names = "--retention",
                            paramLabel = "TIME",
                            description = "How long its history is kept; 90d at first.")
                    @Nullable
                    String retention,
            @Option(
                            names = "--run-as",
                            paramLabel = "USER",
                            description = "The user that a server runs its pipelines as; '' for its own.")
                    @Nullable
                    String runAs,
            @Option(
                            names = {"-p", "--param"},
                            paramLabel = "NAME=VALUE",
                            description = "Sets the default of a parameter for all its pipelines.")
                    @Nullable
                    Map<String, String> params,
            @Option(names = "--unset", paramLabel = "NAME", description = "Removes such a default.") @Nullable
                    List<String> unset)
            throws IOException {
        Optional<Map<String, String>> changedParams = Optional.empty();
        if (params != null || unset != null) {
            Map<String, String> all = new TreeMap<>(service()
                    .namespaces()
                    .find(caller(), name)
                    .map(Namespace::params)
                    .orElse(Map.of()));
            all.putAll(requireNonNullElse(params, Map.of()));
            requireNonNullElse(unset, List.<String>of()).forEach(all::remove);
            changedParams = Optional.of(all);
        }
        NamespaceOperations.Change change = new NamespaceOperations.Change(
                Optional.ofNullable(folders),
                Optional.ofNullable(retention),
                Optional.ofNullable(runAs),
                changedParams);
        show(
                ServiceJson.namespace(service().namespaces().put(caller(), name, change)),
                answer -> tabulate(List.of(answer), "name", "retention", "folders", "run as=/runAs", "params"));
    }
}
