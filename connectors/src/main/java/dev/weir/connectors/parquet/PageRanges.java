package dev.weir.connectors.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.connectors.typed.Calendars;
import dev.weir.values.batch.FieldRange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;

/** The value ranges of individual pages, from Parquet's page index, for the columns that a filter tests and that have such an index. */
final class PageRanges {
    private final Map<Integer, Pages> columns = new HashMap<>();
    private final NavigableSet<Long> ends = new TreeSet<>();
    private final Calendars calendars;
    private final long rows;

    /** @param numbers each page's number by its first row */
    private record Pages(PrimitiveType type, ColumnIndex index, NavigableMap<Long, Integer> numbers) {}

    /** @param chunks the chunks of the filtered columns, by column number. None of them is nested */
    PageRanges(ParquetFileReader file, Map<Integer, ColumnChunkMetaData> chunks, long rows, Calendars calendars)
            throws IOException {
        this.calendars = calendars;
        this.rows = rows;
        ends.add(rows);
        for (Map.Entry<Integer, ColumnChunkMetaData> chunk : chunks.entrySet()) {
            ColumnIndex index = file.readColumnIndex(chunk.getValue());
            OffsetIndex offsets = index == null ? null : file.readOffsetIndex(chunk.getValue());
            NavigableMap<Long, Integer> numbers = new TreeMap<>();
            for (int page = 0; offsets != null && page < offsets.getPageCount(); page++) {
                numbers.put(offsets.getFirstRowIndex(page), page);
            }
            if (index != null && numbers.size() > 1 && isSound(numbers, index)) {
                columns.put(chunk.getKey(), new Pages(chunk.getValue().getPrimitiveType(), index, numbers));
                ends.addAll(numbers.keySet());
            }
        }
    }

    /**
     * Whether the index's pages are in order and lie within the row group. An index has no checksum, so one that fails this is not used.
     */
    private boolean isSound(NavigableMap<Long, Integer> numbers, ColumnIndex index) {
        return numbers.firstKey() == 0
                && numbers.lastKey() < rows
                && List.copyOf(numbers.values())
                        .equals(IntStream.range(0, index.getNullPages().size())
                                .boxed()
                                .toList());
    }

    boolean isEmpty() {
        return columns.isEmpty();
    }

    /** The first row after this one at which some column starts a page, or the group's end. */
    long endAfter(long row) {
        return requireNonNull(ends.higher(row));
    }

    /** The range of the page that holds a row, if the column has an index. */
    Optional<FieldRange> at(int column, long row) {
        Pages pages = columns.get(column);
        if (pages == null) {
            return Optional.empty();
        }
        Map.Entry<Long, Integer> start = requireNonNull(pages.numbers().floorEntry(row));
        int page = start.getValue();
        ColumnIndex index = pages.index();
        Statistics.Builder statistics = Statistics.getBuilderForReading(pages.type());
        if (index.getNullCounts() != null) {
            statistics.withNumNulls(index.getNullCounts().get(page));
        }
        if (!index.getNullPages().get(page)) {
            statistics
                    .withMin(bytesOf(index.getMinValues().get(page)))
                    .withMax(bytesOf(index.getMaxValues().get(page)));
        }
        long end = Objects.requireNonNullElse(pages.numbers().higherKey(row), rows);
        return Optional.of(ChunkRanges.of(statistics.build(), end - start.getKey(), pages.type(), calendars));
    }

    private static byte[] bytesOf(ByteBuffer bound) {
        return Binary.fromConstantByteBuffer(bound).getBytes();
    }
}
