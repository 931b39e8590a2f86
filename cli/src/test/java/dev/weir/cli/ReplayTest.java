package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayTest {
    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
    }

    private static String job(String source, String stages) {
        return "errors: {type: write-file, path: ~/bad.jsonl, mode: replace}\nstages: [{name: in, type: read-file, "
                + source + "}, " + stages + "]";
    }

    private static final String TYPED = "{name: typed, type: derive, fields: {n: cast(n as long)}}, ";
    private static final String LOG = "{name: log, type: write-file, path: ~/log, format: jsonl, mode: append}";

    private String[] mended(String... pairs) throws IOException {
        String rejects = Files.readString(workspace.path("bad.jsonl"));
        for (int i = 0; i < pairs.length; i += 2) {
            rejects = rejects.replace(pairs[i], pairs[i + 1]);
        }
        return new String[] {
            "--replay", workspace.write("mended.jsonl", rejects).toString()
        };
    }

    @Test
    void eachRejectGoesInAtItsStageOnceAndNoMarkMoves() throws IOException {
        Files.createDirectories(workspace.path("in"));
        workspace.write("in/a.csv", "Report\nn,id\n5,1\nseven,2\n8,3,x\nnine,4\n");
        String job =
                job("path: ~/in, mark: ~/mark, skip-rows: 1", "{type: derive, fields: {id: id * 10}}, " + TYPED + LOG);
        workspace.run(job);
        workspace.write("in/b.csv", "Report\nid,n\n5,6\n");
        String mark = Files.readString(workspace.path("mark"));
        String[] replay = mended("\"n\":\"seven\"", "\"n\":7", "8,3,x", "8,3");

        assertThat(workspace.run(job, replay).counts("typed")).isEqualTo("3 in, 2 out, 1 errors");
        assertThat(workspace.run(job, replay).err()).contains("adds nothing");
        assertThat(workspace.path("mark")).hasContent(mark);
        assertThat(workspace.lines("bad.jsonl")).singleElement().asString().contains("nine");
        workspace.run(job);
        assertThat(workspace.lines("log"))
                .containsExactlyInAnyOrder("{'n':5,'id':10}", "{'n':7,'id':20}", "{'n':8,'id':30}", "{'id':50,'n':6}");
    }

    @Test
    void aJoinReadsItsOtherInputWholeAndAUnionDoesNot() throws IOException {
        workspace.write("in.csv", "id,n\n1,5\n2,x\n");
        workspace.write("more.csv", "id,n\n1,9\n");
        workspace.write("names.csv", "id,who\n1,Al\n2,Bo\n3,Cy,x\n");
        String job = job(
                "path: ~/in.csv",
                TYPED
                        + "{name: more, type: read-file, path: ~/more.csv}, {name: all, type: union, from: [typed, more]}, {name: names, type: read-file, path: ~/names.csv},"
                        + " {type: query, from: [all, names], sql: 'select n, who from \"all\" left join names using (id)'}, "
                        + LOG + ", {type: write-file, from: more, path: ~/copy.csv}");
        workspace.run(job);
        workspace.write(
                "bad.jsonl",
                Files.readAllLines(workspace.path("bad.jsonl")).stream()
                        .filter(line -> line.contains("typed"))
                        .collect(Collectors.joining()));
        workspace.run(job, mended("\"n\":\"x\"", "\"n\":\"7\""));

        assertThat(workspace.lines("log"))
                .containsExactlyInAnyOrder("{'n':5,'who':'Al'}", "{'n':9,'who':'Al'}", "{'n':7,'who':'Bo'}");
        assertThat(workspace.lines("bad.jsonl")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
    {type: group-by, aggregates: {n: sum(n)}}, LOG                                  => takes its records together
    {type: dedup, keys: id}, LOG                                                    => takes its records together
    {type: query, sql: 'select n, rank() over (order by n) as r from typed'}, LOG   => takes its records together
    {type: write-file, path: ~/o.csv, mode: replace}                                => replaces its output
    {type: write-table, path: ~/t, mode: merge, keys: id}                           => updates by key
    {name: o, type: read-file, path: ~/in.csv}, {type: join, from: [o, typed], keys: id, kind: left}, LOG  => is a join
    {type: derive, fields: {day: current_date}}, LOG                                => needs --at
    {type: assert, rules: {small: max(n) < 6}}, {type: write-log, from: typed}      => is broken by
    """)
    void itRefusesWhatWouldBeWrong(String stages, String message) throws IOException {
        workspace.write("in.csv", "id,n\n1,5\n2,x\n");
        String job = job("path: ~/in.csv", TYPED + stages.replace("LOG", LOG));
        workspace.run(job);

        assertThat(workspace.refusal(message.contains("broken") ? 1 : 2, job, mended("\"n\":\"x\"", "\"n\":7")))
                .contains(message);
    }

    @Test
    void aLineInAnotherEncodingComesBackAsItsBytes() throws IOException {
        Files.write(
                workspace.path("in.csv"),
                "id,who\n1,Al\n2,Zoë\n".getBytes(java.nio.charset.StandardCharsets.ISO_8859_1));
        workspace.run(job("path: ~/in.csv", LOG));
        assertThat(workspace.run(job("path: ~/in.csv", LOG), mended()).counts("in"))
                .endsWith("0 out, 1 errors");
        workspace.run(job("path: ~/in.csv, encoding: windows-1252", LOG), mended());

        assertThat(workspace.lines("log")).containsExactlyInAnyOrder("{'id':1,'who':'Al'}", "{'id':2,'who':'Zoë'}");
    }

    @Test
    void aFolderThatRunsAddRejectsToIsReplayedFileByFile() throws IOException {
        workspace.write("in.csv", "n\n1\n20\n300\n");
        String job = "params: {most: 1}\n"
                + job("path: ~/in.csv", "{type: check, rules: {small: 'n <= ${most}'}}, " + LOG)
                        .replace("~/bad.jsonl, mode: replace", "~/bad, format: jsonl, mode: append");
        workspace.run(job);
        for (String most : List.of("20", "20", "300")) {
            workspace.run(
                    job, "-p", "most=" + most, "--replay", workspace.path("bad").toString());
        }

        assertThat(workspace.refusal(2, job, "--replay", workspace.path("bad").toString()))
                .contains("that have not been replayed");
        assertThat(workspace.lines("log")).containsExactlyInAnyOrder("{'n':1}", "{'n':20}", "{'n':300}");
        assertThat(workspace
                        .weir("lineage", workspace.path("log").toString(), "--field", "n")
                        .out())
                .contains("in.csv.n");
    }
}
