package dev.weir.connectors.jdbc;

import dev.weir.api.UserException;
import dev.weir.api.io.ConnectionType;
import dev.weir.api.plugin.Property;
import dev.weir.values.io.JdbcUrls;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The settings for connecting to a database, and its dialect. */
record Database(String url, String user, String password, ZoneId zone, Dialect dialect) implements Serializable {
    static final String URL =
            "The JDBC URL. PostgreSQL's and SQLite's drivers are built in, and others come with `-libjars`.";
    static final String USER = "The user.";
    static final String PASSWORD = "Best given as `${secret:NAME}` or `${env:NAME}`.";

    static final ConnectionType<Login> CONNECTION = new ConnectionType<>("jdbc", Login.class, Database::test);

    /** The properties of a named JDBC connection. */
    record Login(
            @Property(URL) String url,
            @Property(USER) Optional<String> user,
            @Property(value = PASSWORD, secret = true) Optional<String> password) {}

    private static String test(Login login, Configuration configuration) throws IOException {
        return of(login.url(), login.user(), login.password(), ZoneOffset.UTC)
                .with(Session.Purpose.READ, configuration, session -> {
                    DatabaseMetaData about = session.connection().getMetaData();
                    return about.getDatabaseProductName() + " " + about.getDatabaseProductVersion();
                });
    }

    /** A callback that runs with an open session. */
    interface Work<T extends @Nullable Object> {
        T in(Session session) throws SQLException, IOException;
    }

    static Database of(String url, Optional<String> user, Optional<String> password, ZoneId zone) {
        if (JdbcUrls.passwordIn(url).isPresent()) {
            throw new UserException(
                    "has a password in its `url`, which messages and the catalog show. Move it to `password`.");
        }
        Dialect dialect = Dialect.of(url);
        return new Database(dialect.absoluteUrl(url), user.orElse(""), password.orElse(""), zone, dialect);
    }

    /** The URL without its options. */
    String shown() {
        return url.replaceFirst("(?s)[?;].*", "");
    }

    /** Whether the database is a file that does not exist yet, and that connecting would create. */
    boolean isMissing() {
        return dialect.file(this).filter(Files::notExists).isPresent();
    }

    Session open(Session.Purpose purpose, Configuration configuration) throws SQLException {
        Properties properties = new Properties();
        Map.of("user", user, "password", password)
                .forEach((key, value) -> properties.putAll(value.isEmpty() ? Map.of() : Map.of(key, value)));
        properties.putAll(dialect.driverProperties(purpose));
        Session session = new Session(this, driver(configuration).connect(url, properties));
        try {
            dialect.configure(session, purpose);
        } catch (SQLException e) {
            session.close();
            throw e;
        }
        return session;
    }

    /** Finds the driver for the URL. {@link DriverManager} is not used, because it does not see the jars of {@code -libjars}. */
    private Driver driver(Configuration configuration) throws SQLException {
        for (Driver driver : ServiceLoader.load(Driver.class, configuration.getClassLoader())) {
            if (driver.acceptsURL(url)) {
                return driver;
            }
        }
        throw new SQLException("no JDBC driver takes that URL. Give one's jar with -libjars");
    }

    /** Runs the work in a new session in auto-commit mode, and then closes the session. */
    <T extends @Nullable Object> T with(Session.Purpose purpose, Configuration configuration, Work<T> work)
            throws IOException {
        try (Session session = open(purpose, configuration)) {
            return work.in(session);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    UserException failure(SQLException fault) {
        SQLException cause = Objects.requireNonNullElse(fault.getNextException(), fault);
        return UserException.lacking(
                "cannot use " + shown() + ": "
                        + String.valueOf(cause.getMessage()).strip().replaceAll("\\s*\n\\s*", " "),
                fault);
    }

    /**
     * Returns an {@link IOException} for a lost connection, which is worth another task attempt. For any other fault it throws a
     * {@link UserException}.
     */
    IOException failureInTask(SQLException fault) {
        if (!String.valueOf(fault.getSQLState()).matches("08.*|57P0.*")) {
            throw failure(fault);
        }
        return new IOException(failure(fault).reason(), fault);
    }

    @Override
    public String toString() {
        return shown();
    }
}
