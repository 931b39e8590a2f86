package dev.weir.values.codec;

import static java.util.Objects.requireNonNull;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Shape;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.Origins;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.JavaValues;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes and reads an event's metadata and some of its slots. The writer and the reader agree on the slots, so no schema is written. */
public final class RowCodec {
    private final int[] slots;
    private final EventMetadata usual;

    /** @param usual the metadata that most events have, which then takes one byte */
    public RowCodec(BitSet slots, EventMetadata usual) {
        this.slots = slots.stream().toArray();
        this.usual = usual;
    }

    public void write(Event event, ByteWriter out) {
        write(event.getMetadata(), out);
        for (int slot : slots) {
            ValueCodec.write(event.slot(slot), out);
        }
    }

    /** Writes one row of a batch, with the same bytes as for the equivalent event. */
    public void write(Batch batch, int row, ByteWriter out) {
        write(batch.origins().metadata(row), out);
        for (int slot : slots) {
            ValueCodec.write(batch.column(slot), row, out);
        }
    }

    /** Returns the column encoders with which a {@link RecordEncoder} writes all the records of a batch in this codec's format. */
    public List<ColumnEncoder> columns(Batch batch) {
        Origins origins = batch.origins();
        Selection rows = batch.selection();
        List<ColumnEncoder> columns = new ArrayList<>();
        columns.add(
                origins.each() == null && isUsual(origins.usual())
                        ? new UsualMetadata()
                        : new RowByRowColumn((record, out) -> write(origins.metadata(rows.rows()[record]), out)));
        for (int slot : slots) {
            columns.add(ValueCodec.column(batch.column(slot), rows));
        }
        return columns;
    }

    private record UsualMetadata() implements ColumnEncoder {
        @Override
        public int leastRoom() {
            return 1;
        }

        @Override
        public void write(int first, RecordChunk into) {
            byte[] out = into.array();
            int[] ends = into.ends();
            for (int i = 0, count = into.size(); i < count; i++) {
                out[ends[i]++] = ValueCodec.NULL;
            }
        }
    }

    /** Returns an encoder that writes single rows of the batch. Creating it decodes the columns that this codec writes. */
    public Encoder encoder(Batch batch) {
        return new Encoder(batch);
    }

    /** Writes rows of one batch, whose columns it has looked up once. */
    public final class Encoder {
        private final Origins origins;
        private final Vector[] columns = new Vector[slots.length];

        private Encoder(Batch batch) {
            origins = batch.origins();
            Arrays.setAll(columns, i -> batch.column(slots[i]));
        }

        public void write(int row, ByteWriter out) {
            RowCodec.this.write(origins.metadata(row), out);
            for (Vector column : columns) {
                ValueCodec.write(column, row, out);
            }
        }
    }

    private void write(EventMetadata metadata, ByteWriter out) {
        if (isUsual(metadata)) {
            out.writeByte(ValueCodec.NULL);
        } else {
            ValueCodec.write(
                    JavaValues.fromJava(List.of(
                            metadata.eventType(), metadata.timeReceived(), new TreeMap<>(metadata.attributes()))),
                    out);
        }
    }

    @SuppressWarnings("ReferenceEquality") // Nearly every event shares the one instance.
    private boolean isUsual(EventMetadata metadata) {
        return metadata == usual || metadata.equals(usual);
    }

    /** Reads an event. The slots that this codec does not write are null. */
    public Event read(ByteReader in, Shape shape) {
        EventMetadata metadata = readMetadata(in);
        @Nullable Object[] contents = new Object[shape.size()];
        for (int slot : slots) {
            contents[slot] = ValueCodec.read(in);
        }
        return new Event(shape, contents, metadata);
    }

    /** Moves from the start of a row to its first slot, which {@link ValueCodec} reads. */
    public static void skipMetadata(ByteReader row) {
        ValueCodec.read(row);
    }

    private EventMetadata readMetadata(ByteReader in) {
        if (in.array()[in.position()] == ValueCodec.NULL) {
            in.skip(1);
            return usual;
        }
        List<?> parts = (List<?>) requireNonNull(ValueCodec.read(in));
        return new EventMetadata(parts.get(0).toString(), (Instant) parts.get(1), attributes(parts.get(2)));
    }

    /**
     * Reads the rows that start at some positions of an array. It changes the positions. The batch shares the array, which must never
     * change.
     */
    public Batch read(Shape shape, byte[] bytes, int[] positions, int count) {
        EventMetadata[] each = readMetadata(bytes, positions, count);
        @Nullable Vector[] columns = new Vector[shape.size()];
        for (int slot : slots) {
            columns[slot] = ValueCodec.read(bytes, positions, count);
        }
        return new Batch(shape, count, columns, new Origins("", 0, null, usual, each));
    }

    /**
     * Reads the rows that start at some positions in a chunk. It changes the positions, and copies the bytes so that the chunk can be
     * reused.
     */
    public Batch read(Shape shape, RecordChunk chunk, int[] positions, int count) {
        return read(shape, Arrays.copyOf(chunk.array(), chunk.byteCount() + Long.BYTES), positions, count);
    }

    /** Reads each row's metadata and advances its position. Returns null if every row has the usual metadata. */
    private EventMetadata @Nullable [] readMetadata(byte[] bytes, int[] positions, int count) {
        int plain = 0;
        for (; plain < count && bytes[positions[plain]] == ValueCodec.NULL; plain++) {
            positions[plain]++;
        }
        if (plain == count) {
            return null;
        }
        EventMetadata[] each = new EventMetadata[count];
        Arrays.fill(each, usual);
        ByteReader in = new ByteReader();
        for (int row = plain; row < count; row++) {
            each[row] = readMetadata(in.reset(bytes, positions[row], bytes.length));
            positions[row] = in.position();
        }
        return each;
    }

    /** Collects rows that this codec wrote into batches of a shape. */
    public Decoder decoder(Shape shape, int mostRows) {
        return new Decoder(shape, mostRows);
    }

    /** Copies the bytes of each row as it is added, and decodes them all when their batch is taken. */
    public final class Decoder {
        private final Shape shape;
        private final ByteReader noKey = new ByteReader();
        private final RecordChunk rows;

        private Decoder(Shape shape, int mostRows) {
            this.shape = shape;
            this.rows = new RecordChunk(mostRows, Batch.MOST_BYTES);
        }

        /** Adds a row, which consists of all the reader's unread bytes, and returns whether the batch is full. */
        public boolean add(ByteReader row) {
            rows.add(noKey, row);
            return rows.isFull();
        }

        /** The rows that have been added since the last call, of which there may be none. */
        public Batch take() {
            Batch batch = read(shape, rows, rows.valuePositions(), rows.size());
            rows.clear();
            return batch;
        }
    }

    @SuppressWarnings("unchecked")
    private static Map<String, Object> attributes(Object value) {
        return requireNonNull(JavaValues.toJava(value, Map.class));
    }

    /** Returns a codec that writes every slot of the schema. */
    public static RowCodec ofAll(Schema schema, EventMetadata usual) {
        BitSet all = new BitSet();
        all.set(0, schema.size());
        return new RowCodec(all, usual);
    }
}
