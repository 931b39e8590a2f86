package dev.weir.api.keyed;

import dev.weir.api.codec.ByteReader;
import java.io.IOException;

/** A cursor over shuffled records, bucket by bucket. The key and the value are valid until it moves. */
public interface Records {
    /**
     * Moves to the next bucket that has records, and returns false if there is none. Call it only after reading the current bucket to its
     * end.
     */
    boolean nextBucket() throws IOException;

    /** Moves to the bucket's next record, and returns false if there is none. */
    boolean next() throws IOException;

    /** Which of the stage's inputs sent the record. Only {@link Exchange#HASHED} keeps this. */
    int input();

    ByteReader key();

    ByteReader value();
}
