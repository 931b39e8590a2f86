package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.fixtures.Programs;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.Resource;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** A real Kafka on loopback. One serves all the tests, and ends with them. */
final class Kafka {
    static final String USER = "etl";
    static final String PASSWORD = "kafka\"canary";

    private static Kafka shared;

    final String servers = "127.0.0.1:" + Programs.freePort();

    /** Wants SCRAM. */
    final String guarded = "127.0.0.1:" + Programs.freePort();

    final Admin admin;
    private final KafkaProducer<byte[], byte[]> producer;

    static synchronized Kafka shared() throws Exception {
        shared = shared == null ? new Kafka() : shared;
        return shared;
    }

    private Kafka() throws Exception {
        Path folder = Files.createTempDirectory(Files.createDirectories(Jars.BUILD.resolve("cluster")), "kafka");
        String controller = "127.0.0.1:" + Programs.freePort();
        Properties settings = new Properties();
        settings.load(new java.io.StringReader("""
            process.roles=broker,controller
            node.id=1
            controller.quorum.voters=1@%1$s
            controller.listener.names=CONTROLLER
            listeners=CONTROLLER://%1$s,PLAINTEXT://%2$s,SASL_PLAINTEXT://%3$s
            advertised.listeners=PLAINTEXT://%2$s,SASL_PLAINTEXT://%3$s
            listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT
            sasl.enabled.mechanisms=SCRAM-SHA-512
            listener.name.sasl_plaintext.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
            authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
            super.users=User:ANONYMOUS
            allow.everyone.if.no.acl.found=true
            auto.create.topics.enable=false
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            transaction.state.log.num.partitions=1
            log.cleaner.dedupe.buffer.size=2097152
            """.formatted(controller, servers, guarded)));
        settings.put("log.dirs", folder.toString());
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
                .setNodeId(1)
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName("CONTROLLER")
                .setMetadataLogDirectory(folder.toString())
                .addDirectory(folder.toString())
                .run();
        new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM).startup();
        admin = Admin.create(Map.of("bootstrap.servers", servers));
        producer = producer(Map.of());
        admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                        USER, new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), PASSWORD)))
                .all()
                .get();
        // With no ACL on the cluster, anyone could make any topic and write to it.
        admin.createAcls(List.of(new AclBinding(
                        new ResourcePattern(ResourceType.CLUSTER, Resource.CLUSTER_NAME, PatternType.LITERAL),
                        new AccessControlEntry("User:ANONYMOUS", "*", AclOperation.ALL, AclPermissionType.ALLOW))))
                .all()
                .get();
        // The broker knows the user by the time that it knows a later topic.
        topic(1);
    }

    KafkaProducer<byte[], byte[]> producer(Map<String, Object> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.put("bootstrap.servers", servers);
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Makes a topic that no other test has, and waits until it takes messages. */
    String topic(int partitions) throws Exception {
        String name = "t" + UUID.randomUUID().toString().substring(0, 8);
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                .all()
                .get();
        producer.partitionsFor(name);
        return name;
    }

    /** Lets {@link #USER} do only these things to a topic. A topic for which this is never called is open to everyone. */
    void allowOnly(String topic, AclOperation... operations) throws Exception {
        ResourcePattern resource = new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL);
        admin.createAcls(Stream.of(operations)
                        .map(operation -> new AclBinding(
                                resource,
                                new AccessControlEntry("User:" + USER, "*", operation, AclPermissionType.ALLOW)))
                        .toList())
                .all()
                .get();
        // The broker knows the ACLs by the time that it knows a later topic.
        topic(1);
    }

    void send(String topic, int partition, byte[] message) throws Exception {
        producer.send(new ProducerRecord<>(topic, partition, null, message)).get();
    }

    /** Single quotes stand for double ones. */
    void send(String topic, int partition, String... messages) throws Exception {
        for (String message : messages) {
            send(topic, partition, message.replace('\'', '"').getBytes(UTF_8));
        }
    }

    List<ConsumerRecord<String, String>> read(String topic) {
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", servers, "fetch.max.wait.ms", "10"),
                new StringDeserializer(),
                new StringDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(each -> new TopicPartition(topic, each.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            List<ConsumerRecord<String, String>> all = new ArrayList<>();
            while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
                consumer.poll(Duration.ofMillis(50)).forEach(all::add);
            }
            return all;
        }
    }
}
