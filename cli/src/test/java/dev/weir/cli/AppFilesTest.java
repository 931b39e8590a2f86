package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.fixtures.Programs;
import dev.weir.fixtures.Workspace;
import dev.weir.server.Rest;
import dev.weir.service.Service;
import dev.weir.service.apps.AppFiles;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A deployed pipeline runs the scripts and models that it was deployed with. */
class AppFilesTest extends ServedWithCommands {
    private static final String PIPELINE = """
            name: tag
            params: {script: ~/f.py}
            stages:
              - {type: read-file, path: ~/one.csv}
              - {name: py, type: python, script: "${script}", function: f, fields: {v: string}}
              - {type: write-file, path: ~/out.csv, mode: replace}
            """;
    private static final String LITERAL = PIPELINE.replace("${script}", "~/f.py");

    @BeforeEach
    void writeTheInput() throws Exception {
        Programs.require("Python", Programs.isOnPath("python3"));
        workspace.write("one.csv", "id\n1\n");
        script("first");
    }

    private Path script(String word) throws Exception {
        return workspace.write("f.py", "def f(r): return {'id': 1, 'v': '" + word + "'}\n");
    }

    private String wordOf(String app) throws Exception {
        rest.ended(rest.start(app, ""), "SUCCEEDED");
        return workspace.lines("out.csv").get(1).substring(2);
    }

    @Test
    void theWorkingCopyAVersionAndACloneEachKeepTheirScript() throws Exception {
        weir("deploy", workspace.pipeline(PIPELINE).toString(), "-m", "one");
        script("second");
        weir("apps", "clone", "tag", "twin");
        weir("start", "tag");
        assertThat(workspace.lines("out.csv")).containsExactly("id,v", "1,first");

        weir("deploy", workspace.pipeline(PIPELINE).toString());
        assertThat(rest.get("apps/tag/status").has("version")).isFalse();
        assertThat(weir("apps", "diff", "tag", "1")).contains("f.py differs");
        assertThat(wordOf("tag")).isEqualTo("second");

        weir("apps", "restore", "tag", "1");
        assertThat(wordOf("tag")).isEqualTo("first");
        for (File copy : Workspace.holding(workspace.home().resolve("files"), "first")) {
            Files.writeString(copy.toPath(), "changed by someone");
        }
        assertThat(wordOf("twin")).isEqualTo("first");

        Path other = Files.move(script("given"), workspace.path("g.py"));
        weir("start", "tag", "-p", "script=" + other);
        assertThat(workspace.lines("out.csv")).contains("1,given");
    }

    @Test
    void anInstanceKeepsTheScriptThatItNamesUntilTheNextDeploy() throws Exception {
        String template = PIPELINE.replace("{script: ~/f.py}", "{script: null}");
        rest.put("apps/tag", template);
        rest.put("apps/tag/instances/north", "{'params': {'script': '~/f.py'}}");
        script("second");
        weir("start", "tag", "north");
        assertThat(workspace.lines("out.csv")).contains("1,first");

        rest.put("apps/tag", template);
        script("third");
        weir("start", "tag", "north");
        assertThat(workspace.lines("out.csv")).contains("1,second");
    }

    @Test
    void anExportRunsInAnotherStoreAndCanBeEditedThere() throws Exception {
        // More than one part, of which several are equal.
        Files.writeString(script("first"), "#".repeat(4 << 20), StandardOpenOption.APPEND);
        rest.put("apps/tag", LITERAL);
        Path export = workspace.write("tag.json", weir("apps", "export", "tag"));
        server.close();
        FileUtils.deleteDirectory(workspace.home().toFile());
        server = Rest.serve(workspace, Map.of());
        rest = new Rest(server.address(), workspace);

        script("second");
        assertThat(rest.refusal(400, "POST", "import", Files.readString(export).replace("IyMjIyMj", "IyMjIyMk")))
                .contains("does not match its hash");
        weir("apps", "import", export.toString());
        assertThat(wordOf("tag")).isEqualTo("first");

        Files.delete(workspace.path("f.py"));
        String edit = new ObjectMapper().writeValueAsString(Map.of("pipeline", LITERAL, "app", "tag"));
        assertThat(rest.post("validate", edit).get("problems").findValuesAsText("severity"))
                .doesNotContain("error");
        String preview =
                "previews/" + rest.post("previews", edit).get("previewId").asText();
        rest.ended(preview + "/status", "COMPLETED");
        assertThat(rest.get(preview + "/ports/py").toString()).contains("first");
        assertThat(rest.put("apps/tag", LITERAL + "# edited").get("warnings").toString())
                .contains("keeps the copy");
        assertThat(wordOf("tag")).isEqualTo("first");
    }

