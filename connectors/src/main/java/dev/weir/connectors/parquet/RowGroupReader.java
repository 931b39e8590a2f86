package dev.weir.connectors.parquet;

import dev.weir.connectors.typed.Calendars;
import dev.weir.connectors.typed.TypedFormat;
import dev.weir.connectors.typed.Unsupported;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.FieldRange;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.CorruptDeltaByteArrays;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Reads one row group in batches, without the pages that a filter rules out. */
final class RowGroupReader {
    /**
     * The size above which a binary column's batches end at page boundaries. It may have several huge values in a row, whatever its
     * average.
     */
    private static final long LARGE_CHUNK_BYTES = 32 << 20;

    /** About how much memory a member of a nested value takes once it is boxed. */
    private static final int BOXED_BYTES = 32;

    private final ParquetFileReader file;
    private final int number;
    private final MessageType type;
    private final Calendars calendars;
    private final TypedFormat.Scan scan;
    private final long rows;
    private final int batchRows;
    private final List<Integer> large = new ArrayList<>();

    /** The columns that the library must read page by page, since a bug in an old writer made each page depend on the previous one. */
    private final BitSet chained = new BitSet();

    private final @Nullable ChunkReader[] readers;
    private final Map<List<String>, Optional<ChunkReader>> memberReaders = new HashMap<>();
    private final ChunkFetcher fetcher;
    private final Map<Integer, FieldRange> ranges = new HashMap<>();

    private final @Nullable PageRanges pageRanges;

    /** The row up to which pages have been tested against the filter. */
    private long offered;

    private long first;
    private int count;

    /**
     * Opens a row group, or returns null if its statistics let the whole group be skipped.
     *
     * @param previous the reader of the previous group, or null
     */
    static @Nullable RowGroupReader open(
            ParquetFileReader file,
            int number,
            Calendars calendars,
            TypedFormat.Scan scan,
            @Nullable RowGroupReader previous)
            throws IOException {
        BlockMetaData block = file.getRowGroups().get(number);
        MessageType type = file.getFileMetaData().getSchema();
        BitSet filtered = new BitSet();
        boolean isSkipped = scan.skipper().skips(block.getRowCount(), column -> {
            filtered.set(column);
            return ChunkRanges.of(block, type.getType(column), calendars);
        });
        return isSkipped
                ? null
                : new RowGroupReader(
                        file,
                        number,
                        calendars,
                        scan,
                        new ChunkFetcher(file, number, scan, previous == null ? null : previous.fetcher),
                        filtered);
    }

    private RowGroupReader(
            ParquetFileReader file,
            int number,
            Calendars calendars,
            TypedFormat.Scan scan,
            ChunkFetcher fetcher,
            BitSet filtered)
            throws IOException {
        this.fetcher = fetcher;
        this.file = file;
        this.number = number;
        this.type = file.getFileMetaData().getSchema();
        this.calendars = calendars;
        this.scan = scan;
        this.readers = new ChunkReader[type.getFieldCount()];

        BlockMetaData group = file.getRowGroups().get(number);
        this.rows = group.getRowCount();
        double bytes = 1;
        Map<Integer, ColumnChunkMetaData> indexed = new HashMap<>();
        for (ColumnChunkMetaData chunk : group.getColumns()) {
            int column = type.getFieldIndex(chunk.getPath().toArray()[0]);
            if (scan.needed().get(column)) {
                bytes += inspect(column, chunk);
            }
            if (filtered.get(column)
                    && isFlat(column)
                    && !chunk.isEncrypted()
                    && chunk.getColumnIndexReference() != null) {
                indexed.put(column, chunk);
            }
        }
        PageRanges found = new PageRanges(file, indexed, rows, calendars);
        this.pageRanges = found.isEmpty() ? null : found;
        this.offered = found.isEmpty() ? rows : 0;
        this.batchRows = (int) Math.max(1, Math.min(scan.batchRows(), Batch.MOST_BYTES / bytes * rows));
    }

