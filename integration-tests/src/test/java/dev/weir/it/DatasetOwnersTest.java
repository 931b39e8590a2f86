package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.ServedWithCommands;
import dev.weir.server.Rest;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Who may point a dataset elsewhere, and what a user's definition may lead to. */
class DatasetOwnersTest extends ServedWithCommands {
    private static final String WRITER = """
            params: {out: ~/team/%s}
            stages:
              - {type: read-file, path: ~/team/in.csv}
              - {type: write-file, path: "${out}", mode: replace, dataset: orders}
            """;
    private static final String FORGED = "{'type': 'read-file', 'path': '~/team/in.csv'}";

    private Rest ann;
    private Rest bob;

    @BeforeEach
    void addTwoUsers() throws Exception {
        workspace.write("team/in.csv", "n\n1\n");
        rest.put("/v3/namespaces/default", "{'folders': ['~/team']}");
        ann = user("ann", "read", "write", "execute");
        bob = user("bob", "read", "write", "execute");
    }

    private String pathOf(String dataset) throws Exception {
        return rest.get("datasets/" + dataset).get("path").asText();
    }

    private List<String> audit(String action) throws Exception {
        return StreamSupport.stream(rest.get("audit").spliterator(), false)
                .filter(event -> event.get("action").asText().equals(action))
                .map(event -> event.get("user").asText() + ": "
                        + event.get("outcome").asText().replaceAll("\\S*/", ""))
                .toList();
    }

    @Test
    void aUserCannotRedefineOrDeleteAnothersDatasetOrStream() throws Exception {
        rest.put("datasets/orders", "{'type': 'read-file', 'path': '~/in.csv'}");
        rest.put("streams/clicks", "{'format': 'jsonl'}");
        assertThat(ann.refusal(403, "PUT", "datasets/orders", FORGED)).contains("belongs to administrator");
        ann.call(403, "DELETE", "datasets/orders", "");
        ann.call(403, "PUT", "datasets/orders/owner", "{'owner': 'ann'}");
        ann.call(403, "PUT", "streams/clicks", "{'format': 'jsonl', 'topic': 'mine'}");
        ann.post("datasets/orders/metadata/tags", "['useful']");
        assertThat(pathOf("orders")).doesNotContain("team");

        weir("metadata", "owner", "orders", "ann");
        bob.call(403, "PUT", "datasets/orders", FORGED);
        ann.put("datasets/orders", FORGED);
        assertThat(audit("PUT datasets/orders"))
                .containsExactly("ann: done", "bob: refused", "ann: refused", "administrator: done");
        assertThat(audit("MOVE datasets/orders")).containsExactly("ann: from in.csv to in.csv");

        Rest admin = user("cat", "admin");
        admin.call(403, "PUT", "datasets/orders/owner", "{'owner': 'administrator'}");
        admin.put("datasets/orders", FORGED);
        assertThat(weir("metadata", "owner", "orders")).isEqualToIgnoringNewLines("cat");
    }

    @Test
    void aUsersRunCannotMoveTheAdministratorsDataset() throws Exception {
        rest.put("apps/load", WRITER.formatted("true.csv"));
        ann.ended(ann.start("load", ""), "SUCCEEDED");
        ann.put("apps/forge", WRITER.formatted("false.csv"));
        ann.put("apps/load/instances/mine", "{'params': {'out': '~/team/false.csv'}}");
        for (String run : List.of(
                ann.start("forge", ""),
                rest.start("forge", ""),
                rest.start("load", "{'instance': 'mine'}"),
                ann.start("load", "{'params': {'out': '~/team/false.csv'}}"))) {
            assertThat(rest.ended(run, "FAILED").get("failureMessage").asText()).contains("belongs to administrator");
        }
        assertThat(workspace.path("team/false.csv")).doesNotExist();
        assertThat(pathOf("orders")).endsWith("true.csv");
        assertThat(audit("MOVE datasets/orders")).hasSize(4).containsOnly("ann: refused");
    }

