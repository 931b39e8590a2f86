package dev.weir.connectors.write;

import dev.weir.api.io.FileSystems;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/**
 * Makes one file of the bodies of several, with the first one's header.
 *
 * @param headerLength where each part's body starts
 * @param between the bytes that go between two bodies
 * @param footer the bytes that follow the last
 */
@SuppressWarnings("ArrayRecordComponent") // Instances are never compared, so array components are safe.
public record Concatenation(int headerLength, byte[] between, byte[] footer) {
    /** A file, and where its body ends. */
    public record Part(Path file, long end) {}

    /** Joins the parts into {@code whole}. The part files may be moved or deleted. */
    public void join(List<Part> parts, Path whole, Configuration configuration) throws IOException {
        if (FileSystems.isLocal(whole)) {
            joinInPlace(parts, FileSystems.toLocal(whole));
            return;
        }
        FileSystem system = FileSystems.of(whole, configuration);
        try (OutputStream out = system.create(whole, true)) {
            for (int i = 0; i < parts.size(); i++) {
                try (FSDataInputStream in = system.open(parts.get(i).file())) {
                    if (i > 0) {
                        out.write(between);
                        in.seek(headerLength);
                    }
                    IOUtils.copyBytes(in, out, parts.get(i).end() - in.getPos(), false);
                }
            }
            out.write(footer);
        }
    }

    /** Joins local files by renaming the first part and having the operating system append the others. */
    private void joinInPlace(List<Part> parts, java.nio.file.Path whole) throws IOException {
        Files.move(FileSystems.toLocal(parts.get(0).file()), whole);
        try (FileChannel out = FileChannel.open(whole, StandardOpenOption.WRITE)) {
            OutputStream stream = Channels.newOutputStream(
                    out.truncate(parts.get(0).end()).position(parts.get(0).end()));
            for (Part part : parts.subList(1, parts.size())) {
                stream.write(between);
                try (FileChannel in = FileChannel.open(FileSystems.toLocal(part.file()))) {
                    if (in.size() < part.end()) {
                        throw new IOException(part.file() + " is cut short");
                    }
                    for (long position = headerLength; position < part.end(); ) {
                        position += in.transferTo(position, part.end() - position, out);
                    }
                }
                Files.delete(FileSystems.toLocal(part.file()));
            }
            stream.write(footer);
        }
    }
}
