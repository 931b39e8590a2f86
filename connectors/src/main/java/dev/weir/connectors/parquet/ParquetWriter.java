package dev.weir.connectors.parquet;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import dev.weir.connectors.write.RecordFormat;
import dev.weir.connectors.write.ValueSizes;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;

/** Writes one Parquet file, a column of a batch at a time. It encodes the pages, and the library does the rest. */
final class ParquetWriter implements RecordFormat.Writer {
    private static final int PAGE_BYTES = 256 << 10;

    private final Schema schema;
    private final MessageType type;
    private final ParquetFileWriter file;
    private final Codecs codecs;
    private final CompressionCodecFactory.BytesInputCompressor compressor;
    private final long groupBytes;
    private final List<ChunkWriter> chunks;
    private final List<Shredder> shredders = new ArrayList<>();
    private final PageBuffer page = new PageBuffer();
    private ColumnChunkPageWriteStore store;
    private long rows;

    /** Once a value could not be written, the columns are out of step and the file is never finished. */
    private boolean hasFailed;

    /** @param file a writer that has been started with the schema's {@link ParquetLayout} */
    ParquetWriter(ParquetFileWriter file, Schema schema, long memory, Codecs codecs, CompressionCodecName codec) {
        this.schema = schema;
        this.type = ParquetLayout.of(schema);
        this.file = file;
        this.codecs = codecs;
        this.compressor = codecs.getCompressor(codec);
        this.groupBytes = memory / 2;
        int leaves = type.getColumns().size();
        int pageBytes = (int) Math.max(8 << 10, Math.min(PAGE_BYTES, memory / 4 / leaves));
        // A dictionary takes several times its bytes in heap, which the row group's size does not count.
        int dictionaryBytes = (int) Math.max(2 << 10, Math.min(PAGE_BYTES, memory / 32 / leaves));
        this.chunks = type.getColumns().stream()
                .map(column -> new ChunkWriter(column, pageBytes, dictionaryBytes))
                .toList();
        Iterator<ChunkWriter> remaining = chunks.iterator();
        for (Field field : schema.fields()) {
            shredders.add(Shredder.of(field.type(), 0, remaining));
        }
        this.store = newStore();
    }

    private ColumnChunkPageWriteStore newStore() {
        return ColumnChunkPageWriteStore.builder()
                .withCompressorProvider(column -> compressor)
                .withSchema(type)
                .withAllocator(HeapByteBufferAllocator.getInstance())
                .withColumnIndexTruncateLength(ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH)
                .withPageWriteChecksumEnabled(true)
                .build();
    }

    @Override
    public void write(Batch batch, Rejects rejects) throws IOException {
        RowErrors errors = new RowErrors(batch);
        write(batch, batch.selection(), errors);
        errors.report(batch, rejects, (from, to) -> {});
    }

    /**
     * Writes the selected rows, halving the selection until it surely fits in memory. Rows may share a large value, which is copied for
     * each.
     */
    private void write(Batch batch, Selection selection, RowErrors errors) throws IOException {
        if (hasFailed || selection.isEmpty()) {
            return;
        }
        long size = ValueSizes.of(batch, schema.size(), selection);
        if (selection.count() > 1 && size > Math.min(Batch.MOST_BYTES, groupBytes / 4)) {
            int middle = selection.rows()[selection.count() / 2];
            write(batch, selection.between(0, middle), errors);
            write(batch, selection.between(middle, batch.size()), errors);
            return;
        }
        for (int slot = 0; slot < schema.size(); slot++) {
            writeColumn(slot, batch.column(slot), selection, errors);
        }
        hasFailed = !errors.isEmpty();
        if (!hasFailed) {
            endRows(selection.count());
        }
    }

    private void writeColumn(int slot, Vector column, Selection selection, RowErrors errors) {
        Shredder shredder = shredders.get(slot);
        if (shredder instanceof LeafShredder leaf && leaf.writeAll(column, selection)) {
            return;
        }
        for (int i = 0; i < selection.count(); i++) {
            int row = selection.rows()[i];
            try {
                Object content = column.content(row);
                if (content instanceof RawJson raw && !RawJson.isAbsent(raw)) {
                    Text json = raw.json();
                    shredder.writeJson(json.bytes(), json.offset(), json.offset() + json.length(), 0, 0);
                } else {
                    shredder.writeNullable(RawJson.resolve(content), 0, 0);
                }
            } catch (BadRecordException e) {
                errors.add(row, Stored.unwritable(e, schema.field(slot), "Parquet"));
                return;
            }
        }
    }

    private void endRows(int count) throws IOException {
        rows += count;
        long bytes = 0;
        for (ChunkWriter chunk : chunks) {
            bytes += chunk.endRows(count, store, page);
        }
        if (bytes >= groupBytes) {
            endGroup();
            store = newStore();
        }
    }

    private void endGroup() throws IOException {
        for (ChunkWriter chunk : chunks) {
            chunk.endChunk(store, page);
        }
        file.startBlock(rows);
        store.flushToFileWriter(file);
        file.endBlock();
        store.close();
        rows = 0;
    }

    @Override
    public void finish() throws IOException {
        if (!hasFailed) {
            if (rows > 0) {
                endGroup();
            }
            file.end(Map.of());
        }
        close();
    }

    @Override
    public void close() throws IOException {
        try (file) {
            codecs.release();
        }
    }

    @Override
    public long bytes() throws IOException {
        return file.getPos();
    }
}
