package dev.weir.connectors.input;

import dev.weir.api.UserException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;

/**
 * Where one file lies in a zip archive, so that a task can read it without reading the archive's directory.
 *
 * @param offset where its packed bytes start
 * @param bytes its size once it is unpacked
 */
public record ZipEntryLocation(
        InputFile archive, String name, long offset, long packedBytes, long bytes, long checksum, boolean deflated)
        implements Serializable {
    private static final int BUFFER_BYTES = 64 << 10;

    /** Opens the unpacked bytes. A read throws a {@link UserException} if their size or checksum differs from the archive's directory. */
    public InputStream open(Configuration configuration) throws IOException {
        FSDataInputStream in = archive.open(configuration);
        try {
            in.seek(offset);
            return new Checked(BoundedInputStream.builder()
                    .setInputStream(in)
                    .setMaxCount(packedBytes)
                    .get());
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    private final class Checked extends InputStream {
        private final Inflater inflater = new Inflater(true);
        private final InputStream in;
        private final CRC32 seen = new CRC32();
        private long count;

        Checked(InputStream packed) {
            in = deflated ? new InflaterInputStream(packed, inflater, BUFFER_BYTES) : packed;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] buffer, int from, int length) throws IOException {
            int read;
            try {
                read = in.read(buffer, from, length);
            } catch (ZipException | EOFException e) {
                throw new UserException(damage(), e);
            }
            seen.update(buffer, from, Math.max(0, read));
            count += Math.max(0, read);
            if (count > bytes || (read < 0 && count < bytes) || (count == bytes && seen.getValue() != checksum)) {
                throw new UserException(damage());
            }
            return read;
        }

        private String damage() {
            return "cannot unpack " + name + " from " + archive.shown() + ", which is damaged.";
        }

        @Override
        public void close() throws IOException {
            inflater.end();
            in.close();
        }
    }
}
