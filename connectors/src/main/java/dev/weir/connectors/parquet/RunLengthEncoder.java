package dev.weir.connectors.parquet;

/** Writes what {@link RunLengthDecoder} reads. */
final class RunLengthEncoder {
    private static final int GROUP = 8;

    /** The most values in a bit-packed run, chosen so that the run's header takes one byte. */
    private static final int MOST_PACKED = 63 * GROUP;

    private RunLengthEncoder() {}

    /** Returns how many bits are needed for values up to {@code greatest}, which is at least 1. */
    static int widthOf(int greatest) {
        return Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(greatest));
    }

    static void write(int[] values, int count, int width, PageBuffer out) {
        for (int at = 0; at < count; ) {
            int end = at;
            if (startsRun(values, at, count)) {
                while (end < count && values[end] == values[at]) {
                    end++;
                }
                writeRun(values[at], end - at, width, out);
            } else {
                do {
                    end += GROUP;
                } while (end < count && end - at < MOST_PACKED && !startsRun(values, end, count));
                pack(values, at, Math.min(end, count), width, out);
            }
            at = end;
        }
    }

    /** Whether 16 equal values start here. A shorter run saves little, and is slower to read. */
    private static boolean startsRun(int[] values, int at, int count) {
        if (at + 2 * GROUP > count) {
            return false;
        }
        int first = values[at];
        int differences = (first ^ values[at + 1])
                | (first ^ values[at + 5])
                | (first ^ values[at + 10])
                | (first ^ values[at + 15]);
        for (int i = at + 2; differences == 0 && i < at + 2 * GROUP; i++) {
            differences = first ^ values[i];
        }
        return differences == 0;
    }

    static void writeRun(int value, int count, int width, PageBuffer out) {
        byte[] bytes = out.reserve(2 * Long.BYTES);
        long header = (long) count << 1;
        for (; header >= 0x80; header >>>= 7) {
            bytes[out.size++] = (byte) (header | 0x80);
        }
        bytes[out.size++] = (byte) header;
        LittleEndian.putInt(bytes, out.size, value);
        out.size += (width + 7) / 8;
    }

    /** Writes a bit-packed run, padding its last group of eight with zeros. */
    private static void pack(int[] values, int from, int to, int width, PageBuffer out) {
        int groups = (to - from + GROUP - 1) / GROUP;
        byte[] bytes = out.reserve(1 + (long) groups * width);
        bytes[out.size] = (byte) (groups << 1 | 1);
        int at = out.size + 1;
        out.size = at + groups * width;
        long pending = 0;
        int bits = 0;
        for (int i = from; i < to; i++) {
            pending |= (long) values[i] << bits;
            bits += width;
            if (bits >= Integer.SIZE) {
                LittleEndian.putInt(bytes, at, (int) pending);
                at += Integer.BYTES;
                pending >>>= Integer.SIZE;
                bits -= Integer.SIZE;
            }
        }
        for (; at < out.size; pending >>>= 8) {
            bytes[at++] = (byte) pending;
        }
    }
}
