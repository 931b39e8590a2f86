package dev.weir.connectors.avro;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.connectors.typed.Calendars;
import dev.weir.connectors.typed.TypedFormat;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Reads the blocks that start in one byte range of an Avro file. For each batch it first finds where every field starts, and it decodes a
 * column only when a stage asks for it.
 */
final class AvroReader implements TypedFormat.Reader {
    /** Blocks are loaded until there is a batch of records, or about this many bytes. */
    private static final int LOADED_BYTES = 512 << 10;

    private final AvroBlocks blocks;
    private final long start;
    private final long end;
    private final Schema schema;
    private final List<org.apache.avro.Schema> stored;
    private final AvroCell[] cells;

    /** For each needed column, where its value starts in each row. */
    private final int[][] starts;

    private final Deque<Block> loaded = new ArrayDeque<>();
    private byte[] bytes = {};
    private int position;

    /** How many records of the first loaded block have been scanned. */
    private long scanned;

    private int batchRows;
    private int rows;
    private long rowsBefore;

    private record Block(long records, int end) {}

    AvroReader(AvroInput input, long start, long end) throws IOException {
        this.start = start;
        this.end = end;
        this.blocks = new AvroBlocks(input);
        org.apache.avro.Schema written = blocks.getSchema();
        boolean isRecord = written.getType() == org.apache.avro.Schema.Type.RECORD;
        Type type = AvroDecoding.type(written, Set.of());
        this.schema = isRecord ? type.members() : Schema.of(new Field("value", type));
        this.stored = isRecord
                ? written.getFields().stream()
                        .map(org.apache.avro.Schema.Field::schema)
                        .toList()
                : List.of(written);
        this.cells = new AvroCell[stored.size()];
        this.starts = new int[stored.size()][];
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public void select(TypedFormat.Scan scan) throws IOException {
        batchRows = Math.max(
                1,
                Math.min(
                        scan.batchRows(),
                        Batch.MOST_BYTES
                                / Long.BYTES
                                / Math.max(1, scan.needed().cardinality())));
        Calendars calendars = Calendars.of(blocks::getMetaString);
        int[] unused = new int[batchRows];
        Arrays.setAll(cells, column -> new AvroCell(stored.get(column), calendars));
        Arrays.setAll(starts, column -> scan.needed().get(column) ? new int[batchRows] : unused);
        blocks.sync(start);
    }

    @Override
    public int next() throws IOException {
        rowsBefore += rows;
        if (loaded.isEmpty()) {
            load();
        }
        int first = position;
        for (rows = 0; rows < batchRows && !loaded.isEmpty() && position - first < LOADED_BYTES; rows++) {
            Block block = loaded.element();
            scanRecord(block.end());
            if (++scanned == block.records()) {
                if (position != block.end()) {
                    throw new IOException("a block has more bytes than its records");
                }
                loaded.remove();
                scanned = 0;
            }
        }
        return rows;
    }

    /** Loads the next blocks into a new array. The old array cannot be reused, because strings already read point into it. */
    private void load() throws IOException {
        ByteWriter all = new ByteWriter(Math.min(bytes.length, 2 * LOADED_BYTES));
        long records = 0;
        for (long last = 0;
                records + last <= batchRows && all.size() < LOADED_BYTES && blocks.hasNextBefore(end);
                records += last) {
            last = blocks.takeBlock(all);
            loaded.add(new Block(last, all.size()));
            last = Math.min(last, batchRows);
        }
        all.extend(AvroCell.ROOM);
        bytes = all.array();
        position = 0;
    }

    private void scanRecord(int blockEnd) throws IOException {
        int at = position;
        for (int column = 0; column < cells.length; column++) {
            starts[column][rows] = at;
            at = cells[column].skip(bytes, at, blockEnd);
            if (at > blockEnd) {
                throw new EOFException("a block ends before its last record");
            }
        }
        position = at;
    }

    @Override
    public Vector column(int column) throws IOException {
        VectorBuilder values = new VectorBuilder(rows);
        for (int row = 0; row < rows; row++) {
            cells[column].read(bytes, starts[column][row], values, row);
        }
        return values.build();
    }

    @Override
    public void close() throws IOException {
        blocks.close();
    }

    @Override
    public long position() {
        return rowsBefore;
    }

    @Override
    public Optional<String> metadata(String key) {
        return Optional.ofNullable(blocks.getMetaString(key));
    }

    @Override
    public Map<List<String>, Integer> fieldIds() {
        Map<List<String>, Integer> ids = new HashMap<>();
        AvroDecoding.collectIds(blocks.getSchema(), List.of(), Set.of(), ids);
        return ids;
    }
}
