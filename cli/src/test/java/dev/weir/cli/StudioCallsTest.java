package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.server.Rest;
import java.nio.file.Files;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What the studio asks of the server about runs, records and instances. */
class StudioCallsTest extends ServedWithCommands {
    @Test
    void aStartThatComesTwiceWithOneKeyMakesOneRun() throws Exception {
        rest.put("apps/p", Rest.PICK);
        Callable<String> start = () -> rest.call(200, "POST", Rest.runsOf("p"), "", "Idempotency-Key", "k")
                .get("runId")
                .asText();
        ExecutorService clients = Executors.newFixedThreadPool(4);
        Set<String> ids = new HashSet<>();
        for (Future<String> id : clients.invokeAll(Collections.nCopies(4, start))) {
            ids.add(id.get());
        }
        clients.shutdown();
        rest.ended("runs/" + ids.iterator().next(), "SUCCEEDED");
        serve(Map.of());
        assertThat(ids).containsExactly(start.call());
        assertThat(rest.get("runs")).hasSize(1);
        rest.call(400, "POST", Rest.runsOf("p"), "{'params': {'least': 0}}", "Idempotency-Key", "k");

        rest.call(404, "POST", Rest.runsOf("q"), "", "Idempotency-Key", "refused");
        rest.put("apps/q", Rest.PICK.replace("~/out", "~/other"));
        rest.call(200, "POST", Rest.runsOf("q"), "", "Idempotency-Key", "refused");
        assertThat(user("ann", "execute")
                        .call(200, "POST", Rest.runsOf("p"), "", "Idempotency-Key", "k")
                        .get("runId")
                        .asText())
                .isNotIn(ids);
    }

    @Test
    void aFailedRunHasWrittenNothingAndItsKeptRejectsCanBeRead() throws Exception {
        rest.put("apps/p", """
                stages:
                  - {type: read-file, path: ~/in.csv}
                  - {type: check, rules: {small: n < 2}}
                  - {type: write-file, path: ~/out.csv}
                errors: {type: write-file, path: ~/bad.jsonl, max: 1}
                """);
        JsonNode run = rest.ended(rest.start("p", ""), "FAILED");
        assertThat(List.of(run.get("read").asInt(), run.get("written").asInt())).containsExactly(3, 0);
        assertThat(run.get("keptRejects").asBoolean()).isTrue();
        String rejects = "runs/" + run.get("runId").asText() + "/rejects/previews";
        assertThat(rest.records(rejects, "", "records").toString()).contains("small", "b", "c");
        assertThat(user("ann", "read", "execute").refusal(400, "POST", rejects, ""))
                .startsWith("The file of rejects cannot be read")
                .contains("no folder");
    }

    @Test
    void aRejectAfterAShuffleNamesItsRecord() throws Exception {
        assertThat(workspace.refusal(1, """
                stages:
                  - {type: read-file, path: ~/in.csv}
                  - {type: group-by, keys: id, aggregates: {total: sum(n)}}
                  - {type: derive, fields: {share: 1 / (total - 2)}}
                  - {type: write-file, path: ~/out.csv}
                """)).contains("in the record {\"id\":\"b\",\"total\":2}");
    }

    @Test
    void aDatasetShowsItsGoodRecordsAndWhatAnEarlierRunWrote() throws Exception {
        workspace.write("bad.csv", "a,b\n1,2\n3,4,5\n6,7\n");
        rest.put("datasets/bad", "{'type': 'read-file', 'path': '~/bad.csv'}");
        assertThat(rest.records("datasets/bad/previews", "", "records")).containsExactly("1 2", "6 7");
        assertThat(rest.records("datasets/bad/previews", "", "records.errors"))
                .singleElement()
                .asString()
                .contains("3,4,5");
        Files.delete(workspace.path("bad.csv"));
        assertThat(rest.refusal(400, "POST", "datasets/bad/previews", ""))
                .startsWith("The dataset cannot be read.")
                .contains("bad.csv")
                .doesNotContain("stage", "json");

        rest.put("apps/p", Rest.PICK.replace("mode: append", "mode: replace, dataset: picked"));
        String first = rest.ended(rest.start("p", "{'params': {'least': 2}}"), "SUCCEEDED")
                .get("runId")
                .asText();
        String second = rest.ended(rest.start("p", "{'params': {'out': '~/second'}}"), "SUCCEEDED")
                .get("runId")
                .asText();
        rest.until(
                "datasets/picked/metadata/properties",
                properties -> properties.path("last-run").asText().equals(second));
        assertThat(rest.records("datasets/picked/previews", "", "records")).hasSize(2);
        assertThat(rest.records("datasets/picked/previews?run=" + first, "", "records"))
                .containsExactly("c 3");
    }

    @Test
    void anAppOrAnInstanceDoesNotTakeTheStateOfADeletedNamesake() throws Exception {
        rest.put("apps/p", Rest.PICK);
        rest.put("apps/p/instances/i", "");
        rest.ended(rest.start("p", "{'instance': 'i'}"), "SUCCEEDED");
        rest.ended(rest.start("p", ""), "SUCCEEDED");
        rest.call(200, "DELETE", "apps/p/instances/i", "");
        rest.call(200, "DELETE", "apps/p", "");
        rest.put("apps/p", Rest.PICK);
        rest.put("apps/p/instances/i", "");
        assertThat(List.of(rest.get("apps/p/status"), rest.get("apps/p/instances/i")))
                .allMatch(status -> status.get("state").asText().equals("IDLE"));
        assertThat(rest.get("runs")).hasSize(2);
        rest.ended(rest.start("p", ""), "SUCCEEDED");
        assertThat(rest.get("apps/p/status").get("state").asText()).isEqualTo("SUCCEEDED");
    }

    @Test
    void instancesAndImportsThatShareAnOutputAreWarnedOf() throws Exception {
        rest.put("apps/p", Rest.PICK);
        assertThat(rest.put("apps/p/instances/a", "")).isEmpty();
        assertThat(rest.put("apps/p/instances/b", "{'params': {'out': '~/b'}}")).isEmpty();
        assertThat(rest.put("apps/p/instances/c", "{'params': {'out': '~/b/'}}")
                        .at("/warnings/0")
                        .asText())
                .startsWith("The instance \"c\" of \"p\" writes to")
                .contains("and so does the instance \"b\"");
        String export = rest.get("apps/p/export").toString();
        assertThat(rest.post("import?name=q", export).get("warnings").toString())
                .contains("of \\\"q\\\" writes to", "of \\\"p\\\"");
        rest.put("apps/p/instances/a", "{'params': {'least': 0}}");
        assertThat(rest.post("import?clash=overwrite", export).at("/warnings/0").asText())
                .contains("\"a\" was not imported");
    }
}