    /**
     * Adds a chunk's column to {@link #chained} or {@link #large} if it belongs there, and returns about how much memory its values would
     * take.
     */
    private long inspect(int column, ColumnChunkMetaData chunk) {
        if (chunk.isEncrypted()) {
            throw new Unsupported("a column that the pipeline uses is encrypted");
        }
        if (chunk.getEncodings().contains(Encoding.DELTA_BYTE_ARRAY)
                && CorruptDeltaByteArrays.requiresSequentialReads(
                        file.getFileMetaData().getCreatedBy(), Encoding.DELTA_BYTE_ARRAY)) {
            chained.set(column);
        }
        if (isFlat(column)
                && scan.used().get(column)
                && RawValues.isSlice(chunk.getPrimitiveType().getPrimitiveTypeName())
                && chunk.getTotalUncompressedSize() > LARGE_CHUNK_BYTES) {
            large.add(column);
        }
        return chunk.getTotalUncompressedSize() + chunk.getValueCount() * (isFlat(column) ? Long.BYTES : BOXED_BYTES);
    }

    private boolean isFlat(int column) {
        Type field = type.getType(column);
        return field.isPrimitive() && !field.isRepetition(Type.Repetition.REPEATED) && !chained.get(column);
    }

    /** See {@link TypedFormat.Reader#next}. */
    int next() throws IOException {
        first += count;
        skipPages();
        count = (int) Math.min(batchRows, offered - first);
        for (int i = 0; i < large.size() && count > 0; i++) {
            count = Math.min(count, ((FlatChunkReader) reader(large.get(i))).rowsInPageFrom(first));
        }
        return count;
    }

    /** How many of the group's rows come before the current batch. */
    long first() {
        return first;
    }

    private void skipPages() {
        for (PageRanges known = pageRanges; known != null && first == offered && first < rows; ) {
            offered = known.endAfter(first);
            first = scan.skipper().skips(offered - first, this::range) ? offered : first;
        }
    }

    /** The range of a column in the current batch. */
    FieldRange range(int column) {
        Optional<FieldRange> ofPage = pageRanges == null ? Optional.empty() : pageRanges.at(column, first);
        return ofPage.orElseGet(() -> ranges.computeIfAbsent(
                column, unused -> ChunkRanges.of(file.getRowGroups().get(number), type.getType(column), calendars)));
    }

    Vector column(int column) throws IOException {
        return reader(column).read(first, count);
    }

    /** See {@link TypedFormat.Reader#member}. */
    @Nullable
    Vector member(int column, List<String> names) throws IOException {
        List<String> path = Stream.concat(Stream.of(type.getFieldName(column)), names.stream())
                .toList();
        Optional<ChunkReader> reader = memberReaders.get(path);
        if (reader == null) {
            Optional<Type> branch = chained.get(column) ? Optional.empty() : branch(type.getType(column), names);
            reader = branch.isEmpty()
                    ? Optional.empty()
                    : Optional.of(flatReader(branch.get(), fetcher.fetch(List.of(branch.get()))));
            memberReaders.put(path, reader);
        }
        return reader.isEmpty() ? null : reader.get().read(first, count);
    }

    /**
     * Returns the field pruned to the one leaf at this path. It is empty unless only plain records lead there and the leaf is not repeated.
     */
    private static Optional<Type> branch(Type field, List<String> names) {
        if (field.isRepetition(Type.Repetition.REPEATED) || field.isPrimitive() != names.isEmpty()) {
            return Optional.empty();
        } else if (field.isPrimitive()) {
            return Optional.of(field);
        }
        GroupType group = field.asGroupType();
        return group.getLogicalTypeAnnotation() != null || !group.containsField(names.get(0))
                ? Optional.empty()
                : branch(group.getType(names.get(0)), names.subList(1, names.size()))
                        .map(group::withNewFields);
    }

    /** @param field a field with a single leaf, which is not repeated */
    private ChunkReader flatReader(Type field, PageReadStore store) {
        ColumnDescriptor leaf =
                new MessageType(type.getName(), field).getColumns().get(0);
        return new FlatChunkReader(leaf, Primitive.of(leaf.getPrimitiveType(), calendars), store.getPageReader(leaf));
    }

    private ChunkReader reader(int column) throws IOException {
        ChunkReader reader = readers[column];
        if (reader == null) {
            Type field = type.getType(column);
            PageReadStore store = fetcher.pagesOf(column);
            reader = isFlat(column)
                    ? flatReader(field, store)
                    : new AssembledChunkReader(
                            Decoding.of(field, calendars),
                            new ColumnIOFactory(file.getFileMetaData().getCreatedBy())
                                    .getColumnIO(new MessageType(type.getName(), field)),
                            store);
            readers[column] = reader;
        }
        return reader;
    }
}
