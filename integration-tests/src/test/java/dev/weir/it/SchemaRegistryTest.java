package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real broker, and a stand-in for the registry that answers as its REST API is documented to. */
class SchemaRegistryTest {
    private static final String FIRST = record("{'name':'id','type':'int'}");
    private static final String SECOND = record(
            "{'name':'id','type':'long'},{'name':'at','type':['null',{'type':'long','logicalType':'timestamp-millis'}],'default':null}");
    private static final Map<String, String> SCHEMAS = Map.of(
            "1",
            FIRST,
            "2",
            SECOND,
            "latest",
            SECOND,
            "3",
            SECOND.replace("millis", "micros"),
            "4",
            SECOND.replace("\"at\"", "\"other\""));

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
    }

    private static String record(String fields) {
        return ("{'type':'record','name':'R','fields':[" + fields + "]}").replace('\'', '"');
    }

    @Test
    void eachMessageIsReadByItsOwnSchemaAndNoneIsChangedSilently() throws Exception {
        HttpServer registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        registry.createContext("/", exchange -> {
            String schema = SCHEMAS.get(exchange.getRequestURI()
                    .getPath()
                    .replaceFirst("^/(schemas/ids|subjects/\\w+-value/versions)/", ""));
            boolean isKnown =
                    "Basic YW5uOnNlc2FtZQ==".equals(exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(!isKnown ? 401 : schema == null ? 404 : 200, 0);
            new ObjectMapper()
                    .writeValue(
                            exchange.getResponseBody(),
                            schema == null || !isKnown
                                    ? Map.of("error_code", isKnown ? 40403 : 40101)
                                    : Map.of("schema", schema));
        });
        registry.start();
        Kafka kafka = Kafka.shared();
        String topic = kafka.topic(1);
        for (String message : List.of(
                "000000000102",
                "00000000020402d00f",
                "00000000030602d00f",
                "00000000040800",
                "00000000090a",
                "02",
                "000000000202")) {
            kafka.send(topic, 0, HexFormat.of().parseHex(message));
        }
        String job = "errors: {type: write-file, path: ~/bad.jsonl}\nstages: [{type: read-kafka, servers: '"
                + kafka.servers + "', topic: " + topic + ", format: avro, registry: 'http://127.0.0.1:"
                + registry.getAddress().getPort()
                + "', registry-login: 'ann:sesame'}, {type: write-file, path: ~/o.jsonl}]";
        try {
            assertThat(workspace.refusal(2, job.replace("sesame", "wrong"))).contains("401");
            workspace.run(job);
        } finally {
            registry.stop(0);
        }

        assertThat(workspace.lines("o.jsonl"))
                .containsExactly("{'id':1,'at':null}", "{'id':2,'at':'1970-01-01T00:00:01Z'}");
        assertThat(workspace.records("bad.jsonl"))
                .extracting(reject -> reject.get("message").asText())
                .zipSatisfy(
                        List.of(
                                "another logical type",
                                "has the field \"other\"",
                                "number 9, is not in the registry",
                                "does not start with the header",
                                "not one record"),
                        (message, part) -> assertThat(message).contains(part));
    }
}
