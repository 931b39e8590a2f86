package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.fixtures.Queries;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.OrcFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest {
    private static final String SMALL_SPLITS = "-Dmapreduce.input.fileinputformat.split.maxsize=30000";
    private static final String SCHEMA =
            "{id: long, b: boolean, i: int, f: float, d: double, m: 'decimal(9,2)', wide: 'decimal(38,9)', s: string, y: bytes, day: date, t: time,"
                    + " ts: timestamp, tz: timestamptz, l: 'array<array<long>>', map: 'map<date>', r: 'record<a: string, n: array<record<x: decimal(18,1)>>>'}";

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
    }

    private void copy(String from, String to, String... options) throws IOException {
        workspace.run(
                "stages: [{type: read-file, path: " + from + "}, {type: write-file, mode: replace, path: " + to + "}]",
                options);
    }

    private List<String> readBack(String from, String... options) throws IOException {
        copy(from, "~/back.jsonl", options);
        return workspace.lines("back.jsonl");
    }

    /** Seeded records of every type, with nulls at every level, spelled as Weir writes them. */
    private List<String> writeRecords() throws IOException {
        Random random = new Random(1);
        UnaryOperator<String> maybe = value -> random.nextInt(6) == 0 ? "null" : value;
        List<String> lines = IntStream.range(0, 1500)
                .mapToObj(id -> {
                    LocalDateTime time = LocalDateTime.of(
                            1 + random.nextInt(9998),
                            1 + random.nextInt(12),
                            1 + random.nextInt(28),
                            random.nextInt(24),
                            30,
                            1,
                            1000 * (1 + 2 * random.nextInt(499_999)));
                    String day = "'" + time.toLocalDate() + "'";
                    List<String> values = List.of(
                            "" + random.nextBoolean(),
                            "" + random.nextInt(),
                            random.nextInt(99) + ".25",
                            "" + (1 + random.nextInt(999)) / 8.0,
                            BigDecimal.valueOf(random.nextInt(2_000_000) - 1_000_000, 2)
                                    .toPlainString(),
                            new BigDecimal(new BigInteger(120, random).subtract(BigInteger.TWO.pow(119)), 9)
                                    .toPlainString(),
                            List.of("'é, \\n𝒳'", "'NULL'", "'007'").get(random.nextInt(3)),
                            "'AAH/'",
                            day,
                            "'" + time.toLocalTime() + "'",
                            "'" + time + "'",
                            "'" + time + "Z'",
                            "[" + maybe.apply("[" + maybe.apply("" + random.nextLong()) + ",2]") + ",[]]",
                            "{'a':" + maybe.apply(day) + ",'b':null}",
                            "{'a':" + maybe.apply("''") + ",'n':"
                                    + maybe.apply("[" + maybe.apply("{'x':" + maybe.apply("-1.5") + "}") + "]") + "}");
                    Iterator<String> names = List.of(
                                    "b", "i", "f", "d", "m", "wide", "s", "y", "day", "t", "ts", "tz", "l", "map", "r")
                            .iterator();
                    return values.stream()
                            .map(value -> "'" + names.next() + "':" + maybe.apply(value))
                            .collect(Collectors.joining(",", "{'id':" + id + ",", "}"));
                })
                .toList();
        workspace.write("in.jsonl", String.join("\n", lines).replace('\'', '"'));
        return lines;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "o.parquet",
                "o.parquet, compression: zstd",
                "o.parquet, compression: gzip",
                "o.parquet, compression: lz4",
                "o.avro",
                "o.avro, compression: snappy",
                "o.avro, compression: zstd",
                "o.avro, compression: bzip2",
                "o.orc",
                "o.orc, compression: zstd",
                "o.orc, compression: snappy",
                "o.orc, compression: lz4",
                "o.json",
                "o.json.gz",
                "o.jsonl.zst",
                "o.csv.bz2",
                "o.tsv.gz"
            })
    void everyTypeComesBackAsItWentThroughManyTasks(String path) throws IOException {
        List<String> lines = writeRecords();
        copy("~/in.jsonl, schema: " + SCHEMA, "~/" + path, SMALL_SPLITS);
        String file = "~/" + path.split(",")[0];
        assertThat(readBack(file + (file.matches(".*(parquet|avro|orc)") ? "" : ", schema: " + SCHEMA), SMALL_SPLITS))
                .isEqualTo(lines);
    }

    @Test
    void otherReadersSeeTheSameValues() throws Exception {
        writeRecords();
        for (String name : List.of("o.parquet", "o.json.gz", "o.csv.zst", "o.avro", "o.orc")) {
            copy("~/in.jsonl, schema: " + SCHEMA, "~/" + name, SMALL_SPLITS);
        }
        String plain =
                "id::bigint, b::boolean, i::int, f::float, d::double, m::decimal(9,2), s, day::date, t::time, ts::timestamp, epoch_us(tz::timestamptz)";
        String nested = ", to_json(l), to_json(map::map(varchar, date)), to_json(r)";
        String source = "read_json('" + workspace.path("in.jsonl")
                + "', columns = {id: bigint, b: boolean, i: int, f: float, d: double, m: varchar, s: varchar, day: date, t: time, ts: timestamp, tz: varchar,"
                + " l: 'bigint[][]', map: 'map(varchar, date)', r: 'struct(a varchar, n struct(x double)[])'})";
        assertThat(Queries.run(
                        Queries.DUCKDB,
                        "select " + plain + nested + " from '" + workspace.path("o.parquet") + "' order by 1"))
                .hasSize(1500)
                .isEqualTo(Queries.run(Queries.DUCKDB, "select " + plain + nested + " from " + source + " order by 1"))
                .isEqualTo(Queries.run(
                        Queries.DUCKDB,
                        "select " + plain + nested + " from " + source.replace("in.jsonl", "o.json.gz")
                                + " order by 1"));
        assertThat(Queries.run(
                        Queries.DUCKDB,
                        "select " + plain + ", wide::varchar from '" + workspace.path("o.parquet") + "' order by 1"))
                .isEqualTo(Queries.run(
                        Queries.DUCKDB,
                        "select " + plain + ", wide from read_csv('" + workspace.path("o.csv.zst")
                                + "', all_varchar = true) order by 1"));

        List<JsonNode> records = workspace.records("in.jsonl");
        JsonNode full = records.stream()
                .filter(each -> Stream.of("m", "day", "ts").allMatch(each::hasNonNull))
                .reduce((first, second) -> second)
                .orElseThrow();
        LocalDateTime time = LocalDateTime.parse(full.get("ts").asText());
        GenericData model = new GenericData();
        List.of(
                        new org.apache.avro.Conversions.DecimalConversion(),
                        new TimeConversions.DateConversion(),
                        new TimeConversions.LocalTimestampMicrosConversion())
                .forEach(model::addLogicalTypeConversion);
        try (DataFileReader<GenericRecord> avro =
                new DataFileReader<>(workspace.path("o.avro").toFile(), new GenericDatumReader<>(null, null, model))) {
            GenericRecord same = StreamSupport.stream(avro.spliterator(), false)
                    .toList()
                    .get(full.get("id").asInt());
            assertThat((BigDecimal) same.get("m"))
                    .isEqualByComparingTo(full.get("m").decimalValue());
            assertThat(List.of(same.get("day"), same.get("ts"))).containsExactly(time.toLocalDate(), time);
        }
        try (org.apache.orc.Reader orc = OrcFile.createReader(
                new org.apache.hadoop.fs.Path(workspace.path("o.orc").toUri()),
                OrcFile.readerOptions(new Configuration()))) {
            assertThat(orc.getNumberOfRows()).isEqualTo(1500);
            assertThat(orc.getSchema().toString())
                    .contains("m:decimal(9,2)", "tz:timestamp with local time zone", "l:array<array<bigint>>");
            assertThat(((org.apache.orc.DecimalColumnStatistics) orc.getStatistics()[6])
                            .getSum()
                            .bigDecimalValue())
                    .isEqualByComparingTo(records.stream()
                            .map(each -> each.get("m").decimalValue())
                            .reduce(BigDecimal.ZERO, BigDecimal::add));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "avro", "orc"})
    void digitsThatComeLateAreKept(String format) throws IOException {
        workspace.write(
                "in.jsonl",
                "{\"n\":1.5,\"l\":[{\"x\":1}],\"ts\":\"2024-01-01T00:00:00\",\"any\":1,\"none\":null}\n".repeat(5000)
                        + "{\"n\":0.12345,\"l\":[{\"x\":2.25}],\"ts\":\"2024-01-01T00:00:00.123456789\",\"any\":[\"a\"],\"none\":null}\n");
        copy("~/in.jsonl, schema: {ts: timestamp}", "~/o." + format, SMALL_SPLITS);
        assertThat(readBack("~/o." + format))
                .hasSize(5001)
                .startsWith("{'n':1.50000,'l':[{'x':1.00}],'ts':'2024-01-01T00:00:00','any':1,'none':null}")
                .endsWith(
                        "{'n':0.12345,'l':[{'x':2.25}],'ts':'2024-01-01T00:00:00.123456789','any':['a'],'none':null}");
    }

    @Test
    void quotientsAreCutAloudAndOtherDigitsNever() throws IOException {
        workspace.write("in.csv", "n\n1\n100000\n");
        String divided =
                "stages: [{type: read-file, path: ~/in.csv}, {type: derive, fields: {n: n / 3}}, {type: write-file, path: ~/o.parquet}]";
        assertThat(workspace.run(divided).err()).contains("cut to 33 places");
        assertThat(readBack("~/o.parquet"))
                .containsExactly("{'n':0." + "3".repeat(33) + "}", "{'n':33333." + "3".repeat(33) + "}");
        workspace.write("in.csv", "n\n0." + "0".repeat(29) + "1\n1" + "0".repeat(20) + "\n");
        assertThat(workspace.refusal(
                        1, "stages: [{type: read-file, path: ~/in.csv}, {type: write-file, path: ~/p.parquet}]"))
                .contains("\"n\"", "holds 38");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "avro", "orc"})
    void filesOfDifferentAgesAreReadByNameAndOnlyTheNeededColumns(String format) throws IOException {
        for (int i = 0; i < 10; i++) {
            workspace.write("in.csv", i < 9 ? "a,b\n" + i + ",x\n" : "c,B,a\ntrue,y,0.5\n");
            copy("~/in.csv", "~/folder/" + i + "." + format);
        }
        assertThat(readBack("~/folder")).startsWith("{'a':0,'b':'x','c':null}").endsWith("{'a':0.5,'b':'y','c':true}");
        for (String aggregate : List.of("count(*)", "count(b)")) {
            workspace.run("stages: [{type: read-file, path: ~/folder}, {type: group-by, aggregates: {n: " + aggregate
                    + "}}, {type: write-file, path: ~/n.csv, mode: replace}]");
            assertThat(workspace.lines("n.csv")).containsExactly("n", "10");
        }
        workspace.write("in.csv", "a,b\n");
        copy("~/in.csv", "~/empty." + format);
        assertThat(readBack("~/empty." + format)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"o.parquet", "o.avro", "o.orc", "o.json", "o.jsonl.gz", "o.csv.bz2", "o.csv.zst"})
    void aFileThatIsCutShortIsNamedAndNothingIsPublished(String name) throws IOException {
        writeRecords();
        copy("~/in.jsonl", "~/" + name);
        byte[] whole = Files.readAllBytes(workspace.path(name));
        for (int length : List.of(
                name.matches(".*(gz|bz2|zst)") ? 0 : 3, 3, whole.length / 2, whole.length - 17, whole.length - 3)) {
            Files.write(workspace.path(name), Arrays.copyOf(whole, length));
            Workspace.Result result = workspace.attempt(
                    "stages: [{type: read-file, path: ~/" + name
                            + "}, {type: write-file, path: ~/out.jsonl}]\nerrors: {type: write-log}",
                    SMALL_SPLITS);
            assertThat(result.err()).as("%d of %d bytes", length, whole.length).contains(name);
            assertThat(workspace.path("out.jsonl"))
                    .as("%d of %d bytes", length, whole.length)
                    .doesNotExist();
        }
    }

    @Test
    void jsonDocumentsTextAndOtlp() throws IOException {
        workspace.write(
                "in.json", "\uFEFF[\r\n {\"a\": {\n \"b\": \"]\\\"}\"}},\n 5, {\"c\": 1}\n]\n{\"c\": 2}{\"c\": 3} []");
        assertThat(workspace
                        .run(
                                "stages: [{name: in, type: read-file, path: ~/in.json}, {type: write-file, path: ~/o.jsonl}]\nerrors: {type: write-log}")
                        .counts("in"))
                .isEqualTo("5 in, 4 out, 1 errors");
        assertThat(workspace.lines("o.jsonl")).containsExactly("{'a':{'b':']\\'}'}}", "{'c':1}", "{'c':2}", "{'c':3}");
        workspace.write("in.log", "a,b\r\n\nlast");
        assertThat(readBack("~/in.log")).containsExactly("{'line':'a,b'}", "{'line':''}", "{'line':'last'}");
        workspace.write("otlp.json", """
                {"resourceSpans":[{"scopeSpans":[{"spans":[{"spanId":"00000000000000AB","name":"root","kind":"SPAN_KIND_CLIENT","startTimeUnixNano":5,"endTimeUnixNano":"12"},{"spanId":"short"}]}]}]}
                {"resourceLogs":[{"scopeLogs":[{"logRecords":[{"body":{"kvlistValue":{"values":[{"key":"n","value":{"intValue":"7"}}]}}}]}]}]}
                {"resourceMetrics":[]}
                """);
        assertThat(workspace.run("""
                stages:
                  - {name: in, type: read-file, path: ~/otlp.json, format: otlp}
                  - {type: derive, fields: {type: event_type()}}
                  - {type: select, fields: [type, spanId, kind, durationInNanos, traceGroup, body]}
                  - {type: write-file, path: ~/events.csv}
                errors: {type: write-log}""").counts("in")).isEqualTo("4 in, 2 out, 2 errors");
        assertThat(workspace.lines("events.csv"))
                .endsWith("span,00000000000000ab,SPAN_KIND_CLIENT,7,root,", "log,,,,,'{''n'':7}'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            2 | ~/o.avro                                            | rename
            2 | ~/o.csv, compression: gzip                          | .csv.gz
            2 | ~/o.parquet.gz                                      | from outside
            2 | ~/o.txt                                             | one field
            2 | ~/o.csv, schema: {n: long}                          | "a b", which its `schema` lacks
            2 | ~/o.csv, schema: {n: decimal, a b: string, c: int}  | no such field
            2 | ~/o.csv, schema: {n: string, a b: string}           | "n" as decimal
            1 | ~/o.csv, schema: {n: long, a b: string}             | 2.5 is not a long
            2 | ~/o, format: csv, mode: replace-all                 | partition-by
            2 | ~/o, format: csv, partition-by: [n, a b]            | every field
            """)
    void aSinkRefusesWhatItCannotHold(int status, String sink, String message) throws IOException {
        workspace.write("in.csv", "n,a b\n1,x\n2.5,y\n");
        assertThat(workspace.refusal(
                        status,
                        "stages: [{type: read-file, path: ~/in.csv}, {type: write-file, path: " + sink
                                + "}]\nerrors: {type: write-log}"))
                .contains(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "org.apache.hadoop.mapreduce.lib.%s.SequenceFile%sFormat",
                "org.apache.hadoop.mapred.%.0sSequenceFile%sFormat"
            })
    void hadoopsOwnFormatsOfEitherApiAreSourcesAndSinks(String name) throws IOException {
        List<String> lines =
                IntStream.range(0, 9000).mapToObj(i -> "w" + i + "," + i).toList();
        workspace.write("in.csv", "key,value\n" + String.join("\n", lines));
        String write = "stages: [{type: read-file, path: ~/in.csv}, {type: write-hadoop, format: "
                + String.format(name, "output", "Output") + ", path: ~/seq, key: key, value: value}]";
        workspace.run(write, SMALL_SPLITS);
        assertThat(workspace.refusal(1, write)).contains("already exists");
        workspace.run("stages: [{type: read-hadoop, format: " + String.format(name, "input", "Input")
                + ", path: ~/seq, schema: {value: long}}, {type: write-file, path: ~/o.csv}]");
        assertThat(workspace.lines("o.csv").stream().skip(1).sorted().toList())
                .isEqualTo(lines.stream().sorted().toList());
    }

    /** An output format that has no files. */
    public static final class Collecting
            extends org.apache.hadoop.mapreduce.lib.output.NullOutputFormat<Object, Object> {
        static final List<String> WRITTEN = new CopyOnWriteArrayList<>();

        @Override
        public org.apache.hadoop.mapreduce.RecordWriter<Object, Object> getRecordWriter(
                org.apache.hadoop.mapreduce.TaskAttemptContext context) {
            return new org.apache.hadoop.mapreduce.RecordWriter<>() {
                @Override
                public void write(Object key, Object value) {
                    WRITTEN.add(context.getConfiguration().get("label") + value);
                }

                @Override
                public void close(org.apache.hadoop.mapreduce.TaskAttemptContext unused) {}
            };
        }
    }

    @Test
    void aFormatWithoutFilesGetsNothingFromARunThatFails() throws IOException {
        workspace.write("in.csv", "n\n1\n2\n");
        String yaml = "stages:\n  - {name: in, type: read-file, path: ~/in.csv}\n  - {type: write-hadoop, format: "
                + Collecting.class.getName() + ", value: n, properties: {label: n=}}\n";
        workspace.refusal(1, yaml + "  - {type: assert, from: in, rules: {many: count(*) > 2}}");
        assertThat(Collecting.WRITTEN).isEmpty();
        workspace.run(yaml);
        assertThat(Collecting.WRITTEN).containsExactly("n=1", "n=2");
    }

    @Test
    void aHadoopFormatReadsSubfoldersAndItsInputIsNotReplacedByMistake() throws IOException {
        workspace.write("in/day=1/part-0.txt", "x\n");
        String yaml =
                "stages: [{name: in, type: read-hadoop, format: org.apache.hadoop.mapreduce.lib.input.%s, path: ~/in}, {type: write-file, path: %s, format: csv, mode: replace}]";
        assertThat(workspace.run(yaml.formatted("TextInputFormat", "~/out")).counts("in"))
                .isEqualTo("1 in, 1 out, 0 errors");
        assertThat(workspace.refusal(1, yaml.formatted("CombineTextInputFormat", "~/in/day=1")))
                .contains("in-place");
    }

    /** Made by pyarrow 25, whose writer names no calendar and gives a fraction before 1970 as negative. */
    @Test
    void orcFromArrowHasItsDatesAndTimes() throws IOException {
        Files.write(workspace.path("in.orc"), Base64.getMimeDecoder().decode("""
T1JDCgYSBAgCUAAKFAoCAAASDggCOggI8+RXEJ/6FFAACiMKBAAAAAASGwgCShUYl6j2xa8SIM8PMJn4/////////wFQAG4BFfJz
BT0fdgHO6Qr9qUkcAX4B/////////9//////////+goGCAYQABgICgYIBhABGBYKBggGEAIYJQoGCAEQARgICgYIARACGAoKBggF
EAIYEhIECAAQABIECAIQABIECAIQABoDR01UCjMKBAgCUAAKDggCOggI8+RXEJ/6FFAAChsIAkoVGJeo9sWvEiDPDzCZ+P//////
//8BUAAIAxCuARoKCAMQQxgkIEcoAiISCAwSAgECGgFkGgF0IAAoADAAIggIDyAAKAAwACIICAkgACgAMAAwAjoECAJQADoOCAI6
CAjz5FcQn/oUUAA6GwgCShUYl6j2xa8SIM8PMJn4/////////wFQAECQTkgBYgUyLjIuMgh6EAAYgIAEIgIADCg1MAaC9AMDT1JD
Fw==
"""));
        assertThat(readBack("~/in.orc"))
                .containsExactly(
                        "{'d':'0001-01-01','t':'1960-01-01T00:00:00.500'}",
                        "{'d':'1500-01-01','t':'1969-12-31T23:59:58.999999'}");
    }

    @Test
    void aBlockCompressedSequenceFileThatIsCutShortIsRefused() throws IOException {
        workspace.write(
                "in.csv", IntStream.range(0, 3000).mapToObj(n -> n + "\n").collect(Collectors.joining("", "n\n", "")));
        workspace.run(
                "stages: [{type: read-file, path: ~/in.csv}, {type: write-hadoop, format: org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat, path: ~/seq, value: n, properties: {"
                        + "mapreduce.output.fileoutputformat.compress: true, mapreduce.output.fileoutputformat.compress.type: BLOCK, io.seqfile.compress.blocksize: 2000}}]");
        String read =
                "stages: [{name: in, type: read-hadoop, format: org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat, path: ~/seq}, {type: write-log}]";
        String split = "-Dmapreduce.input.fileinputformat.split.maxsize=2500";
        assertThat(workspace.run(read, split).counts("in")).startsWith("3000 in");
        Path part = workspace.path(workspace.contents().keySet().stream()
                .filter(name -> name.startsWith("seq/part"))
                .findFirst()
                .orElseThrow());
        byte[] whole = Files.readAllBytes(part);
        for (int length : new int[] {whole.length - 1, whole.length / 2, 2510}) {
            Files.write(part, Arrays.copyOf(whole, length));
            assertThat(workspace.refusal(1, read, split)).contains("cut short");
        }
    }
}
