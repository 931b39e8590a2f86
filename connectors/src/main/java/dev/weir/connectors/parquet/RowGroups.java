package dev.weir.connectors.parquet;

import dev.weir.connectors.typed.Unsupported;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;

/** Shares a file's row groups among its splits. */
final class RowGroups {
    private RowGroups() {}

    /**
     * Returns the numbers of one split's row groups. A group is placed where its middle row would be if all rows had the same size, so
     * exactly one split has it. The library would instead trust the footer's offsets and sizes, and silently drop a group that they put
     * past the file's end.
     *
     * @param length the file's length
     */
    static List<Integer> within(ParquetMetadata footer, long start, long end, long length) throws IOException {
        List<BlockMetaData> groups = footer.getBlocks();
        double rows = groups.stream().mapToDouble(BlockMetaData::getRowCount).sum();
        List<Integer> within = new ArrayList<>();
        double before = 0;
        for (int i = 0; i < groups.size(); i++) {
            long count = groups.get(i).getRowCount();
            long middle = Math.max(0, Math.min(length - 1, (long) ((before + count / 2.0) / rows * length)));
            before += count;
            if (middle >= start && middle < end) {
                check(groups.get(i), footer.getFileMetaData().getSchema());
                if (count > 0) {
                    within.add(i);
                }
            }
        }
        return within;
    }

    /** Checks that a group's row count agrees with its columns' value counts. A footer has no checksum, and the library trusts it. */
    private static void check(BlockMetaData group, MessageType type) throws IOException {
        if (group.getPath() != null && !group.getPath().isEmpty()) {
            throw new Unsupported("it is a summary of other files, such as " + group.getPath() + ". Read those");
        }
        for (ColumnChunkMetaData chunk : group.getColumns()) {
            if (!chunk.isEncrypted()
                    && chunk.getValueCount() != group.getRowCount()
                    && (chunk.getValueCount() < group.getRowCount()
                            || type.getMaxRepetitionLevel(chunk.getPath().toArray()) == 0)) {
                throw new IOException("a group of " + group.getRowCount() + " rows has " + chunk.getValueCount()
                        + " values of " + chunk.getPath().toDotString());
            }
        }
    }
}
