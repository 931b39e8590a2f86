package dev.weir.connectors.parquet;

import java.util.Arrays;

/** The repetition or definition levels of a page that is being written. While all equal {@code usual}, it only counts them. */
final class Levels {
    private final int greatest;
    private final int usual;
    private int[] levels = {};
    private int count;

    /** How many of the first levels are in the array. The others are the usual one. */
    private int stored;

    Levels(int greatest, int usual) {
        this.greatest = greatest;
        this.usual = usual;
    }

    int count() {
        return count;
    }

    long bytes() {
        return (long) Integer.BYTES * stored;
    }

    void addUsual(int more) {
        count += more;
    }

    void add(int level) {
        count++;
        if (level != usual) {
            storeAll();
            levels[count - 1] = level;
        }
    }

    private void storeAll() {
        if (levels.length < count) {
            levels = Arrays.copyOf(levels, count + count / 2);
        }
        while (stored < count) {
            levels[stored++] = usual;
        }
    }

    /** Writes the levels in the layout of a version 1 data page, and resets for the next page. */
    void flush(PageBuffer out) {
        if (greatest > 0) {
            int start = out.size + Integer.BYTES;
            out.reserve(Integer.BYTES);
            out.size = start;
            if (stored == 0) {
                RunLengthEncoder.writeRun(usual, count, RunLengthEncoder.widthOf(greatest), out);
            } else {
                storeAll();
                RunLengthEncoder.write(levels, count, RunLengthEncoder.widthOf(greatest), out);
            }
            LittleEndian.putInt(out.bytes, start - Integer.BYTES, out.size - start);
        }
        count = 0;
        stored = 0;
    }
}
