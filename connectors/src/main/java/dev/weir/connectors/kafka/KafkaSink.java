package dev.weir.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.FieldRef;
import dev.weir.api.io.Effect;
import dev.weir.api.io.FileSystems;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.connectors.deferred.MessageBody;
import dev.weir.connectors.deferred.MessageSink;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.fs.Path;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.jspecify.annotations.Nullable;

/**
 * Sends records to a topic from the driver. The tasks check each record first, so that one which the topic would refuse fails the run
 * before anything is published.
 */
record KafkaSink(
        Brokers brokers,
        String topic,
        Schema fields,
        @Nullable FieldRef key,
        MessageBody body,
        @Nullable Creation creation)
        implements MessageSink {
    /** What a message takes beside its key and value: the header, and Kafka's own framing. */
    private static final int OVERHEAD_BYTES = 512;

    /** A file in the sink's folder with the topic's limit on a message. */
    private static final String LIMIT = "max-bytes";

    /** The default of Kafka's {@code max.message.bytes}. */
    private static final String USUAL_LIMIT = "1048588";

    /** The settings for creating the topic. A count of -1 means the brokers' default. */
    record Creation(int partitions, short replicas, Map<String, String> settings) implements Serializable {}

    @Override
    public Effect effect() {
        return key == null ? Effect.ADDS : Effect.UPDATES;
    }

    @Override
    public void prepare(Staging staging) throws IOException {
        Optional<Config> settings = brokers.call(() -> {
            try (Admin admin = brokers.admin()) {
                Optional<TopicDescription> found = RetainedOffsets.describe(topic, admin);
                found.ifPresent(this::requireWritable);
                return ifAllowed(found.isPresent() ? describe(admin) : create(admin));
            }
        });
        if (key == null
                && settings.filter(known -> known.get("cleanup.policy").value().contains("compact"))
                        .isPresent()) {
            throw new UserException("needs a `key`, since \"" + topic + "\" is compacted.");
        }
        String limit = settings.map(known -> known.get("max.message.bytes").value())
                .or(brokers::statedMessageLimit)
                .orElse(USUAL_LIMIT);
        if (!limit.matches("[0-9]{1,10}")) {
            throw new UserException("needs a number of bytes as its max.request.size.");
        }
        try (OutputStream out =
                FileSystems.of(staging.folder(), staging.configuration()).create(new Path(staging.folder(), LIMIT))) {
            out.write(limit.getBytes(UTF_8));
        }
    }

    private void requireWritable(TopicDescription found) {
        // An old broker does not say what is allowed.
        Set<AclOperation> allowed = found.authorizedOperations();
        if (allowed != null && !allowed.contains(AclOperation.WRITE)) {
            throw UserException.lacking("may not write to the topic \"" + topic
                    + "\". Give its user Kafka's Write permission on that topic.");
        }
    }

    /** A topic's settings, or nothing without the DescribeConfigs permission, which a producer's usual ACLs lack. */
    private static Optional<Config> ifAllowed(KafkaFuture<Config> settings)
            throws ExecutionException, InterruptedException {
        try {
            return Optional.of(settings.get());
        } catch (ExecutionException e) {
            if (e.getCause() instanceof TopicAuthorizationException) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private KafkaFuture<Config> describe(Admin admin) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return requireNonNull(admin.describeConfigs(List.of(resource)).values().get(resource));
    }

    /** Creates the topic and waits until it exists. The returned future of its settings may still fail for lack of permission. */
    private KafkaFuture<Config> create(Admin admin) throws ExecutionException, InterruptedException {
        if (creation == null) {
            throw UserException.lacking("finds no topic \"" + topic + "\". To make it, set `create: true`.");
        }
        CreateTopicsResult made = admin.createTopics(
                List.of(new NewTopic(topic, creation.partitions(), creation.replicas()).configs(creation.settings())));
        try {
            made.all().get();
            return made.config(topic);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof TopicExistsException) {
                return describe(admin);
            }
            throw e;
        }
    }

    private static long limit(Staging staging) throws IOException {
        return Long.parseLong(FileSystems.readSmall(new Path(staging.folder(), LIMIT), staging.configuration()));
    }

    private byte @Nullable [] keyOf(Event event) {
        return key == null ? null : MessageBody.bytes(key, event);
    }

    @Override
    public Check checker(Staging staging, TaskContext task) throws IOException {
        long limit = limit(staging) - OVERHEAD_BYTES;
        return (event, stored) -> {
            byte[] own = keyOf(event);
            long size = (long) body.of(event).length + (own == null ? 0 : own.length);
            if (size > limit) {
                throw new UserException("a message of " + size + " bytes is past the max.message.bytes of \"" + topic
                        + "\", taken to be " + (limit + OVERHEAD_BYTES)
                        + ". Raise that, or send such records to a file. If the user"
                        + " may not read the topic's settings, state the limit as max.request.size in `properties`.");
            }
            return true;
        };
    }

    @Override
    public Producer connect(Staging staging) throws IOException {
        KafkaProducer<byte[], byte[]> producer = brokers.call(() -> brokers.producer(limit(staging)));
        AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
        return new Producer() {

            @Override
            @SuppressWarnings(
                    "FutureReturnValueIgnored") // The callback records any failure, so the future is not needed.
            public void send(Event event, String id) throws IOException {
                ProducerRecord<byte[], byte[]> message = new ProducerRecord<>(topic, keyOf(event), body.of(event));
                message.headers().add("weir-id", id.getBytes(UTF_8));
                requireAfter(() -> producer.send(message, (stored, fault) -> failure.compareAndSet(null, fault)));
            }

            @Override
            public void flush() throws IOException {
                requireAfter(producer::flush);
            }

            private void requireAfter(Runnable step) throws IOException {
                brokers.call(() -> {
                    step.run();
                    if (failure.get() != null) {
                        throw new ExecutionException(failure.get());
                    }
                    return true;
                });
            }

            @Override
            public void destroy() {
                producer.close(Duration.ZERO);
            }
        };
    }
}
