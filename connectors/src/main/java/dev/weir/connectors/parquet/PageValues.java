package dev.weir.connectors.parquet;

import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.jspecify.annotations.Nullable;

/** Collects the values of one column chunk, a page at a time. Nulls are not among them. */
abstract sealed class PageValues permits NumberValues, ByteValues, WideDecimals {
    /** How many values the current page has. */
    int count;

    /** About how much memory the current page's values take in the plain encoding. */
    abstract long bytes();

    /** Encodes the current page's values, notes their bounds, and starts the next page. */
    abstract Encoding flush(PageBuffer out, Statistics<?> statistics);

    /** Ends the column chunk, and returns its dictionary page, or null if no page used a dictionary. */
    abstract @Nullable DictionaryPage endChunk();
}