    @Test
    void savingADraftSaysThatItHasTakenAChangedScript() throws Exception {
        String base = rest.send("PUT", "apps/tag", LITERAL)
                .headers()
                .firstValue("ETag")
                .orElseThrow();
        script("second");
        rest.put("drafts/tag", new ObjectMapper().writeValueAsString(Map.of("pipeline", LITERAL, "base", base)));
        assertThat(rest.post("drafts/tag/deploy", "").get("warnings").toString())
                .contains("f.py", "has replaced it");
    }

    @Test
    void aModelIsCarriedToo() throws Exception {
        Path model = Files.copy(Path.of("../examples/data/fare.pmml"), workspace.path("fare.pmml"));
        workspace.write("rides.csv", "minutes\n10\n");
        String pipeline = """
                stages:
                  - {type: read-file, path: ~/rides.csv}
                  - {type: pmml, model: ~/fare.pmml}
                  - {type: write-file, path: ~/out.csv, mode: replace}
                """;
        workspace.run(pipeline);
        List<String> scored = workspace.lines("out.csv");
        rest.put("apps/fares", pipeline);
        Files.writeString(model, "no model");
        Files.delete(workspace.path("out.csv"));
        rest.ended(rest.start("fares", ""), "SUCCEEDED");
        assertThat(workspace.lines("out.csv")).isEqualTo(scored);
    }

    @Test
    void aFileThatIsMissingOrTooLargeToCarryIsNeverRunAsItIsLater() throws Exception {
        Files.delete(workspace.path("f.py"));
        assertThat(rest.put("apps/tag", LITERAL).get("warnings").toString()).contains("f.py");
        script("late");
        assertThat(rest.ended(rest.start("tag", ""), "FAILED").toString()).contains("Deploy it again");

        Files.writeString(
                script("large"), ("#".repeat(1023) + "\n").repeat(AppFiles.MAX_BYTES >> 10), StandardOpenOption.APPEND);
        assertThat(rest.put("apps/tag", LITERAL).get("warnings").toString()).contains("at most 32 MB");
        assertThat(wordOf("tag")).isEqualTo("large");
        assertThat(rest.get("apps/tag/export").get("files").findValues("base64"))
                .isEmpty();
        script("changed");
        assertThat(rest.ended(rest.start("tag", ""), "FAILED").toString()).contains("has changed");
    }

    @Test
    void aUserCanNeitherHaveAFileCopiedNorExportOne() throws Exception {
        Rest ann = user("ann", "admin");
        ann.call(400, "PUT", "apps/tag", LITERAL);
        assertThat(workspace.home().resolve("files")).doesNotExist();
        assertNowhereInTheStore("file-part");

        rest.put("apps/tag", LITERAL);
        assertThat(Workspace.holding(workspace.home(), "file-part")).isNotEmpty();
        assertThat(ann.get("apps/tag/export").get("files").toString())
                .contains("sha256")
                .doesNotContain("base64");
    }

    @Test
    void onlyTheFilesThatNothingListsAreDeleted() throws Exception {
        List<String> hashes = new ArrayList<>();
        for (String word : List.of("frozen", "replaced", "current")) {
            script(word);
            rest.put("apps/tag", LITERAL);
            hashes.add(rest.get("apps/tag?text=true")
                    .get("files")
                    .elements()
                    .next()
                    .asText());
            if (word.equals("frozen")) {
                rest.post("apps/tag/versions", "");
            }
        }
        try (Service service = Rest.service(workspace, Map.of())) {
            service.components()
                    .appFiles()
                    .deleteUnused("default", Instant.now().plus(Duration.ofDays(1)));
            FileUtils.deleteDirectory(workspace.home().resolve("files").toFile());
            for (String hash : hashes) {
                assertThat(service.environment()
                                .storedFiles("default")
                                .localCopy(hash, "f.py")
                                .isPresent())
                        .isEqualTo(!hash.equals(hashes.get(1)));
            }
        }
    }
}
