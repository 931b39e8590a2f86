package dev.weir.etl.shuffle;

import dev.weir.api.codec.ByteReader;
import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.Stream;

/** The buckets of a total order, each a range of keys. */
public final class Ranges implements Serializable {
    /** One bucket for all keys. */
    public static final Ranges WHOLE = new Ranges(new byte[0][]);

    private static final long serialVersionUID = 1;

    private final byte[][] bounds;
    /** The first bytes of each bound, as a number. Comparing these nearly always decides which side of a bound a key is on. */
    private final long[] prefixes;

    /** @param bounds the first key of each bucket but the first */
    Ranges(byte[][] bounds) {
        this.bounds = bounds;
        this.prefixes = Stream.of(bounds)
                .mapToLong(bound -> prefixOf(bound, 0, bound.length))
                .toArray();
    }

    /**
     * Returns a key's first seven bytes as a number, padded with zeros. With seven bytes, the difference of two prefixes cannot overflow.
     */
    private static long prefixOf(byte[] bytes, int start, int length) {
        long prefix = 0;
        for (int i = 0; i < Long.BYTES - 1; i++) {
            prefix = prefix << Byte.SIZE | (i < length ? bytes[start + i] & 0xFF : 0);
        }
        return prefix;
    }

    public int count() {
        return bounds.length + 1;
    }

    public boolean isWhole() {
        return count() == 1;
    }

    public int bucketOf(ByteReader key) {
        long prefix = prefixOf(key.array(), key.position(), key.remaining());
        int low = countBelow(prefix);
        int high = low < prefixes.length && prefixes[low] == prefix ? countBelow(prefix + 1) : low;
        int end = key.position() + key.remaining();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (Arrays.compareUnsigned(key.array(), key.position(), end, bounds[middle], 0, bounds[middle].length)
                    < 0) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** Returns how many bounds have a lesser prefix. The binary search uses arithmetic, since the processor could not predict a branch. */
    private int countBelow(long prefix) {
        int low = 0;
        for (int left = prefixes.length; left > 0; left /= 2) {
            low += (left - left / 2) & (int) ((prefixes[low + left / 2] - prefix) >> 63);
        }
        return low;
    }
}
