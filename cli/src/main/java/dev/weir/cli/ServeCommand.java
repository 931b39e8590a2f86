package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.server.Listener;
import dev.weir.server.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine;

@CommandLine.Command(
        name = "serve",
        description = "Serves the studio and the REST API, and runs the schedules, until it is stopped.")
final class ServeCommand implements Callable<Integer> {
    private final Environment environment;

    @CommandLine.Option(
            names = "--port",
            paramLabel = "N",
            description = "The port; 7411 by default, and 0 for any that is free.")
    private int port = 7411;

    @CommandLine.Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "The address to listen on; 127.0.0.1 by default. Any other but loopback needs --keystore.")
    private String host = Listener.LOOPBACK;

    @CommandLine.Option(
            names = "--keystore",
            paramLabel = "FILE",
            description = "Serves TLS with the key in this PKCS #12 file, whose password is $WEIR_KEYSTORE_PASSWORD.")
    private Optional<Path> keystore = Optional.empty();

    @CommandLine.Option(
            names = "--name",
            paramLabel = "HOST[:PORT]",
            description = "A name that clients reach the server by. Requests for other names are refused.")
    private List<String> names = new ArrayList<>();

    ServeCommand(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (port < 0 || port > 65_535) {
            throw new UserException("--port is from 0 to 65535.");
        }
        Path log = Logs.openShared(environment.home(), "serve");
        String token = Objects.toString(System.getenv("WEIR_TOKEN"), "").strip();

        Server server = new Server(
                new Listener(
                        host,
                        port,
                        names,
                        keystore.map(file -> Listener.tls(
                                file,
                                Objects.toString(System.getenv("WEIR_KEYSTORE_PASSWORD"), "")
                                        .toCharArray()))),
                token,
                environment.service());
        environment.closeAtExit(server);
        environment.console().result("Weir is at " + server.address() + "/");
        if (!server.hasStudio()) {
            environment.console().message(Server.NO_STUDIO);
        } else if (environment.console().terminal()) {
            // The link holds the token, so it is shown only on a terminal. Any other output may be a log that others
            // read.
            environment.console().message("This link opens the studio and signs you in: " + server.signInLink());
        }
        environment
                .console()
                .message("Requests need the token in "
                        + (token.isEmpty() ? Server.tokenFile(environment.home()) : "$WEIR_TOKEN") + ". The log is "
                        + log);
        new CountDownLatch(1).await();
        return 0;
    }
}
