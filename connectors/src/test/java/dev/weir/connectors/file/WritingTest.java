package dev.weir.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Engine;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WritingTest {
    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Engine.workspace(folder);
        workspace.write("data/in.csv", "n\n1\n2\n");
    }

    private static String copy(String from, String sink) {
        return "stages: [{type: read-file, path: '~/" + from + "'}, {type: write-file, " + sink + "}]";
    }

    @Test
    void eachModeDoesWhatItSaysWhereThePathExists() throws IOException {
        workspace.run(copy("data", "path: ~/out, format: jsonl"));
        assertThat(workspace.refusal(1, copy("data", "path: ~/out, format: jsonl")))
                .contains("out already exists", "mode");
        workspace.run(copy("data", "path: ~/out, format: jsonl, mode: append"));
        assertThat(workspace.lines("out")).hasSize(4);
        assertThat(workspace.refusal(1, copy("data", "path: ~/out, format: csv, mode: append")))
                .contains("one format");
        workspace.run(copy("data", "path: ~/out, format: jsonl, mode: replace"));
        assertThat(workspace.lines("out")).containsExactly("{'n':1}", "{'n':2}");
        assertThat(workspace.contents().keySet())
                .filteredOn(name -> name.contains("out"))
                .hasSize(3)
                .contains("out/_SUCCESS");
    }

    @Test
    void replaceSparesAnInputUnderAnyNameUnlessToldOtherwise() throws IOException {
        Files.createSymbolicLink(workspace.path("link"), workspace.path("data"));
        assertThat(workspace.refusal(1, copy("data/*.csv", "path: ~/link/in.csv, mode: replace")))
                .contains("in-place");
        assertThat(workspace.refusal(1, copy("link/in.csv", "path: ~/link/../data/in.csv, mode: replace")))
                .contains("in-place");
        workspace.run(copy("data/in.csv", "path: ~/link/in.csv, mode: replace, in-place: true"));
        assertThat(workspace.lines("data")).containsExactly("n", "1", "2");
    }

    @Test
    void replaceSparesWhatNoJobWrote() throws IOException {
        workspace.write("papers/part-one.txt", "years of work");
        workspace.write("notes", "a file");
        assertThat(workspace.refusal(1, copy("data", "path: ~/papers, format: csv, mode: replace")))
                .contains("part-one.txt");
        assertThat(workspace.refusal(1, copy("data", "path: ~/notes, format: csv, mode: replace")))
                .contains("notes is a file");
    }

    @Test
    void aReplacementIsAsPrivateAsWhatItReplaced() throws IOException {
        Files.setPosixFilePermissions(workspace.write("out.csv", ""), PosixFilePermissions.fromString("rw-------"));
        workspace.run(copy("data", "path: ~/out.csv, mode: replace"));
        assertThat(Files.getPosixFilePermissions(workspace.path("out.csv")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void oneFileFromManyTasksHasOneHeaderAndTheInputsOrder() throws IOException {
        String text = IntStream.range(0, 3000).mapToObj(n -> n + "\n").collect(Collectors.joining("", "n\n", ""));
        workspace.write("odd [name] 10:30%20/é.csv", text);
        workspace.run(
                copy("odd [name] 10:30%20/é.csv", "path: '~/$${x}, é#?/out.csv'"),
                "-Dmapreduce.input.fileinputformat.split.maxsize=1000");
        assertThat(workspace.path("${x}, é#?/out.csv")).hasContent(text);
    }
}
