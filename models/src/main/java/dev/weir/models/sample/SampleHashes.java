package dev.weir.models.sample;

/** The hashes that decide a sample. A change to them changes every model that is trained afterwards. */
final class SampleHashes {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private SampleHashes() {}

    static long ofRow(byte[] row, long seed) {
        long hash = mix(seed + GOLDEN_RATIO);
        for (int start = 0; start < row.length; start += Long.BYTES) {
            long word = 0;
            for (int i = start; i < Math.min(row.length, start + Long.BYTES); i++) {
                word = (word << 8) | (row[i] & 0xFF);
            }
            hash = mix(hash ^ word) + GOLDEN_RATIO;
        }
        return hash + row.length;
    }

    /** The hash of one of a row's copies, which is never negative. */
    static long ofCopy(long rowHash, long copy) {
        return mix(rowHash + copy * GOLDEN_RATIO) >>> 1;
    }

    /** The finaliser of SplitMix64. */
    private static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 31);
    }
}
