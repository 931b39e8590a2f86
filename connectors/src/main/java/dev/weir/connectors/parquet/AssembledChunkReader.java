package dev.weir.connectors.parquet;

import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.jspecify.annotations.Nullable;

/** Reads a nested column, whose values the library assembles one by one. */
final class AssembledChunkReader extends RecordMaterializer<@Nullable Object[]> implements ChunkReader {
    private final @Nullable Object[] value = new Object[1];
    private final GroupConverter root;
    private final RecordReader<@Nullable Object[]> records;
    private long position;

    /** @param assembly the library's record assembler for a schema that has only this column */
    AssembledChunkReader(Decoding decoding, MessageColumnIO assembly, PageReadStore pages) {
        this.root = Decoding.group(
                List.of(decoding.field(() -> value, 0)),
                () -> value[0] = decoding.repeated() ? new ArrayList<>() : null,
                () -> {});
        this.records = assembly.getRecordReader(pages, this);
    }

    @Override
    public Vector read(long first, int count) {
        VectorBuilder values = new VectorBuilder(count);
        for (; position < first + count; position++) {
            records.read();
            if (position >= first) {
                values.set((int) (position - first), value[0]);
            }
        }
        return values.build();
    }

    @Override
    public @Nullable Object[] getCurrentRecord() {
        return value;
    }

    @Override
    public GroupConverter getRootConverter() {
        return root;
    }
}
