package dev.weir.connectors.rabbit;

import static java.nio.charset.StandardCharsets.UTF_8;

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

/** The {@code write-rabbitmq} stage. */
public final class WriteRabbitMq implements Connector<WriteRabbitMq.Config>, Connects {
    @Stage(
            type = "write-rabbitmq",
            doc =
                    "Sends each record to a queue or an exchange once the run's other outputs are published. Messages are persistent and confirmed. After a crash some may come twice, with the same message id.",
            example = """
            uri: amqps://rabbit/shop
            user: etl
            password: ${secret:rabbit}
            queue: rejects
            create: true
            ttl: 7d""")
    public record Config(
            @Property(value = Broker.ADDRESS, reach = Property.Reach.ANYTHING)
            String uri,

            @Property(Broker.USER) String user,

            @Property(value = Broker.PASSWORD, secret = true)
            String password,

            @Property("The queue.") Optional<String> queue,

            @Property("Or an exchange. A message that it routes to no queue is an error.")
            Optional<String> exchange,

            @Property("The routing key, for an exchange.") Optional<String> routingKey,
            @Property(MessageBody.VALUE) Optional<Name> value,

            @Property(value = "Whether to make the queue, as a durable one, if it is not there.", fallback = "false")
            boolean create,

            @Property("How long a message may wait in its queue.")
            Optional<Duration> ttl) {}

    @Override
    public Dataset dataset(Config config, SourceContext context) {
        return new Dataset(
                config.queue().isPresent() ? "queue" : "exchange",
                new Broker(config.uri(), "", "").uri().replaceFirst("/$", "") + "/"
                        + config.queue().or(config::exchange).orElse(""),
                Map.of("format", config.value().isPresent() ? "text" : "json"),
                Optional.empty());
    }

    @Override
    public boolean sharesWithReader(String property) {
        return false;
    }

    @Override
    public ConnectionType<?> connectionType() {
        return Broker.CONNECTION;
    }

    @Override
    public StagePlan plan(Config config, StageContext context) {
        if (config.queue().isPresent() == config.exchange().isPresent()
                || (config.queue().isPresent() ? config.routingKey().isPresent() : config.create())) {
            throw new UserException(
                    "needs a `queue`, which it may `create`, or else an `exchange`, which may have a `routing-key`.");
        } else if (config.queue().or(config::exchange).orElseThrow().isEmpty()
                || Stream.of(config.queue(), config.exchange(), config.routingKey())
                        .flatMap(Optional::stream)
                        .anyMatch(name -> name.getBytes(UTF_8).length > 255)) {
            throw new UserException("needs names of 1 to 255 bytes.");
        } else if (config.ttl()
                .filter(ttl -> ttl.isZero() || ttl.toDays() > 3650)
                .isPresent()) {
            context.error(context.locate("ttl"), "needs a ttl above 0, and of at most ten years.");
        }
        return StagePlan.sink(
                new RabbitSink(
                        new Broker(config.uri(), config.user(), config.password()),
                        config.exchange().orElse(""),
                        config.queue().or(config::routingKey).orElse(""),
                        context.input(),
                        MessageBody.of(config.value(), context),
                        config.create(),
                        config.ttl().orElse(Duration.ZERO)),
                context.input());
    }
}
