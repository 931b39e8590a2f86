package dev.weir.connectors.orc;

import dev.weir.api.io.FileSystems;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.connectors.input.Compression;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.typed.TypedFormat;
import dev.weir.connectors.typed.Unsupported;
import dev.weir.connectors.write.RecordFormat;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;

/** Reads and writes ORC, with the proleptic calendar and with no regard to the machine's time zone. */
public record OrcFormat(Compression compression) implements TypedFormat, RecordFormat {

    @Override
    public String title() {
        return "ORC";
    }

    @Override
    public Reader read(InputFile file, long start, long end, Configuration configuration) throws IOException {
        file.requireUnchanged(configuration);
        if (file.length() == 0) {
            // The ORC library would read an empty file as having no rows, which would hide a copy that failed at its
            // start.
            throw new EOFException("it has no bytes");
        }
        OrcFile.ReaderOptions options = OrcFile.readerOptions(configuration)
                .filesystem(FileSystems.of(file.path(), configuration))
                .useUTCTimestamp(true);
        org.apache.orc.Reader reader = OrcFile.createReader(file.path(), options);
        // A file that names no calendar uses the hybrid Julian/Gregorian one only if Java wrote it. Otherwise its dates
        // need no conversion.
        boolean hybrid = !reader.writerUsedProlepticGregorian()
                && (reader.getFileTail().getFooter().hasCalendar()
                        || reader.getFileTail().getFooter().getWriter()
                                == OrcFile.WriterImplementation.ORC_JAVA.getId());
        options.convertToProlepticGregorian(hybrid || reader.writerUsedProlepticGregorian());
        TypeDescription written = reader.getSchema();
        if (written.getCategory() == TypeDescription.Category.STRUCT
                && written.getFieldNames().containsAll(List.of("operation", "originalTransaction", "rowId", "row"))) {
            reader.close();
            throw new Unsupported("it is part of a Hive ACID table, whose files are not its rows");
        }
        return new OrcReader(reader, file.length(), start, end);
    }

    @Override
    public Set<Type.Kind> fixesDigitsOf() {
        return Set.of(Type.Kind.DECIMAL);
    }

    @Override
    public long leastMemory(Schema schema) {
        return (8 << 20) + 131_072L * schema.size();
    }

    private OrcFile.WriterOptions options(Path file, Configuration configuration) throws IOException {
        return OrcFile.writerOptions(configuration)
                .fileSystem(FileSystems.of(file, configuration))
                .useUTCTimestamp(true)
                .setProlepticGregorian(true)
                .compress(
                        switch (compression) {
                            case GZIP -> CompressionKind.ZLIB;
                            case ZSTD -> CompressionKind.ZSTD;
                            case SNAPPY -> CompressionKind.SNAPPY;
                            case LZ4 -> CompressionKind.LZ4;
                            default -> CompressionKind.NONE;
                        });
    }

    @Override
    public Writer open(Path file, Schema schema, long memory, Configuration configuration) throws IOException {
        Configuration own = new Configuration(configuration);
        // By default the library checks its memory use only every 5,000 rows, which may be gigabytes of large cells.
        OrcConf.ROWS_BETWEEN_CHECKS.setLong(own, 1);
        // A hash table is faster than the default tree, and takes about half a megabyte for each text column from the
        // start.
        own.setIfUnset(
                OrcConf.DICTIONARY_IMPL.getAttribute(), ((long) schema.size() << 20) <= memory ? "hash" : "rbtree");
        return new OrcWriter(
                OrcFile.createWriter(
                        file,
                        options(file, own)
                                .setSchema(OrcEncoding.struct(schema))
                                .stripeSize(Math.max(1 << 20, Math.min(memory / 2, OrcConf.STRIPE_SIZE.getLong(own))))),
                schema);
    }

    /** Joins the parts by copying their stripes, without decoding them. */
    @Override
    public void join(List<Path> parts, Path whole, Configuration configuration) throws IOException {
        // The library skips a file that is incompatible with the first, and only logs that.
        if (OrcFile.mergeFiles(whole, options(whole, configuration), parts).size() != parts.size()) {
            throw new IOException("The parts of " + whole + " cannot be joined");
        }
    }
}
