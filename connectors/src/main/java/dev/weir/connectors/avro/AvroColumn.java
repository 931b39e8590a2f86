package dev.weir.connectors.avro;

import dev.weir.api.BadRecordException;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.codec.Bytes;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.codec.ColumnEncoder;
import dev.weir.values.codec.Gathered;
import dev.weir.values.codec.RecordChunk;
import dev.weir.values.codec.RowByRowColumn;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/**
 * Writes a column of longs or strings straight into the records' bytes, as {@link AvroEncoding} would.
 *
 * @param decimalFactor the power of ten that raises a decimal column's numbers to its scale, or 0 for any other column
 */
@SuppressWarnings("ArrayRecordComponent")
record AvroColumn(FlatVector values, int[] rows, long decimalFactor) implements ColumnEncoder {
    private static final int SECOND_BRANCH = 2;

    /** Returns an encoder for the selected rows of any column. A value that cannot be written is noted in {@code errors}. */
    static ColumnEncoder of(Vector column, Selection selection, Field field, RowErrors errors) {
        Gathered gathered = Gathered.of(column, selection);
        Type type = field.type();
        if (gathered.values() instanceof TextVector texts && type.is(Type.Kind.STRING)) {
            return new AvroColumn(texts, gathered.rows(), 0);
        } else if (column instanceof LongVector longs
                && type.is(Type.Kind.DECIMAL)
                && Stored.fitsAsLongs(longs, selection, type)) {
            return new AvroColumn(longs, selection.rows(), Stored.factor(longs, type));
        } else if (gathered.values() instanceof LongVector longs
                && isStoredAsIs(longs, gathered.rows(), selection.count(), type)) {
            return new AvroColumn(longs, gathered.rows(), 0);
        }
        Appender appender = new Appender();
        Encoder encoder = EncoderFactory.get().directBinaryEncoder(appender, null);
        return new RowByRowColumn((record, out) -> {
            int row = selection.rows()[record];
            appender.out = out;
            try {
                AvroEncoding.write(column.value(row), type, encoder);
            } catch (BadRecordException e) {
                errors.note(row, Stored.unwritable(e, field, "Avro"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static boolean isStoredAsIs(LongVector longs, int[] rows, int count, Type type) {
        boolean isWhole = longs.kind() == LongVector.Kind.NUMBER && longs.scale() == 0;
        return switch (type.kind()) {
            case LONG -> isWhole;
            case INT -> isWhole && areInts(longs.values(), rows, count);
            case DATE -> longs.kind() == LongVector.Kind.DATE && areInts(longs.values(), rows, count);
            case TIMESTAMP -> longs.kind() == LongVector.Kind.TIMESTAMP && type.scale() == 6;
            case TIMESTAMPTZ -> longs.kind() == LongVector.Kind.TIMESTAMPTZ && type.scale() == 6;
            default -> false;
        };
    }

    private static boolean areInts(long[] values, int[] rows, int count) {
        long lost = 0;
        for (int i = 0; i < count; i++) {
            lost |= values[rows[i]] ^ (int) values[rows[i]];
        }
        return lost == 0;
    }

    private static final class Appender extends OutputStream {
        ByteWriter out = new ByteWriter();

        @Override
        public void write(int value) {
            out.writeByte(value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            out.write(bytes, offset, length);
        }
    }

    @Override
    public int leastRoom() {
        return 2 * Long.BYTES;
    }

    @Override
    public int addRoom(int first, int count, int[] room) {
        if (values instanceof TextVector texts) {
            Gathered.addLengths(texts, rows, 1, first, count, room);
        }
        return count;
    }

    @Override
    public void write(int first, RecordChunk into) {
        byte[] out = into.array();
        int[] ends = into.ends();
        byte[] nulls = values.nulls();
        for (int i = 0, count = into.size(); i < count; i++) {
            int row = rows[first + i];
            boolean isNull = nulls != null && nulls[row] != 0;
            out[ends[i]] = (byte) (isNull ? 0 : SECOND_BRANCH);
            ends[i] = isNull ? ends[i] + 1 : put(row, out, ends[i] + 1);
        }
    }

    private int put(int row, byte[] out, int at) {
        if (values instanceof TextVector texts) {
            int length = texts.lengths()[row];
            int start = Bytes.putCount(out, at, Bytes.folded(length));
            System.arraycopy(texts.arrays()[row], texts.starts()[row], out, start, length);
            return start + length;
        }
        long value = ((LongVector) values).values()[row];
        if (decimalFactor == 0) {
            return Bytes.putCount(out, at, Bytes.folded(value));
        }
        long digits = value * decimalFactor;
        int length = (72 - Long.numberOfLeadingZeros(digits < 0 ? ~digits : digits)) / Byte.SIZE;
        out[at] = (byte) Bytes.folded(length);
        return Bytes.putFixed(out, at + 1, digits, length);
    }
}
