package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.cli.ServedWithCommands;
import dev.weir.fixtures.Queries;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The studio's forms, previews and catalog pages on data that lies in servers, with the catalog itself in HBase. */
class StudioOnServersTest extends ServedWithCommands {
    private static final ObjectMapper JSON = new ObjectMapper();

    @BeforeEach
    void keepTheCatalogInHBase() throws IOException {
        Map<String, String> properties = HBase.properties("studio_");
        Configuration keys = new Configuration();
        keys.set(
                CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, "localjceks://file" + folder.resolve("keys.jceks"));
        CredentialProvider provider =
                CredentialProviderFactory.getProviders(keys).get(0);
        provider.createCredentialEntry("shop", Postgres.PASSWORD.toCharArray());
        provider.flush();
        properties.put(
                CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH,
                keys.get(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH));
        serve(properties);
    }

    /** Gives a source of the two records {@code a 1} and {@code b 2}, with the fields {@code id} and {@code n}. */
    private Map<String, Object> source(String type) throws Exception {
        Map<String, String> schema = new TreeMap<>(Map.of("id", "string", "n", "long"));
        switch (type) {
            case "read-jdbc" -> {
                String url = Postgres.newDatabase();
                Queries.run(
                        Postgres.withLogin(url),
                        "create table t as values ('a', 1), ('b', 2); alter table t rename column1 to id; alter table t rename column2 to n");

                rest.put(
                        "connections/shop",
                        JSON.writeValueAsString(Map.of("url", url, "user", "weir", "password", "${secret:shop}")));
                return Map.of("connection", "shop", "table", "t");
            }
            case "read-kafka" -> {
                String topic = Kafka.shared().topic(1);
                Kafka.shared().send(topic, 0, "{'id': 'a', 'n': 1}", "{'id': 'b', 'n': 2}");
                return Map.of("servers", Kafka.shared().servers, "topic", topic, "schema", schema);
            }
            case "read-hbase" -> {
                HBase.create("shown");
                rest.put(
                        "apps/fill",
                        "stages: [{type: read-file, path: ~/in.csv}, {type: filter, where: n < 3}, {type: write-hbase, table: shown, key: id, family: d}]");
                rest.ended(rest.start("fill", ""), "SUCCEEDED");
                return Map.of(
                        "table", "shown", "key", "id", "columns", Map.of("n", "d:n"), "schema", Map.of("n", "long"));
            }
            default -> {
                Cluster.shared().write("/shown/in.csv", "id,n\na,1\nb,2\n");
                return Map.of("path", Cluster.shared().hdfs().getUri() + "/shown");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"read-jdbc", "read-kafka", "read-hbase", "read-file"})
    void aSourceIsFilledInPreviewedRunAndFoundInTheCatalog(String type) throws Exception {
        Map<String, Object> properties = source(type);
        JsonNode form = StreamSupport.stream(rest.get("plugins").get("stages").spliterator(), false)
                .filter(stage -> stage.get("type").asText().equals(type))
                .findFirst()
                .orElseThrow();
        assertThat(form.get("role").asText()).isEqualTo("source");
        assertThat(properties.keySet())
                .allMatch(
                        name -> form.get("properties").findValuesAsText("name").contains(name) || form.has(name));

        Map<String, Object> stage = new HashMap<>(properties);
        stage.putAll(Map.of("name", "in", "type", type, "dataset", "from-" + type));
        Map<String, Object> pipeline = Map.of(
                "stages",
                List.of(stage, Map.of("type", "write-file", "path", "~/copy.csv", "dataset", "copy-" + type)));
        String body = JSON.writeValueAsString(Map.of("pipeline", pipeline));
        assertThat(rest.post("validate", body).at("/stages/0/fields").findValuesAsText("name"))
                .containsExactly("id", "n");
        assertThat(rest.records("previews", body, "in")).containsExactly("a 1", "b 2");

        rest.put("apps/" + type, JSON.writeValueAsString(pipeline));
        rest.ended(rest.start(type, ""), "SUCCEEDED");
        String dataset = "datasets/from-" + type;
        rest.until("metadata/search?query=copy-" + type, hits -> !hits.isEmpty());
        assertThat(rest.until(
                                dataset + "/lineage",
                                graph -> !graph.get("relations").isEmpty())
                        .findValuesAsText("data"))
                .contains("dataset.default.from-" + type, "dataset.default.copy-" + type);
        assertThat(rest.records(dataset + "/previews", "", "records")).containsExactly("a 1", "b 2");
        assertThat(rest.until(
                                dataset + "/lineage/fields/n",
                                fields -> !fields.get("outgoing").isEmpty())
                        .at("/outgoing/0/dataset")
                        .asText())
                .isEqualTo("copy-" + type);

        rest.post(dataset + "/metadata/tags", "[' kind:" + type + " ']");
        assertThat(rest.get("metadata/search?query=kind:" + type)).hasToString("[\"from-" + type + "\"]");
        JsonNode history = rest.get(dataset + "/metadata/history");
        assertThat(history.at("/0/tags/0").asText()).isEqualTo("kind:" + type);
        assertThat(rest.get(dataset + "/metadata/history?until="
                        + history.at("/1/time").asText()))
                .hasSize(history.size() - 1);
    }
}
