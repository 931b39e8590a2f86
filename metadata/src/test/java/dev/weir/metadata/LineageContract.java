package dev.weir.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.metadata.description.FieldId;
import dev.weir.metadata.lineage.DatasetGraph;
import dev.weir.metadata.lineage.FieldLineage;
import dev.weir.metadata.lineage.LineageRelation;
import dev.weir.metadata.lineage.LineageWindow;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The lineage that runs leave in the catalog. */
public abstract class LineageContract extends CatalogFixture {
    public LineageContract(Map<String, String> properties) {
        super(properties);
    }

    private List<String> relations(String name, String start, String end, int levels) throws IOException {
        return catalog.lineage(id(name), LineageWindow.parse(start, end, levels)).relations().stream()
                .map(relation -> relation.app().name() + " " + relation.accesses() + " "
                        + relation.data().name())
                .toList();
    }

    @Test
    void lineageGoesByTimeAndDepthAndNotSideways() throws IOException {
        catalog.updater().ran(run("first", 100, 0, List.of("a"), List.of("b")));
        catalog.updater().ran(run("second", 200, 0, List.of("b", "c"), List.of("c")));
        catalog.updater().ran(run("sibling", 300, 0, List.of("b"), List.of("d")));
        assertThat(relations("c", "", "", 1)).containsExactlyInAnyOrder("second [read] b", "second [read, write] c");
        assertThat(relations("c", "", "", 9)).hasSize(4).contains("first [read] a", "first [write] b");
        assertThat(relations("a", "100", "200", 9)).hasSize(4).noneMatch(relation -> relation.contains("sibling"));
        assertThat(relations("a", "101", "now", 9)).isEmpty();
        assertThat(catalog.lineage(id("c"), "x").origins())
                .containsExactly(new FieldId(id("b"), "x"), new FieldId(id("a"), "x"));
    }

    @Test
    void diamondsInACycleCostLinearTime() throws IOException {
        int layers = 24;
        for (int i = 0; i < layers; i++) {
            catalog.updater()
                    .ran(run(
                            "app" + i,
                            1,
                            0,
                            List.of("l" + i, "r" + i),
                            List.of("l" + (i + 1) % layers, "r" + (i + 1) % layers)));
        }
        watched.reads = 0;
        assertThat(relations("l0", "", "", 1000)).hasSize(4 * layers);
        FieldLineage fields = catalog.lineage(id("l0"), "x");
        assertThat(fields.origins()).hasSize(2 * layers - 1).hasSameElementsAs(fields.dependents());
        assertThat(watched.reads).isLessThan(60 * layers);
    }

    @Test
    void anEntryThatComesLateUndoesNothing() throws IOException {
        catalog.updater().ran(run("app", 200, 1, List.of("a"), List.of("b")));
        catalog.updater().deleted(id("a"));
        catalog.updater().ran(run("app", 100, 2, List.of("a"), List.of("b")));
        assertThat(search("*")).containsExactly("app", "b", "job0", "main");
        assertThat(search("records: 200")).containsExactly("b");
        assertThat(catalog.lineage(id("b"), LineageWindow.parse("", "", 1))
                        .relations()
                        .get(0)
                        .runs())
                .containsExactly("app200", "app100");
    }

    @Test
    void lineageSaysWhereItStopsAndWhatIsNoLongerSo() throws IOException {
        catalog.updater().ran(run("first", 100, 0, List.of("a"), List.of("b")));
        catalog.updater().ran(run("second", 200, 0, List.of("b"), List.of("c")));
        catalog.updater().ran(run("second", 300, 0, List.of("b"), List.of("d")));
        assertThat(catalog.lineage(id("a"), LineageWindow.parse("", "", 1)).truncated())
                .isTrue();
        DatasetGraph whole = catalog.lineage(id("a"), LineageWindow.parse("", "", 2));
        assertThat(whole.truncated()).isFalse();
        assertThat(whole.stale()).extracting(LineageRelation::data).containsExactly(id("c"));
    }

    @Test
    void twoNamesOfOnePlaceAreOneDataset() throws IOException {
        catalog.updater().ran(run("first", 100, 0, List.of("a"), List.of("b")));
        catalog.updater().ran(run("second", 200, 0, List.of("./b"), List.of("c")));
        DatasetGraph graph = catalog.lineage(id("b"), LineageWindow.parse("", "", 9));
        assertThat(graph.aliases()).isEqualTo(Map.of(id("b"), List.of(id("./b"))));
        assertThat(relations("a", "", "", 9)).hasSize(4).contains("second [write] c");
        assertThat(catalog.lineage(id("c"), "x").origins()).hasSize(2).contains(new FieldId(id("a"), "x"));
        assertThat(catalog.lineage(id("a"), "x").dependents()).hasSize(2).contains(new FieldId(id("c"), "x"));
    }
}
