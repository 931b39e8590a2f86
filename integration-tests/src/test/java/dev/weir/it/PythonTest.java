package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Programs;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PythonTest {
    private static final String PIPELINE =
            "stages: [{type: read-file, path: ~/in.csv}, {name: py, type: python, script: ~/f.py, function: f, %s}, {type: write-file, path: ~/out.jsonl}]\n";
    private static final String HANDLER = "errors: {type: write-file, path: ~/bad.jsonl}";

    @TempDir
    Path folder;

    private Workspace workspace;

    @BeforeEach
    void writeTheInput() throws IOException {
        Programs.require("Python", Programs.isOnPath("python3"));
        workspace = Commands.workspace(folder);
        workspace.write(
                "in.csv", IntStream.range(0, 2500).mapToObj(n -> n + "\n").collect(Collectors.joining("", "n\n", "")));
    }

    @Test
    void oneProcessKeepsDropsMultipliesAndRejectsInOrder() throws IOException {
        workspace.write("f.py", """
            calls = 0
            def f(record):
                global calls
                calls += 1
                print("noise")
                n = record["n"]
                if n == 1: return None
                if n == 2: return ({"n": n, "call": -i} for i in (1, 2))
                if n == 3: return [record, {"call": "many"}]
                if n == 4: return 5
                return {**record, "call": calls + 0 // (n - 1500)}
            """);
        assertThat(workspace.refusal(1, PIPELINE.formatted("fields: {call: long}")))
                .contains("\"many\" is not a long")
                .doesNotContain("in.csv line");
        assertThat(workspace
                        .run(PIPELINE.formatted("fields: {call: long}") + HANDLER)
                        .counts("py"))
                .isEqualTo("2500 in, 2497 out, 3 errors");
        assertThat(workspace.lines("out.jsonl"))
                .startsWith("{'n':0,'call':1}", "{'n':2,'call':-1}", "{'n':2,'call':-2}", "{'n':5,'call':6}")
                .endsWith("{'n':2499,'call':2500}");
        assertThat(workspace.lines("bad.jsonl").get(2))
                .contains(
                        "'code':'python','message':'ZeroDivisionError",
                        "Traceback",
                        "line 11, in f",
                        "'record':{'n':1500}");
    }

    @Test
    void everyTypeIsPythonsOwnAndComesBackAsItWent() throws IOException {
        String record =
                "{'i':-9223372036854775808,'n':12345678901234567890.10,'x':1.0E-300,'f':0.1,'s':'\\u0000é😀\\n','b':'/w==','d':'2024-02-29','t':'01:02:03.123456789',"
                        + "'m':'2024-01-01T00:00:00','z':'2024-01-01T00:00:00.000000001Z','deep':{'a':['n',{'b':1.50}],'c':null},'ok':true}";
        workspace.write("in.jsonl", record.replace('\'', '"'));
        workspace.write("f.py", """
            import datetime
            def f(r):
                kinds = " ".join(type(v).__mro__[-2].__name__ for v in r.values())
                return {**r, "kinds": kinds, "later": r["z"] + datetime.timedelta(days=1)}
            """);
        String source =
                "{name: in, type: read-file, path: ~/in.jsonl, schema: {x: double, f: float, b: bytes, d: date, t: time, m: timestamp, z: timestamptz}}";
        workspace.run(
                "stages: [" + source
                        + ", {type: python, script: ~/f.py, function: f, fields: {kinds: string, later: timestamptz}}, {type: write-file, path: ~/out.jsonl}, {type: write-file, from: in, path: ~/plain.jsonl}]");
        assertThat(workspace.lines("out.jsonl"))
                .containsExactly(
                        workspace
                                .lines("plain.jsonl")
                                .get(0)
                                .replaceFirst(
                                        "}$",
                                        ",'kinds':'int Decimal float float str bytes date time date date dict int','later':'2024-01-02T00:00:00Z'}"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
        def f(r): return r if r['n'] < 1200 else (print('last words'), os._exit(3)) => Python ended with the status 3 on the record {"n":1200}
        def f(r): return r if r['n'] < 7 else time.sleep(600)                       => longer than its `timeout` on the record {"n":7}
        def f(r): return {'m': 1}                                                   => gave a value to "m"
        def g(r): return r                                                          => there is no function called f
        def f(r) return r                                                           => cannot load f: SyntaxError
        import absent                                                               => No module named 'absent'
        """)
    void aCrashAHangAndAMistakeFailTheRunWhateverHandlesErrors(String code, String message) throws IOException {
        workspace.write("f.py", "import os, time\n" + code + "\n");
        assertThat(workspace.refusal(
                        1, PIPELINE.formatted("timeout: " + (code.contains("sleep") ? "5s" : "1m")) + HANDLER))
                .contains(message);
    }

    /** As much of a PEX file as Weir counts on: an archive that can stand for an interpreter with its modules on the path. */
    static Path pex(Path file, String module) throws IOException {
        try (java.util.zip.ZipOutputStream zip = new java.util.zip.ZipOutputStream(Files.newOutputStream(file))) {
            zip.putNextEntry(new java.util.zip.ZipEntry("__main__.py"));
            zip.write(
                    "import os, sys\nassert os.environ['PEX_INTERPRETER'] and sys.argv[1] == '-c'\nexec(sys.argv[2])\n"
                            .getBytes(UTF_8));
            zip.putNextEntry(new java.util.zip.ZipEntry("packed.py"));
            zip.write(module.getBytes(UTF_8));
        }
        return file;
    }

    @Test
    void aFunctionInAPexShowsInAPreviewAndFeedsAJoin() throws IOException {
        pex(workspace.path("app.pex"), "def f(r): return {'n': r['n'] + 2000}");
        Workspace.Result result =
                workspace.weir("preview", workspace.pipeline("""
            stages:
              - {name: left, type: read-file, path: ~/in.csv}
              - {name: py, type: python, pex: ~/app.pex, function: "packed:f"}
              - {name: right, type: read-file, path: ~/in.csv}
              - {name: both, type: join, from: [py, right], keys: n}
            """).toString());
        assertThat(result.out()).as(result.err()).contains("both (join): 200 in, 100 out");
    }
}
