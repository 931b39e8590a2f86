package dev.weir.cli;

import dev.weir.service.access.Privilege;
import dev.weir.service.operations.ServiceJson;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "users", description = "Lists the users of the REST API, and gives them tokens and privileges.")
final class UsersCommand extends ServiceCommand implements Callable<Integer> {
    UsersCommand(Environment environment) {
        super(environment);
    }

    @Override
    public Integer call() throws IOException {
        table(service().users().list(caller()).stream().map(ServiceJson::user).toList(), "name", "privileges");
        return 0;
    }

    private void showToken(String token) {
        show(Map.of("token", token), answer -> token);
    }

    @Command(
            name = "add",
            description = "Adds a user with no privileges, and prints the token, which cannot be shown again.")
    void add(@Parameters(paramLabel = "USER") String user) throws IOException {
        showToken(service().users().add(caller(), user));
    }

    @Command(name = "token", description = "Prints a new token for a user, and ends the old one.")
    void token(@Parameters(paramLabel = "USER") String user) throws IOException {
        showToken(service().users().renewToken(caller(), user));
    }

    @Command(name = "grant", description = "Sets all that a user may do in the namespace.")
    void grant(
            @Parameters(index = "0", paramLabel = "USER") String user,
            @Parameters(
                            index = "1..*",
                            arity = "1..*",
                            paramLabel = "PRIVILEGE",
                            description = "read, write, execute or admin.")
                    List<String> privileges)
            throws IOException {
        show(
                service()
                        .users()
                        .grant(
                                caller(),
                                namespace(),
                                user,
                                privileges.stream().map(Privilege::parse).toList()),
                answer -> "");
    }

    @Command(name = "revoke", description = "Takes away a user's privileges in the namespace.")
    void revoke(@Parameters(paramLabel = "USER") String user) throws IOException {
        show(service().users().revoke(caller(), namespace(), user), answer -> "");
    }

    @Command(name = "delete", description = "Removes a user. The pipelines and schedules that the user made stay.")
    void delete(@Parameters(paramLabel = "USER") String user) throws IOException {
        service().users().delete(caller(), user);
        showDone();
    }
}
