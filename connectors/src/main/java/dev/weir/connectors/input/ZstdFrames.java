package dev.weir.connectors.input;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;

/**
 * Decompresses concatenated zstd frames. The library's own stream mistakes a truncated frame for the end of the file if the frame before it
 * ended in the same buffer.
 */
final class ZstdFrames extends InputStream {
    private static final int BUFFER_BYTES = 128 << 10;

    private final ReadableByteChannel in;
    private final ZstdDecompressCtx decoder = new ZstdDecompressCtx();
    private final ByteBuffer packed = ByteBuffer.allocateDirect(BUFFER_BYTES).flip();
    private final ByteBuffer plain = ByteBuffer.allocateDirect(BUFFER_BYTES).flip();
    private boolean betweenFrames;

    ZstdFrames(InputStream in) {
        this.in = Channels.newChannel(in);
    }

    @Override
    public int read() throws IOException {
        return fill() ? plain.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, plain.remaining());
        plain.get(bytes, offset, count);
        return count;
    }

    private boolean fill() throws IOException {
        while (!plain.hasRemaining()) {
            boolean ended = false;
            if (!packed.hasRemaining()) {
                ended = in.read(packed.clear()) < 0;
                packed.flip();
            }
            if (ended && betweenFrames) {
                return false;
            }
            try {
                betweenFrames = decoder.decompressDirectByteBufferStream(plain.clear(), packed);
            } catch (ZstdException e) {
                throw new IOException(e.getMessage(), e);
            } finally {
                plain.flip();
            }
            if (ended && !betweenFrames && !plain.hasRemaining()) {
                throw new EOFException("its last frame is not whole");
            }
        }
        return true;
    }

    @Override
    public void close() throws IOException {
        decoder.close();
        in.close();
    }
}
