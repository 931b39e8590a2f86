package dev.weir.connectors.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.api.schema.Schema;
import dev.weir.connectors.typed.Calendars;
import dev.weir.connectors.typed.TypedFormat;
import dev.weir.connectors.typed.Unsupported;
import dev.weir.values.batch.FieldRange;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.crypto.ParquetCryptoRuntimeException;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Reads the row groups of one split. */
final class ParquetReader implements TypedFormat.Reader {
    private final InputFile input;
    private final SeekableInputStream stream;
    private final ParquetReadOptions.Builder options;
    private final long start;
    private final long end;
    private final Calendars calendars;
    private final Schema schema;
    private final FileMetaData footer;
    private @Nullable ParquetFileReader file;
    private TypedFormat.@Nullable Scan scan;
    private Iterator<Integer> groups = Collections.emptyIterator();
    private @Nullable RowGroupReader group;

    /** How many groups have been counted in {@link #rowsBefore}, which are those before the current one. */
    private int groupsBefore;

    private long rowsBefore;

    /** @param stream an open stream of {@code input}, which this reader closes */
    ParquetReader(InputFile input, SeekableInputStream stream, ParquetReadOptions.Builder options, long start, long end)
            throws IOException {
        this.input = input;
        this.stream = stream;
        this.options = options;
        this.start = start;
        this.end = end;
        this.footer = header();
        this.calendars = Calendars.of(footer.getKeyValueMetaData()::get);
        MessageType type = footer.getSchema();
        this.schema = Decoding.schema(type, Decoding.fields(type, calendars));
        if (ParquetFormat.isTooDeep(schema)) {
            throw new Unsupported("it has " + ParquetFormat.TOO_DEEP);
        }
    }

    /**
     * Reads the footer without its row groups. The library cannot read the full footer of a file with no columns, which pandas writes for
     * an empty frame.
     */
    private FileMetaData header() throws IOException {
        try {
            return ParquetFileReader.readFooter(
                            input,
                            options.withMetadataFilter(ParquetMetadataConverter.SKIP_ROW_GROUPS)
                                    .build(),
                            stream)
                    .getFileMetaData();
        } catch (ParquetCryptoRuntimeException e) {
            throw new Unsupported("it is encrypted");
        }
    }

    /**
     * Checks the raw footer of a file that seems to have no columns. One flipped bit in the schema's root would hide them all from the
     * library.
     */
    private void requireNoColumns() throws IOException {
        if (Footers.read(stream, input.getLength()).getSchemaSize() > 1) {
            throw new IOException("its schema has fields that belong to nothing");
        }
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public void select(TypedFormat.Scan wanted) throws IOException {
        if (schema.size() == 0) {
            requireNoColumns();
            return;
        }
        scan = wanted;
        file = ParquetFileReader.open(
                input,
                options.withMetadataFilter(ParquetMetadataConverter.NO_FILTER).build(),
                stream);
        groups = RowGroups.within(file.getFooter(), start, end, input.getLength())
                .iterator();
    }

    @Override
    public int next() throws IOException {
        int count = group == null ? 0 : group.next();
        while (count == 0 && groups.hasNext()) {
            int number = groups.next();
            for (; groupsBefore < number; groupsBefore++) {
                rowsBefore +=
                        requireNonNull(file).getRowGroups().get(groupsBefore).getRowCount();
            }

            group = RowGroupReader.open(requireNonNull(file), number, calendars, requireNonNull(scan), group);
            count = group == null ? 0 : group.next();
        }
        return count;
    }

    @Override
    public Vector column(int column) throws IOException {
        return requireNonNull(group).column(column);
    }

    @Override
    public @Nullable Vector member(int column, List<String> path) throws IOException {
        return requireNonNull(group).member(column, path);
    }

    @Override
    public FieldRange range(int column) {
        return requireNonNull(group).range(column);
    }

    @Override
    public void close() throws IOException {
        (file == null ? stream : file).close();
    }

    @Override
    public Map<List<String>, Integer> fieldIds() {
        return FieldIds.of(footer.getSchema());
    }

    @Override
    public Optional<String> metadata(String key) {
        return Optional.ofNullable(footer.getKeyValueMetaData().get(key));
    }

    @Override
    public long position() {
        return rowsBefore + requireNonNull(group).first();
    }
}
