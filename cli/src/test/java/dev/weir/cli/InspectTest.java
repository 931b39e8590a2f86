package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InspectTest {
    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
    }

    @Test
    void nullsCountInNoOtherFigure() throws IOException {
        JsonNode json = workspace
                .weir(
                        "inspect",
                        workspace
                                .write("in.csv", "city;n\nOslo;1,0\nOslo;3\nRome;3\nRome;9\nLima;\n")
                                .toString(),
                        "--json")
                .report();
        assertThat(json.get("dialect"))
                .hasToString("{\"format\":\"csv\",\"delimiter\":\";\",\"decimal-separator\":\",\"}");
        assertThat(json.get("sampled").asBoolean()).isFalse();
        assertThat(json.get("columns").toString().replace('"', '\''))
                .isEqualTo(
                        "[{'name':'city','type':'string','nulls':0,'distinct':3,'min':'Lima','max':'Rome','mean':null,'median':null,'mode':'Oslo','stddev':null,'sum':null,'range':null},"
                                + "{'name':'n','type':'decimal','nulls':1,'distinct':3,'min':1,'max':9,'mean':4,'median':3,'mode':3,'stddev':3.4641016151377544,'sum':16,'range':8}]");
    }

    @Test
    void aLargeFileIsSaidToBeSampledAndALateValueStillSetsItsType() throws IOException {
        Path file = workspace.write("in.csv", "n\n" + "1\n".repeat(50_000) + "x\n" + "1\n".repeat(60_000));
        assertThat(workspace.weir("inspect", file.toString()).out())
                .contains("A sample: the first 100000 records", "\"n\" is text, since it holds \"x\"");
    }

    @Test
    void theStarterPipelineRunsWhateverTheNamesHold() throws IOException {
        Path file = workspace.write(
                "my ${data} #1.dat", "null,a.b,\"x: \"\"y\"\"\n# z\",${p},NO\n1,2,3,4,03/04/2024\nshort\n");
        assertThat(workspace.weir("inspect", file.toString()).err()).contains("Set `format`", "--with");
        String starter = workspace
                .weir("inspect", file.toString(), "--with", "format=csv", "--pipeline")
                .out();
        workspace.run(starter.replace("path: out/", "path: ~/out/"));
        assertThat(workspace.lines("out/my-data-1-copy.csv"))
                .containsExactly("null,a.b,'x: ''y''", "# z',${p},NO", "1,2,3,4,03/04/2024");
    }
}
