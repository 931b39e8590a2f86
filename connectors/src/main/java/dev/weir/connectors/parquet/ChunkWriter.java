package dev.weir.connectors.parquet;

import java.io.IOException;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriteStore;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Cuts the levels and values of one leaf column into pages, which the library compresses and keeps until the row group ends. */
final class ChunkWriter {
    /** The row count at which a page ends, the same as the Parquet library's default. Readers skip whole pages, so they should be small. */
    private static final int PAGE_ROWS = 20_000;

    final Levels repetitions;
    final Levels definitions;
    final PageValues values;

    private final ColumnDescriptor column;
    private final int pageBytes;
    private int rows;

    ChunkWriter(ColumnDescriptor column, int pageBytes, int dictionaryBytes) {
        this.column = column;
        this.pageBytes = pageBytes;
        this.repetitions = new Levels(column.getMaxRepetitionLevel(), 0);
        this.definitions = new Levels(column.getMaxDefinitionLevel(), column.getMaxDefinitionLevel());
        PrimitiveTypeName type = column.getPrimitiveType().getPrimitiveTypeName();
        this.values = switch (type) {
            case BINARY -> new ByteValues(dictionaryBytes);
            case FIXED_LEN_BYTE_ARRAY -> new WideDecimals();
            default -> new NumberValues(type, dictionaryBytes);
        };
    }

    private long pendingBytes() {
        return values.bytes() + repetitions.bytes() + definitions.bytes();
    }

    /**
     * Records that {@code more} whole rows have been added, and writes the page if it is full. A page ends only between rows.
     *
     * @param page a scratch buffer that this method may overwrite
     * @return how many bytes the chunk has so far
     */
    long endRows(int more, PageWriteStore store, PageBuffer page) throws IOException {
        rows += more;
        if (rows >= PAGE_ROWS || pendingBytes() >= pageBytes) {
            writePage(store, page);
        }
        return pendingBytes() + store.getPageWriter(column).getMemSize();
    }

    private void writePage(PageWriteStore store, PageBuffer page) throws IOException {
        int count = definitions.count();
        Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
        statistics.incrementNumNulls(count - values.count);
        page.size = 0;
        repetitions.flush(page);
        definitions.flush(page);
        Encoding encoding = values.flush(page, statistics);
        store.getPageWriter(column)
                .writePage(page.asInput(), count, rows, statistics, Encoding.RLE, Encoding.RLE, encoding);
        rows = 0;
    }

    void endChunk(PageWriteStore store, PageBuffer page) throws IOException {
        if (rows > 0) {
            writePage(store, page);
        }
        DictionaryPage dictionary = values.endChunk();
        if (dictionary != null) {
            store.getPageWriter(column).writeDictionaryPage(dictionary);
        }
    }
}
