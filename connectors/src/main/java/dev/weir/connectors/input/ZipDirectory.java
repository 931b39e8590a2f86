package dev.weir.connectors.input;

import dev.weir.api.UserException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;

/** Lists the files in a zip archive, and refuses one that would unpack to too much. */
public final class ZipDirectory {
    /** How many times its own size an archive may unpack to. */
    public static final String MOST_RATIO = "weir.zip.max-ratio";

    private static final long USUAL_RATIO = 200;

    /** The size that any archive may unpack to, whatever its compression ratio. */
    private static final long FREE_BYTES = 256 << 20;

    private static final int MOST_ENTRIES = 100_000;

    private ZipDirectory() {}

    /** Returns the archive's files, keyed and sorted by name. */
    public static Map<String, ZipEntryLocation> of(InputFile archive, Configuration configuration) throws IOException {
        try (FSDataInputStream in = archive.open(configuration);
                ZipFile zip = directory(archive, in)) {
            long room = Math.max(FREE_BYTES, archive.length() * configuration.getLong(MOST_RATIO, USUAL_RATIO));
            Map<String, ZipEntryLocation> found = new TreeMap<>();
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                if (entry.isDirectory()) {
                    continue;
                }
                boolean deflated = entry.getMethod() == ZipArchiveEntry.DEFLATED;
                room -= entry.getSize();
                if (room < 0 || entry.getSize() < 0) {
                    throw refusal(
                            archive,
                            "it unpacks to more than the limit of " + configuration.getLong(MOST_RATIO, USUAL_RATIO)
                                    + " times its size. If you trust it, raise " + MOST_RATIO);
                } else if (found.size() == MOST_ENTRIES) {
                    throw refusal(archive, "it holds more than the limit of " + MOST_ENTRIES + " files");
                } else if (entry.getGeneralPurposeBit().usesEncryption()
                        || !(deflated || entry.getMethod() == ZipArchiveEntry.STORED)) {
                    throw refusal(
                            archive,
                            entry.getName()
                                    + " has a password, or is packed with a method other than deflate. Unpack it first");
                } else if (found.put(
                                entry.getName(),
                                new ZipEntryLocation(
                                        archive,
                                        entry.getName(),
                                        entry.getDataOffset(),
                                        entry.getCompressedSize(),
                                        entry.getSize(),
                                        entry.getCrc(),
                                        deflated))
                        != null) {
                    throw refusal(archive, "it holds two files called " + entry.getName());
                }
            }
            return found;
        }
    }

    private static ZipFile directory(InputFile archive, FSDataInputStream in) {
        try {
            return ZipFile.builder()
                    .setSeekableByteChannel(new Channel(in, archive.length()))
                    .get();
        } catch (IOException e) {
            throw new UserException(
                    "cannot read " + archive.shown()
                            + ": it is damaged, cut short or protected by a password, or is not what its extension says.",
                    e);
        }
    }

    private static UserException refusal(InputFile archive, String reason) {
        return new UserException("cannot read " + archive.shown() + ": " + reason + ".");
    }

    /** Adapts a Hadoop input stream to the seekable channel that Commons Compress reads. */
    private static final class Channel implements SeekableByteChannel {
        private final FSDataInputStream in;
        private final long size;
        private long position;

        Channel(FSDataInputStream in, long size) {
            this.in = in;
            this.size = size;
        }

        @Override
        public int read(ByteBuffer buffer) throws IOException {
            if (position >= size) {
                return -1;
            }
            byte[] bytes = new byte[(int) Math.min(buffer.remaining(), size - position)];
            in.seek(position);
            in.readFully(bytes);
            buffer.put(bytes);
            position += bytes.length;
            return bytes.length;
        }

        @Override
        public long position() {
            return position;
        }

        @Override
        public SeekableByteChannel position(long next) {
            position = next;
            return this;
        }

        @Override
        public long size() {
            return size;
        }

        @Override
        public int write(ByteBuffer buffer) {
            throw new NonWritableChannelException();
        }

        @Override
        public SeekableByteChannel truncate(long length) {
            throw new NonWritableChannelException();
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }
}
