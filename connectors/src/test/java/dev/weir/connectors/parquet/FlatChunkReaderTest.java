package dev.weir.connectors.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.connectors.typed.Calendars;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.Type;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlatChunkReaderTest {
    private static final int ROWS = 3000;
    private static final MessageType TYPE = MessageTypeParser.parseMessageType("""
            message m {
              optional boolean flag; required int32 whole; optional int64 big; optional float single; optional double wide;
              optional int32 unsigned (INTEGER(32,false)); optional int64 unsignedBig (INTEGER(64,false));
              optional int32 day (DATE); optional int32 clock (TIME(MILLIS,false)); optional int96 old;
              optional int64 millis (TIMESTAMP(MILLIS,true)); optional int64 micros (TIMESTAMP(MICROS,false));
              optional int64 nanos (TIMESTAMP(NANOS,true)); optional int64 money (DECIMAL(18,2));
              optional fixed_len_byte_array(16) fixed (DECIMAL(38,0)); optional binary varying (DECIMAL(38,4));
              optional binary text (STRING); required binary name (STRING); optional binary raw;
            }""");

    /** Values get more varied down the file, so that dictionaries fill up, and there are runs of values and of nulls. */
    private static void fill(Group record, int row, Random random) {
        boolean isExtreme = row > ROWS / 2 && random.nextInt(300) == 0;
        for (Type field : TYPE.getFields()) {
            String name = field.getName();
            if (field.isRepetition(Type.Repetition.OPTIONAL) && row / 400 % 3 > random.nextInt(2)) {
                continue;
            }
            long n = isExtreme ? random.nextLong() : row % 500 < 50 ? 1 : random.nextInt(1 + row * row / 2000) - 2;
            switch (name) {
                case "flag" -> record.add(name, n % 2 == 0);
                case "whole", "unsigned" -> record.add(name, (int) n);
                case "day" -> record.add(name, (int) (n % 1_000_000));
                case "clock" -> record.add(name, Math.floorMod(n, 86_400_000));
                case "single" -> record.add(name, n / 3f);
                case "wide" -> record.add(name, isExtreme ? Double.NaN : n / 3.0);
                case "old" -> record.add(name, new NanoTime(2_440_588 + (int) (n % 500_000), isExtreme ? 1 : 5000));
                case "nanos" -> record.add(name, isExtreme ? n : n * 1000);
                case "text", "name", "raw" -> record.add(name, n == 0 ? "" : (isExtreme ? "é".repeat(200) : "t") + n);
                case "fixed", "varying" -> {
                    BigInteger digits = BigInteger.valueOf(n).shiftLeft(isExtreme ? random.nextInt(2) * 9 : 0);
                    byte[] least = digits.toByteArray();
                    byte[] bytes = new byte[name.equals("fixed") ? 16 : least.length];
                    Arrays.fill(bytes, (byte) (n >> 63));
                    System.arraycopy(least, 0, bytes, bytes.length - least.length, least.length);
                    record.add(name, Binary.fromConstantByteArray(bytes));
                }
                default -> record.add(name, n);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "PARQUET_1_0, 1000000, SNAPPY, 2048, false",
        "PARQUET_1_0, 600, UNCOMPRESSED, 700, true",
        "PARQUET_1_0, 0, GZIP, 7, false",
        "PARQUET_2_0, 600, SNAPPY, 300, true",
        "PARQUET_2_0, 0, ZSTD, 1, false"
    })
    void anyStretchOfRowsIsAsTheLibraryReadsIt(
            WriterVersion version,
            int dictionaryBytes,
            CompressionCodecName codec,
            int mostRows,
            boolean isJulian,
            @TempDir Path folder)
            throws IOException {
        Path path = folder.resolve("in.parquet");
        Random random = new Random(mostRows);
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(path))
                .withType(TYPE)
                .withWriterVersion(version)
                .withCompressionCodec(codec)
                .withDictionaryEncoding(dictionaryBytes > 0)
                .withDictionaryPageSize(Math.max(dictionaryBytes, 64))
                .withByteStreamSplitEncoding(dictionaryBytes == 0)
                .withPageRowCountLimit(190)
                .build()) {
            for (int row = 0; row < ROWS; row++) {
                Group record = new SimpleGroup(TYPE);
                fill(record, row, random);
                writer.write(record);
            }
        }
        Calendars calendars = new Calendars(isJulian, isJulian, isJulian, ZoneOffset.UTC, isJulian);
        ParquetReadOptions options = ParquetReadOptions.builder()
                .withCodecFactory(new Codecs(new Configuration()))
                .build();
        try (ParquetFileReader file = ParquetFileReader.open(new LocalInputFile(path), options);
                ParquetFileReader same = ParquetFileReader.open(new LocalInputFile(path))) {
            for (Type field : TYPE.getFields()) {
                MessageType alone = new MessageType("m", field);
                ColumnDescriptor column = alone.getColumns().get(0);
                Vector expected = new AssembledChunkReader(
                                Decoding.of(field, calendars),
                                new ColumnIOFactory().getColumnIO(alone),
                                same.readRowGroup(0))
                        .read(0, ROWS);
                ChunkReader reader = new FlatChunkReader(
                        column,
                        Primitive.of(field.asPrimitiveType(), calendars),
                        file.readRowGroup(0).getPageReader(column));
                for (int first = 0, count;
                        first < ROWS;
                        first += count + (random.nextBoolean() ? 0 : random.nextInt(1 + mostRows))) {
                    count = Math.min(ROWS - first, 1 + random.nextInt(mostRows));
                    Vector actual = reader.read(first, count);
                    for (int row = 0; row < count; row++) {
                        if (!Objects.deepEquals(actual.value(row), expected.value(first + row))) {
                            assertThat(actual.value(row))
                                    .as("%s in row %d", field, first + row)
                                    .isEqualTo(expected.value(first + row));
                        }
                    }
                }
            }
        }
    }
}
