package dev.weir.connectors.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Collects the values of a boolean, integer or floating-point column. Each is held as a long, and a floating-point one as its bits. */
final class NumberValues extends PageValues {
    private final PrimitiveTypeName type;
    private final int width;
    private long[] values = {};
    private IdTable dictionary = new IdTable();
    private DictionaryChoice choice;

    NumberValues(PrimitiveTypeName type, int dictionaryBytes) {
        this.type = type;
        this.width = type == PrimitiveTypeName.INT64 || type == PrimitiveTypeName.DOUBLE ? Long.BYTES : Integer.BYTES;
        this.choice = new DictionaryChoice(dictionaryBytes);
    }

    private long[] reserve(int more) {
        if (count + more > values.length) {
            values = Arrays.copyOf(values, Math.max(count + more, values.length * 3 / 2));
        }
        return values;
    }

    void add(long value) {
        reserve(1)[count++] = value;
    }

    /** Adds the values of the first {@code more} listed rows, each multiplied by {@code factor}. */
    void add(long[] from, int[] rows, int more, long factor) {
        long[] to = reserve(more);
        int first = count;
        for (int i = 0; i < more; i++) {
            to[first + i] = from[rows[i]] * factor;
        }
        count += more;
    }

    void add(double[] from, int[] rows, int more) {
        long[] to = reserve(more);
        int first = count;
        for (int i = 0; i < more; i++) {
            to[first + i] = Double.doubleToLongBits(from[rows[i]]);
        }
        count += more;
    }

    @Override
    long bytes() {
        return (long) Long.BYTES * count;
    }

    @Override
    Encoding flush(PageBuffer out, Statistics<?> statistics) {
        int size = count;
        count = 0;
        long[] bounds = bounds(values, size);
        noteBounds(size, bounds, statistics);
        if (type != PrimitiveTypeName.BOOLEAN && choice.isInUse()) {
            long range = bounds[1] - bounds[0];
            int[] ids = range >= 0 && range < size
                    ? idsInRange(size, bounds[0], (int) range)
                    : idsOf(values, size, dictionary);
            if (choice.write(ids, size, dictionary.size(), dictionary.size() * width, (long) size * width, out)) {
                return DictionaryChoice.ENCODING;
            }
        }
        writePlain(values, size, out);
        return Encoding.PLAIN;
    }

    private static int[] idsOf(long[] values, int size, IdTable dictionary) {
        int[] ids = new int[size];
        for (int i = 0; i < size; i++) {
            ids[i] = dictionary.idOf(values[i]);
        }
        return ids;
    }

    /**
     * Returns the dictionary ids of values in a narrow range. Each distinct value is looked up once, and cached by its distance from the
     * least.
     */
    private int[] idsInRange(int size, long least, int range) {
        int[] ids = new int[size];
        int[] known = new int[range + 1];
        long[] from = values;
        for (int i = 0; i < size; i++) {
            int distance = (int) (from[i] - least);
            if (known[distance] == 0) {
                known[distance] = 1 + dictionary.idOf(from[i]);
            }
            ids[i] = known[distance] - 1;
        }
        return ids;
    }

    private void noteBounds(int size, long[] bounds, Statistics<?> statistics) {
        // The library has the rules for NaN and for the two zeros.
        if (type == PrimitiveTypeName.DOUBLE) {
            for (int i = 0; i < size; i++) {
                statistics.updateStats(Double.longBitsToDouble(values[i]));
            }
        } else if (type == PrimitiveTypeName.FLOAT) {
            for (int i = 0; i < size; i++) {
                statistics.updateStats(Float.intBitsToFloat((int) values[i]));
            }
        } else if (size > 0) {
            for (long bound : bounds) {
                switch (type) {
                    case BOOLEAN -> statistics.updateStats(bound != 0);
                    case INT32 -> statistics.updateStats((int) bound);
                    default -> statistics.updateStats(bound);
                }
            }
        }
    }

    private static long[] bounds(long[] values, int size) {
        long least = Long.MAX_VALUE;
        long most = Long.MIN_VALUE;
        for (int i = 0; i < size; i++) {
            long value = values[i];
            least = value < least ? value : least;
            most = value > most ? value : most;
        }
        return new long[] {least, most};
    }

    private void writePlain(long[] from, int size, PageBuffer out) {
        int length = type == PrimitiveTypeName.BOOLEAN ? (size + 7) / 8 : Math.multiplyExact(size, width);
        byte[] bytes = out.reserve(length);
        int start = out.size;
        out.size += length;
        if (type == PrimitiveTypeName.BOOLEAN) {
            Arrays.fill(bytes, start, out.size, (byte) 0);
            for (int i = 0; i < size; i++) {
                bytes[start + i / 8] |= (byte) (from[i] << (i & 7));
            }
        } else if (width == Integer.BYTES) {
            for (int i = 0; i < size; i++) {
                LittleEndian.putInt(bytes, start + i * Integer.BYTES, (int) from[i]);
            }
        } else {
            ByteBuffer.wrap(bytes, start, length)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer()
                    .put(from, 0, size);
        }
    }

    @Override
    @Nullable
    DictionaryPage endChunk() {
        PageBuffer plain = new PageBuffer();
        writePlain(dictionary.keys(), choice.entries(), plain);
        DictionaryPage page = choice.entries() == 0 ? null : choice.page(plain);
        dictionary = new IdTable();
        choice = choice.next();
        return page;
    }
}
