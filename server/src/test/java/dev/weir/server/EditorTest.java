package dev.weir.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The routes for writing a pipeline. */
class EditorTest extends Served {
    private static final String SOURCE = "stages:\\n  - {name: in, type: read-file, path: ~/in.csv}\\n";
    private static final String SINK = "  - {name: out, type: write-log}\\n";

    private static String body(String pipeline) {
        return "{'pipeline': '" + pipeline + "'}";
    }

    private String preview(String body) throws Exception {
        String preview =
                "previews/" + rest.post("previews", body).get("previewId").asText();
        rest.until(preview + "/status", status -> !status.get("status").asText().equals("RUNNING"));
        return preview;
    }

    @Test
    void aCheckPlacesEachProblemAndPlansWhatItCan() throws Exception {
        JsonNode review = rest.post("validate", body(SOURCE + "  - {name: f, type: filter, where: 1 < nn}"));
        assertThat(review.get("problems").findValuesAsText("severity")).containsExactly("advice", "warning", "error");
        JsonNode error = review.at("/problems/2");
        assertThat(List.of(
                        error.get("line").asInt(),
                        error.get("column").asInt(),
                        error.at("/missing/offset").asInt()))
                .containsExactly(3, 40, 4);
        assertThat(error.at("/missing/field").asText()).isEqualTo("nn");
        assertThat(review.at("/stages/1/inputs/0").findValuesAsText("type")).containsExactly("string", "long");
        assertThat(rest.post("validate", body("a: [")).at("/problems/0/message").asText())
                .contains("not valid YAML");
        assertThat(rest.post("validate?confined=true", body(SOURCE))
                        .at("/problems/0/message")
                        .asText())
                .contains("no folder");
        assertThat(rest.get("audit")).isEmpty();
    }

    @Test
    void aDraftIsNotRunUntilItIsDeployedOverWhatItWasMadeFrom() throws Exception {
        String tag = rest.send("PUT", "drafts/p", body(SOURCE))
                .headers()
                .firstValue("ETag")
                .orElseThrow();
        assertThat(rest.refusal(400, "POST", "drafts/p/deploy", "")).contains("nothing reads");
        rest.call(404, "POST", Rest.runsOf("p"), "");
        rest.call(200, "PUT", "drafts/p", body(SOURCE + SINK), "If-Match", tag);
        rest.call(412, "PUT", "drafts/p", body(SOURCE), "If-Match", tag);
        rest.call(412, "POST", "drafts/p/deploy", "", "If-Match", tag);
        String base = rest.send("POST", "drafts/p/deploy", "")
                .headers()
                .firstValue("ETag")
                .orElseThrow();
        assertThat(rest.get("drafts")).isEmpty();

        rest.put("drafts/p", body(SOURCE + SINK));
        rest.call(412, "POST", "drafts/p/deploy", "");
        rest.put("drafts/p", "{'pipeline': 'name: p', 'base': '" + base.replace("\"", "\\\"") + "'}");
        rest.ended(rest.start("p", ""), "SUCCEEDED");
        rest.put("apps/p", Rest.PICK);
        rest.put("drafts/p", "{'pipeline': '" + SOURCE + SINK + "', 'base': '" + base.replace("\"", "\\\"") + "'}");
        rest.call(412, "POST", "drafts/p/deploy", "");
        rest.call(200, "DELETE", "apps/p", "");
        rest.call(404, "GET", "drafts/p", "");
    }

    @Test
    void aDraftHoldsNoSecret() throws Exception {
        for (String pipeline :
                List.of("stages: [{type: read-jdbc, password: canary-word}]", "stages: [{password: canary-word")) {
            assertThat(rest.refusal(400, "PUT", "drafts/p", body(pipeline)))
                    .containsAnyOf("never stored", "not valid YAML");
        }
        assertNowhereInTheStore("canary-word");
    }

