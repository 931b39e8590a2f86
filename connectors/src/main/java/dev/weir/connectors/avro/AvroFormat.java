package dev.weir.connectors.avro;

import dev.weir.api.io.FileSystems;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.connectors.input.Compression;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.typed.TypedFormat;
import dev.weir.connectors.write.RecordFormat;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.codec.ColumnEncoder;
import dev.weir.values.codec.RecordEncoder;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Reads and writes Avro. */
public record AvroFormat(Compression compression) implements TypedFormat, RecordFormat {
    private static final int ZSTD_LEVEL = 3;

    @Override
    public String title() {
        return "Avro";
    }

    /** Returns the first field name, at any depth, that Avro does not allow, or empty if all are valid. */
    public static Optional<String> firstBadName(Schema schema) {
        return schema.fields().stream()
                .flatMap(field -> field.name().matches("[A-Za-z_][A-Za-z0-9_]*")
                        ? firstBadName(field.type().members()).stream()
                        : Stream.of(field.name()))
                .findFirst();
    }

    @Override
    public Reader read(InputFile file, long start, long end, Configuration configuration) throws IOException {
        AvroInput input = new AvroInput(file.open(configuration), file.length());
        try {
            return new AvroReader(input, start, end);
        } catch (IOException | RuntimeException e) {
            input.close();
            throw e;
        }
    }

    @Override
    public Set<Type.Kind> fixesDigitsOf() {
        return Set.of(Type.Kind.DECIMAL, Type.Kind.TIMESTAMP, Type.Kind.TIMESTAMPTZ);
    }

    @Override
    public long leastMemory(Schema schema) {
        return 1 << 20;
    }

    @Override
    public Writer open(Path file, Schema schema, long memory, Configuration configuration) throws IOException {
        FSDataOutputStream out = FileSystems.of(file, configuration).create(file, false);
        DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())
                .setCodec(codec())
                .create(AvroEncoding.schema(schema), out);
        RecordEncoder encoder = new RecordEncoder();
        return new Writer() {
            @Override
            public void write(Batch batch, Rejects rejects) throws IOException {
                RowErrors errors = new RowErrors(batch);
                List<ColumnEncoder> columns = IntStream.range(0, schema.size())
                        .mapToObj(slot ->
                                AvroColumn.of(batch.column(slot), batch.selection(), schema.field(slot), errors))
                        .toList();
                encoder.encode(List.of(), columns, batch.count(), (first, records) -> {
                    // A value that cannot be written fails the run, so no record after it is of use.
                    for (int i = 0; i < records.size() && errors.isEmpty(); i++) {
                        int start = records.valueStarts()[i];
                        writer.appendEncoded(ByteBuffer.wrap(records.array(), start, records.ends()[i] - start));
                    }
                });
                errors.report(batch, rejects, (from, to) -> {});
            }

            @Override
            public long bytes() {
                return out.getPos();
            }

            @Override
            public void finish() throws IOException {
                writer.close();
            }

            @Override
            public void close() throws IOException {
                writer.close();
            }
        };
    }

    private CodecFactory codec() {
        return switch (compression) {
            case GZIP -> CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL);
            case BZIP2 -> CodecFactory.bzip2Codec();
            case ZSTD -> CodecFactory.zstandardCodec(ZSTD_LEVEL, true);
            case SNAPPY -> CodecFactory.snappyCodec();
            default -> CodecFactory.nullCodec();
        };
    }

    /** Joins the parts by copying their blocks, without decoding the records. */
    @Override
    public void join(List<Path> parts, Path whole, Configuration configuration) throws IOException {
        FileSystem system = FileSystems.of(whole, configuration);
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            for (Path part : parts) {
                try (DataFileStream<Object> in = new DataFileStream<>(system.open(part), new GenericDatumReader<>())) {
                    if (part.equals(parts.get(0))) {
                        writer.setCodec(codec()).create(in.getSchema(), system.create(whole, false));
                    }
                    writer.appendAllFrom(in, false);
                }
            }
        }
    }
}
