package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The catalog as the command line and pipelines use it. */
class CatalogTest {
    private static final String TIDY = """
            name: tidy
            description: Totals for each sale.
            tags: [nightly]
            stages:
              - {type: read-file, path: ~/raw.csv, dataset: raw}
              - {type: derive, fields: {total: price * qty, zip: "cast(qty as string)"}}
              - {type: select, fields: [shop, total, zip, note]}
              - {type: write-file, path: ~/clean.csv, dataset: clean, mode: replace}
            """;
    private static final String SUMS = """
            name: sums
            stages:
              - {type: read-dataset, dataset: clean}
              - {type: sort, by: shop}
              - {type: group-by, keys: shop, aggregates: {revenue: sum(total), sales: count(*)}}
              - {type: write-file, path: ~/report.csv, dataset: report, mode: replace}
            errors: {type: write-file, path: ~/bad.jsonl, dataset: bad, mode: replace}
            """;

    @TempDir
    Path folder;

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace() throws IOException {
        workspace = Commands.workspace(folder);
        workspace.write("raw.csv", "shop,price,qty,note\nx,2.50,4,a\nx,1.00,1,a\ny,3.00,2,b\n");
    }

    private String weir(String... arguments) {
        Workspace.Result result = workspace.weir(arguments);
        assertThat(result.status()).as(result.err()).isZero();
        return result.out();
    }

    private String warnings(String yaml) throws IOException {
        Workspace.Result result =
                workspace.weir("validate", workspace.pipeline(yaml).toString());
        assertThat(result.status()).as(result.err()).isZero();
        return result.err().replaceAll(".*: advice: .*\n.*\n.*\n", "");
    }

    @Test
    void runsFillTheCatalogAndLineageIsDrawn() throws IOException {
        workspace.run(TIDY);
        workspace.run(SUMS);
        assertThat(weir("search", "nightly")).startsWith("apps/tidy ");
        assertThat(weir("metadata", "show", "clean"))
                .containsPattern("records +3\n")
                .containsPattern("format +csv\n")
                .contains("total: decimal");
        assertThat(weir("lineage", "clean")).isEqualTo("""
                Upstream of clean
                └─ [tidy]
                   └─ raw

                Downstream of clean
                └─ [sums]
                   ├─ bad
                   └─ report
                """);
        assertThat(weir("lineage", "report", "--field", "revenue")).startsWith("""
                Upstream of report.revenue
                └─ clean.total  [sums]
                   ├─ raw.price  [tidy]
                   └─ raw.qty  [tidy]
                """);
        assertThat(weir("lineage", "report", "--field", "sales")).startsWith("Upstream of report.sales: nothing");
    }

    @Test
    void aNameStaysTextInMermaid() throws IOException {
        workspace.run(TIDY.replace("dataset: raw", "dataset: 'a\"]<b>`%%{'"));
        assertThat(weir("lineage", "clean", "--mermaid"))
                .contains("[(\"a#34;#93;#60;b#62;#96;#37;#37;#123;\")]", "n2 --> n0");
    }

    @Test
    void aDatasetIsNamedByItsLocationAsWritten() throws IOException {
        String yaml =
                "name: p\nparams: {in: ~/raw.csv, day: 1}\nstages: [{type: read-file, path: '${in}'}, {type: write-file, path: '~/d${day}.csv'}]";
        workspace.run(yaml);
        workspace.run(yaml, "-p", "day=2");
        assertThat(weir("search", "*", "--target", "dataset").lines())
                .containsExactly("datasets/" + workspace.path("d${day}.csv"), "datasets/" + workspace.path("raw.csv"));
    }

    @Test
    void aDatasetReadsBackWithTheTypesThatItWasWrittenWith() throws IOException {
        workspace.write("in.jsonl", """
                {"code":"12","na":"NA","n":1.50,"l":[1,2],"r":{"a:\\"b":1,"e":null},"${x}":true,"none":null}
                {"code":"13","na":"","n":2,"l":[],"r":{"a:\\"b":2,"e":null},"${x}":false,"none":null}
                """);
        for (String path : List.of("~/o.csv", "~/o.jsonl", "~/parts, format: tsv", "~/semi.csv, delimiter: ';'")) {
            workspace.run("stages: [{type: read-file, path: ~/in.jsonl}, {type: write-file, dataset: o, path: " + path
                    + "}]");
            workspace.run(
                    "stages: [{type: read-dataset, dataset: o}, {type: write-file, path: ~/back.jsonl, mode: replace}]");
            assertThat(workspace.lines("back.jsonl")).as(path).isEqualTo(workspace.lines("in.jsonl"));
        }
    }

