package dev.weir.api.keyed;

import dev.weir.api.codec.ByteReader;
import java.io.IOException;

/** A cursor over shuffled records, bucket by bucket. A bucket holds many keys, and all the records of each. The key and the value are valid until it moves. */
public interface Records {
    /**
     * Moves to the next bucket that has records, and returns false if there is none. Call it before the first {@link #next}. It skips whatever is left of the current bucket.
     */
    boolean nextBucket() throws IOException;

    /** Moves to the bucket's next record, and returns false if there is none. */
    boolean next() throws IOException;

    /** Which of the stage's inputs sent the record. Only {@link Exchange#HASHED} keeps this. */
    int input();

    ByteReader key();

    ByteReader value();
}
