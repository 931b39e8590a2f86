package dev.weir.connectors.hadoop;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.WritableUtils;

/** Detects truncated block-compressed sequence files, which Hadoop's reader would treat as complete. */
final class SequenceFiles {
    private static final int SYNC_BYTES = 20;
    private static final int PARTS_OF_A_BLOCK = 4;

    private SequenceFiles() {}

    /** @throws UserException if a block that starts in the range runs past the file's end */
    static void requireWhole(Path file, long start, long length, Configuration configuration) throws IOException {
        FileSystem system = file.getFileSystem(configuration);
        long size = system.getFileStatus(file).getLen();
        try (SequenceFile.Reader reader = new SequenceFile.Reader(configuration, SequenceFile.Reader.file(file));
                FSDataInputStream in = system.open(file)) {
            if (!reader.isBlockCompressed()) {
                return;
            }
            reader.sync(start);
            long position = reader.getPosition();
            while (position < Math.min(size, start + length)) {
                in.seek(position + SYNC_BYTES);
                WritableUtils.readVInt(in);
                for (int part = 0; part < PARTS_OF_A_BLOCK; part++) {
                    int bytes = WritableUtils.readVInt(in);
                    in.seek(in.getPos() + bytes);
                }
                position = in.getPos();
            }
            if (position != size && position + SYNC_BYTES >= size) {
                throw new EOFException();
            }
        } catch (EOFException e) {
            throw new UserException("cannot read " + FileSystems.show(file) + ", which is cut short.", e);
        }
    }
}
