package dev.weir.lake.iceberg;

import dev.weir.connectors.input.InputFile;
import dev.weir.lake.table.DeleteCache;
import dev.weir.lake.table.Deletes;
import dev.weir.lake.table.Failures;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.deletes.PositionDeleteIndex;

/** The bitmap in a Puffin file by which version 3 of the format marks one data file's deleted rows. */
record DeletionVector(InputFile file, DeleteFile entry) implements Deletes {
    @Override
    public List<Path> files() {
        return List.of(file.path());
    }

    @Override
    public Filter load(DeleteCache cache, Configuration configuration) throws IOException {
        cache.requireRoom(entry.recordCount() * Long.BYTES);
        return Failures.during("read the deletion vector in " + file.shown(), () -> {
            byte[] bytes = new byte[Math.toIntExact(entry.contentSizeInBytes())];
            try (FSDataInputStream in = file.open(configuration)) {
                in.readFully(entry.contentOffset(), bytes);
            }
            LongStream.Builder positions = LongStream.builder();
            PositionDeleteIndex.deserialize(bytes, entry).forEach(positions);
            return Deletes.atPositions(positions.build().sorted().toArray());
        });
    }
}
