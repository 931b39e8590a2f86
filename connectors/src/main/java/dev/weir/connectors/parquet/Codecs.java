package dev.weir.connectors.parquet;

import dev.weir.connectors.typed.Unsupported;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.hadoop.BadConfigurationException;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * The Parquet library's codecs, plus Brotli, which the library lacks, and a Snappy that works straight from one array to another. A page is
 * decompressed only when its bytes are first read, so a skipped page costs nothing.
 */
@SuppressWarnings("deprecation") // CodecFactory's own decompressor type is deprecated.
final class Codecs extends CodecFactory {
    private static final int FIRST_BUFFER_BYTES = 8 << 10;

    Codecs(Configuration configuration) {
        super(configuration, FIRST_BUFFER_BYTES);
    }

    private interface Codec {
        /** Decompresses a page, filling the whole of {@code output}. */
        void decompress(BytesInput page, byte[] output) throws IOException;
    }

    @Override
    protected BytesDecompressor createDecompressor(CompressionCodecName codec) {
        try {
            return switch (codec) {
                case UNCOMPRESSED -> super.createDecompressor(codec);
                case SNAPPY -> new Deferred(Codecs::snappy, () -> {});
                case BROTLI ->
                    new Deferred(
                            (page, output) -> {
                                try (InputStream in = new BrotliInputStream(page.toInputStream())) {
                                    IOUtils.readFully(in, output);
                                }
                            },
                            () -> {});
                default -> {
                    BytesDecompressor library = super.createDecompressor(codec);
                    yield new Deferred(
                            (page, output) -> IOUtils.readFully(
                                    library.decompress(page, output.length).toInputStream(), output),
                            library::release);
                }
            };
        } catch (BadConfigurationException e) {
            throw new Unsupported("it is compressed with " + codec + ", which needs "
                    + codec.getHadoopCompressionCodecClassName() + " on the class path");
        }
    }

    private static void snappy(BytesInput page, byte[] output) throws IOException {
        ByteBuffer input = page.toByteBuffer();
        int start = input.arrayOffset() + input.position();
        // Check the size first, since the native code does not check that the output has room.
        if (Snappy.uncompressedLength(input.array(), start, input.remaining()) != output.length) {
            throw new IOException("a page is not of the size that its header gives");
        }
        Snappy.uncompress(input.array(), start, input.remaining(), output, 0);
    }

    @Override
    protected BytesCompressor createCompressor(CompressionCodecName codec) {
        return codec == CompressionCodecName.SNAPPY ? new SnappyCompressor() : super.createCompressor(codec);
    }

    /** Compresses pages with Snappy. As with the library's compressors, the next call overwrites the returned bytes. */
    private static final class SnappyCompressor extends BytesCompressor {
        private final PageBuffer output = new PageBuffer();

        @Override
        public BytesInput compress(BytesInput page) throws IOException {
            ByteBuffer input = page.toByteBuffer();
            output.size = 0;
            byte[] room = output.reserve(Snappy.maxCompressedLength(input.remaining()));
            output.size =
                    Snappy.compress(input.array(), input.arrayOffset() + input.position(), input.remaining(), room, 0);
            return output.asInput();
        }

        @Override
        public CompressionCodecName getCodecName() {
            return CompressionCodecName.SNAPPY;
        }

        @Override
        public void release() {}
    }

    private static final class Deferred extends BytesDecompressor {
        private final Codec codec;
        private final Runnable release;

        Deferred(Codec codec, Runnable release) {
            this.codec = codec;
            this.release = release;
        }

        @Override
        public BytesInput decompress(BytesInput page, int length) {
            return BytesInput.from(new PageStream(codec, page, length), length);
        }

        @Override
        public void decompress(ByteBuffer page, int compressedLength, ByteBuffer output, int length)
                throws IOException {
            output.put(decompress(BytesInput.from(page.slice().limit(compressedLength)), length)
                    .toByteArray());
        }

        @Override
        public void release() {
            release.run();
        }
    }

    /** A page's decompressed bytes. The library usually reads them all in one call, and then they need no copy. */
    private static final class PageStream extends InputStream {
        private final Codec codec;
        private final BytesInput page;
        private final int length;
        private @Nullable InputStream rest;

        PageStream(Codec codec, BytesInput page, int length) {
            this.codec = codec;
            this.page = page;
            this.length = length;
        }

        @Override
        public int read(byte[] output, int offset, int count) throws IOException {
            if (rest == null && count == length && output.length == length) {
                rest = nullInputStream();
                codec.decompress(page, output);
                return length;
            }
            return rest().read(output, offset, count);
        }

        @Override
        public int read() throws IOException {
            return rest().read();
        }

        private InputStream rest() throws IOException {
            if (rest == null) {
                byte[] whole = new byte[length];
                codec.decompress(page, whole);
                rest = new ByteArrayInputStream(whole);
            }
            return rest;
        }
    }
}
