package dev.weir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Avro and ORC as other programs write them. */
class AvroAndOrcTest {
    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
    }

    private static String copy(String name) {
        return "stages: [{type: read-file, path: ~/" + name
                + "}, {type: write-file, mode: replace, path: ~/out.jsonl}]";
    }

    private List<String> read(String name, String... options) throws IOException {
        workspace.run(copy(name), options);
        return workspace.lines("out.jsonl");
    }

    private static Schema schema(String json) {
        return new Schema.Parser().parse(json.replace('\'', '"'));
    }

    private void writeAvro(Schema schema, Map<String, String> metadata, Object... data) throws IOException {
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            metadata.forEach(writer::setMeta);
            writer.create(schema, workspace.path("in.avro").toFile());
            for (Object datum : data) {
                writer.append(datum);
            }
        }
    }

    /** Each block is the count that it states, and then small numbers. */
    private void writeAvroBlocks(int[]... blocks) throws IOException {
        writeAvro(schema("'int'"), Map.of());
        byte[] header = Files.readAllBytes(workspace.path("in.avro"));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(header);
        for (int[] block : blocks) {
            out.write(2 * block[0]);
            out.write(2 * (block.length - 1));
            Arrays.stream(block).skip(1).forEach(number -> out.write(2 * number));
            out.write(header, header.length - 16, 16);
        }
        Files.write(workspace.path("in.avro"), out.toByteArray());
    }

    @Test
    void avroInHivesOlderCalendarHasTheDatesThatItWasGiven() throws IOException {
        Schema schema = schema("""
                {'type': 'record', 'name': 'r', 'fields': [{'name': 'd', 'type': {'type': 'int', 'logicalType': 'date'}},
                  {'name': 'ts', 'type': ['null', {'type': 'long', 'logicalType': 'timestamp-millis'}]}]}""");
        writeAvro(
                schema,
                Map.of("writer.time.zone", "UTC", "writer.proleptic", "false"),
                new GenericRecordBuilder(schema)
                        .set("d", -719_164)
                        .set("ts", -62_135_726_400_000L)
                        .build());
        assertThat(read("in.avro")).containsExactly("{'d':'0001-01-01','ts':'0001-01-01T12:00:00Z'}");
    }

    @ParameterizedTest
    @ValueSource(ints = {40, 1 << 20})
    void emptyAvroBlocksAreSkipped(int splitBytes) throws IOException {
        int[] empty = {0};
        writeAvroBlocks(empty, new int[] {1, 1}, empty, empty, new int[] {2, 2, 3}, empty);
        assertThat(read("in.avro", "-Dmapreduce.input.fileinputformat.split.maxsize=" + splitBytes))
                .containsExactly("{'value':1}", "{'value':2}", "{'value':3}");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void anAvroBlockThatMiscountsItsRecordsIsRefused(int stated) throws IOException {
        writeAvroBlocks(new int[] {1, 1}, new int[] {stated, 2, 3});
        assertThat(workspace.refusal(1, copy("in.avro"))).contains("in.avro", "damaged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", 'avro.java.string': 'String'"})
    void anAvroKeyThatIsNotUtf8IsNotChanged(String property) throws IOException {
        writeAvro(schema("{'type': 'map', 'values': 'int'" + property + "}"), Map.of(), Map.of("cafe", 1));
        Path file = workspace.path("in.avro");
        Files.writeString(file, Files.readString(file, ISO_8859_1).replace("cafe", "café"), ISO_8859_1);
        assertThat(workspace.refusal(1, copy("in.avro"))).contains("not UTF-8 (field \"value\")");
    }

    /** Two stripes, each with the numbers 0 and 1. */
    private void writeOrc(TypeDescription number, Consumer<OrcProto.Footer.Builder> change) throws IOException {
        Path file = workspace.path("in.orc");
        Files.deleteIfExists(file);
        Configuration configuration = new Configuration();
        TypeDescription type = TypeDescription.createStruct().addField("n", number);
        try (org.apache.orc.Writer writer = OrcFile.createWriter(
                new org.apache.hadoop.fs.Path(file.toUri()),
                OrcFile.writerOptions(configuration)
                        .fileSystem(FileSystem.getLocal(configuration).getRaw())
                        .compress(CompressionKind.NONE)
                        .setSchema(type))) {
            VectorizedRowBatch batch = type.createRowBatch();
            batch.size = 2;
            ((LongColumnVector) batch.cols[0]).vector[1] = 1;
            writer.addRowBatch(batch);
            writer.writeIntermediateFooter();
            writer.addRowBatch(batch);
        }
        byte[] whole = Files.readAllBytes(file);
        int footerEnd = whole.length - 1 - whole[whole.length - 1];
        OrcProto.PostScript postScript =
                OrcProto.PostScript.parseFrom(Arrays.copyOfRange(whole, footerEnd, whole.length - 1));
        int footerStart = footerEnd - (int) postScript.getFooterLength();
        OrcProto.Footer.Builder footer =
                OrcProto.Footer.parseFrom(Arrays.copyOfRange(whole, footerStart, footerEnd)).toBuilder();
        change.accept(footer);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(whole, 0, footerStart);
        footer.build().writeTo(out);
        byte[] last = postScript.toBuilder()
                .setFooterLength(out.size() - footerStart)
                .build()
                .toByteArray();
        out.write(last);
        out.write(last.length);
        Files.write(file, out.toByteArray());
    }

    @Test
    void anOrcFooterThatWouldLoseOrDoubleRowsIsRefused() throws IOException {
        for (Consumer<OrcProto.Footer.Builder> change : List.<Consumer<OrcProto.Footer.Builder>>of(
                footer -> footer.removeStripes(1),
                footer -> footer.getStripesBuilder(1).setNumberOfRows(1),
                footer -> footer.getStripesBuilder(1).setOffset(1 << 20),
                footer -> footer.setStripes(1, footer.getStripes(0)))) {
            writeOrc(TypeDescription.createLong(), change);
            assertThat(workspace.refusal(1, copy("in.orc"))).contains("in.orc", "damaged", "stripe");
        }
    }

    @Test
    void sparksLocalTimestampInOrcIsATimestamp() throws IOException {
        writeOrc(TypeDescription.createLong().setAttribute("spark.sql.catalyst.type", "timestamp_ntz"), footer -> {});
        assertThat(read("in.orc"))
                .hasSize(4)
                .endsWith("{'n':'1970-01-01T00:00:00'}", "{'n':'1970-01-01T00:00:00.000001'}");
    }

    @Test
    void aChangedByteInAvroIsFoundByTheDefaultCodec() throws IOException {
        workspace.write("in.csv", "word\nunrepeated-text\n");
        workspace.run("stages: [{type: read-file, path: ~/in.csv}, {type: write-file, path: ~/data.avro}]");
        Path file = workspace.path("data.avro");
        String bytes = Files.readString(file, java.nio.charset.StandardCharsets.ISO_8859_1);
        assertThat(bytes).contains("unrepeated");
        Files.writeString(
                file, bytes.replace("unrepeated", "unrepeaped"), java.nio.charset.StandardCharsets.ISO_8859_1);

        assertThat(workspace
                        .attempt("stages: [{type: read-file, path: ~/data.avro}, {type: write-file, path: ~/out.csv}]")
                        .err())
                .contains("data.avro", "Nothing was written");
    }

    @ParameterizedTest
    @ValueSource(strings = {"orc", "avro"})
    void aRejectHasTheColumnsThatNothingElseReads(String format) throws IOException {
        workspace.write(
                "in.csv",
                "n,note,price\n"
                        + IntStream.range(0, 30_000)
                                .mapToObj(n -> n + ",é" + n + "," + (n - 20_000) + ".25\n")
                                .collect(Collectors.joining()));
        workspace.run(
                "stages: [{type: read-file, path: ~/in.csv, schema: {price: 'decimal(9,2)'}}, {type: write-file, path: ~/data."
                        + format + "}]");
        workspace.run("""
                errors: {type: write-file, path: ~/bad.jsonl}
                stages:
                  - {type: read-file, path: ~/data.%s}
                  - {type: check, rules: {rare: "n not in (3, 2100, 25001)"}}
                  - {type: group-by, aggregates: {n: count(*)}}
                  - {type: write-file, path: ~/out.csv}
                """.formatted(format));

        assertThat(workspace.records("bad.jsonl"))
                .extracting(reject -> reject.at("/record/note").asText() + " " + reject.at("/record/price"))
                .containsExactly("é3 -19997.25", "é2100 -17900.25", "é25001 5001.25");
    }

    @ParameterizedTest
    @ValueSource(strings = {"n between 5000 and 5002", "day = date '1983-09-10'", "n is null or n < 2"})
    void stripesThatAFilterRulesOutAreSkipped(String condition) throws IOException {
        workspace.write(
                "in.csv",
                "n,day,id\n"
                        + IntStream.range(0, 9000)
                                .mapToObj(n -> (n == 7000 ? "" : n) + "," + LocalDate.ofEpochDay(n) + "," + n + "\n")
                                .collect(Collectors.joining()));
        workspace.run(
                "stages: [{type: read-file, path: ~/in.csv}, {type: write-file, path: ~/data.orc}]",
                "-Dmapreduce.input.fileinputformat.split.maxsize=30000");
        String filtered = "stages: [{name: in, type: read-file, path: ~/data.orc}, {type: filter, where: \"" + condition
                + "\"}, {type: write-file, path: ~/out.csv, mode: replace}]";
        assertThat(workspace.run(filtered, "-Dweir.optimize=false").counts("in"))
                .startsWith("9000 in");
        List<String> expected = workspace.lines("out.csv");

        assertThat(workspace.run(filtered).report().at("/stages/in/in").asLong())
                .isLessThan(4000);
        assertThat(workspace.lines("out.csv")).hasSizeGreaterThan(1).isEqualTo(expected);
    }
}
