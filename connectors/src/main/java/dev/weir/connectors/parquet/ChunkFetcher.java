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
 * Fetches the compressed pages of one row group's columns as stages ask for them, in few reads:
 *
 * <ol>
 *   <li>The first column brings with it those that were asked for in the group before.
 *   <li>Any other brings the rest of those that stages use.
 *   <li>One that only a reject needs brings all that are left.
 * </ol>
 *
 * <p>A nested column is otherwise never brought along, since stages may want only some of its members.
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

    /** @param previous that of the last group that was read, if there was one */
    ChunkFetcher(ParquetFileReader file, int group, TypedFormat.Scan scan, @Nullable ChunkFetcher previous) {
        this.file = file;
        this.group = group;
        this.type = file.getFileMetaData().getSchema();
        this.scan = scan;
        this.askedBefore = previous == null ? new BitSet() : (BitSet) previous.asked.clone();
        this.pages = new PageReadStore[type.getFieldCount()];
    }

    /** Each column's pages can be read only once. */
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
