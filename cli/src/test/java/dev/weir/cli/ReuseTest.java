package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Included files, dates and files of parameters. */
class ReuseTest extends ServedWithCommands {
    private static final String SCALE =
            "params: {by: 1}\nstages:\n  - name: scaled\n    type: derive\n    fields:\n      n: n * ${by}\n  - {type: query, sql: 'select id, n from scaled'}\n";

    private static String job(String stages) {
        return "stages:\n  - {name: in, type: read-file, path: ~/in.csv}\n" + stages
                + "\n  - {type: write-file, path: ~/out.csv, mode: replace}\n";
    }

    @Test
    void aFileIsIncludedTwiceAndWithinAnotherEachTimeWithItsOwnParameters() throws IOException {
        Files.createDirectories(workspace.path("lib"));
        workspace.write("lib/scale.yaml", SCALE);
        workspace.write(
                "lib/both.yaml",
                "params: {by: }\nstages:\n  - {name: up, type: include, path: scale.yaml, params: {by: '${by}'}}\n  - {type: join, from: [up, input], keys: id}\n  - {type: derive, fields: {n: n + input_n}}\n  - {type: select, fields: [id, n]}");

        Workspace.Result result = workspace.run(
                "params: {by: 100}\n"
                        + job(
                                "  - {name: a, type: include, path: ~/lib/scale.yaml, params: {by: 2}}\n  - {name: b, type: include, path: ~/lib/both.yaml, params: {by: '${by}'}}"));

        assertThat(workspace.lines("out.csv")).containsExactlyInAnyOrder("id,n", "a,202", "b,404", "c,606");
        assertThat(result.counts("b/up/scaled")).isEqualTo("3 in, 3 out, 0 errors");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
    stages: [{type: filter, where: n > nn}]             => part.yaml:1:36: stage "part" has no field "nn"
    stages: [{type: filter, where: 'n > ${outer}'}]     => no parameter "outer"
    stages: [{type: filter, from: in, where: n > 1}]    => which is no stage
    stages: [{type: include, path: part.yaml}]          => within itself
    {params: {a: }, stages: [{type: distinct}]}         => needs "a" in its
    {errors: {}, stages: [{type: distinct}]}            => an included file has no key "errors"
    stages: [                                           => part.yaml:1:10: this is not valid YAML
    """)
    void aMistakeIsShownInItsOwnFile(String part, String message) throws IOException {
        workspace.write("part.yaml", part);

        assertThat(workspace.refusal(
                        2, "params: {outer: 1}\n" + job("  - {name: part, type: include, path: ~/part.yaml}")))
                .contains(message);
    }

    @Test
    void anExportCarriesItsIncludedFilesAndTakesTheNewNamespacesParameters() throws Exception {
        Path job = workspace.pipeline(
                "name: job\nparams: {by: 1}\n" + job("  - {type: include, path: both.yaml, params: {by: '${by}'}}"));
        Path both = Files.writeString(
                job.resolveSibling("both.yaml"),
                "params: {by: 1}\nstages: [{type: include, path: scale.yaml, params: {by: '${by}'}}]");
        Path scale = Files.writeString(job.resolveSibling("scale.yaml"), SCALE);
        weir("deploy", job.toString());
        Files.delete(both);
        Files.delete(scale);
        weir("namespaces", "put", "live", "-p", "by=10", "-p", "other=x");
        String export = rest.send("GET", "apps/job/export", "").body();
        Files.writeString(workspace.path("job.json"), export);
        weir("apps", "import", workspace.path("job.json").toString(), "-Dweir.namespace=live");

        weir("start", "job", "-Dweir.namespace=live");
        assertThat(workspace.lines("out.csv")).contains("c,30");
        weir(
                "start",
                "job",
                "-Dweir.namespace=live",
                "--params",
                workspace.write("p.yaml", "by: 7").toString());
        assertThat(workspace.lines("out.csv")).contains("c,21");
        weir("start", "job");
        assertThat(workspace.lines("out.csv")).contains("c,3");
    }

    @Test
    void aMappingsOwnKeysWinOverMergedOnes() throws IOException {
        workspace.run(
                "x-a: &a {type: write-file, mode: replace, path: ~/no.csv}\nx-b: &b {mode: append, header: false}\nstages: [{type: read-file, path: ~/in.csv}, {path: ~/yes.csv, <<: [*a, *b]}]");

        assertThat(workspace.lines("yes.csv")).containsExactly("a,1", "b,2", "c,3");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
    ${run:date - 1}                   => 2020-12-31
    ${run:date-1} + 1                 => 2021-01-01
    ${run:date + 2 months:yyyy/MM}    => 2021/03
    ${run:date:YYYY-ww}               => 2020-53
    ${run:time - 1 hour:dd HH:mm}     => 31 23:30
    ${run:date:YYYY-MM-dd}            => Write yyyy
    ${run:date:yyyy-mm-dd}            => Write MM
    ${run:date:HH}                    => use run:time
    ${run:time - 1}                   => needs a unit
    """)
    void theRunsDateIsMovedAndFormatted(String reference, String expected) throws IOException {
        Workspace.Result result = workspace.attempt(
                "settings: {zone: Asia/Tokyo}\n" + job("  - {type: derive, fields: {d: '" + reference + "'}}"),
                "--at",
                "2021-01-01T00:30");

        assertThat(result.status() == 0 ? workspace.lines("out.csv").get(1) : result.err())
                .contains(expected);
    }
}
