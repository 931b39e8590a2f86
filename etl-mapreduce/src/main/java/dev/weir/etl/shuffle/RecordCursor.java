package dev.weir.etl.shuffle;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.keyed.Records;
import java.io.IOException;

/** A cursor whose subclass points the key and the value at each record in turn. By default it has a single bucket, and starts inside it. */
public abstract class RecordCursor implements Records {
    private final ByteReader key = new ByteReader();
    private final ByteReader value = new ByteReader();

    @Override
    public boolean nextBucket() throws IOException {
        return false;
    }

    @Override
    public int input() {
        return 0;
    }

    @Override
    public final ByteReader key() {
        return key;
    }

    @Override
    public final ByteReader value() {
        return value;
    }

    /** Without this check, a stage that forgets the buckets would see no records, and its run would succeed. */
    static void requireBucket(boolean started) {
        if (!started) {
            throw new IllegalStateException("Records.next was called before Records.nextBucket");
        }
    }
}
