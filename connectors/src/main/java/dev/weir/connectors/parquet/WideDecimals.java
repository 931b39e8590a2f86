package dev.weir.connectors.parquet;

import java.nio.ByteBuffer;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Collects the values of a wide decimal column. Each is an unscaled value in 16 big-endian bytes. */
final class WideDecimals extends PageValues {
    static final int BYTES = 16;

    private final PageBuffer plain = new PageBuffer();
    private long leastHigh;
    private long leastLow;
    private long mostHigh;
    private long mostLow;

    void add(long high, long low) {
        widenBounds(high, low);
        put(plain.reserve(BYTES), plain.size, high, low);
        plain.size += BYTES;
        count++;
    }

    /** Adds the values of the first {@code more} listed rows, each multiplied by {@code factor}. */
    void add(long[] from, int[] rows, int more, long factor) {
        byte[] bytes = plain.reserve((long) more * BYTES);
        int start = plain.size;
        long least = Long.MAX_VALUE;
        long most = Long.MIN_VALUE;
        for (int i = 0; i < more; i++) {
            long low = from[rows[i]] * factor;
            put(bytes, start + i * BYTES, low >> 63, low);
            least = low < least ? low : least;
            most = low > most ? low : most;
        }
        if (more > 0) {
            widenBounds(least >> 63, least);
            plain.size += more * BYTES;
            count += more;
            widenBounds(most >> 63, most);
        }
    }

    private static void put(byte[] bytes, int at, long high, long low) {
        LittleEndian.putLong(bytes, at, Long.reverseBytes(high));
        LittleEndian.putLong(bytes, at + Long.BYTES, Long.reverseBytes(low));
    }

    private void widenBounds(long high, long low) {
        if (count == 0 || high < leastHigh || (high == leastHigh && Long.compareUnsigned(low, leastLow) < 0)) {
            leastHigh = high;
            leastLow = low;
        }
        if (count == 0 || high > mostHigh || (high == mostHigh && Long.compareUnsigned(low, mostLow) > 0)) {
            mostHigh = high;
            mostLow = low;
        }
    }

    @Override
    long bytes() {
        return plain.size;
    }

    @Override
    Encoding flush(PageBuffer out, Statistics<?> statistics) {
        if (count > 0) {
            statistics.updateStats(binary(leastHigh, leastLow));
            statistics.updateStats(binary(mostHigh, mostLow));
        }
        out.add(plain.bytes, 0, plain.size);
        plain.size = 0;
        count = 0;
        return Encoding.PLAIN;
    }

    private static Binary binary(long high, long low) {
        return Binary.fromConstantByteArray(
                ByteBuffer.allocate(BYTES).putLong(high).putLong(low).array());
    }

    @Override
    @Nullable
    DictionaryPage endChunk() {
        return null;
    }
}
