package dev.weir.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Queries;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parsing, windows, gates and the values of a run. */
class NightlyTest {
    @TempDir
    Path folder;

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace() throws IOException {
        workspace = Commands.workspace(folder);
    }

    private static String over(String file, String stages) {
        return "stages:\n  - {name: in, type: read-file, path: ~/" + file + "}\n" + stages.indent(2)
                + "  - {name: out, type: write-file, path: ~/o.jsonl, mode: replace}\n";
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "- {type: sort, by: line}\n"})
    void parsedFieldsAreThoseOfTheWholeInput(String before) throws IOException {
        workspace.write(
                "in.log",
                "{\"n\":1,\"row\":\"1,a\"}\n".repeat(20_000)
                        + "{\"n\":2.5,\"late\":{\"x\":true},\"row\":\"0.5,\\\"b,\\\",2024-01-02\"}\nnoise\n");
        String yaml = over("in.log", before + """
                - {name: parsed, type: parse-json, field: line}
                - {type: parse-csv, field: row}
                - {type: filter, where: late.x and column3 > date '2024-01-01'}
                - {type: drop, fields: [line, row]}""") + "errors: {type: write-log}";
        assertThat(workspace.run(yaml).counts("parsed")).isEqualTo("20002 in, 20001 out, 1 errors");
        assertThat(workspace.lines("o.jsonl"))
                .containsExactly("{'n':2.5,'late':{'x':true},'column1':0.5,'column2':'b,','column3':'2024-01-02'}");
        assertThat(workspace.refusal(2, yaml.replace("late.x", "lat.x"))).contains("Did you mean \"late\"");
    }

    @Test
    void aPreviewShowsParsedFieldsAndAParsedFieldOverwritesNoOther() throws IOException {
        workspace.write("in.csv", "id,payload\n1,\"{\"\"id\"\":7}\"\n2,\n");
        assertThat(workspace.refusal(2, over("in.csv", "- {type: parse-json, field: payload}")))
                .contains("would overwrite the field \"id\"");
        String yaml = over(
                "in.csv",
                "- {type: distinct}\n- {type: parse-json, field: payload, into: p}\n- {type: derive, fields: {n: p.id + 1}}");
        Workspace.Result preview =
                workspace.weir("preview", workspace.pipeline(yaml).toString(), "--json");
        assertThat(preview.report().at("/data/out/inputData").findValuesAsText("n"))
                .as(preview.err())
                .containsExactlyInAnyOrder("8", "null");
    }

    @Test
    void grokCapturesAndConverts() throws IOException {
        workspace.write("in.log", "é 192.0.2.1 took 0.25s code=007 ok\n::1 took 1s code=12\nnoise\n");
        String yaml = over(
                "in.log",
                "- {name: g, type: grok, field: line, pattern: '%{IP:ip} took %{NUMBER:s:float}s code=%{CODE:code}( (?<rest>\\w+))?', patterns: {CODE: '%{INT:n:int}'}}\n- {type: drop, fields: line}");
        assertThat(workspace.run(yaml + "errors: {type: write-log}").counts("g"))
                .isEqualTo("3 in, 2 out, 1 errors");
        assertThat(workspace.lines("o.jsonl"))
                .containsExactly(
                        "{'ip':'192.0.2.1','s':0.25,'code':'007','n':7,'rest':'ok'}",
                        "{'ip':'::1','s':1.0,'code':'12','n':12,'rest':null}");
        assertThat(workspace.refusal(2, yaml.replace("%{IP", "%{IPP"))).contains("Did you mean");
        assertThat(workspace.refusal(2, yaml.replace("%{INT:n:int}", "%{CODE}")))
                .contains("refers to itself");
    }

    @ParameterizedTest
    @ValueSource(strings = {"^(?<x>(a|aa)+)+$", "(?:|(?=a)){40}(?!a)(?!!)x?b"})
    void noPatternHangsATask(String pattern) throws IOException {
        workspace.write("in.log", "a".repeat(80) + "!\n");
        assertThat(workspace.refusal(1, over("in.log", "- {type: grok, field: line, pattern: '" + pattern + "'}")))
                .containsAnyOf("more than a second", "does not match");
    }

    @Test
    void windowsGiveWhatDuckDbGives() throws Exception {
        workspace.write("in.csv", new RandomSql(new Random(1)).table(600));
        List<String> functions = List.of(
                "row_number()",
                "lag(b)",
                "lead(s, 2, 'none')",
                "lag(b, 3, a)",
                "sum(p)",
                "count(b) filter (where a > 0)",
                "min(s)",
                "max(d)",
                "count(distinct b)",
                "sum(distinct b)",
                "median(b)",
                "rank()",
                "dense_rank()");
        String fields = IntStream.range(0, functions.size())
                .mapToObj(i -> "f" + i + ": \"" + functions.get(i) + "\"")
                .collect(Collectors.joining(", "));
        workspace.run(
                "stages: [{type: read-file, path: ~/in.csv, schema: " + RandomSql.SCHEMA
                        + "}, {type: window, keys: t, order-by: [d desc], fields: {" + fields
                        + "}}, {type: write-file, path: ~/o.parquet}]",
                "-Dmapreduce.job.reduces=3",
                "-Dmapreduce.input.fileinputformat.split.maxsize=5000");
        String differences = IntStream.range(0, functions.size())
                .mapToObj(i -> "(f" + i + " is distinct from " + functions.get(i)
                        + " over (partition by t order by d desc nulls last"
                        + (functions.get(i).endsWith("rank()") ? "" : ", id rows unbounded preceding") + "))::int")
                .collect(Collectors.joining(", "));
        assertThat(Queries.run(
                        Queries.DUCKDB,
                        "select sum(columns(*)) from (select 1, " + differences + " from '"
                                + workspace.path("o.parquet") + "')"))
                .containsExactly("600" + "|0".repeat(functions.size()));
    }

    @Test
    void aRecordThatAWindowRejectsHasNoPlaceInIt() throws IOException {
        workspace.write("in.csv", "n\n2\n0\n1\n1\n");
        workspace.run(over(
                        "in.csv",
                        "- {type: window, order-by: n, fields: {place: row_number(), sum: sum(2 / n), usual: mode(n), all: array_agg(n)}}")
                + "errors: {type: write-log}");
        assertThat(workspace.lines("o.jsonl"))
                .containsExactly(
                        "{'n':1,'place':1,'sum':2,'usual':1,'all':[1]}",
                        "{'n':1,'place':2,'sum':4,'usual':1,'all':[1,1]}",
                        "{'n':2,'place':3,'sum':5,'usual':1,'all':[1,1,2]}");
    }

    @Test
    void aGateSaysWhatItFoundAndOnlyWarnsOfASample() throws IOException {
        workspace.write("in.csv", "n\n" + "1\n".repeat(200));
        String yaml = over("in.csv", "")
                + "  - {name: gate, type: assert, from: in, rules: {enough: count(*) > 150, unique: count(distinct n) = count(*)}}\n";
        assertThat(workspace.refusal(1, yaml))
                .contains("\"gate\"", "\"unique\"", "count(distinct n) = 1")
                .doesNotContain("enough");
        assertThat(workspace.refusal(
                        1, yaml.replace("count(*) > 150", "sum(1 / (n - 1)) is null") + "errors: {type: write-log}"))
                .contains("cannot be checked");
        Workspace.Result preview =
                workspace.weir("preview", workspace.pipeline(yaml).toString());
        assertThat(preview.status()).isZero();
        assertThat(preview.out() + preview.err()).contains("On the sample alone", "checked 100 records");
        assertThat(workspace
                        .weir("preview", workspace.pipeline(yaml).toString(), "--limit", "500")
                        .status())
                .isOne();
    }

    @Test
    void theRunsTimeIsReadInThePipelinesZone() throws IOException {
        workspace.write("in.csv", "n\n1\n");
        String yaml = "settings: {zone: Asia/Tokyo}\nparams: {day: '${run:date}'}\n"
                + over("in.csv", "- {type: derive, fields: {n: '${day} + 1', at: '${run:time}'}}");
        workspace.run(yaml, "--at", "2024-05-01T20:00:00Z");
        assertThat(workspace.lines("o.jsonl")).containsExactly("{'n':'2024-05-03','at':'2024-05-01T20:00:00Z'}");
        workspace.run(yaml, "--at", "2024-05-01", "-p", "day=2000-01-01");
        assertThat(workspace.lines("o.jsonl")).containsExactly("{'n':'2000-01-02','at':'2024-04-30T15:00:00Z'}");
        assertThat(workspace.refusal(2, yaml, "--at", "soon")).contains("\"soon\"");
    }

    @Test
    void aSecretIsUsedAndNeverShownOrStored() throws IOException {
        String secret = "canary-0123";
        String provider = "hadoop.security.credential.provider.path";
        Configuration configuration = new Configuration();
        configuration.set(provider, "localjceks://file" + folder.resolve("keys.jceks"));
        org.apache.hadoop.security.alias.CredentialProvider keys =
                org.apache.hadoop.security.alias.CredentialProviderFactory.getProviders(configuration)
                        .get(0);
        keys.createCredentialEntry("word", secret.toCharArray());
        keys.flush();
        workspace.write(secret + "/in.csv", "n\n1\n");
        String yaml = "settings: {hadoop: {" + provider + ": '" + configuration.get(provider)
                + "'}}\nstages:\n  - {type: read-file, path: '~/${secret:word}/in.csv', dataset: d}\n"
                + "  - {type: derive, fields: {w: '${secret:word}'}}\n  - {type: write-file, path: ~/o.csv, mode: replace}\n";
        List<Workspace.Result> results = List.of(
                workspace.run(yaml),
                workspace.run("stages: [{type: read-file, path: ~/o.csv}, {type: write-file, path: ~/p.csv}]"),
                workspace.run(yaml.replaceFirst("\\{type: read-file.*", "{type: read-dataset, dataset: d}")),
                workspace.attempt(yaml.replace("w: '${secret:word}'", "w: 'cast(${secret:word} || n as int)'")),
                workspace.attempt(yaml.replace("in.csv", "none.csv")),
                workspace.weir("preview", workspace.pipeline(yaml).toString()));
        assertThat(workspace.lines("p.csv")).containsExactly("n,w", "1," + secret);
        assertThat(results)
                .allSatisfy(result -> assertThat(result.out() + result.err()).doesNotContain(secret));
        assertThat(results.subList(3, 6))
                .allSatisfy(result -> assertThat(result.out() + result.err()).contains("${secret:word}"));
        try (Stream<Path> files = Files.walk(folder.resolve("home"))) {
            assertThat(files.filter(Files::isRegularFile))
                    .allSatisfy(file -> assertThat(
                                    Files.readString(file, ISO_8859_1).contains(secret))
                            .as(file.toString())
                            .isFalse());
        }
        assertThat(workspace.refusal(2, yaml.replace("secret:word}'}", "env:WEIR_NO_SUCH}'}")))
                .contains("no variable WEIR_NO_SUCH");
    }

    @Test
    void grokMatchesALongLineAndOverwritesNoOtherField() throws IOException {
        workspace.write("in.jsonl", "{\"m\": \"a " + "x".repeat(50_000) + "\", \"k\": 1}");
        String yaml = over(
                "in.jsonl",
                "- {type: grok, field: m, pattern: '^%{WORD:m} %{DATA:b}$'}\n- {type: derive, fields: {b: length(b)}}");
        workspace.run(yaml);
        assertThat(workspace.lines("o.jsonl")).containsExactly("{'m':'a','k':1,'b':50000}");
        assertThat(workspace.refusal(2, yaml.replace("WORD:m", "WORD:k"))).contains("would overwrite the field \"k\"");
    }
}
