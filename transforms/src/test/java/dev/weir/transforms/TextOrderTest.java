package dev.weir.transforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Engine;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text that stands for numbers or moments is never put in an order that its values do not have. */
class TextOrderTest {
    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Engine.workspace(folder);
        workspace.write("in.csv", "k,price\n1,$9.50\n1,$85.00\n");
    }

    private static String pipeline(String source, String stages) {
        return "stages: [{name: in, type: read-file, path: ~/" + source + "}, {type: " + stages
                + "}, {type: write-file, path: ~/out.jsonl, mode: replace}]";
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sort, by: [price]",
                "dedup, keys: [k], order-by: [price desc]",
                "group-by, aggregates: {top: max(trim(price))}",
                "window, order-by: [price], fields: {n: row_number()}",
                "window, order-by: [k], fields: {low: min(price)}",
                "filter, where: \"price between '$50' and '$99'\"",
                "derive, fields: {top: \"greatest(price, '$50')\"}",
                "rename, fields: {price: cost}}, {type: group-by, keys: [cost]}, {type: sort, by: [cost]"
            })
    void everyWayOfOrderingRefusesMoney(String stages) throws IOException {
        assertThat(workspace.refusal(1, pipeline("in.csv", stages))).contains("\"$9.50\"", "decimal");
    }

    @Test
    void nestedTimesAreRefusedEvenIfEachInputAloneIsInOrder() throws IOException {
        workspace.write("a.jsonl", "{\"e\":{\"at\":\"2024-05-01T12:00:00+02:00\"}}\n");
        workspace.write("b.jsonl", "{\"e\":{\"at\":\"2024-05-01T11:00:00Z\"}}\n");
        assertThat(workspace.refusal(1, """
                stages:
                  - {name: a, type: read-file, path: ~/a.jsonl}
                  - {name: b, type: read-file, path: ~/b.jsonl}
                  - {type: union, from: [a, b]}
                  - {type: assert, rules: {recent: "max(e.at) is not null"}}
                """)).contains("\"e.at\"", "12:00:00+02:00", "timestamptz");
    }

    @Test
    void aDeclaredTypeSettlesItEitherWay() throws IOException {
        String top = "group-by, aggregates: {top: max(price)}}, {type: filter, where: top is not null";
        workspace.run(pipeline("in.csv, schema: {price: decimal}", top));
        assertThat(workspace.lines("out.jsonl")).containsExactly("{'top':85.00}");
        workspace.run(pipeline(
                "in.csv, schema: {price: string}",
                "group-by, keys: [price], aggregates: {top: max(price)}}, {type: filter, where: \"price > '$50'\"},"
                        + " {type: sort, by: [top]}, {type: select, fields: [top]"));
        assertThat(workspace.lines("out.jsonl")).containsExactly("{'top':'$85.00'}", "{'top':'$9.50'}");
        workspace.run(pipeline("in.csv", "group-by, aggregates: {top: max(cast(price as string))}"));
        assertThat(workspace.lines("out.jsonl")).containsExactly("{'top':'$9.50'}");
    }
}
