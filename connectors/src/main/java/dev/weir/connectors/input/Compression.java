package dev.weir.connectors.input;

import dev.weir.api.UserException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** How a file, or each block of one, is compressed. Gzip, bzip2 and zstd can compress a whole text file, and have an extension. */
public enum Compression {
    NONE(""),
    GZIP(".gz"),
    BZIP2(".bz2"),
    ZSTD(".zst"),
    SNAPPY(""),
    LZ4("");

    private static final int BUFFER_BYTES = 64 << 10;

    private final String extension;

    Compression(String extension) {
        this.extension = extension;
    }

    public String extension() {
        return extension;
    }

    /** Returns the compression that a file name's last extension implies, or {@link #NONE}. */
    public static Compression of(String name) {
        return Stream.of(GZIP, BZIP2, ZSTD)
                .filter(each -> name.regionMatches(
                        true, name.length() - each.extension.length(), each.extension, 0, each.extension.length()))
                .findFirst()
                .orElse(NONE);
    }

    /** Decompresses a file, including concatenated streams. A read throws a {@link UserException} if it is damaged or truncated. */
    InputStream decompress(InputStream in, InputFile file) throws IOException {
        Function<IOException, UserException> damaged = e -> new UserException(
                "cannot decompress " + file.shown() + ", which is damaged, cut short or not "
                        + name().toLowerCase(Locale.ROOT)
                        + (e.getMessage() == null ? "." : ": " + e.getMessage() + "."),
                e);
        try {
            InputStream buffered = new BufferedInputStream(in, BUFFER_BYTES);
            return new org.apache.commons.io.input.ProxyInputStream(
                    this == GZIP
                            ? new org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream(buffered, true)
                            : this == BZIP2
                                    ? new org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream(
                                            buffered, true)
                                    : Zstd.reading(buffered)) {
                @Override
                protected void handleIOException(IOException e) {
                    throw damaged.apply(e);
                }
            };
        } catch (IOException e) {
            throw damaged.apply(e);
        }
    }

    /** Returns a stream that compresses into {@code out}. Several such streams can be concatenated into one valid file. */
    public OutputStream compress(OutputStream out) throws IOException {
        return switch (this) {
            case GZIP -> new GZIPOutputStream(out, BUFFER_BYTES);
            case BZIP2 ->
                new org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream(
                        new BufferedOutputStream(out, BUFFER_BYTES));
            case ZSTD -> Zstd.writing(out);
            default -> out;
        };
    }

    /** A separate class, so that the zstd library is loaded only by a run that uses it. */
    private static final class Zstd {
        static InputStream reading(InputStream in) {
            return new ZstdFrames(in);
        }

        static OutputStream writing(OutputStream out) throws IOException {
            return new com.github.luben.zstd.ZstdOutputStreamNoFinalizer(out).setChecksum(true);
        }
    }
}
