package dev.weir.connectors.avro;

import java.io.IOException;
import org.apache.avro.file.SeekableInput;
import org.apache.hadoop.fs.FSDataInputStream;

/**
 * Adapts a Hadoop stream to Avro's {@link SeekableInput}. Hadoop has its own adapter, but on a cluster that one implements the interface
 * from the cluster's copy of Avro, not from Weir's.
 */
record AvroInput(FSDataInputStream in, long length) implements SeekableInput {
    @Override
    public void seek(long position) throws IOException {
        in.seek(position);
    }

    @Override
    public long tell() throws IOException {
        return in.getPos();
    }

    @Override
    public int read(byte[] bytes, int offset, int count) throws IOException {
        return in.read(bytes, offset, count);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
