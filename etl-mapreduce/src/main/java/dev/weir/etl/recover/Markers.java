package dev.weir.etl.recover;

import dev.weir.etl.publish.Scratch;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Empty files beside the runs' scratch folders. With them a run tells its retry what the outputs cannot show, such as whether the actions
 * ran.
 *
 * @param scratch the scratch folder of any run, which is used only to locate the markers
 */
public record Markers(Scratch scratch) {
    /** How long a marker is kept. A retry that comes later may find no marker. */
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