    @Test
    void aUsersDraftAndCaseStayInBoundsWhoeverDeploysThem() throws Exception {
        Rest user = rest.as(rest.put("/v3/users/ann", "").get("token").asText());
        rest.put("privileges/ann", "['read', 'write', 'execute']");
        user.put("drafts/p", body(SOURCE + SINK));
        assertThat(rest.refusal(400, "POST", "drafts/p/deploy", "")).contains("no folder");
        assertThat(user.refusal(400, "PUT", "apps/p/cases/c", body(SOURCE))).contains("no folder");
        user.call(403, "POST", "uploads/a.csv", "a");
        rest.put("/v3/namespaces/default", "{'folders': ['~/team']}");
        assertThat(user.post("uploads/a.csv", "a").get("path").asText())
                .isEqualTo(workspace.path("team/uploads/a.csv").toString());
    }

    @Test
    void aCaseOfADraftGoesWithItIntoTheApp() throws Exception {
        rest.call(404, "PUT", "apps/p/cases/c", body(SOURCE));
        rest.put("drafts/p", body(SOURCE));
        rest.put("apps/p/cases/c", "{'stage': 'in', 'pipeline': '" + SOURCE + "'}");
        rest.put("drafts/p", body(SOURCE + SINK));
        rest.post("drafts/p/deploy", "");
        rest.put("apps/p/cases/d", body(SOURCE + SINK));
        Files.delete(workspace.path("in.csv"));
        assertThat(rest.post("apps/p/test", body(SOURCE + "  - {type: limit, rows: 1}\\n" + SINK))
                        .findValuesAsText("failure"))
                .satisfiesExactly(
                        first -> assertThat(first).isEmpty(),
                        second -> assertThat(second).contains("stage2"));
        rest.call(200, "DELETE", "apps/p/cases/c", "");
        assertThat(rest.get("apps/p/cases")).hasToString("[\"d\"]");
    }

    @Test
    void anUploadReplacesNoFile() throws Exception {
        String first = rest.post("uploads/a%20b.csv", "one").get("path").asText();
        assertThat(rest.post("uploads/a%20b.csv", "one").get("path").asText()).isEqualTo(first);
        assertThat(Path.of(
                        rest.post("uploads/a%20b.csv", "one more").get("path").asText()))
                .hasFileName("2-a b.csv")
                .hasContent("one more");
        assertThat(Path.of(first)).hasContent("one");
        for (String name : List.of("..%2Fa.csv", ".a.csv", "*.csv", "a%2Fb.csv")) {
            rest.call(400, "POST", "uploads/" + name, "x");
        }
    }

    @Test
    void aPortHasItsOwnRecordsAndOnlyTheCapturedStagesKeepAny() throws Exception {
        String preview = preview(
                "{'capture': ['r'], 'pipeline': '" + SOURCE
                        + "  - {name: r, type: route, routes: {big: n > 1, none: n > 9}}\\n  - {name: out, type: write-log, from: r.none}'}");
        assertThat(rest.get(preview + "/ports").toString())
                .contains("\"in\":3", "\"r.big\":2", "\"r.other\":1", "\"r.none\":0");
        assertThat(rest.get(preview + "/ports/r.other").get("rows")).hasToString("[[\"\\\"a\\\"\",\"1\"]]");
        assertThat(rest.get(preview + "/ports/r.none").get("rows")).isEmpty();
        assertThat(rest.get(preview + "/ports/in").get("rows")).isEmpty();
        rest.call(404, "GET", preview + "/ports/nothing", "");
    }

    @Test
    void aProfileOrdersTimesAsTimesAndCountsEachValueOnce() throws Exception {
        workspace.write(
                "t.csv",
                IntStream.range(0, 32)
                        .mapToObj(i -> "2024-01-01T00:00:00" + (i == 0 ? "" : "." + (100 + i)) + "Z,"
                                + (i < 31 ? i : 1600) + "," + (i < 3 ? "" : i % 3 == 0 ? "x" : "y"))
                        .collect(Collectors.joining("\n", "at,n,word\n", "\n")));
        JsonNode profile = rest.get(preview(body(SOURCE.replace("in.csv", "t.csv"))) + "/ports/in/profile");
        assertThat(profile.at("/0/figures/min").asText()).isEqualTo("\"2024-01-01T00:00:00Z\"");
        assertThat(profile.at("/1/bars").findValuesAsText("count"))
                .hasSize(16)
                .startsWith("31", "0")
                .endsWith("0", "1");
        assertThat(profile.at("/2/bars").findValuesAsText("count")).containsExactly("19", "10");
        assertThat(profile.at("/2/nulls").asInt()).isEqualTo(3);
    }
}
