package dev.weir.it;

import dev.weir.fixtures.Programs;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A real PgBouncer in transaction mode, in front of one of {@link Postgres}'s databases. It takes turns among its server connections. */
final class PgBouncer implements AutoCloseable {
    private static final int POOL_SIZE = 6;

    private final int port = Programs.freePort();
    private final ServerProcess server;

    PgBouncer(String databaseUrl, Path folder) throws IOException, InterruptedException {
        URI database = URI.create(databaseUrl.substring("jdbc:".length()));
        Path users = Files.writeString(folder.resolve("users.txt"), "\"weir\" \"" + Postgres.PASSWORD + "\"\n");
        Path settings = Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                pooled = host=127.0.0.1 port=%d dbname=%s
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = %s
                pool_mode = transaction
                default_pool_size = %d
                server_round_robin = 1
                """.formatted(
                        database.getPort(), database.getPath().substring(1), port, users, POOL_SIZE));
        List<String> command = new ArrayList<>(List.of(ServerProcess.program("pgbouncer"), settings.toString()));
        if (System.getProperty("user.name").equals("root")) {
            // It refuses to run as root.
            command.addAll(1, List.of("-u", "nobody"));
        }
        server = ServerProcess.start(new ProcessBuilder(command), port, folder.resolve("pgbouncer.log"));
    }

    String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/pooled";
    }

    /** What another client finds on each server connection: its settings, its prepared statements and its locks. */
    List<String> stateOfEachServerConnection() throws SQLException {
        List<Connection> clients = new ArrayList<>();
        List<String> states = new ArrayList<>();
        try {
            while (clients.size() < POOL_SIZE) {
                // An open transaction keeps its server connection, so the next client gets another.
                Connection client = DriverManager.getConnection(Postgres.withLogin(url()) + "&preferQueryMode=simple");
                clients.add(client);
                client.setAutoCommit(false);
                try (Statement statement = client.createStatement();
                        ResultSet state = statement.executeQuery("""
                        select string_agg(name || '=' || setting, ' ' order by name) || (select count(*) from pg_prepared_statements)
                          || (select count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()) from pg_settings""")) {
                    state.next();
                    states.add(state.getString(1));
                }
            }
        } finally {
            for (Connection client : clients) {
                client.rollback();
                client.close();
            }
        }
        return states;
    }

    @Override
    public void close() {
        server.close();
    }
}
