package dev.weir.connectors.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.event.EventMetadata;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.input.Compression;
import dev.weir.connectors.write.RecordFormat;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchWriter;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.Origins;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetWriterTest {
    private static final Schema SCHEMA = Schema.of(
            new Field("n", Type.LONG), new Field("word", Type.STRING), new Field("list", Type.array(Type.LONG)));
    private static final ParquetFormat FORMAT = new ParquetFormat(Compression.SNAPPY);
    private static final Configuration CONFIGURATION = new Configuration();
    private static final int ROWS = 30_000;
    private static final int BATCH_ROWS = 1000;
    private static final int WORDS = 100;

    private static int wordOf(int n) {
        return n / 300;
    }

    private static Batch batch(int first, Vector words) {
        VectorBuilder numbers = new VectorBuilder(BATCH_ROWS);
        VectorBuilder lists = new VectorBuilder(BATCH_ROWS);
        int[] ids = new int[BATCH_ROWS];
        for (int row = 0; row < BATCH_ROWS; row++) {
            long n = (long) first + row;
            numbers.set(row, n);
            lists.set(row, List.of(-n, n));
            ids[row] = wordOf(first + row);
        }
        Vector[] columns = {numbers.build(), new DictionaryVector(words, WORDS, ids), lists.build()};
        return new Batch(SCHEMA.shape(), BATCH_ROWS, columns, Origins.of(EventMetadata.at(Instant.EPOCH)));
    }

    private static Path write(java.nio.file.Path name, int from, int to) throws IOException {
        Path file = new Path(name.toUri());
        VectorBuilder entries = new VectorBuilder(WORDS);
        IntStream.range(0, WORDS).forEach(id -> entries.set(id, Text.of("word " + id)));
        Vector words = entries.build();
        try (RecordFormat.Writer writer = FORMAT.open(file, SCHEMA, 200_000, CONFIGURATION)) {
            for (int first = from; first < to; first += BATCH_ROWS) {
                ((BatchWriter) writer).write(batch(first, words), Rejects.THROWN);
            }
            writer.finish();
        }
        return file;
    }

    @Test
    void joinedPartsAreOneFile(@TempDir java.nio.file.Path folder) throws IOException {
        Path whole = new Path(folder.resolve("whole").toUri());
        FORMAT.join(
                List.of(
                        write(folder.resolve("a"), 0, 9000),
                        write(folder.resolve("b"), 0, 0),
                        write(folder.resolve("c"), 9000, ROWS)),
                whole,
                CONFIGURATION);
        assertSearchesFindTheirRows(whole);
    }

    /** Spark skips row groups and pages as the library does here, by statistics, dictionaries and indexes. */
    @Test
    void aReaderThatSkipsFindsEveryRowInAFileOfManyGroups(@TempDir java.nio.file.Path folder) throws IOException {
        Path file = write(folder.resolve("out"), 0, ROWS);
        try (ParquetFileReader reader = ParquetFileReader.open(HadoopInputFile.fromPath(file, CONFIGURATION))) {
            assertThat(reader.getRowGroups()).hasSizeGreaterThan(3);
            assertThat(reader.getRowGroups().get(0).getColumns())
                    .allSatisfy(
                            chunk -> assertThat(reader.readColumnIndex(chunk).getMinValues())
                                    .hasSizeGreaterThan(1));
        }
        assertSearchesFindTheirRows(file);
    }

    private static void assertSearchesFindTheirRows(Path file) throws IOException {
        for (int word = 0; word < WORDS; word += 11) {
            List<String> found = new ArrayList<>();
            try (var reader = org.apache.parquet.hadoop.ParquetReader.builder(new GroupReadSupport(), file)
                    .withConf(CONFIGURATION)
                    .usePageChecksumVerification()
                    .withFilter(FilterCompat.get(
                            FilterApi.eq(FilterApi.binaryColumn("word"), Binary.fromString("word " + word))))
                    .build()) {
                for (Group row = reader.read(); row != null; row = reader.read()) {
                    found.add(row.getLong("n", 0) + " "
                            + row.getGroup("list", 0).getGroup(0, 1).getLong(0, 0));
                }
            }
            int wanted = word;
            assertThat(found)
                    .isEqualTo(IntStream.range(0, ROWS)
                            .filter(n -> wordOf(n) == wanted)
                            .mapToObj(n -> n + " " + n)
                            .toList());
        }
    }
}
