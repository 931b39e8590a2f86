package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The lines of CSV that are not data, in whole runs. */
class CsvLinesRunTest {
    @TempDir
    Path folder;

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace() throws IOException {
        workspace = Commands.workspace(folder);
    }

    private static String copy(String source, String output) {
        return "stages:\n  - {name: in, " + source + "}\n  - {name: out, type: write-file, " + output + "}\n";
    }

    @Test
    void aRowOfTotalsPastTheSampleFailsTheRunWithItsLineWhateverHandlesErrors() throws IOException {
        workspace.write("in.csv", "item,n\n" + "bolt,2\nnut,1\n".repeat(5000) + "Total,15000\n");
        String yaml = copy("type: read-file, path: ~/in.csv", "path: ~/o.jsonl") + "errors: {type: write-log}";
        assertThat(workspace.refusal(1, yaml)).contains("line 10002", "skip-footer");

        workspace.run(yaml.replace("in.csv", "in.csv, skip-footer: 1"));
        assertThat(workspace.lines("o.jsonl")).hasSize(10_000);
    }

    @Test
    void whatWeirWritesIsNotTakenForCommentsOrForAFileWithNoHeader() throws IOException {
        workspace.write("in.jsonl", "{\"k\":\"a\",\"5\":1}\n{\"k\":\"# b\",\"5\":2}\n");
        workspace.run(copy("type: read-file, path: ~/in.jsonl", "path: ~/o.csv"));
        workspace.run(copy("type: read-file, path: ~/o.csv", "path: ~/o.jsonl"));
        assertThat(workspace.lines("o.jsonl")).containsExactly("{'k':'a','5':1}", "{'k':'# b','5':2}");
    }

    @Test
    void everyLineOfAWrittenDatasetIsARecord() throws IOException {
        workspace.write("in.csv", "k,n\na,1\n,\nb,2\nTotal,3\n");
        workspace.run(copy(
                "type: read-file, path: ~/in.csv, skip-footer: 0, blank-rows: keep", "path: ~/o.csv, dataset: sums"));
        workspace.run(copy("type: read-dataset, dataset: sums", "path: ~/o.jsonl"));
        assertThat(workspace.lines("o.jsonl"))
                .containsExactly("{'k':'a','n':1}", "{'k':null,'n':null}", "{'k':'b','n':2}", "{'k':'Total','n':3}");
    }

    @Test
    void parseCsvTakesALongDelimiterAndAnEscape() throws IOException {
        workspace.write("in.txt", "1||a|b||\"12\\\" disk\"\n");
        workspace.run("""
                stages:
                  - {type: read-file, path: ~/in.txt}
                  - {type: parse-csv, field: line, columns: [id, line, size], delimiter: "||", escape: '\\'}
                  - {type: write-file, path: ~/o.jsonl}
                """);
        assertThat(workspace.lines("o.jsonl")).containsExactly("{'line':'a|b','id':1,'size':'12\\' disk'}");
    }
}
