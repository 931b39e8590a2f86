package dev.weir.connectors.avro;

import dev.weir.api.codec.Bytes;
import dev.weir.api.schema.Type;
import dev.weir.connectors.typed.Calendars;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.VectorBuilder;
import java.io.IOException;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Skips or decodes one field of each record. Common types are read straight from the bytes. Other types, and values that are unusually long
 * or malformed, are left to the Avro library.
 */
final class AvroCell {
    /** The spare bytes that an array must have after its last record, because values are read eight bytes at a time. */
    static final int ROOM = 2 * Long.BYTES;

    private static final long FIRST_GREGORIAN_DAY = Calendars.FIRST_GREGORIAN_DAY.toEpochDay();
    private static final int NO_TAG = Integer.MIN_VALUE;

    private final Schema schema;
    private final Calendars calendars;

    /**
     * For a union of null and one other type, the first byte of a null; {@code valueTag} is the first byte of any other value. Both are
     * {@link #NO_TAG} if the field is not such a union.
     */
    private final int nullTag;

    private final int valueTag;
    private final Form form;
    private final boolean hasLength;
    private final int scale;
    private final GenericDatumReader<Object> generic = AvroDecoding.reader();
    private @Nullable BinaryDecoder decoder;

    private enum Form {
        INT,
        LONG,
        DATE,
        DOUBLE,
        TEXT,
        DECIMAL,
        OTHER
    }

    AvroCell(Schema schema, Calendars calendars) {
        this.schema = schema;
        this.calendars = calendars;
        Integer nullIndex = schema.isUnion() && schema.getTypes().size() == 2 ? schema.getIndexNamed("null") : null;
        this.nullTag = nullIndex == null ? NO_TAG : 2 * nullIndex;
        this.valueTag = nullIndex == null ? NO_TAG : 2 - nullTag;
        Schema own = nullIndex == null ? schema : schema.getTypes().get(1 - nullIndex);
        Type type = AvroDecoding.type(own, Set.of());
        this.scale = type.scale();
        this.form = own.isUnion()
                ? Form.OTHER
                : switch (type.kind()) {
                    case INT -> Form.INT;
                    case LONG -> Form.LONG;
                    case DATE -> Form.DATE;
                    case DOUBLE -> Form.DOUBLE;
                    case STRING -> own.getType() == Schema.Type.STRING ? Form.TEXT : Form.OTHER;
                    case DECIMAL ->
                        own.getType() == Schema.Type.BYTES && scale >= 0 && scale <= LongVector.MAX_SCALE
                                ? Form.DECIMAL
                                : Form.OTHER;
                    default -> Form.OTHER;
                };
        this.hasLength = form == Form.TEXT || form == Form.DECIMAL;
        generic.setSchema(schema);
    }

    /** Returns the position after the value at {@code start}. It is past the end of the block if the value is truncated. */
    int skip(byte[] bytes, int start, int end) throws IOException {
        int at = nullTag == NO_TAG ? start : start + 1;
        if (bytes[start] == nullTag) {
            return at;
        } else if (form == Form.OTHER || (nullTag != NO_TAG && bytes[start] != valueTag)) {
            return skipWithLibrary(bytes, start, end);
        } else if (form == Form.DOUBLE) {
            return at + Double.BYTES;
        }
        long word = Bytes.word(bytes, at);
        int length = Bytes.countLength(word);
        if (length > Long.BYTES) {
            return skipWithLibrary(bytes, start, end);
        } else if (!hasLength) {
            return at + length;
        }
        long size = Bytes.unfolded(Bytes.count(word, length));
        return size < 0 || size > end - at ? Integer.MAX_VALUE : at + length + (int) size;
    }

    private int skipWithLibrary(byte[] bytes, int start, int end) throws IOException {
        decoder = DecoderFactory.get().binaryDecoder(bytes, start, end - start, decoder);
        GenericDatumReader.skip(schema, decoder);
        return end - decoder.inputStream().available();
    }

    /** Decodes a value that {@link #skip} has already checked. A string may point into {@code bytes} instead of being copied. */
    void read(byte[] bytes, int start, VectorBuilder into, int row) throws IOException {
        if (bytes[start] == nullTag) {
            into.setNull(row);
        } else if (form == Form.OTHER
                || (nullTag != NO_TAG && bytes[start] != valueTag)
                || !readUsual(bytes, nullTag == NO_TAG ? start : start + 1, into, row)) {
            decoder = DecoderFactory.get().binaryDecoder(bytes, start, bytes.length - start, decoder);
            into.set(row, AvroDecoding.value(generic.read(null, decoder), schema, calendars));
        }
    }

    /** Reads a value straight from its bytes. Returns false, and sets nothing, if the Avro library must decode the value. */
    private boolean readUsual(byte[] bytes, int at, VectorBuilder into, int row) {
        long word = Bytes.word(bytes, at);
        if (form == Form.DOUBLE) {
            into.setDouble(row, Double.longBitsToDouble(word));
            return true;
        }
        int length = Bytes.countLength(word);
        long number = Bytes.unfolded(Bytes.count(word, length));
        if (length > Long.BYTES || (form != Form.LONG && number != (int) number)) {
            return false;
        } else if (form == Form.TEXT) {
            Stored.requireUtf8(bytes, at + length, (int) number);
            into.setText(row, bytes, at + length, (int) number);
        } else if (form == Form.DECIMAL && number > 0 && number < Long.BYTES) {
            into.setNumber(
                    row, Long.reverseBytes(Bytes.word(bytes, at + length)) >> (Long.SIZE - Byte.SIZE * number), scale);
        } else if (form == Form.DATE && number >= FIRST_GREGORIAN_DAY) {
            into.setLong(row, LongVector.Kind.DATE, number);
        } else if (form == Form.INT || form == Form.LONG) {
            into.setNumber(row, number, 0);
        } else {
            return false;
        }
        return true;
    }
}