    @Test
    void whatIsAddedToAFolderChangesNoEarlierRecord() throws IOException {
        for (String records : List.of("{\"z\":\"007\",\"n\":1.25,\"old\":true}", "{\"z\":12,\"n\":3}")) {
            workspace.write("in.jsonl", records);
            workspace.run(
                    "stages: [{type: read-file, path: ~/in.jsonl}, {type: write-file, dataset: o, path: ~/o, format: csv, mode: append}]");
        }
        workspace.run("stages: [{type: read-dataset, dataset: o}, {type: write-file, path: ~/back.csv}]");
        assertThat(workspace.lines("back.csv")).hasSize(3).anyMatch(line -> line.matches(".*007.*1\\.25.*true"));
    }

    @Test
    void twoNamesOfOneFileKeepUpWithItAndOneNameOfTwoFilesIsPointedOut() throws IOException {
        workspace.run(TIDY);
        workspace.run(SUMS);
        String unnamed = TIDY.replace(", dataset: clean", "").replace("name: tidy", "name: other");
        assertThat(warnings(unnamed.replace("shop, total", "shop"))).contains("drops \"total\"", "\"sums\"");
        workspace.run(unnamed.replace("price * qty", "\"'007'\""));
        assertThat(weir("metadata", "show", "clean")).contains("total: string");
        assertThat(workspace.run(TIDY.replace("~/clean.csv", "~/elsewhere.csv")).err())
                .contains("\"other\" last wrote the dataset \"clean\"");
        assertThat(workspace.refusal(2, TIDY + "  - {type: write-file, from: stage1, path: ~/x.csv, dataset: clean}"))
                .contains("another sink writes elsewhere");
        assertThat(workspace
                        .weir(
                                "metadata",
                                "put",
                                "d",
                                workspace
                                        .pipeline("{type: read-file, path: ~/raw.csv, schema: {qtyy: long}}")
                                        .toString())
                        .err())
                .contains("not a column");
    }

    @Test
    void lineageDoesNotJoinOneRunsInputToAnothersOutput() throws IOException {
        String yaml =
                "name: copy\nparams: {n: a}\nstages: [{type: read-file, path: ~/raw.csv, dataset: 'in_${n}'}, {type: write-file, path: '~/${n}.csv', dataset: 'out_${n}'}]";
        workspace.run(yaml);
        workspace.run(yaml, "-p", "n=b");
        assertThat(weir("lineage", "out_a")).contains("in_a").doesNotContain("in_b");
    }

    @Test
    void validateNamesThePipelinesThatAChangeWouldBreak() throws IOException {
        workspace.run(TIDY);
        workspace.run(SUMS);
        assertThat(warnings(TIDY)).isEmpty();
        assertThat(warnings(TIDY.replace(", zip, note]", "]")))
                .as("fields that are only carried along")
                .isEmpty();
        assertThat(warnings(TIDY.replace("shop, total", "shop")))
                .contains(
                        "pipeline.yaml:8:",
                        "warning",
                        "drops \"total\" in the dataset \"clean\", and the pipeline \"sums\" reads");
        assertThat(warnings(TIDY.replace("price * qty", "qty")))
                .contains("retypes \"total\" from decimal", "to long", "\"sums\"");
        weir("metadata", "delete", "apps/sums");
        assertThat(warnings(TIDY.replace("shop, total", "shop"))).isEmpty();
    }

    @Test
    void aProgramThatLeavesItsAppLosesItsMetadata() throws IOException {
        workspace.run(TIDY);
        workspace.run(SUMS);
        weir("metadata", "tag", "apps/sums/mapreduce/phase-2", "slow");
        weir("metadata", "set", "apps/sums", "owner=a=b");
        workspace.run(SUMS.replace("  - {type: sort, by: shop}\n", ""));
        assertThat(workspace
                        .weir("metadata", "show", "apps/sums/mapreduce/phase-2")
                        .status())
                .isEqualTo(2);
        workspace.run(SUMS);
        assertThat(weir("search", "slow")).isEmpty();
        assertThat(weir("metadata", "show", "apps/sums", "--scope", "user", "--json"))
                .contains("{\"owner\":\"a=b\"}");
    }

