package dev.weir.connectors.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Decodes a column of single values in bulk. A page none of whose rows are asked for is not even decompressed. */
final class FlatChunkReader implements ChunkReader {
    private final ColumnDescriptor column;
    private final PrimitiveTypeName type;
    private final Primitive primitive;
    private final PageReader pages;

    private @Nullable DataPage page;
    private @Nullable PageDecoder decoder;

    /** The row after the current page's last. */
    private long pageEnd;

    /** The row that the current page's decoder has got to. */
    private long position;

    /** The chunk's dictionary, with one extra entry at the end that stands for null. It is null until a page needs it. */
    private @Nullable RawValues dictionary;

    /** The dictionary as a vector. It is null unless the values are stored as bytes and Weir can represent all of them. */
    private @Nullable Vector entries;

    /** The text dictionary without its null entry, used until a row is null. Stages are faster on a vector that has no nulls. */
    private @Nullable Vector entriesWithoutNull;

    private int[] scratchIds = {};

    FlatChunkReader(ColumnDescriptor column, Primitive primitive, PageReader pages) {
        this.column = column;
        this.type = column.getPrimitiveType().getPrimitiveTypeName();
        this.primitive = primitive;
        this.pages = pages;
    }

    /** How many rows there are from this one to the end of its page. */
    int rowsInPageFrom(long row) throws IOException {
        while (row >= pageEnd) {
            page = pages.readPage();
            if (page == null || page.getValueCount() < 0) {
                throw new IOException("a column ends before its last row");
            }
            decoder = null;
            position = pageEnd;
            pageEnd += page.getValueCount();
        }
        return (int) (pageEnd - row);
    }

    @Override
    public Vector read(long first, int count) throws IOException {
        int[] ids = scratchIds.length < count || RawValues.isSlice(type) ? new int[count] : scratchIds;
        scratchIds = RawValues.isSlice(type) ? scratchIds : ids;
        // This stays null for as long as all the rows can be returned as dictionary ids.
        RawValues values = null;
        byte[] nulls = null;
        int present = 0;
        for (int row = 0; row < count; ) {
            int rows = Math.min(count - row, rowsInPageFrom(first + row));
            PageDecoder current = decoderAt(first + row);
            int end = present + current.advance(rows);
            if (end - present < rows) {
                nulls = nulls == null ? new byte[count] : nulls;
                current.copyNulls(rows, nulls, row);
            }
            if (end > present && current.usesDictionary()) {
                current.ids().read(ids, present, end);
                requireBelow(dictionary().count - 1, ids, present, end);
                if (values != null) {
                    values.gather(dictionary(), ids, present, end);
                }
            } else if (end > present) {
                values = values == null ? gathered(ids, present, count) : values;
                current.values().read(values, present, end);
            }
            present = end;
            position += rows;
            row += rows;
        }
        if (values == null && entries != null) {
            return fromEntries(entries, ids, present, nulls, count);
        }
        values = values == null ? gathered(ids, present, count) : values;
        if (nulls != null) {
            values.spread(present, nulls);
        }
        return ParquetVectors.of(primitive, type, values, nulls);
    }

    private PageDecoder decoderAt(long row) throws IOException {
        if (decoder == null) {
            decoder = new PageDecoder(column, requireNonNull(page));
        }
        decoder.skip((int) (row - position));
        position = row;
        return decoder;
    }

    private static void requireBelow(int size, int[] ids, int from, int to) throws IOException {
        int signs = 0;
        for (int i = from; i < to; i++) {
            signs |= ids[i] | (size - 1 - ids[i]);
        }
        if (signs < 0) {
            throw new IOException("a page refers to an entry that its dictionary lacks");
        }
    }

    private RawValues gathered(int[] ids, int present, int count) throws IOException {
        RawValues values = new RawValues(type, count);
        if (present > 0) {
            values.gather(dictionary(), ids, 0, present);
        }
        return values;
    }

    private Vector fromEntries(Vector known, int[] ids, int present, byte @Nullable [] nulls, int count)
            throws IOException {
        int size = dictionary().count;
        if (nulls == null && entriesWithoutNull != null) {
            return new DictionaryVector(entriesWithoutNull, size - 1, ids);
        }
        entriesWithoutNull = null;
        for (int row = count - 1, next = present - 1; nulls != null && row > next; row--) {
            ids[row] = nulls[row] == 0 ? ids[next--] : size - 1;
        }
        // Expand a dictionary of numbers, since arithmetic is faster on a flat vector.
        return known instanceof LongVector ? known.take(ids, count) : new DictionaryVector(known, size, ids);
    }

    @SuppressWarnings("deprecation") // Old files have the old name for a plain dictionary.
    private RawValues dictionary() throws IOException {
        if (dictionary != null) {
            return dictionary;
        }
        DictionaryPage stored = pages.readDictionaryPage();
        if (stored == null
                || (stored.getEncoding() != Encoding.PLAIN && stored.getEncoding() != Encoding.PLAIN_DICTIONARY)) {
            throw new IOException("a column lacks the dictionary that its pages refer to");
        }
        int size = stored.getDictionarySize();
        RawValues values = new RawValues(type, size + 1);
        new PlainDecoder(column.getPrimitiveType(), stored.getBytes().toByteArray(), 0).read(values, 0, size);
        dictionary = values;
        if (RawValues.isSlice(type)) {
            byte[] nulls = new byte[size + 1];
            nulls[size] = FlatVector.NULL;
            try {
                entries = ParquetVectors.of(primitive, type, values, nulls);
                if (primitive.isText()) {
                    entriesWithoutNull = new TextVector(
                            Arrays.copyOf(values.arrays, size),
                            Arrays.copyOf(values.starts, size),
                            Arrays.copyOf(values.lengths, size),
                            null);
                }
            } catch (BadRecordException e) {
                // An entry cannot be converted, but it may be that no row uses it, so convert each batch's own values
                // instead.
                entries = null;
            }
        }
        return values;
    }
}
