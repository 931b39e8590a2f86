package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.fixtures.Workspace;
import dev.weir.server.Rest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An app that is imported into another namespace reads the first one's data only when it is told to. */
class ImportBindingTest extends ServedWithCommands {
    private static final String OTHER = "/v3/namespaces/other/";

    private String export;

    @BeforeEach
    void exportAnAppThatReadsADataset() throws Exception {
        rest.put("datasets/letters", "{'type': 'read-file', 'path': '~/in.csv'}");
        rest.put(
                "apps/pick",
                Rest.PICK.replace("type: read-file, path: ~/in.csv", "type: read-dataset, dataset: letters"));
        export = weir("apps", "export", "pick");
        rest.put("/v3/namespaces/other", "");
        workspace.write("theirs.csv", "id,n\nz,9\n");
    }

    private String with(String members) {
        return "{" + members + "," + export.substring(1);
    }

    private void assertThatItReads(String... lines) throws Exception {
        weir("start", "pick", "-D", "weir.namespace=other");
        assertThat(workspace.lines("out")).containsExactly(lines);
    }

    @Test
    void itIsRefusedUntilEachDatasetIsBound() throws Exception {
        JsonNode refusal = rest.call(409, "POST", OTHER + "import", export);
        assertThat(refusal.at("/unbound/letters/path").asText()).endsWith("in.csv");
        rest.call(409, "POST", OTHER + "import", export.replace("\"origin\"", "\"unknown\""));
        String file = workspace.write("pick.json", export).toString();
        Workspace.Result refused = workspace.weir("apps", "import", file, "-D", "weir.namespace=other");
        assertThat(refused.status()).isNotZero();
        assertThat(refused.err()).contains("namespace \"default\"", "letters: ", "in.csv", "--bind", "--accept");
        assertThat(rest.get(OTHER + "apps")).isEmpty();
        rest.call(404, "GET", OTHER + "datasets/letters", "");

        weir("apps", "import", file, "--bind", "letters=" + workspace.path("theirs.csv"), "-D", "weir.namespace=other");
        assertThatItReads("id,n", "z,9");
    }

    @Test
    void aDatasetCanBeAccepted() throws Exception {
        assertThat(rest.refusal(400, "POST", OTHER + "import", with("'accept': ['leters']")))
                .contains("Did you mean \"letters\"");
        rest.call(400, "POST", OTHER + "import", with("'accept': ['letters'], 'bind': {'letters': '~/theirs.csv'}"));
        rest.post(OTHER + "import", with("'accept': ['letters']"));
        assertThatItReads("id,n", "b,2", "c,3");
    }

    @Test
    void aDatasetThatTheNamespaceHasIsBoundAlready() throws Exception {
        rest.put(OTHER + "datasets/letters", "{'type': 'read-file', 'path': '~/theirs.csv'}");
        assertThat(rest.refusal(400, "POST", OTHER + "import", with("'bind': {'letters': '~/in.csv'}")))
                .contains("never changes");
        rest.post(OTHER + "import", export);
        assertThatItReads("id,n", "z,9");
    }
}
