package dev.weir.connectors.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Engine;
import dev.weir.fixtures.Queries;
import dev.weir.fixtures.Workspace;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.crypto.ColumnEncryptionProperties;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet as other programs write it. */
class ParquetTest {
    private static final String COPY =
            "stages: [{type: read-file, path: ~/in.parquet}, {type: write-file, mode: replace, path: ~/out.jsonl}]";
    private static final String SMALL_SPLITS = "-Dmapreduce.input.fileinputformat.split.maxsize=100000";
    private static final String NUMBERS = "select range n, 'n' || range s from range(7000)";

    private Workspace workspace;
    private Path input;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Engine.workspace(folder);
        input = workspace.path("in.parquet");
    }

    private void duckDbWrites(String query, String options) throws Exception {
        Queries.run(Queries.DUCKDB, "copy (" + query + ") to '" + input + "' (format parquet" + options + ")");
    }

    private void javaWrites(String fields, UnaryOperator<ExampleParquetWriter.Builder> options, Consumer<Group> fill)
            throws IOException {
        MessageType type = MessageTypeParser.parseMessageType("message m {" + fields + "}");
        try (ParquetWriter<Group> writer = options.apply(ExampleParquetWriter.builder(new LocalOutputFile(input)))
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                .withType(type)
                .build()) {
            Group record = new SimpleGroup(type);
            fill.accept(record);
            writer.write(record);
        }
    }

    private void changeFooter(Consumer<FileMetaData> change) throws IOException {
        byte[] whole = Files.readAllBytes(input);
        int length = ByteBuffer.wrap(whole).order(LITTLE_ENDIAN).getInt(whole.length - 8);
        int start = whole.length - 8 - length;
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(whole, start, length));
        change.accept(footer);
        try (OutputStream out = Files.newOutputStream(input)) {
            out.write(whole, 0, start);
            Util.writeFileMetaData(footer, out);
            out.write(ByteBuffer.allocate(8)
                    .order(LITTLE_ENDIAN)
                    .putInt((int) Files.size(input) - start)
                    .put(ParquetFileWriter.MAGIC)
                    .array());
        }
    }

    private List<String> read() throws IOException {
        workspace.run(COPY, SMALL_SPLITS);
        return workspace.lines("out.jsonl");
    }

    private String refusal() throws IOException {
        Workspace.Result result = workspace.attempt(COPY + "\nerrors: {type: write-log}", SMALL_SPLITS);
        assertThat(workspace.path("out.jsonl")).doesNotExist();
        return result.err();
    }

    private static List<String> numbers() {
        return IntStream.range(0, 7000)
                .mapToObj(n -> "{'n':" + n + ",'s':'n" + n + "'}")
                .toList();
    }

    @Test
    void logicalTypesAreRead() throws Exception {
        duckDbWrites(
                "select 4294967295::uinteger u, 18446744073709551615::ubigint big, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid id, '{\"a\": 1}'::json j,"
                        + " timestamp_ns '1969-12-31 23:59:59.123456789' ns, timestamp_ms '2024-01-01 10:00:00.5' ms, map {1: 'x'} m, -0.05::decimal(4,2) small,"
                        + " interval '1 year 2 days 3.5 seconds' i",
                "");
        assertThat(read())
                .containsExactly(
                        "{'u':4294967295,'big':18446744073709551615,'id':'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11','j':{'a':1},"
                                + "'ns':'1969-12-31T23:59:59.123456789','ms':'2024-01-01T10:00:00.500','m':{'1':'x'},'small':-0.05,"
                                + "'i':{'months':12,'days':2,'milliseconds':3500}}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"compression brotli", "compression brotli, parquet_version v2", "compression lz4_raw"})
    void everyRowIsReadOnceWhateverTheCodec(String options) throws Exception {
        duckDbWrites(NUMBERS, ", row_group_size 2048, " + options);
        assertThat(read()).isEqualTo(numbers());
    }

    @ParameterizedTest
    @ValueSource(strings = {"integer", "struct(a integer, l varchar[], o struct(x boolean))", "integer[]"})
    void aVariantIsTheSameHoweverItWasShredded(String shredding) throws Exception {
        duckDbWrites("""
                select v from (values
                  (1, {z: date '2024-01-02', a: 1, l: ['x', null], o: {y: 1.50, x: true}}::variant),
                  (2, {a: 'é', l: 5, o: null}::variant),
                  (3, {t: timestamp_ns '2024-01-01 10:00:00.123456789', tz: timestamptz '2024-01-01 10:00:00+02', y: '\\xFF'::blob, d: 0.5::double}::variant),
                  (4, [1, null]::variant), (5, 7::variant), (6, null)) t(n, v) order by n""", ", shredding {v: '" + shredding + "'}");
        assertThat(read())
                .containsExactly(
                        "{'v':{'a':1,'l':['x',null],'o':{'x':true,'y':1.50},'z':'2024-01-02'}}",
                        "{'v':{'a':'é','l':5,'o':null}}",
                        "{'v':{'d':0.5,'t':'2024-01-01T10:00:00.123456789','tz':'2024-01-01T08:00:00Z','y':'/w=='}}",
                        "{'v':[1,null]}",
                        "{'v':7}",
                        "{'v':null}");
    }

    @Test
    void olderListsAndMapsFollowTheFormatsRules() throws IOException {
        javaWrites("""
                repeated int32 bare;
                optional group a (LIST) { repeated int32 element; }
                optional group b (LIST) { repeated group element { required int32 x; required int32 y; } }
                optional group c (LIST) { repeated group array (LIST) { repeated int32 array; } }
                optional group d (LIST) { repeated group array { required int32 x; } }
                optional group e (LIST) { repeated group e_tuple { required int32 x; } }
                optional group f (LIST) { repeated group bag { optional int32 x; } }
                optional group g (MAP_KEY_VALUE) { repeated group map { required binary k; required int32 v; } }
                optional group h (MAP) { repeated group key_value { required int32 key; } }
                """, options -> options, record -> {
            record.append("bare", 1).append("bare", 2).addGroup("a").append("element", 1);
            record.addGroup("b").addGroup(0).append("x", 1).append("y", 2);
            record.addGroup("c").addGroup(0).append("array", 1);
            Stream.of("d", "e", "f")
                    .forEach(name -> record.addGroup(name).addGroup(0).append("x", 1));
            Group twice = record.addGroup("g");
            IntStream.of(1, 2)
                    .forEach(value -> twice.addGroup(0).append("k", "k").append("v", value));
            record.addGroup("h").addGroup(0).append("key", 1);
        });
        assertThat(read())
                .containsExactly(
                        "{'bare':[1,2],'a':[1],'b':[{'x':1,'y':2}],'c':[[1]],'d':[{'x':1}],'e':[{'x':1}],'f':[1],'g':{'k':2},'h':{'1':null}}");
    }

    /** What Spark stores in Los Angeles for noon on 1 January of the year 1, if it counts in the older calendar. */
    @Test
    void datesAndTimesFromSparksOlderCalendarAreThoseThatItWasGiven() throws IOException {
        Map<String, String> metadata = Map.of(
                "org.apache.spark.version", "4.0.0",
                "org.apache.spark.legacyDateTime", "",
                "org.apache.spark.legacyINT96", "",
                "org.apache.spark.timeZone", "America/Los_Angeles");
        javaWrites(
                "required group d (VARIANT(1)) { required binary metadata; required int32 typed_value (DATE); } required int96 old; required int64 ts (TIMESTAMP(MILLIS,true));",
                options -> options.withExtraMetaData(metadata),
                record -> record.append("old", new NanoTime(1_721_424, 72_000_000_000_000L))
                        .append("ts", -62_135_697_600_000L)
                        .addGroup("d")
                        .append("metadata", "\1\0\0")
                        .append("typed_value", -719_164));
        assertThat(read())
                .containsExactly("{'d':'0001-01-01','old':'0001-01-01T19:52:58Z','ts':'0001-01-01T19:52:58Z'}");
    }

    /** They are pandas's Timestamp.min and max. */
    @Test
    void theFirstAndLastNanosecondAreWrittenBack() throws IOException {
        javaWrites(
                "repeated int64 t (TIMESTAMP(NANOS,false));",
                options -> options,
                record -> record.append("t", Long.MIN_VALUE + 1).append("t", Long.MAX_VALUE));
        workspace.run(
                "stages: [{type: read-file, path: ~/in.parquet}, {type: write-file, path: ~/in.parquet, mode: replace, in-place: true}]");
        assertThat(read()).containsExactly("{'t':['1677-09-21T00:12:43.145224193','2262-04-11T23:47:16.854775807']}");
    }

    @Test
    void aRowGroupIsReadThoughItsStatedSizeReachesPastTheFile() throws Exception {
        duckDbWrites(NUMBERS, ", row_group_size 2048");
        changeFooter(footer -> footer.row_groups.forEach(group -> group.setTotal_compressed_size(1 << 20)));
        assertThat(read()).isEqualTo(numbers());
    }

    @Test
    void aFileWithNoColumnsHasNoRows() throws Exception {
        Files.createDirectory(input);
        input = input.resolve("a.parquet");
        duckDbWrites("select 1 n", "");
        Files.copy(input, input.resolveSibling("b.parquet"));
        changeFooter(footer -> footer.setSchema(List.of(new SchemaElement("schema").setNum_children(0)))
                .setRow_groups(List.of(new RowGroup(List.of(), 0, 0)))
                .unsetColumn_orders());
        assertThat(read()).containsExactly("{'n':1}");
    }

    private static Arguments footer(String message, Consumer<FileMetaData> change) {
        return Arguments.of(message, change);
    }

    static Stream<Arguments> footers() {
        return Stream.of(
                footer(
                        "damaged or cut short: a group of 6999 rows has 7000 values of n",
                        footer -> footer.row_groups.get(0).setNum_rows(6999)),
                footer(
                        "damaged or cut short: a group of 0 rows has 7000 values of n",
                        footer -> footer.row_groups.get(0).setNum_rows(0)),
                footer(
                        "Parquet: it is a summary of other files, such as part.parquet",
                        footer ->
                                footer.row_groups.get(0).columns.forEach(chunk -> chunk.setFile_path("part.parquet"))),
                footer(
                        "Parquet: it is compressed with LZO",
                        footer -> footer.row_groups
                                .get(0)
                                .columns
                                .get(0)
                                .meta_data
                                .setCodec(CompressionCodec.LZO)),
                footer(
                        "damaged or cut short: its schema has fields that belong to nothing",
                        footer -> footer.schema.get(0).setNum_children(0)),
                footer(
                        "Parquet: it has two fields called \"n\"",
                        footer -> footer.schema.get(2).setName("n")));
    }

    @ParameterizedTest
    @MethodSource("footers")
    void aFooterThatWouldLoseRowsOrValuesIsRefused(String message, Consumer<FileMetaData> change) throws Exception {
        duckDbWrites(NUMBERS, "");
        changeFooter(change);
        assertThat(refusal()).contains("in.parquet", message);
    }

    @Test
    void aValueThatWeirCannotHoldIsNamedByItsColumn() throws Exception {
        duckDbWrites("select [time '24:00:00'] closes", "");
        assertThat(refusal()).contains("at or after 24:00 (field \"closes\")").doesNotContain("damaged");
        javaWrites(
                "required binary name (STRING);",
                options -> options,
                record -> record.append("name", Binary.fromConstantByteArray(new byte[] {(byte) 0xE9})));
        assertThat(refusal()).contains("not UTF-8 (field \"name\")").doesNotContain("damaged");
    }

    @Test
    void nestingIsReadUpToTheLimit() throws IOException {
        javaWrites("optional group a {".repeat(101) + "optional int32 a;" + "}".repeat(101), any -> any, none -> {});
        assertThat(refusal()).contains("nested past the limit of 100 levels");
        javaWrites("optional group a {".repeat(100) + "optional int32 a;" + "}".repeat(100), any -> any, none -> {});
        assertThat(read()).containsExactly("{'a':null}");
    }

    @Test
    void listsAreWrittenAsDeepAsTheyAreRead() throws IOException {
        String write =
                "stages: [{type: read-file, path: ~/deep.jsonl}, {type: write-file, mode: replace, path: ~/in.parquet}]";
        javaWrites("repeated group a {".repeat(33) + "optional int32 a;" + "}".repeat(33), any -> any, none -> {});
        assertThat(refusal()).contains("limit for Parquet of 32 levels");
        workspace.write("deep.jsonl", "{\"a\":" + "[".repeat(33) + 1 + "]".repeat(33) + "}");
        assertThat(workspace.refusal(2, write)).contains("limit for Parquet of 32 levels");
        workspace.write("deep.jsonl", "{\"a\":" + "[".repeat(32) + 1 + "]".repeat(32) + "}");
        workspace.run(write);
        assertThat(read()).isEqualTo(workspace.lines("deep.jsonl"));
    }

    @Test
    void filesWhoseTypesDifferKeepEveryValueAtEveryDepth() throws Exception {
        Path folder = Files.createDirectory(input);
        input = folder.resolve("a.parquet");
        duckDbWrites("select [{n: 9007199254740993, i: 1}] l, timestamp '2024-03-10 02:30:00' t", "");
        input = folder.resolve("b.parquet");
        duckDbWrites("select [{n: 0.5::double, i: 2.5, more: true}] l, timestamptz '2024-03-10 07:30:00Z' t", "");
        assertThat(read())
                .containsExactly(
                        "{'l':[{'n':9007199254740993,'i':1}],'t':'2024-03-10T02:30:00'}",
                        "{'l':[{'n':0.5,'i':2.5,'more':true}],'t':'2024-03-10T07:30:00Z'}");
    }

    @ParameterizedTest
    @CsvSource({"false, it is encrypted", "true, a column that the pipeline uses is encrypted"})
    void anEncryptedFileIsNotTakenForDamaged(boolean plainFooter, String message) throws IOException {
        byte[] key = "sixteen bytes...".getBytes(UTF_8);
        FileEncryptionProperties.Builder encryption = FileEncryptionProperties.builder(key)
                .withEncryptedColumns(Map.of(
                        ColumnPath.get("secret"),
                        ColumnEncryptionProperties.builder("secret")
                                .withKey(key)
                                .build()));
        javaWrites(
                "required int32 secret; required int32 open;",
                options ->
                        options.withEncryption((plainFooter ? encryption.withPlaintextFooter() : encryption).build()),
                record -> record.append("secret", 1).append("open", 2));
        assertThat(refusal()).contains("as Parquet: " + message);
    }
}
