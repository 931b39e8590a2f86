package dev.weir.connectors.rabbit;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import dev.weir.api.UserException;
import dev.weir.api.io.ConnectionType;
import dev.weir.api.plugin.Property;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;

/** One virtual host of a RabbitMQ, and the account to use there. */
record Broker(String uri, String user, String password) implements Serializable {
    static final String ADDRESS =
            "The broker and its virtual host, as `amqp://host:5672/vhost`, or with `amqps` for TLS.";
    static final String USER = "The user.";
    static final String PASSWORD = "That user's password.";
    static final ConnectionType<Named> CONNECTION = new ConnectionType<>("rabbitmq", Named.class, Broker::test);
    static final int PATIENCE_MILLIS = 60_000;

    /** The properties of a named RabbitMQ connection. */
    record Named(
            @Property(ADDRESS) String uri,
            @Property(USER) String user,
            @Property(value = PASSWORD, secret = true) String password) {}

    /** A call to the RabbitMQ client, whose failures {@link Broker#call} translates. */
    interface Call<T> {
        T call()
                throws IOException, TimeoutException, InterruptedException, GeneralSecurityException,
                        URISyntaxException;
    }

    Broker {
        if (!uri.matches("amqps?://[^@/?\\s]+(/[^/?\\s]*)?")) {
            throw new UserException("needs a uri such as amqp://host:5672/vhost, with no user or password in it.");
        }
    }

    private static String test(Named named, Configuration configuration) throws IOException {
        try (Connection connection = new Broker(named.uri(), named.user(), named.password()).connect()) {
            return "RabbitMQ " + connection.getServerProperties().get("version");
        }
    }

    Connection connect() throws IOException {
        return call(() -> {
            ConnectionFactory factory = new ConnectionFactory();
            // A slash at the end would name the virtual host with an empty name.
            factory.setUri(uri.replaceFirst("/$", ""));
            if (factory.isSSL()) {
                // By default the client would trust any certificate.
                factory.useSslProtocol(SSLContext.getDefault());
                factory.enableHostnameVerification();
            }
            factory.setUsername(user);
            factory.setPassword(password);
            factory.setConnectionTimeout(15_000);
            factory.setChannelRpcTimeout(PATIENCE_MILLIS);
            // An automatically recovered channel would lose track of the messages that were not yet confirmed.
            factory.setAutomaticRecoveryEnabled(false);
            return factory.newConnection("weir");
        });
    }

    /**
     * Runs a call to RabbitMQ and translates its failures.
     *
     * @throws UserException if the broker refuses or does not answer. The message is worded to follow "stage NAME"
     */
    <T> T call(Call<T> call) throws IOException {
        try {
            return call.call();
        } catch (IOException
                | TimeoutException
                | GeneralSecurityException
                | URISyntaxException
                | ShutdownSignalException e) {
            Throwable cause = ExceptionUtils.getRootCause(e);
            throw UserException.lacking(
                    "cannot use RabbitMQ at " + uri + ": "
                            + Objects.toString(cause.getMessage(), "it does not answer")
                                    .replaceFirst("(?s).*reply-text=(.*), class-id.*", "$1"),
                    e);
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted while RabbitMQ was asked");
        }
    }

    @Override
    public String toString() {
        return uri;
    }
}
