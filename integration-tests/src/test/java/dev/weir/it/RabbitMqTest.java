package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.GetResponse;
import dev.weir.cli.Commands;
import dev.weir.fixtures.Programs;
import dev.weir.fixtures.Workspace;
import dev.weir.server.Listener;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Against a real RabbitMQ on loopback. */
class RabbitMqTest {
    private static final Path SERVER = Path.of("/usr/lib/rabbitmq/bin/rabbitmq-server");

    @TempDir
    Path folder;

    private final int port = Programs.freePort();
    private final List<Process> started = new ArrayList<>();

    private Connection start() throws Exception {
        Programs.require("RabbitMQ", Files.isExecutable(SERVER));
        Files.writeString(
                folder.resolve("rabbit.conf"),
                "listeners.tcp.1 = 127.0.0.1:" + port
                        + "\ndistribution.listener.interface = 127.0.0.1\ndisk_free_limit.absolute = 1MB\n");
        Map<String, String> environment = Map.of(
                "HOME",
                folder.toString(),
                "RABBITMQ_CONFIG_FILE",
                folder.resolve("rabbit.conf").toString(),
                "RABBITMQ_MNESIA_BASE",
                folder.resolve("data").toString(),
                "RABBITMQ_LOG_BASE",
                folder.toString(),
                "RABBITMQ_ENABLED_PLUGINS_FILE",
                folder.resolve("plugins").toString(),
                "RABBITMQ_NODENAME",
                "weir@localhost",
                "RABBITMQ_DIST_PORT",
                "" + Programs.freePort(),
                "ERL_EPMD_ADDRESS",
                "127.0.0.1",
                "ERL_EPMD_PORT",
                "" + Programs.freePort());
        // The broker would otherwise leave a port mapper of its own behind.
        for (String program : List.of("epmd", SERVER.toString())) {
            ProcessBuilder builder = new ProcessBuilder(program)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(
                            folder.resolve("output").toFile()));
            builder.environment().putAll(environment);
            started.add(builder.start());
        }
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(port);
        while (true) {
            try {
                return factory.newConnection();
            } catch (IOException | TimeoutException notYet) {
                assertThat(started.get(1).waitFor(200, TimeUnit.MILLISECONDS))
                        .as(Files.readString(folder.resolve("output")))
                        .isFalse();
            }
        }
    }

    @AfterEach
    void stop() {
        started.stream()
                .flatMap(process -> Stream.concat(process.descendants(), Stream.of(process.toHandle())))
                .toList()
                .forEach(ProcessHandle::destroyForcibly);
    }

    @Test
    @Timeout(180)
    void recordsAndRejectsReachTheirQueuesAndWhatCannotBeRoutedIsNotLost() throws Exception {
        try (Connection connection = start()) {
            Channel channel = connection.createChannel();
            Workspace workspace = Commands.workspace(folder);
            workspace.write("in.csv", "k,n\na,1\nb,x\n");
            String broker =
                    "type: write-rabbitmq, uri: 'amqp://127.0.0.1:" + port + "', user: guest, password: guest, ";
            String pipeline = "errors: {" + broker
                    + "queue: rejects, create: true, ttl: 1h}\nstages: [{type: read-file, path: ~/in.csv, schema: {n: long}}, {"
                    + broker + "%s}]";
            assertThat(workspace.refusal(1, pipeline.formatted("queue: absent")))
                    .contains("no queue 'absent'", "Nothing was written");

            String routed = pipeline.formatted("exchange: amq.direct, routing-key: r, value: k");
            Workspace.Result unrouted = workspace.attempt(routed);
            assertThat(unrouted.err()).contains("routes to no queue", "Nothing is lost");
            channel.queueDeclare("bound", true, false, false, Map.of());
            channel.queueBind("bound", "amq.direct", "r");
            workspace.run(routed, "--resume", unrouted.report().get("runId").asText());

            assertThat(channel.basicGet("bound", true).getBody()).asString().isEqualTo("a");
            GetResponse reject = channel.basicGet("rejects", true);
            assertThat(reject.getBody()).asString().contains("\"record\":\"b,x\"");
            assertThat(reject.getProps().getExpiration()).isEqualTo("3600000");
            assertThat(reject.getProps().getDeliveryMode()).isEqualTo(2);
            assertThat(channel.messageCount("bound") + channel.messageCount("rejects"))
                    .isZero();
            assertTheExampleQueuesTheDearRides(workspace, channel);
        }
    }

    @Test
    void noPasswordGoesToABrokerWhoseCertificateIsNotTrusted() throws Exception {
        try (ServerSocket impostor = Listener.tls(
                        Programs.selfSigned(folder.resolve("keys.p12")), "password".toCharArray())
                .getServerSocketFactory()
                .createServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            new Thread(new FutureTask<>(() -> {
                        try (Socket client = impostor.accept()) {
                            return client.getInputStream().read();
                        }
                    }))
                    .start();
            Workspace workspace = Commands.workspace(folder);
            workspace.write("in.csv", "k\na\n");
            assertThat(workspace.refusal(
                            1,
                            "stages: [{type: read-file, path: ~/in.csv}, {type: write-rabbitmq, uri: 'amqps://127.0.0.1:"
                                    + impostor.getLocalPort() + "', user: guest, password: guest, queue: q}]"))
                    .contains("certification path");
        }
    }

    private void assertTheExampleQueuesTheDearRides(Workspace workspace, Channel channel) throws Exception {
        Kafka kafka = Kafka.shared();
        String topic = kafka.topic(1);
        kafka.send(topic, 0, "{'ride':1,'fare':8}", "{'ride':2,'fare':8.5,'rider':'member'}");
        Path data = Jars.ROOT.resolve("examples/data");
        workspace.weir(
                "connections",
                "put",
                "bus",
                workspace
                        .pipeline(Files.readString(data.resolve("bus.yaml")).replace("localhost:9092", kafka.servers))
                        .toString());
        workspace.weir(
                "metadata",
                "put",
                "streams/rides",
                workspace
                        .pipeline(Files.readString(data.resolve("rides-stream.yaml"))
                                .replace("topic: rides", "topic: " + topic))
                        .toString());
        ExamplesTest.run(
                workspace,
                0,
                "alerts",
                "-p",
                "rabbit=amqp://127.0.0.1:" + port,
                "-p",
                "password=guest",
                "--batches",
                "1");
        assertThat(channel.basicGet("dear-rides", true).getBody()).asString().isEqualTo("{\"ride\":2,\"fare\":8.50}");
        assertThat(channel.messageCount("dear-rides")).isZero();
    }
}
