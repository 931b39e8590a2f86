package dev.weir.connectors.parquet;

import dev.weir.connectors.typed.Unsupported;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.hadoop.BadConfigurationException;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.brotli.dec.BrotliInputStream;

/** The library's codecs for reading, and Brotli, which the format has and the library lacks. */
@SuppressWarnings("deprecation") // The factory's own type of decompressor is.
final class Codecs extends CodecFactory {
    Codecs(Configuration configuration) {
        super(configuration, 0);
    }

    @Override
    protected BytesDecompressor createDecompressor(CompressionCodecName codec) {
        try {
            return codec == CompressionCodecName.BROTLI ? new Brotli() : super.createDecompressor(codec);
        } catch (BadConfigurationException e) {
            throw new Unsupported("it is compressed with " + codec + ", which needs "
                    + codec.getHadoopCompressionCodecClassName() + " on the class path");
        }
    }

    private static final class Brotli extends BytesDecompressor {
        @Override
        public BytesInput decompress(BytesInput page, int length) throws IOException {
            try (InputStream in = new BrotliInputStream(page.toInputStream())) {
                return BytesInput.from(BytesInput.from(in, length).toByteArray());
            }
        }

        @Override
        public void decompress(ByteBuffer page, int compressedLength, ByteBuffer output, int length)
                throws IOException {
            output.put(decompress(BytesInput.from(page.slice().limit(compressedLength)), length)
                    .toByteArray());
        }

        @Override
        public void release() {}
    }
}
