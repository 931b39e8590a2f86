package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaStagesTest {
    private static final String AVRO =
            "avro-schema: '{\"type\": \"record\", \"name\": \"r\", \"fields\": [{\"name\": \"n\", \"type\": \"long\"}, {\"name\": \"s\", \"type\": \"string\"}]}'";

    @TempDir
    Path folder;

    private Kafka kafka;
    private Workspace workspace;

    @BeforeEach
    void startKafka() throws Exception {
        kafka = Kafka.shared();
        workspace = Commands.workspace(folder);
    }

    static Stream<Arguments> messages() {
        String two = "schema: {n: long, s: string}";
        return Stream.of(
                Arguments.of(
                        two,
                        List.of(
                                "\u00EF\u00BB\u00BF{\"s\": \"a\"}",
                                "{\"n\":1}\r\n{\"n\":\"x\"}\r\n",
                                "[{\"n\":2}]",
                                "{\"n\":3}{",
                                "{\"more\":1}",
                                "{\"s\":\"\u00E9\"}",
                                "",
                                "7"),
                        "{'s':'a'} {'n':1} {'n':2} | cast json undeclared encoding json json"),
                Arguments.of(two + ", undeclared: ignore", List.of("{\"n\":1,\"more\":1}"), "{'n':1} | "),
                Arguments.of(
                        two + ", format: csv",
                        List.of("1,\"a,\nb\"\r\n,\"\"\r\n", "x,a", "1", "2,a\n3,\""),
                        "{'n':1,'s':'a,\\nb'} {'n':null,'s':''} | cast cells quote"),
                Arguments.of(
                        two + ", format: csv, delimiter: '||', escape: '^'",
                        List.of("1||\"a^\"b\"", "2,a"),
                        "{'n':1,'s':'a\\'b'} | cells"),
                Arguments.of("format: text", List.of("a\nb", ""), "{'line':'a\\nb'} {'line':''} | "),
                Arguments.of("format: bytes", List.of("\u00FF"), "{'value':'/w=='} | "),
                Arguments.of(
                        "format: avro, " + AVRO,
                        List.of("\u0002\u0002a", "\0\0\0\0\7\u0002\u0002a", "\u0002\u00FE\u00FF\u00FF\u00FF\7"),
                        "{'n':1,'s':'a'} | avro avro"),
                Arguments.of(
                        "format: otlp}, {type: derive, fields: {kind: event_type()}}, {type: select, fields: [kind, body]",
                        List.of(
                                "{\"resourceLogs\":[{\"scopeLogs\":[{\"logRecords\":[{\"body\":{\"stringValue\":\"hi\"}}]}]}]}",
                                "{\"other\":1}"),
                        "{'kind':'log','body':'hi'} | otlp"));
    }

    /** @param messages each character is a byte */
    @ParameterizedTest
    @MethodSource("messages")
    void eachFormatGivesItsRecordsAndRejectsTheRest(String properties, List<String> messages, String expected)
            throws Exception {
        String topic = kafka.topic(1);
        for (String message : messages) {
            kafka.send(topic, 0, message.getBytes(StandardCharsets.ISO_8859_1));
        }
        workspace.run(
                "errors: {type: write-file, path: ~/bad.jsonl}\nstages: [{type: read-kafka, servers: '%s', topic: %s, %s}, {type: write-file, path: ~/out.jsonl}]"
                        .formatted(kafka.servers, topic, properties));
        assertThat(String.join(" ", workspace.lines("out.jsonl")) + " | "
                        + workspace.records("bad.jsonl").stream()
                                .map(reject -> reject.get("code").asText())
                                .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @Test
    void aMissingSchemaIsSuggestedAndATombstoneNeedsAnEnvelope() throws Exception {
        String topic = kafka.topic(1);
        kafka.send(topic, 0, "{'n': 1, 'a b': [1.5]}");
        kafka.send(topic, 0, (byte[]) null);
        String pipeline = "stages: [{type: read-kafka, servers: '" + kafka.servers + "', topic: " + topic
                + "%s}, {type: write-file, path: ~/out.jsonl}]";
        String schema = "{n: long, \"a b\": \"array<decimal>\"}";
        assertThat(workspace.refusal(2, pipeline.formatted(""))).contains("The latest messages have " + schema);
        assertThat(workspace.refusal(1, pipeline.formatted(", schema: " + schema)))
                .contains("has no value", topic + "/0 at offset 1");
        workspace.run(pipeline.formatted(", envelope: kafka, schema: " + schema));
        assertThat(workspace.records("out.jsonl"))
                .extracting(record -> record.get("n") + " " + record.at("/kafka/offset"))
                .containsExactly("1 0", "null 1");
    }

    @Test
    void recordsAndRejectsGoToTopicsThatItMakesAndAFailedRunSendsNothing() throws Exception {
        workspace.write("in.csv", "k,n\na,1\nb,x\n");
        String login = "servers: '%s', user: %s, password: '%s', properties: {security.protocol: SASL_PLAINTEXT}"
                .formatted(kafka.guarded, Kafka.USER, Kafka.PASSWORD);
        String pipeline = """
            stages:
              - {type: read-file, path: ~/in.csv, schema: {n: long}}
              - {type: write-kafka, %s, topic: made, key: k, create: true, partitions: 2}
            """.formatted(login);
        String handler = "errors: {type: write-kafka, %s, topic: rejects, create: true, ttl: 1h}".formatted(login);
        assertThat(workspace.refusal(1, pipeline.replace(", create: true, partitions: 2", "")))
                .contains("set `create: true`");
        assertThat(workspace.refusal(1, pipeline.replace("canary", "wrong")))
                .contains("Authentication failed")
                .doesNotContain("wrong");
        workspace.refusal(1, pipeline);
        workspace.run(pipeline + handler);

        assertThat(kafka.read("made")).singleElement().satisfies(message -> {
            assertThat(message.key() + message.value()).isEqualTo("a{\"k\":\"a\",\"n\":1}");
            assertThat(message.headers().lastHeader("weir-id").value())
                    .asString()
                    .endsWith("/sink-1/0");
        });
        assertThat(kafka.read("rejects"))
                .singleElement()
                .satisfies(message -> assertThat(message.value()).contains("\"record\":\"b,x\""));
        ConfigResource rejects = new ConfigResource(ConfigResource.Type.TOPIC, "rejects");
        assertThat(kafka.admin
                        .describeConfigs(List.of(rejects))
                        .all()
                        .get()
                        .get(rejects)
                        .get("retention.ms")
                        .value())
                .isEqualTo("3600000");

        workspace.write("in.csv", "k,n\na,1\n" + "b".repeat(2 << 20) + ",2\n");
        assertThat(workspace.refusal(1, pipeline)).contains("max.message.bytes", "Nothing was written");
        assertThat(kafka.read("made")).hasSize(1);
    }

    @Test
    void aRepeatedHeaderKeepsAllItsValues() throws Exception {
        String topic = kafka.topic(1);
        ProducerRecord<byte[], byte[]> message = new ProducerRecord<>(topic, new byte[0]);
        for (String header : List.of("via=a", "via#2=b", "via=c", "id=d", "via=e")) {
            message.headers()
                    .add(
                            header.substring(0, header.length() - 2),
                            header.replaceFirst(".*=", "").getBytes(StandardCharsets.UTF_8));
        }
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of())) {
            producer.send(message).get();
        }
        workspace.run(
                "stages: [{type: read-kafka, servers: '%s', topic: %s, format: text, envelope: kafka}, {type: write-file, path: ~/out.jsonl}]"
                        .formatted(kafka.servers, topic));
        assertThat(workspace.lines("out.jsonl").get(0))
                .contains("{'via':'ZQ==','via#2':'Yg==','id':'ZA==','via#1':'YQ==','via#3':'Yw=='}");
    }

    @Test
    void aProducersUsualAclsAreEnoughAndFewerPublishNothing() throws Exception {
        String existing = kafka.topic(1);
        String readOnly = kafka.topic(1);
        for (String topic : List.of(existing, "made-by-a-producer")) {
            kafka.allowOnly(topic, AclOperation.WRITE, AclOperation.DESCRIBE, AclOperation.CREATE);
        }
        kafka.allowOnly(readOnly, AclOperation.READ, AclOperation.DESCRIBE);
        kafka.allowOnly("not-to-be-made", AclOperation.WRITE, AclOperation.DESCRIBE);
        String pipeline = """
            stages:
              - {name: in, type: read-file, path: ~/in.csv}
              - {type: write-file, path: ~/copy.csv, mode: replace}
              - {type: write-kafka, from: in, servers: '%s', user: %s, password: '%s', topic: TOPIC, create: true,
                 properties: {security.protocol: SASL_PLAINTEXT}}
            """.formatted(kafka.guarded, Kafka.USER, Kafka.PASSWORD);
        workspace.write("in.csv", "n\n1\n");
        assertThat(workspace.refusal(1, pipeline.replace("TOPIC", readOnly))).contains("Write permission");
        assertThat(workspace.refusal(1, pipeline.replace("TOPIC", "not-to-be-made")))
                .contains("Authorization failed");
        for (String topic : List.of(existing, "made-by-a-producer")) {
            workspace.run(pipeline.replace("TOPIC", topic));
            assertThat(kafka.read(topic)).extracting(ConsumerRecord::value).containsExactly("{\"n\":1}");
        }

        // The topic's own limit cannot be read, so it is taken to be Kafka's default unless the pipeline states it.
        kafka.admin
                .incrementalAlterConfigs(Map.of(
                        new ConfigResource(ConfigResource.Type.TOPIC, existing),
                        List.of(new AlterConfigOp(
                                new ConfigEntry("max.message.bytes", "3000000"), AlterConfigOp.OpType.SET))))
                .all()
                .get();
        workspace.write("in.csv", "n\n" + "b".repeat(2 << 20) + "\n");
        String large = pipeline.replace("TOPIC", existing);
        assertThat(workspace.refusal(1, large)).contains("max.request.size", "Nothing was written");
        workspace.run(large.replace("properties: {", "properties: {max.request.size: 3000000, "));
        assertThat(kafka.read(existing)).hasSize(2);
    }

    @Test
    void aPivotOfAStreamNeedsItsValuesAndCountsTheOthers() throws Exception {
        String topic = kafka.topic(1);
        kafka.send(topic, 0, "{'c':'web'}", "{'c':'fax'}");
        String pipeline = """
            stages:
              - {type: read-kafka, servers: '%s', topic: %s, schema: {c: string}, state: ~/state}
              - {name: wide, type: pivot, column: c, values: [web], aggregate: count(*)}
              - {type: write-file, path: ~/out.csv, mode: replace}
            """.formatted(kafka.servers, topic);
        assertThat(workspace.refusal(2, pipeline.replace("values: [web], ", "")))
                .contains("needs its `values` on a stream");
        assertThat(workspace.run(pipeline).report().at("/stages/wide/unlisted").asLong())
                .isEqualTo(1);
        assertThat(workspace.lines("out.csv")).containsExactly("web", "1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sasl.jaas.config: 'x required password=\"canary\";'",
                "ssl.keystore.key: canary",
                "ssl.key.password: canary"
            })
    void aSecretAmongItsPropertiesIsNotStored(String property) throws IOException {
        String way = "servers: '" + kafka.servers + "', properties: {" + property + "}";
        Workspace.Result connection = workspace.weir(
                "connections",
                "put",
                "bus",
                workspace.pipeline("{type: kafka, " + way + "}").toString());
        workspace.write("in.csv", "n\n1\n");
        Workspace.Result app = workspace.weir(
                "deploy",
                workspace
                        .pipeline(
                                "stages: [{type: read-file, path: ~/in.csv}, {type: write-log}]\nerrors: {type: write-kafka, topic: t, "
                                        + way + "}")
                        .toString());
        assertThat(List.of(connection, app))
                .allSatisfy(result -> assertThat(result.err()).contains("${secret:"));
        assertThat(Workspace.holding(workspace.home(), "canary")).isEmpty();
    }
}