    @Test
    void writingADatasetWhereItIsGivesNoRightToMoveIt() throws Exception {
        ann.put("apps/load", WRITER.formatted("anns.csv"));
        bob.ended(bob.start("load", ""), "SUCCEEDED");
        bob.put("apps/other", WRITER.formatted("anns.csv"));
        bob.ended(bob.start("other", ""), "SUCCEEDED");
        bob.put("apps/other", WRITER.formatted("bobs.csv"));
        bob.ended(bob.start("other", ""), "FAILED");
        bob.ended(bob.start("load", "{'params': {'out': '~/team/bobs.csv'}}"), "FAILED");

        ann.ended(ann.start("load", "{'params': {'out': '~/team/next.csv'}}"), "SUCCEEDED");
        assertThat(pathOf("orders")).endsWith("next.csv");
        assertThat(audit("MOVE datasets/orders")).first().isEqualTo("ann: from anns.csv to next.csv");
    }

    @Test
    void aReadOrANameThatIsMadeFromAPathLeavesAnothersDatasetWhereItIs() throws Exception {
        String pipeline = """
                params: {day: a}
                stages:
                  - {type: read-file, path: "~/team/in-${day}.csv", dataset: source}
                  - {type: write-file, path: "~/team/out-${day}.csv", mode: replace}
                """;
        workspace.write("team/in-a.csv", "n\n1\n");
        workspace.write("team/in-b.csv", "n\n2\n");
        rest.put("apps/daily", pipeline);
        rest.ended(rest.start("daily", ""), "SUCCEEDED");
        String run = ann.start("daily", "{'params': {'day': 'b'}}");
        ann.ended(run, "SUCCEEDED");
        assertThat(workspace.lines("team/out-b.csv")).containsExactly("n", "2");
        assertThat(ann.get(run + "/logs").toString()).contains("The catalog keeps it where it was");
        assertThat(pathOf("source")).endsWith("in-a.csv");
        String written = URLEncoder.encode(workspace.path("team/out-${day}.csv").toString(), StandardCharsets.UTF_8);
        assertThat(pathOf(written)).endsWith("out-a.csv");
    }

    /** The studio's Records tab is such a preview. */
    @Test
    void aUsersDefinitionKeepsItsBoundsWhenTheAdministratorReadsIt() throws Exception {
        Path file = workspace.write("team/mine.csv", "id,n\nx,1\n");
        ann.put("datasets/mine", "{'type': 'read-file', 'path': '~/team/mine.csv'}");
        String read = "stages: [{name: data, type: read-dataset, dataset: mine}]";
        String preview = "previews/"
                + rest.post("previews", "{'pipeline': '" + read + "'}")
                        .get("previewId")
                        .asText();
        rest.ended(preview + "/status", "COMPLETED");

        Files.delete(file);
        Files.createSymbolicLink(file, workspace.path("in.csv"));
        assertThat(rest.refusal(400, "POST", "previews", "{'pipeline': '" + read + "'}"))
                .contains("not inside the namespace");
        assertThat(
                        workspace.refusal(
                                2,
                                "stages: [{type: read-file, path: ~/in.csv}, {type: lookup, dataset: mine, keys: {id: id}}, {type: write-log}]"))
                .contains("not inside the namespace");

        weir("metadata", "owner", "mine", "administrator");
        assertThat(weir("preview", workspace.pipeline(read).toString(), "--json"))
                .contains("\"id\":\"c\"");
    }

    @Test
    void aDatasetOf01HasNoOwnerAndFollowsOnlyAnAdminOrTheAppThatWroteIt() throws Exception {
        server.close();
        FileUtils.deleteDirectory(workspace.home().toFile());
        FileUtils.copyDirectory(
                Path.of("src/test/released/0.1/home").toFile(), workspace.home().toFile());
        weir("schedule", "delete", "shop");
        server = Rest.serve(workspace, Map.of());
        rest = new Rest(server.address(), workspace);
        rest.put("/v3/namespaces/default", "{'folders': ['~/team']}");
        Rest user = user("dan", "read", "write", "execute");

        assertThat(weir("metadata", "owner", "totals")).contains("no owner");
        assertThat(user.refusal(403, "PUT", "datasets/totals", FORGED)).contains("has no owner");
        String writer = WRITER.formatted("totals.csv").replace("orders", "totals");
        user.put("apps/other", writer);
        user.ended(user.start("other", ""), "FAILED");
        user.put("apps/shop", writer);
        user.ended(user.start("shop", ""), "SUCCEEDED");
        assertThat(weir("metadata", "owner", "totals")).contains("dan");
    }
}
