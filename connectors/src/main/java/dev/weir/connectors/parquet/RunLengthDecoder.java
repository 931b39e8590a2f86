package dev.weir.connectors.parquet;

import java.io.IOException;
import java.util.Arrays;

/** Decodes Parquet's RLE/bit-packing hybrid encoding, which holds levels and dictionary ids. */
final class RunLengthDecoder {
    private final byte[] bytes;
    private final int end;
    private final int width;
    private final long mask;

    /** Where the next run starts. */
    private int position;

    private int leftInRun;
    private boolean isPacked;
    private int repeated;

    /** Where the next value of a packed run starts, in bits. */
    private long bit;

    /** @param width how many bits each value has */
    RunLengthDecoder(byte[] bytes, int start, int end, int width) throws IOException {
        if (width < 0 || width > Integer.SIZE) {
            throw new IOException("a page has values of " + width + " bits");
        }
        this.bytes = bytes;
        this.position = start;
        this.end = end;
        this.width = width;
        this.mask = (1L << width) - 1;
    }

    /** Whether the next {@code count} values are all in one run of {@code value}. It does not consume them. */
    boolean repeats(int value, int count) throws IOException {
        if (leftInRun == 0 && count > 0) {
            startRun();
        }
        return !isPacked && repeated == value && leftInRun >= count;
    }

    void read(int[] out, int from, int to) throws IOException {
        for (int at = from; at < to; ) {
            if (leftInRun == 0) {
                startRun();
            }
            int count = Math.min(leftInRun, to - at);
            if (isPacked) {
                unpack(out, at, at + count);
            } else {
                Arrays.fill(out, at, at + count, repeated);
            }
            leftInRun -= count;
            at += count;
        }
    }

    void skip(int count) throws IOException {
        for (int left = count; left > 0; ) {
            if (leftInRun == 0) {
                startRun();
            }
            int skipped = Math.min(leftInRun, left);
            bit += (long) skipped * width;
            leftInRun -= skipped;
            left -= skipped;
        }
    }

    private int nextByte() throws IOException {
        if (position >= end) {
            throw PageDecoder.cutShort();
        }
        return bytes[position++] & 0xFF;
    }

    private void startRun() throws IOException {
        long header = 0;
        for (int shift = 0, next = 0x80; next >= 0x80 && shift < Integer.SIZE; shift += 7) {
            next = nextByte();
            header |= (next & 0x7FL) << shift;
        }
        isPacked = (header & 1) == 1;
        long count = header >>> 1;
        if (isPacked) {
            // Some writers leave out the padding of their last run.
            long length = Math.min(count * width, end - position);
            count = width == 0 ? count * 8 : length * 8 / width;
            bit = position * 8L;
            position += (int) length;
        } else {
            repeated = 0;
            for (int shift = 0; shift < width; shift += 8) {
                repeated |= nextByte() << shift;
            }
        }
        leftInRun = (int) Math.min(count, Integer.MAX_VALUE);
    }

    private void unpack(int[] out, int from, int to) {
        int at = from;
        while (at < to && (bit & 7) != 0) {
            out[at++] = unpackOne();
        }
        // Eight values take a whole number of bytes. The fast loops load whole longs, so they stop short of the array's
        // end.
        int start = (int) (bit >>> 3);
        int groups = width == 0 ? 0 : Math.min((to - at) / 8, (bytes.length - start - Long.BYTES) / width);
        if (groups > 0) {
            if (width <= 8) {
                unpackNarrow(start, out, at, groups);
            } else {
                unpackWide(start, out, at, groups);
            }
            at += groups * 8;
            bit += 8L * groups * width;
        }
        while (at < to) {
            out[at++] = unpackOne();
        }
    }

    private int unpackOne() {
        long word = 0;
        for (int i = (int) ((bit + width + 7) >>> 3) - 1; i >= (int) (bit >>> 3); i--) {
            word = word << 8 | (bytes[i] & 0xFF);
        }
        int value = (int) (word >>> (bit & 7) & mask);
        bit += width;
        return value;
    }

    private void unpackNarrow(int start, int[] out, int from, int groups) {
        int bits = width;
        int low = (int) mask;
        for (int group = 0; group < groups; group++) {
            long word = LittleEndian.getLong(bytes, start + group * bits);
            int at = from + group * 8;
            out[at] = (int) word & low;
            out[at + 1] = (int) (word >>> bits) & low;
            out[at + 2] = (int) (word >>> (2 * bits)) & low;
            out[at + 3] = (int) (word >>> (3 * bits)) & low;
            out[at + 4] = (int) (word >>> (4 * bits)) & low;
            out[at + 5] = (int) (word >>> (5 * bits)) & low;
            out[at + 6] = (int) (word >>> (6 * bits)) & low;
            out[at + 7] = (int) (word >>> (7 * bits)) & low;
        }
    }

    /** Unpacks values of more than 8 bits. One load holds two values of up to 28 bits, wherever in a byte they start. */
    private void unpackWide(int start, int[] out, int from, int groups) {
        int bits = width;
        int low = (int) mask;
        int step = bits <= 28 ? 2 : 1;
        long offset = start * 8L;
        for (int at = from, to = from + groups * 8; at < to; at += step, offset += (long) step * bits) {
            long word = LittleEndian.getLong(bytes, (int) (offset >>> 3)) >>> (offset & 7);
            out[at + step - 1] = (int) (word >>> bits) & low;
            out[at] = (int) word & low;
        }
    }
}
