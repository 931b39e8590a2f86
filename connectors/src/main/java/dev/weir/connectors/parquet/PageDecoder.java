package dev.weir.connectors.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.values.batch.FlatVector;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.values.ValuesReader;
import org.jspecify.annotations.Nullable;

/** One decompressed page of a column that is not repeated, and lies in no list or map. Its rows are read or skipped in their order. */
final class PageDecoder {
    private static final int LEVELS_AT_ONCE = 2048;

    private final ColumnDescriptor column;
    private final int size;
    private final Encoding encoding;
    private final byte[] bytes;

    /** Where the values start, after the levels. */
    private int start;

    /** A mark for each row, or null if the page has no nulls. */
    private byte @Nullable [] nulls;

    private int row;

    // These decoders are created when a value is first needed, since a page of nulls may have no bytes for them.
    private @Nullable Values values;
    private @Nullable RunLengthDecoder ids;

    /** The values of a page that does not use the dictionary. */
    interface Values {
        void read(RawValues out, int from, int to) throws IOException;

        void skip(int count) throws IOException;
    }

    @SuppressWarnings("deprecation") // The alternatives that are not deprecated copy the page's bytes.
    PageDecoder(ColumnDescriptor column, DataPage page) throws IOException {
        this.column = column;
        this.size = page.getValueCount();
        boolean isOptional = column.getMaxDefinitionLevel() > 0;
        int levelBits = Integer.SIZE - Integer.numberOfLeadingZeros(column.getMaxDefinitionLevel());
        if (page instanceof DataPageV2 second) {
            encoding = second.getDataEncoding();
            bytes = second.getData().toByteArray();
            if (isOptional) {
                byte[] levels = second.getDefinitionLevels().toByteArray();
                readLevels(new RunLengthDecoder(levels, 0, levels.length, levelBits));
            }
            return;
        }
        DataPageV1 first = (DataPageV1) page;
        encoding = first.getValueEncoding();
        bytes = first.getBytes().toByteArray();
        if (isOptional && first.getDlEncoding() == Encoding.RLE) {
            long end = bytes.length < Integer.BYTES
                    ? Long.MAX_VALUE
                    : Integer.BYTES + Integer.toUnsignedLong(LittleEndian.getInt(bytes, 0));
            if (end > bytes.length) {
                throw cutShort();
            }
            start = (int) end;
            readLevels(new RunLengthDecoder(bytes, Integer.BYTES, start, levelBits));
        } else if (isOptional) {
            readOldLevels(first.getDlEncoding().getValuesReader(column, ValuesType.DEFINITION_LEVEL));
        }
    }

    static IOException cutShort() {
        return new IOException("a page ends before its last value");
    }

    private void readLevels(RunLengthDecoder decoder) throws IOException {
        int present = column.getMaxDefinitionLevel();
        if (decoder.repeats(present, size)) {
            return;
        }
        byte[] marks = new byte[size];
        int[] levels = new int[Math.min(size, LEVELS_AT_ONCE)];
        for (int from = 0; from < size; from += levels.length) {
            int count = Math.min(levels.length, size - from);
            decoder.read(levels, 0, count);
            for (int i = 0; i < count; i++) {
                marks[from + i] = levels[i] < present ? FlatVector.NULL : 0;
            }
        }
        nulls = marks;
    }

    private void readOldLevels(ValuesReader levels) throws IOException {
        ByteBufferInputStream in = ByteBufferInputStream.wrap(ByteBuffer.wrap(bytes));
        levels.initFromPage(size, in);
        start = (int) in.position();
        byte[] marks = new byte[size];
        for (int i = 0; i < size; i++) {
            marks[i] = levels.readInteger() < column.getMaxDefinitionLevel() ? FlatVector.NULL : 0;
        }
        nulls = marks;
    }

    boolean usesDictionary() {
        return encoding.usesDictionary();
    }

    /** Moves past the given number of rows, and returns how many of them are not null. The caller must then read or skip those values. */
    int advance(int rows) {
        int present = rows;
        for (int i = row; nulls != null && i < row + rows; i++) {
            present -= nulls[i];
        }
        row += rows;
        return present;
    }

    /** Copies the null marks of the {@code rows} rows just passed by {@link #advance}. Call it only if one of those rows was null. */
    void copyNulls(int rows, byte[] out, int at) {
        System.arraycopy(requireNonNull(nulls), row - rows, out, at, rows);
    }

    void skip(int rows) throws IOException {
        int present = advance(rows);
        if (present > 0 && usesDictionary()) {
            ids().skip(present);
        } else if (present > 0) {
            values().skip(present);
        }
    }

    RunLengthDecoder ids() throws IOException {
        if (ids == null) {
            if (start >= bytes.length) {
                throw cutShort();
            }
            ids = new RunLengthDecoder(bytes, start + 1, bytes.length, bytes[start]);
        }
        return ids;
    }

    Values values() throws IOException {
        if (values == null && encoding == Encoding.PLAIN) {
            values = new PlainDecoder(column.getPrimitiveType(), bytes, start);
        } else if (values == null) {
            ValuesReader reader = encoding.getValuesReader(column, ValuesType.VALUES);
            reader.initFromPage(size, ByteBufferInputStream.wrap(ByteBuffer.wrap(bytes, start, bytes.length - start)));
            values = new LibraryDecoder(column.getPrimitiveType().getPrimitiveTypeName(), reader);
        }
        return values;
    }
}
