package dev.weir.etl.shuffle;

import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;

/** Accepts frames. An implementation copies any bytes that it keeps, so the caller may reuse the key and the value. */
@FunctionalInterface
public interface Frames {
    /** The length of the bucket number at the start of a frame's key. */
    int BUCKET_BYTES = 2;

    void write(BytesWritable key, BytesWritable value) throws IOException;

    /** A cursor over frames. The key and the value are valid until it moves. */
    interface Cursor {
        boolean next() throws IOException;

        BytesWritable key();

        BytesWritable value();
    }

    static int bucket(BytesWritable key) {
        return (key.getBytes()[0] & 0xFF) << 8 | (key.getBytes()[1] & 0xFF);
    }
}
