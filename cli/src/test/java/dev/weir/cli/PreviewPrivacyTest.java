package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.fixtures.Workspace;
import dev.weir.server.Rest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a preview, a golden case and a reject may show, and to whom. */
class PreviewPrivacyTest extends ServedWithCommands {
    /** A variable that every process has, with a value that is long enough to be found by a search. */
    private static final String VALUE = System.getenv("PATH");

    private static final String PIPELINE = """
            stages:
              - {name: in, type: read-file, path: ~/in.csv}
              - {name: salted, type: derive, fields: {p: "${env:PATH}"}}
              - {name: typed, type: derive, fields: {n: "cast(p as long)"}}
              - {type: write-file, path: ~/out.csv}
            errors: {type: write-file, path: ~/bad.jsonl}
            """;

    @Test
    void aPreviewAndItsTableHaveTheReference() throws Exception {
        assertThat(weir("preview", workspace.pipeline(PIPELINE).toString(), "--json"))
                .contains("\"p\":\"${env:PATH}\"")
                .doesNotContain(VALUE);
        assertNowhereInTheStore(VALUE);
    }

    @Test
    void aRejectsMessageHasTheReferenceAndItsRecordIsUnchanged() throws Exception {
        workspace.run(PIPELINE);
        JsonNode reject = workspace.records("bad.jsonl").get(0);
        assertThat(reject.get("message").asText()).startsWith("\"${env:PATH}");
        assertThat(reject.at("/record/p").asText()).isEqualTo(VALUE);
        assertNowhereInTheStore(VALUE);
    }

    @Test
    void aLoggedRejectAndOneThatFailsTheRunLeaveNoValueInTheHistory() throws Exception {
        String handler = "errors: {type: write-file, path: ~/bad.jsonl}";
        assertThat(workspace.refusal(1, PIPELINE.replace(handler, "")))
                .contains("${env:PATH}")
                .doesNotContain(VALUE);
        assertThat(workspace
                        .run(PIPELINE.replace(handler, "errors: {type: write-log}"))
                        .err())
                .contains("${env:PATH}")
                .doesNotContain(VALUE);
        assertNowhereInTheStore(VALUE);
    }

    @Test
    void aGoldenCaseHasTheReferenceAndOneWithTheValueStillPasses() throws Exception {
        String file = workspace.pipeline(PIPELINE).toString();
        weir("test", file, "--record", "small");
        Path cases = folder.resolve("pipeline.tests");
        assertThat(Workspace.holding(cases, VALUE)).isEmpty();
        assertThat(weir("test", file)).contains("1 passed");

        Path expected = cases.resolve("small/expected/salted.jsonl");
        assertThat(expected).content().contains("${env:PATH}");
        Files.writeString(expected, Files.readString(expected).replace("${env:PATH}", VALUE));
        assertThat(weir("test", file)).contains("1 passed");

        workspace.pipeline(PIPELINE.replace("${env:PATH}", "length(${env:PATH})"));
        Workspace.Result failed = workspace.weir("test", file);
        assertThat(failed.status()).isOne();
        assertThat(failed.out() + failed.err()).doesNotContain(VALUE);
    }

    @Test
    void aValueThatTheSourceHoldsStaysInACaseAndIsPointedOut() throws Exception {
        workspace.write("in.csv", "id\n" + VALUE + "\n");
        Workspace.Result recorded =
                workspace.weir("test", workspace.pipeline(PIPELINE).toString(), "--record", "small");
        assertThat(recorded.out() + recorded.err()).contains("own records hold the value of ${env:PATH}");
        assertThat(folder.resolve("pipeline.tests/small/expected/in.jsonl"))
                .content()
                .contains(VALUE);
    }

    @Test
    void onlyItsUserAndTheAdministratorFindAPreview() throws Exception {
        workspace.write("team/in.csv", "n\n1\n");
        rest.put("/v3/namespaces/default", "{'folders': ['~/team']}");
        Rest ann = user("ann", "read", "execute");
        Rest bob = user("bob", "admin");
        String body = "{'pipeline': 'stages: [{name: in, type: read-file, path: ~/%s}]'}";
        String outside = "previews/"
                + rest.post("previews", body.formatted("in.csv"))
                        .get("previewId")
                        .asText();
        String anns = "previews/"
                + ann.post("previews", body.formatted("team/in.csv"))
                        .get("previewId")
                        .asText();
        rest.ended(outside + "/status", "COMPLETED");
        ann.ended(anns + "/status", "COMPLETED");

        for (String part :
                List.of("/status", "/data", "/ports", "/ports/in", "/ports/in/profile", "/metrics", "/logs")) {
            ann.call(404, "GET", outside + part, "");
            bob.call(404, "GET", anns + part, "");
            ann.get(anns + part);
            rest.get(anns + part);
        }
        bob.call(404, "POST", outside + "/stop", "");
        bob.call(404, "DELETE", outside, "");
        assertThat(rest.get(outside + "/ports/in").get("rows")).hasSize(3);
    }

    @Test
    void aUserDoesNotSeeTheRecordsOfACaseFromOutsideTheNamespacesFolders() throws Exception {
        workspace.write("team/in.csv", "id\nshared\n");
        workspace.write("private.csv", "id\nprivate-record\n");
        rest.put("/v3/namespaces/default", "{'folders': ['~/team']}");
        Rest ann = user("ann", "read", "write", "execute");
        String inside =
                "stages: [{name: in, type: read-file, path: ~/team/in.csv}, {name: keep, type: filter, where: true}, {name: out, type: write-log}]";
        String outside = inside.replace("team/in.csv", "private.csv");
        String file = workspace.pipeline(outside).toString();
        weir("test", file, "--record", "deployed");
        weir("deploy", file, "--name", "p");
        rest.put("apps/p/cases/outside", "{'pipeline': '" + outside + "'}");
        rest.put("apps/p/cases/inside", "{'pipeline': '" + inside + "'}");
        ann.put("apps/p", inside);
        ann.post("apps/p/clone", "{'name': 'mine'}");

        assertThat(rest.get("apps/p/export").toString()).contains("private-record");
        for (String app : List.of("apps/p", "apps/mine")) {
            assertThat(ann.get(app + "/export").toString()).contains("shared").doesNotContain("private-record");
            assertThat(ann.post(app + "/test", "{'pipeline': '" + inside.replace("true", "false") + "'}")
                            .toString())
                    .contains("shared", "not shown")
                    .doesNotContain("private-record");
        }
        assertThat(ann.post("apps/p/test", "{'pipeline': '" + inside + "'}").findValuesAsText("failure"))
                .containsExactly("", "", "");
    }
}
