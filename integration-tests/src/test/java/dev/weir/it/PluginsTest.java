package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.ServedWithCommands;
import dev.weir.server.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Other people's jars, in this process. */
class PluginsTest extends ServedWithCommands {
    /** Each jar has a class of the same name, which says which jar it is. */
    private Path jar(String file, String type, String word) throws IOException {
        Path jar = Jars.plugin("Say", """
                public final class Say implements Plugin<Say.Config> {
                    @Stage(type = "%1$s", doc = "Says a word.", example = "")
                    public record Config() {}

                    public StagePlan plan(Config config, StageContext context) {
                        Transform.Stateless say = (event, emitter) -> {
                            event.put("%1$s", "%2$s");
                            emitter.emit(event);
                        };
                        return StagePlan.of(say, context.input().with(new Field("%1$s", Type.STRING)), FieldFlow.passing(context.input()));
                    }
                }
                """.formatted(type, word), Files.createTempDirectory(folder, "jar"));
        return Files.move(jar, jar.resolveSibling(file));
    }

    private static String pipeline(String... types) {
        return "stages: [{type: read-file, path: ~/in.csv}, {type: limit, rows: 1}, "
                + Stream.of(types).map(type -> "{type: " + type + "}, ").collect(Collectors.joining())
                + "{type: drop, fields: [id, n]}, {type: write-file, path: ~/out.jsonl, mode: replace}]";
    }

    @Test
    void theFolderLibjarsAndUploadsEachGiveAJarAClassLoaderOfItsOwn() throws Exception {
        Files.move(
                jar("a.jar", "a", "folder"),
                Files.createDirectories(workspace.home().resolve("plugins")).resolve("a.jar"));
        weir("plugin", "upload", jar("c-1.0.jar", "c", "upload").toString());
        workspace.run(
                pipeline("a", "b", "c"),
                "-libjars",
                jar("b.jar", "b", "libjars").toString());
        assertThat(workspace.lines("out.jsonl")).containsExactly("{'a':'folder','b':'libjars','c':'upload'}");
        assertThat(weir("plugins")).containsPattern("(?m)^a +Says a word").containsPattern("(?m)^c +Says a word");
        assertThat(rest.get("artifacts/b/versions/unversioned/metadata/properties")
                        .get("plugins")
                        .asText())
                .isEqualTo("b");
    }

    @Test
    void aRunningServerUsesTheVersionThatCameLastAndOnlyInItsNamespace() throws Exception {
        weir("plugin", "upload", jar("c-1.0.jar", "c", "first").toString());
        weir("plugin", "upload", jar("c-2.0.jar", "c", "second").toString());
        assertThat(rest.get("plugins").get("stages").findValuesAsText("type")).contains("c");
        assertThat(rest.get("metadata/search?query=plugins:c&target=artifact")).hasSize(2);
        rest.put("apps/p", pipeline("c"));
        rest.ended(rest.start("p", ""), "SUCCEEDED");
        assertThat(workspace.lines("out.jsonl")).containsExactly("{'c':'second'}");
        weir("plugin", "delete", "c", "2.0");
        rest.ended(rest.start("p", ""), "SUCCEEDED");
        assertThat(workspace.lines("out.jsonl")).containsExactly("{'c':'first'}");
        rest.put("/v3/namespaces/other", "");
        assertThat(rest.refusal(400, "PUT", "/v3/namespaces/other/apps/p", pipeline("c")))
                .contains("no stage type");
    }

    @Test
    void aJarThatWouldClashOrIsNoneIsRefused() throws Exception {
        weir("plugin", "upload", jar("c-1.0.jar", "c", "first").toString());
        Map<Path, String> refusals = Map.of(
                jar("c-1.0.jar", "c", "other"), "another jar called c 1.0",
                jar("d-1.0.jar", "c", "first"), "define the stage type c",
                jar("e-1.0.jar", "filter", "first"), "define the stage type filter",
                workspace.write("f.jar", "text"), "as a jar");
        refusals.forEach((jar, message) -> assertThat(
                        workspace.weir("plugin", "upload", jar.toString()).err())
                .contains(message));
        assertThat(rest.refusal(400, "PUT", "artifacts/g/versions/1", "text")).contains("not a jar with plugins");
        Rest admin = rest.as(rest.put("/v3/users/ann", "").get("token").asText());
        rest.put("privileges/ann", "['admin']");
        admin.call(403, "PUT", "artifacts/g/versions/1", "");
        assertThat(admin.refusal(400, "PUT", "apps/p", pipeline() + "\nsettings: {run-as: root}"))
                .contains("run-as");
        assertThat(rest.get("artifacts")).hasSize(1);
    }

    @Test
    void theFunctionInTheDocsWorksInExpressionsAndQueriesAndIsListed() throws Exception {
        String docs = Files.readString(Jars.ROOT.resolve("docs/plugins.md"));
        int start = docs.indexOf("public final class Initial");
        weir(
                "plugin",
                "upload",
                Jars.plugin("Initial", docs.substring(start, docs.indexOf("```", start)), folder)
                        .toString());
        workspace.write("names.jsonl", "{\"name\":\"Ann\"}\n{\"name\":\"\"}\n{\"name\":null}\n");
        String pipeline = """
                errors: {type: write-file, path: ~/bad.jsonl}
                stages:
                  - {name: names, type: read-file, path: ~/names.jsonl}
                  - {name: short, type: derive, fields: {first: initial(name)}}
                  - {type: query, sql: "select first, initial(lower(name)) as small from short"}
                  - {type: write-file, path: ~/out.jsonl}
                """;
        workspace.run(pipeline);
        assertThat(workspace.lines("out.jsonl"))
                .containsExactly("{'first':'A.','small':'a.'}", "{'first':null,'small':null}");
        assertThat(workspace.lines("bad.jsonl")).singleElement().asString().contains("has no value: the name is empty");
        assertThat(workspace.refusal(2, pipeline.replace("initial(name)", "initial(1)")))
                .contains("where it takes string");
        assertThat(weir("plugins", "functions")).containsPattern("(?m)^initial\\(string\\) +The first letter");
        assertThat(rest.get("plugins").get("functions").findValuesAsText("name"))
                .contains("initial");
    }
}
