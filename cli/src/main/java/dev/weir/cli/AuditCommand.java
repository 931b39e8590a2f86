package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.service.operations.NamespaceOperations;
import dev.weir.service.operations.Page;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(name = "audit", description = "Lists who changed or started what in the namespace, newest first.")
final class AuditCommand extends ServiceCommand implements Callable<Integer> {
    @CommandLine.Parameters(paramLabel = "APP", arity = "0..1", description = "Only what concerns this app.")
    private Optional<String> app = Optional.empty();

    @CommandLine.Option(names = "--server", description = "Lists the changes to users and namespaces instead.")
    private boolean server;

    @CommandLine.Option(names = "--limit", paramLabel = "N", description = "The most to list; 50 by default.")
    private int limit = 50;

    AuditCommand(Environment environment) {
        super(environment);
    }

    @Override
    public Integer call() throws IOException {
        if (server && app.isPresent()) {
            throw new UserException("Give an app or --server, and not both.");
        }
        NamespaceOperations namespaces = service().namespaces();
        Page page = Page.first(limit);
        table(
                server
                        ? namespaces.auditOfServer(caller(), page)
                        : app.isPresent()
                                ? namespaces.auditOfApp(caller(), app(app.get()), page)
                                : namespaces.auditOfNamespace(caller(), namespace(), page),
                "time",
                "user",
                "app",
                "action",
                "outcome");
        return 0;
    }
}
