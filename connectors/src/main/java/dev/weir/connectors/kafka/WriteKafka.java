package dev.weir.connectors.kafka;

import dev.weir.api.UserException;
import dev.weir.api.io.ConnectionType;
import dev.weir.api.io.Connector;
import dev.weir.api.io.Connects;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.connectors.deferred.MessageBody;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The {@code write-kafka} stage. */
public final class WriteKafka implements Connector<WriteKafka.Config>, Connects {
    @Stage(
            type = "write-kafka",
            doc =
                    "Sends each record to a topic once the run's other outputs are published. After a crash some may come twice, with the same `weir-id` header.",
            example = """
            servers: kafka:9092
            topic: totals
            key: page""")
    public record Config(
            @Property(value = Brokers.SERVERS, reach = Property.Reach.ANYTHING)
            String servers,

            @Property(Brokers.USER) Optional<String> user,

            @Property(value = Brokers.PASSWORD, secret = true)
            Optional<String> password,

            @Property(value = Brokers.PROPERTIES, mayBeEmpty = true, reach = Property.Reach.ANYTHING)
            Map<String, String> properties,

            @Property("The topic.") String topic,

            @Property("The field that is each message's key, as text or as its bytes. It may not be null.")
            Optional<Name> key,

            @Property(MessageBody.VALUE) Optional<Name> value,

            @Property(value = "Whether to make the topic if it is not there.", fallback = "false")
            boolean create,

            @Property("For a topic that it makes: how many partitions. The brokers say, if it is left out.")
            Optional<Long> partitions,

            @Property("Likewise, how many replicas.") Optional<Long> replicas,

            @Property("Likewise, how long it keeps a message.")
            Optional<Duration> ttl) {
        Brokers brokers() {
            return new Brokers(new Brokers.Named(servers, user, password, properties));
        }
    }

    @Override
    public Dataset dataset(Config config, SourceContext context) {
        return config.brokers()
                .describe(
                        config.topic(),
                        Map.of("format", config.value().isPresent() ? "text" : "json"),
                        Optional.empty());
    }

    @Override
    public boolean sharesWithReader(String property) {
        return false;
    }

    @Override
    public ConnectionType<?> connectionType() {
        return Brokers.CONNECTION;
    }

    @Override
    public StagePlan plan(Config config, StageContext context) {
        if (!config.topic().matches("[A-Za-z0-9._-]{1,249}")) {
            context.error(
                    context.locate("topic"), "needs a topic's name, of letters, digits, dots, dashes and underscores.");
        } else if (!config.create()
                && (config.partitions().isPresent()
                        || config.replicas().isPresent()
                        || config.ttl().isPresent())) {
            throw new UserException(
                    "needs `create: true`, since partitions, replicas and ttl are those of a topic that it makes.");
        } else if (Stream.of(config.partitions(), config.replicas())
                        .flatMap(Optional::stream)
                        .anyMatch(count -> count < 1 || count > Short.MAX_VALUE)
                || config.ttl().filter(Duration::isZero).isPresent()) {
            throw new UserException("needs 1 to " + Short.MAX_VALUE + " partitions and replicas, and a ttl above 0.");
        }
        KafkaSink.Creation creation = !config.create()
                ? null
                : new KafkaSink.Creation(
                        config.partitions().orElse(-1L).intValue(),
                        config.replicas().orElse(-1L).shortValue(),
                        config.ttl()
                                .map(ttl -> Map.of("retention.ms", Long.toString(ttl.toMillis())))
                                .orElse(Map.of()));
        return StagePlan.sink(
                new KafkaSink(
                        config.brokers(),
                        config.topic(),
                        context.input(),
                        config.key()
                                .map(name -> context.field(context.input(), name))
                                .orElse(null),
                        MessageBody.of(config.value(), context),
                        creation),
                context.input());
    }
}