    @Test
    void aRunWhoseCatalogCannotBeReachedIsPublishedAndEnteredLater() throws IOException {
        Path obstacle = Files.writeString(
                Files.createDirectories(folder.resolve("home")).resolve("tables"), "");
        Workspace.Result result = workspace.run(TIDY);
        assertThat(result.err()).contains("published", "not in the catalog");
        assertThat(workspace.lines("clean.csv")).hasSize(4);
        assertThat(warnings(TIDY)).contains("cannot tell who reads");
        Files.delete(obstacle);
        assertThat(weir("search", "total")).startsWith("datasets/clean ");
        assertThat(weir("metadata", "tag", "clean", "afterwards", "--json")).isEqualToIgnoringWhitespace("{}");
        weir("metadata", "delete", "raw");
        assertThat(weir(
                        "metadata",
                        "at-run",
                        "tidy",
                        result.report().get("runId").asText()))
                .contains("datasets/raw system")
                .doesNotContain("afterwards");
    }

    @ParameterizedTest
    @ValueSource(strings = {"weir.broadcast.bytes=1m", "weir.broadcast.bytes=0", "weir.task.memory=1"})
    void aLookupNeverMultipliesRecords(String setting) throws IOException {
        workspace.write("shops.csv", "id,city,size\nx,Oslo,1\nx,Oslo,2\ny,Bern,1\ny,Rome,1\n,Nowhere,0\n");
        workspace.write("in.csv", "shop,n\nx,1\ny,2\nz,3\n,4\n");
        weir(
                "metadata",
                "put",
                "shops",
                workspace.pipeline("{type: read-file, path: ~/shops.csv}").toString());
        Workspace.Result result = workspace.run("""
                stages:
                  - {type: read-file, path: ~/in.csv}
                  - {name: find, type: lookup, dataset: shops, keys: {shop: id}, fields: {city: town}}
                  - {type: write-file, path: ~/out.csv, dataset: out}
                errors: {type: write-file, path: ~/bad.jsonl}
                """, "-D", setting);
        assertThat(result.counts("find")).isEqualTo("4 in, 3 out, 1 errors");
        assertThat(workspace.lines("out.csv")).containsExactlyInAnyOrder("shop,n,town", "x,1,Oslo", "z,3,", ",4,");
        assertThat(workspace.lines("bad.jsonl").get(0)).contains("ambiguous", "'record':{'shop':'y','n':2}");
        assertThat(weir("lineage", "out", "--field", "town")).contains("shops.city");
    }

    @Test
    void aGoldenCaseHoldsWhatALookupRead() throws IOException {
        workspace.run(TIDY);
        workspace.run(SUMS);
        String file = workspace
                .pipeline(
                        "stages: [{type: read-file, path: ~/raw.csv}, {name: find, type: lookup, dataset: report, keys: shop}, {type: write-file, path: ~/o.csv}]")
                .toString();
        assertThat(weir("preview", file)).contains("find (lookup): 3 in, 3 out", "+revenue");
        weir("test", file, "--record", "one");
        weir("metadata", "delete", "report");
        weir("test", file);
        assertThat(workspace.weir("validate", file).err()).contains("\"report\", which the catalog lacks");
    }

    @Test
    void openLineageEventsGoToAFileOrAUrlAndNeverFailARun() throws IOException {
        workspace.run(TIDY, "-D", "weir.openlineage=" + workspace.path("events.jsonl"));
        workspace.attempt(
                TIDY.replace("price * qty", "1 / (qty - 1)"),
                "-D",
                "weir.openlineage=" + workspace.path("events.jsonl"));
        List<JsonNode> events = workspace.records("events.jsonl");
        assertThat(events)
                .extracting(event -> event.get("eventType").asText())
                .containsExactly("START", "COMPLETE", "START", "FAIL");
        assertThat(events.get(1).get("run")).isEqualTo(events.get(0).get("run"));
        JsonNode output = events.get(1).at("/outputs/0");
        assertThat(output.get("name").asText())
                .isEqualTo(workspace.path("clean.csv").toString());
        assertThat(output.at("/facets/columnLineage/fields/total/inputFields").findValuesAsText("field"))
                .containsExactly("price", "qty");
        assertThat(output.at("/outputFacets/outputStatistics/rowCount").asInt()).isEqualTo(3);

        List<String> received = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/api/v1/lineage", exchange -> {
            received.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(received.size() == 1 ? 200 : 400, -1);
            exchange.close();
        });
        server.start();
        try {
            assertThat(workspace
                            .run(
                                    TIDY,
                                    "-D",
                                    "weir.openlineage=http://127.0.0.1:"
                                            + server.getAddress().getPort())
                            .err())
                    .contains("Could not send OpenLineage's COMPLETE")
                    .doesNotContain("START");
        } finally {
            server.stop(0);
        }
        assertThat(received).hasSize(2).allMatch(event -> event.contains("\"name\":\"tidy\""));
    }
}
