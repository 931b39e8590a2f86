package dev.weir.connectors.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.connectors.typed.TypedFormat;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the compressed pages of one row group's columns as stages ask for them, and prefetches others to save reads. The first column is
 * fetched with those that were asked for in the previous group. Any other is fetched with the rest of the columns that stages use. A column
 * that only a rejected record needs is fetched with all that are left.
 *
 * <p>A nested column is prefetched only if it was asked for in the previous group, since stages may want only some of its members.
 */
final class ChunkFetcher {
    private final ParquetFileReader file;
    private final int group;
    private final MessageType type;
    private final TypedFormat.Scan scan;
    private final BitSet askedBefore;
    private final BitSet asked = new BitSet();
    private final BitSet fetched = new BitSet();
    private final @Nullable PageReadStore[] pages;

    /** @param previous the fetcher of the previous row group that was read, or null if there was none */
    ChunkFetcher(ParquetFileReader file, int group, TypedFormat.Scan scan, @Nullable ChunkFetcher previous) {
        this.file = file;
        this.group = group;
        this.type = file.getFileMetaData().getSchema();
        this.scan = scan;
        this.askedBefore = previous == null ? new BitSet() : (BitSet) previous.asked.clone();
        this.pages = new PageReadStore[type.getFieldCount()];
    }

    /** Returns a store with the column's pages, fetching them if necessary. Each column's pages can be read only once. */
    PageReadStore pagesOf(int column) throws IOException {
        asked.set(column);
        if (!fetched.get(column)) {
            BitSet wanted = new BitSet();
            companionsOf(column).stream()
                    .filter(other -> type.getType(other).isPrimitive() || askedBefore.get(other))
                    .forEach(wanted::set);
            wanted.andNot(fetched);
            wanted.set(column);
            PageReadStore store = fetch(wanted.stream().mapToObj(type::getType).toList());
            wanted.stream().forEach(each -> pages[each] = store);
            fetched.or(wanted);
        }
        return requireNonNull(pages[column]);
    }

    private BitSet companionsOf(int column) {
        if (!scan.used().get(column)) {
            return scan.needed();
        }
        return fetched.isEmpty() ? askedBefore : scan.used();
    }

    /** Reads the pages of some fields, which may have been cut down to some of their members, and verifies their checksums. */
    PageReadStore fetch(List<Type> fields) throws IOException {
        file.setRequestedSchema(new MessageType(type.getName(), fields));
        return file.readRowGroup(group);
    }
}
