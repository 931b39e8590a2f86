package dev.weir.etl.recover;

import dev.weir.etl.publish.Scratch;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Empty files beside the runs' scratch folders, in which a run notes for its retry what its outputs cannot show.
 *
 * @param scratch any run's
 */
public record Markers(Scratch scratch) {
    /** A retry that comes later than this finds no marker. */
    private static final Duration KEPT = Duration.ofDays(30);

    private Path folder() {
        return new Path(scratch.path().getParent(), "markers");
    }

    void set(String name) throws IOException {
        scratch.system().create(new Path(folder(), name)).close();
        long oldest = Instant.now().minus(KEPT).toEpochMilli();
        for (FileStatus marker : scratch.system().listStatus(folder())) {
            if (marker.getModificationTime() < oldest) {
                clear(marker.getPath().getName());
            }
        }
    }

    boolean has(String name) throws IOException {
        return scratch.system().exists(new Path(folder(), name));
    }

    void clear(String name) throws IOException {
        scratch.system().delete(new Path(folder(), name), false);
    }
}
