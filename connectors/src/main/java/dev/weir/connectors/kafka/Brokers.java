package dev.weir.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.api.io.ConnectionType;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.Property;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The settings for one Kafka cluster, and a factory for its clients. */
public final class Brokers implements Serializable {
    static final String SERVERS = "Some of the brokers, as `host1:9092,host2:9092`.";
    static final String REGISTRY = "Avro: the URL of a schema registry, for messages with Confluent's header.";
    static final String REGISTRY_LOGIN = "The registry's user, a colon and the password.";
    static final String USER = "For SASL, which is SCRAM-SHA-512 over TLS unless `properties` say otherwise.";
    static final String PASSWORD = "That user's password.";
    static final String PROPERTIES = "More properties of Kafka's client, such as `security.protocol`.";
    public static final ConnectionType<Named> CONNECTION =
            new ConnectionType<>("kafka", Named.class, (named, configuration) -> new Brokers(named).test());
    private static final long serialVersionUID = 1;

    private final String servers;
    private final HashMap<String, String> properties = new HashMap<>();

    /** The properties of a named Kafka connection. */
    public record Named(
            @Property(SERVERS) String servers,
            @Property(USER) Optional<String> user,
            @Property(value = PASSWORD, secret = true) Optional<String> password,
            @Property(value = PROPERTIES, mayBeEmpty = true) Map<String, String> properties,

            @Property(REGISTRY) Optional<String> registry,

            @Property(value = REGISTRY_LOGIN, secret = true) Optional<String> registryLogin) {
        public Named(String servers, Optional<String> user, Optional<String> password, Map<String, String> properties) {
            this(servers, user, password, properties, Optional.empty(), Optional.empty());
        }
    }

    /** A call to a Kafka client, whose failures {@link Brokers#call} translates. */
    interface Call<T> {
        T call() throws IOException, ExecutionException, InterruptedException;
    }

    public Brokers(Named named) {
        servers = named.servers();
        if (named.user().isPresent() != named.password().isPresent()) {
            throw new UserException("needs a `user` and a `password` together.");
        }
        // With the client's default timeout of a minute, a mistyped address would look like a hang.
        properties.putAll(Map.of(
                "request.timeout.ms",
                "15000",
                "default.api.timeout.ms",
                "15000",
                "enable.metrics.push",
                "false",
                "metric.reporters",
                ""));
        if (named.user().isPresent()) {
            String module =
                    named.properties().getOrDefault("sasl.mechanism", "").equals("PLAIN")
                            ? "plain.PlainLoginModule"
                            : "scram.ScramLoginModule";
            properties.putAll(Map.of(
                    "security.protocol",
                    "SASL_SSL",
                    "sasl.mechanism",
                    "SCRAM-SHA-512",
                    "sasl.jaas.config",
                    "org.apache.kafka.common.security." + module + " required username="
                            + quote(named.user().get()) + " password="
                            + quote(named.password().orElseThrow()) + ";"));
        }
        properties.putAll(named.properties());
        properties.put("bootstrap.servers", servers);
    }

    private static String quote(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }

    Dataset describe(String topic, Map<String, String> details, Optional<SourceDefinition> reader) {
        return new Dataset("topic", "kafka://" + servers + "/" + topic, details, reader);
    }

    /**
     * Returns the properties for a client.
     *
     * @param fixed the settings that correctness depends on, which override the user's properties
     */
    private Map<String, Object> settings(Map<String, Object> fixed) {
        Map<String, Object> all = new HashMap<>(properties);
        all.putAll(fixed);
        return all;
    }

    /** The limit on a message that the client's properties state, if they state one. */
    Optional<String> statedMessageLimit() {
        return Optional.ofNullable(properties.get("max.request.size"));
    }

    Admin admin() {
        return Admin.create(settings(Map.of()));
    }

    KafkaConsumer<byte[], byte[]> consumer() {
        Map<String, Object> settings = settings(Map.of(
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "none",
                "enable.auto.commit",
                "false",
                "allow.auto.create.topics",
                "false"));
        // Closing waits for the fetch that is under way.
        settings.putIfAbsent("fetch.max.wait.ms", "20");
        settings.putIfAbsent("max.poll.records", "4096");
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    KafkaProducer<byte[], byte[]> producer(long maxBytes) {
        Map<String, Object> settings = settings(
                Map.of("acks", "all", "enable.idempotence", "true", "max.request.size", Long.toString(maxBytes)));
        settings.putIfAbsent("max.block.ms", "15000");
        settings.putIfAbsent("buffer.memory", Long.toString(Math.max(maxBytes, 32 << 20)));
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /**
     * Runs a call to Kafka and translates its failures.
     *
     * @throws UserException if Kafka refuses or does not answer. The message is worded to follow "stage NAME"
     */
    <T> T call(Call<T> call) throws IOException {
        try {
            return call.call();
        } catch (ExecutionException | KafkaException e) {
            Throwable cause = ExceptionUtils.getRootCause(e);
            String reason = "cannot use Kafka at " + servers + ": "
                    + String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
            throw cause instanceof org.apache.kafka.common.config.ConfigException && !reason.contains("resolvable")
                    ? new UserException(reason, e)
                    : UserException.lacking(reason, e);
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted while Kafka was asked");
        }
    }

    private String test() throws IOException {
        return call(() -> {
            try (Admin admin = admin()) {
                return "Kafka, with " + admin.describeCluster().nodes().get().size() + " of its brokers up";
            }
        });
    }

    /** Sends one message, and waits until it is stored. */
    public void send(String topic, String key, String value) throws IOException {
        call(() -> {
            try (KafkaProducer<byte[], byte[]> producer = producer(1 << 20)) {
                return producer.send(new ProducerRecord<>(topic, key.getBytes(UTF_8), value.getBytes(UTF_8)))
                        .get();
            }
        });
    }
}
