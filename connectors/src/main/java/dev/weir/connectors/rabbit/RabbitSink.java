package dev.weir.connectors.rabbit;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.io.Effect;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.connectors.deferred.MessageBody;
import dev.weir.connectors.deferred.MessageSink;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Sends records to RabbitMQ from the driver.
 *
 * @param exchange the exchange's name, or empty to send to the queue that {@code key} names
 * @param ttl how long a message may wait in its queue, or zero for no limit
 */
record RabbitSink(
        Broker broker, String exchange, String key, Schema fields, MessageBody body, boolean create, Duration ttl)
        implements MessageSink {
    private static final int UNCONFIRMED = 5000;
    private static final int PERSISTENT = 2;

    @Override
    public Effect effect() {
        return Effect.ADDS;
    }

    @Override
    public void prepare(Staging staging) throws IOException {
        try (Connection connection = broker.connect()) {
            broker.call(() -> {
                try {
                    Channel channel = connection.createChannel();
                    return exchange.isEmpty()
                            ? channel.queueDeclarePassive(key)
                            : channel.exchangeDeclarePassive(exchange);
                } catch (IOException absent) {
                    if (!create) {
                        throw absent;
                    }
                    // Declare the queue only if it is absent, since declaring an existing queue with other arguments is
                    // an error.
                    return connection.createChannel().queueDeclare(key, true, false, false, Map.of());
                }
            });
        }
    }

    @Override
    public Check checker(Staging staging, TaskContext task) {
        return (event, stored) -> {
            // RabbitMQ 4 accepts no larger message by default.
            if (body.of(event).length > Limits.RECORD_BYTES) {
                throw new UserException(
                        "a message is longer than the limit of " + (Limits.RECORD_BYTES >> 20) + " MB.");
            }
            return true;
        };
    }

    @Override
    public Producer connect(Staging staging) throws IOException {
        return new Publisher(broker.connect());
    }

    private final class Publisher implements Producer {
        private final Connection connection;

        private final AtomicBoolean returned = new AtomicBoolean();
        private @Nullable Channel channel;
        private long sent;

        Publisher(Connection connection) {
            this.connection = connection;
        }

        private Channel channel() throws IOException {
            if (channel == null) {
                channel = connection.createChannel();
                channel.confirmSelect();
                channel.addReturnListener(message -> returned.set(true));
            }
            return channel;
        }

        @Override
        public void send(Event event, String id) throws IOException {
            AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                    .deliveryMode(PERSISTENT)
                    .messageId(id)
                    .contentType(body.value() == null ? "application/json" : null)
                    .expiration(ttl.isZero() ? null : Long.toString(ttl.toMillis()))
                    .build();
            broker.call(() -> {
                channel().basicPublish(exchange, key, true, properties, body.of(event));
                return true;
            });
            if (++sent % UNCONFIRMED == 0) {
                flush();
            }
        }

        /**
         * Waits until all messages are confirmed. RabbitMQ returns an unroutable message before it confirms it, so that is detected too.
         */
        @Override
        public void flush() throws IOException {
            if (!broker.call(() -> channel().waitForConfirms(Broker.PATIENCE_MILLIS)) || returned.get()) {
                throw new UserException(
                        returned.get()
                                ? "has messages that RabbitMQ routes to no queue. Bind one to take them."
                                : "has messages that RabbitMQ would not store. Their queue may be full.");
            }
        }

        @Override
        public void destroy() {
            connection.abort(Broker.PATIENCE_MILLIS);
        }
    }
}
