package dev.weir.connectors.parquet;

import dev.weir.api.io.FileSystems;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.connectors.input.Compression;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.typed.TypedFormat;
import dev.weir.connectors.write.RecordFormat;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;

/** Reads and writes Parquet. */
public record ParquetFormat(Compression compression) implements TypedFormat, RecordFormat {
    /**
     * The most levels of nested lists and maps. Before it reads a row, the library builds tables that take a second for 40 levels and
     * minutes for 100.
     */
    private static final int LIST_LEVELS = 32;

    public static final String TOO_DEEP =
            "lists or maps nested past Weir's limit for Parquet of " + LIST_LEVELS + " levels";

    public static boolean isTooDeep(Schema schema) {
        return listLevels(schema) > LIST_LEVELS;
    }

    private static int listLevels(Schema schema) {
        return schema.fields().stream()
                .map(Field::type)
                .mapToInt(type ->
                        (type.is(Type.Kind.ARRAY) || type.is(Type.Kind.MAP) ? 1 : 0) + listLevels(type.members()))
                .max()
                .orElse(0);
    }

    @Override
    public String title() {
        return "Parquet";
    }

    @Override
    public Reader read(InputFile file, long start, long end, Configuration configuration) throws IOException {
        org.apache.parquet.io.InputFile input = new org.apache.parquet.io.InputFile() {
            @Override
            public long getLength() {
                return file.length();
            }

            @Override
            public SeekableInputStream newStream() throws IOException {
                return HadoopStreams.wrap(file.open(configuration));
            }

            @Override
            public String toString() {
                return "it";
            }
        };
        SeekableInputStream stream = input.newStream();
        try {
            return new ParquetReader(input, stream, options(configuration), start, end);
        } catch (IOException | RuntimeException e) {
            stream.close();
            throw e;
        }
    }

    private static ParquetReadOptions.Builder options(Configuration configuration) {
        return ParquetReadOptions.builder(new HadoopParquetConfiguration(configuration))
                .withCodecFactory(new Codecs(configuration))
                .usePageChecksumVerification(true)
                .withUseHadoopVectoredIo(false);
    }

    @Override
    public Set<Type.Kind> fixesDigitsOf() {
        return Set.of(Type.Kind.DECIMAL, Type.Kind.TIMESTAMP, Type.Kind.TIMESTAMPTZ, Type.Kind.TIME);
    }

    @Override
    public long leastMemory(Schema schema) {
        return (8 << 20) + 65_536L * schema.size();
    }

    /** An output file opened through {@link FileSystems}, since Hadoop's own local file system would add a checksum file beside each. */
    private record Output(Path file, Configuration configuration) implements OutputFile {
        @Override
        public PositionOutputStream create(long blockSize) throws IOException {
            return HadoopStreams.wrap(FileSystems.of(file, configuration).create(file, false));
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) throws IOException {
            return create(blockSize);
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }

    private static ParquetFileWriter start(Path file, MessageType type, Configuration configuration)
            throws IOException {
        ParquetFileWriter writer = new ParquetFileWriter(
                new Output(file, configuration),
                type,
                ParquetFileWriter.Mode.CREATE,
                0,
                0,
                null,
                ParquetProperties.builder().build());
        writer.start();
        return writer;
    }

    @Override
    public Writer open(Path file, Schema schema, long memory, Configuration configuration) throws IOException {
        return open(file, schema, Map.of(), memory, configuration);
    }

    /** Opens a writer that also stores field ids, keyed by path as in {@link Reader#fieldIds}. A map's key is called {@code key}. */
    public Writer open(
            Path file, Schema schema, Map<List<String>, Integer> ids, long memory, Configuration configuration)
            throws IOException {
        return new ParquetWriter(
                start(file, FieldIds.addedTo(ParquetLayout.of(schema), ids), configuration),
                schema,
                memory,
                new Codecs(configuration),
                switch (compression) {
                    case GZIP -> CompressionCodecName.GZIP;
                    case ZSTD -> CompressionCodecName.ZSTD;
                    case SNAPPY -> CompressionCodecName.SNAPPY;
                    case LZ4 -> CompressionCodecName.LZ4_RAW;
                    default -> CompressionCodecName.UNCOMPRESSED;
                });
    }

    @Override
    public void join(List<Path> parts, Path whole, Configuration configuration) throws IOException {
        Footers.join(parts, whole, configuration);
    }
}
