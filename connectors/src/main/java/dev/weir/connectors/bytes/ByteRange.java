package dev.weir.connectors.bytes;

/** The start and the end of a stretch of bytes, held in one long. */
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
