package dev.weir.connectors.bytes;

/** Packs the start and the end of a byte range into one long. */
public final class ByteRange {
    private ByteRange() {}

    public static long of(int start, int end) {
        return (long) end << Integer.SIZE | start;
    }

    public static int start(long bounds) {
        return (int) bounds;
    }

    public static int end(long bounds) {
        return (int) (bounds >>> Integer.SIZE);
    }
}
